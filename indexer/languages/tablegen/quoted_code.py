"""The names of C++ in a string or a code block, with what the text tells of their classes.

tblgen pastes such text into code of its own, so the variables in it are mostly undeclared. Their
types come from the names that its back ends give them.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from indexer.languages.cpp.read.loose_words import with_distinct_variables
from indexer.languages.cpp.read.tokens import words_between
from indexer.languages.syntax import QuotedName, Usage

_CONTEXT_CHARACTERS = 200
_MAX_CAST_WORDS = 30

_CLASS_OF_VALUE = {
    **dict.fromkeys(["Subtarget", "STI", "getSubtarget"], "Subtarget"),
    **dict.fromkeys(["MF", "getMachineFunction"], "MachineFunction"),
    "N": "SDNode",
    "CurDAG": "SelectionDAG",
    "MI": "MachineInstr",
    "MRI": "MachineRegisterInfo",
    "MCOp": "MCOperand",
    "TII": "InstrInfo",
    "TM": "TargetMachine",
    "State": "CCState",
    "ArgFlags": "ArgFlagsTy",
    "Helper": "CombinerHelper",
}
_CLASS_OF_FIELD = {
    "PrintMethod": "InstPrinter",
    "EncoderMethod": "CodeEmitter",
    "PostEncoderMethod": "CodeEmitter",
    "ParserMethod": "AsmParser",
    "AsmMatchConverter": "AsmParser",
    "PredicateMethod": "Operand",
    "RenderMethod": "Operand",
}
_CLASS_OF_VERB = {
    "select": "Sel",
    "render": "Selector",
    "print": "Printer",
    "parse": "Parser",
    "tryparse": "Parser",
    "cvt": "Parser",
    "encode": "CodeEmitter",
    **dict.fromkeys(["decode", "cc_", "retcc_"], ""),
}
"""The class of a method that a template's argument names, as in `ComplexPattern<"selectAddr">`."""
_SELECTOR = "DAGToDAGISel"
"""The class into which the code of patterns goes."""
_CASTS = "cast", "dyn_cast", "cast_or_null", "dyn_cast_or_null", "static_cast", "getSubtarget"

_FIELD = re.compile(r"(\w+)\s*=\s*$")
_PROSE_FIELD = re.compile(
    r"(?i)description|summary|content|heading|intro|doc(?:umentation)?|\w*text|\w*format"
)
_FUNCTION_FIELD = re.compile(r"(?i)\w*(?:method|func|function|fn|normalizer|merger|extractor)")
_LABEL_FIELD = re.compile(r"(?i)\w*(?:asm(?:str)?|string|mnemonic|name|opcode)")
_HUMPED = re.compile(r"[A-Za-z_]\w*?[a-z0-9][A-Z]\w*")
_SIGN_OF_CODE = re.compile(r"\w::\w|[\w)]->\w+\(|\b[a-z]++[A-Z]\w*+(?:<[^<>]*>)?\(")
_SENTENCE = re.compile(r"\b[A-Za-z]++ (?!const |int )[a-z]++ [a-z']")


def names_in(text: str, start: int, end: int) -> list[QuotedName]:
    """Takes the extent of a string or a code block, with its quotes. Prose has no names."""
    before = text[max(start - _CONTEXT_CHARACTERS, 0) : start].rstrip()
    field = found[1] if (found := _FIELD.search(before)) else ""
    is_block = text[start] == "["
    first, last = (start + 2, end - 2) if is_block else (start + 1, end - 1)
    code = text[first:last]
    if _PROSE_FIELD.fullmatch(field):
        return []
    if not is_block and _HUMPED.fullmatch(code):
        if (owner := _class_of_callback(field, code)) is None:
            return []
        names = [QuotedName(first, last, code, Usage.CALLBACK, owner)]
    elif (is_block and ";" in code) or (_SIGN_OF_CODE.search(code) and not _SENTENCE.search(code)):
        names = list(_Code(text, first, last).names())
    else:
        return []
    # A name that is pasted to another is only a piece of one.
    is_continued = text[end : end + _CONTEXT_CHARACTERS].lstrip().startswith("#")
    return [
        each
        for each in names
        if not (each.start == first and before.endswith("#"))
        if not (each.end == last and is_continued)
    ]


