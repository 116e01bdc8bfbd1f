"""The shapes that a function looks for with several `match` calls together.

A visitor never matches its own opcode. In `visitSub`, `match(Op0, m_Or(A, B))` and
`match(Op1, m_And(A, B))` together mean `sub (or A, B), (and A, B)`. The opcode is read from the
function's name, and the operands from its variables.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

from indexer.languages.cpp.read.loose_words import with_distinct_variables
from indexer.languages.cpp.read.tokens import words_between
from indexer.languages.shapes import opcodes
from indexer.languages.shapes.conditions import Conditions, Way
from indexer.languages.shapes.pattern import ANYTHING, MAX_DEPTH, Instruction, Name, Shape
from indexer.languages.shapes.pattern_match import (
    MAX_ALTERNATIVES,
    Expression,
    Translator,
    instruction_of,
    matcher_in,
)

MAX_TESTS = 8
"""Only the innermost of the tests that hold at a place are put together."""

_OPCODE_OF_WORD = {each: each for each in opcodes.ALL} | {
    "gep": "getelementptr",
    "branch": "br",
    "return": "ret",
}
_NAME = re.compile(
    rf"(visit|simplify|fold)((?i:{'|'.join(sorted(_OPCODE_OF_WORD, key=len, reverse=True))}))"
    r"(?![a-z])(\w*)"
)
_VALUE_PARAMETER = re.compile(r"[(,] (?:const )?Value \* (\w+)")
_INSTRUCTION_PARAMETER = re.compile(r"\( (?:const )?\w*(?:Inst|Instruction|Operator) [&*] (\w+)")
_PLACE_OF_GETTER = {"getCondition()": 0, "getTrueValue()": 1, "getFalseValue()": 2}
_PLACE_OF_GETTER |= {f"getOperand({place})": place for place in range(3)}
_ITSELF = "this"


def visited_opcode(function: str) -> str | None:
    """Takes a name such as `visitSub` or `simplifySubInst`, and no helper's."""
    found = _NAME.fullmatch(function.rpartition("::")[2])
    is_entry = found and found[1] != "fold" and found[3] in ("", "Inst", "Node")
    return _OPCODE_OF_WORD[found[2].lower()] if found and is_entry else None


def folds_in(text: str, start: int, end: int, function: str) -> list[Expression]:
    """Takes the extent of a function, with its heading."""
    if text.find("match(", start, end) < 0:
        return []
    return list(_Function(text, start, end, function.rpartition("::")[2]).folds())


class _Function:
    def __init__(self, text: str, start: int, end: int, name: str) -> None:
        self._tokens = words_between(text, start, end)
        self._words = [word for word, _ in self._tokens]
        if "{" in self._words:
            body = slice(self._words.index("{"), None)
            self._words[body] = with_distinct_variables(self._words[body], at_assignments=True)
        self._opcode = ""
        self._aliases: dict[str, str] = {}
        """One spelling for each way to write the instruction, or an operand of it."""
        if (named := _NAME.fullmatch(name)) and name in self._words and "{" in self._words:
            self._opcode = _OPCODE_OF_WORD[named[2].lower()]
            heading = self._words[self._words.index(name) + 1 : self._words.index("{")]
            self._read_operands(" ".join(heading), is_helper=not visited_opcode(name))

    def _read_operands(self, parameters: str, *, is_helper: bool) -> None:
        words, count = self._words, opcodes.OPERAND_COUNTS.get(self._opcode, 0)
        if own := _INSTRUCTION_PARAMETER.match(parameters):
            self._aliases = {own[1]: _ITSELF, f"&{own[1]}": _ITSELF}
            for (getter, place), access in product(_PLACE_OF_GETTER.items(), (".", "->")):
                self._aliases[own[1] + access + getter] = _operand(place)
            for at in (at for at, word in enumerate(words) if word == "="):
                value = "".join(words[at + 1 : at + 7]).partition(")")[0] + ")"
                if value in self._aliases:
                    self._aliases[words[at - 1]] = self._aliases[value]
        elif count < 3 or not is_helper:  # A helper with three values may have any three.
            values = _VALUE_PARAMETER.findall(parameters)
            if len(values) == count:
                self._aliases = {name: _operand(place) for place, name in enumerate(values)}

    def folds(self) -> Iterator[Expression]:
        ways = Conditions(self._words, self._is_test).ways()
        for way in dict.fromkeys(each[-MAX_TESTS:] for each in ways):
            if shapes := self._shapes(way):
                yield Expression(tuple(map(self._extent, way)), shapes)

    def _is_test(self, test: range) -> bool:
        """That is a call of `match`, or a comparison of two variables."""
        words = self._words[test.start : test.stop]
        is_comparison = words[1:-1] == ["=="] and all(each.isidentifier() for each in words[::2])
        return is_comparison or (words[:2] == ["match", "("] and "," in words)

    def _extent(self, test: range) -> tuple[int, int]:
        last, start = self._tokens[test[-1]]
        return self._tokens[test.start][1], start + len(last)

    def _shapes(self, way: Way) -> list[Instruction]:
        translator = Translator(self._aliases)
        tests = [self._translated(test, translator) for test in way]
        count = opcodes.OPERAND_COUNTS.get(self._opcode, 0)
        operands = [translator.name_of(_operand(place)) for place in range(count)]
        subjects = [subject for subject, _ in tests]
        found: dict[Instruction, None] = {}
        for choice in islice(product(*(shapes for _, shapes in tests)), MAX_ALTERNATIVES):
            known = _known(subjects, choice)
            roots = [each for each in choice if isinstance(each, Instruction)]
            if known.keys() & operands:
                roots.append(instruction_of(self._opcode, *operands))
            for root in roots:
                whole = _filled(root, known, MAX_DEPTH)
                is_new = whole != root or root is known.get(translator.name_of(_ITSELF))
                if isinstance(whole, Instruction) and is_new:
                    found[whole] = None
        return list(found)

    def _translated(self, test: range, translator: Translator) -> tuple[Name, list[Shape]]:
        """Gives the value that is tested, and the shapes of which it has one."""
        words = self._words[test.start : test.stop]
        if words[1] == "==":
            return translator.name_of(words[0]), [translator.name_of(words[2])]
        comma = words.index(",")
        subject, matcher = "".join(words[2:comma]), words[comma + 1 : -1]
        if self._aliases.get(subject) == _ITSELF and matcher[:1] in (["m_BinOp"], ["m_c_BinOp"]):
            matcher[0] = f"m_{self._opcode}"
        shapes = translator.shapes(matcher_in(matcher) or "")
        return translator.name_of(subject), shapes


def _operand(place: int) -> str:
    return f"operand {place}"


def _known(subjects: list[Name], shapes: tuple[Shape, ...]) -> dict[Name, Shape]:
    """Maps values to their shapes. Two that are equal lead to the one that has a shape."""
    known: dict[Name, Shape] = {}
    pairs = [each for each in zip(subjects, shapes, strict=True) if each[1] != ANYTHING]
    for subject, shape in sorted(pairs, key=lambda pair: isinstance(pair[1], Name)):
        if subject not in known:
            known[subject] = shape
        elif isinstance(shape, Name) and not shape.is_constant:
            known.setdefault(shape, subject)
    return known


def _filled(shape: Shape, known: dict[Name, Shape], depth: int) -> Shape:
    """A name is not filled in within itself, as where a variable is used again."""
    if isinstance(shape, Name) and shape in known and depth:
        others = {name: each for name, each in known.items() if name != shape}
        return _filled(known[shape], others, depth)
    if isinstance(shape, Instruction) and depth:
        return replace(shape, operands=tuple(_filled(e, known, depth - 1) for e in shape.operands))
    return shape