def _class_of_callback(field: str, name: str) -> str | None:
    """It is empty if any class may have the function, and None if nothing says that it is one."""
    if field in _CLASS_OF_FIELD or _FUNCTION_FIELD.fullmatch(field):
        return _CLASS_OF_FIELD.get(field, "")
    if _LABEL_FIELD.fullmatch(field):
        return None
    owners = (owner for verb, owner in _CLASS_OF_VERB.items() if name.lower().startswith(verb))
    return next(owners, None)


class _Code:
    def __init__(self, text: str, start: int, end: int) -> None:
        tokens = words_between(text, start, end)
        self._starts = [offset for _, offset in tokens]
        self._words = [word for word, _ in tokens] + ["", "", ""]
        self._distinct = with_distinct_variables(self._words)
        self._objects = {name for name, after in pairwise(self._distinct) if after in (".", "->")}
        self._variables: dict[str, str] = {}
        """The class of each that has been declared so far, by its distinct name."""

    def names(self) -> Iterator[QuotedName]:
        for at, start in enumerate(self._starts):
            word = self._words[at]
            if word.isidentifier() and self._words[at + 1] != "::" and (used := self._usage(at)):
                yield QuotedName(start, start + len(word), word, *used)

    def _usage(self, at: int) -> tuple[Usage, str] | None:
        words = self._words
        word, before, after = words[at], words[at - 1], words[at + 1]
        if before in (".", "->"):
            return Usage.MEMBER, self._class_ending_at(at - 2)
        declared = self._declared_by(at)
        if declared and word not in ("return", "const", "else", "case", "new"):
            self._variables[self._distinct[declared]] = self._class_of_declared(word, declared)
        if before == "::":
            return Usage.QUALIFIED, self._qualifier(at)
        if self._distinct[at] != word or (word.islower() and word not in _CASTS):
            return None
        if after == "(" or (after == "<" and word[0].islower()):
            return Usage.CALL, _SELECTOR
        is_type = declared or (before == "<" and after == ">")
        return (Usage.TYPE, "") if is_type and word[0].isupper() else None

    def _declared_by(self, at: int) -> int | None:
        """Gives the variable in `Type *Variable =`, if the word is such a type."""
        words = self._words
        name = at + 1 + (words[at + 1] in ("*", "&"))
        starts_one = words[at - 1] in ("", ";", "{", "}", "(", ",", "::", "const")
        if not starts_one or not words[name].isidentifier():
            return None
        # Only a use of its members tells a parameter `(Type *Variable)` from a product.
        is_plain = name == at + 1 or self._distinct[name] in self._objects
        ends = ("=", ":", ";", "(", "{", ",", ")") if is_plain else ("=", ":")
        return name if words[name + 1] in ends else None

    def _class_of_declared(self, type_: str, variable: int) -> str:
        if type_ != "auto":
            return type_
        value = self._words[variable + 2 : variable + 6]
        is_cast = len(value) == 4 and value[0] in _CASTS and value[1::2] == ["<", ">"]
        return value[2] if is_cast else ""

    def _qualifier(self, at: int) -> str:
        first = at
        while self._words[first - 1] == "::" and self._words[first - 2].isidentifier():
            first -= 2
        return "".join(self._words[first:at])

    def _class_ending_at(self, at: int) -> str:
        """Takes the last word of a value. The class is empty if the text does not tell it."""
        words, depth = self._words, 0
        if words[at] != ")":
            is_member = words[at - 1] in (".", "->")
            return "" if is_member else self._class_of(self._distinct[at])
        for opener in range(at, max(at - _MAX_CAST_WORDS, 0), -1):
            depth += (words[opener] == ")") - (words[opener] == "(")
            if not depth:
                if words[opener - 1] == ">" and opener > 3 and words[opener - 4] in _CASTS:
                    return words[opener - 2]
                return _CLASS_OF_VALUE.get(words[opener - 1], "")
        return ""

    def _class_of(self, variable: str) -> str:
        return self._variables.get(variable, _CLASS_OF_VALUE.get(variable, ""))
