"""From the text of a shape to its tree."""

from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches

import numpy as np

from indexer.languages.ir import categories as c
from indexer.languages.ir.layout import marks_of, skip_type, starts_type
from indexer.languages.ir.tokens import scan
from indexer.languages.shapes import opcodes
from indexer.languages.shapes.constants import WORDS, is_integer, is_literal
from indexer.languages.shapes.pattern import (
    MAX_DEPTH,
    MAX_INSTRUCTIONS,
    Instruction,
    Literal,
    Name,
    Shape,
)

_NAMED_TYPES = "%struct.", "%class.", "%union.", '%"'
_SPELLED_OUT = {"gep": "getelementptr", "not": "xor X, -1", "neg": "sub 0, X"}
_AFTER_OPERAND = ",", ")", "to", ""


class ShapeError(Exception):
    def __init__(self, cause: str, position: int) -> None:
        """`position` counts the shape's characters from 0."""
        super().__init__(cause)
        self.position = position


def parse(text: str) -> Instruction:
    return _Parser(text).whole()


def _nearest(word: str, known: Iterable[str]) -> str:
    return get_close_matches(word.lower(), sorted(known), 1, cutoff=0)[0]


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = tokens = scan(text, 0, len(text))
        self._marks = marks_of(tokens, np.empty(0, np.intp)) + c.END * 4
        self._at = self._count = 0

    def whole(self) -> Instruction:
        shape = self._enclosed(1) if self._word() == "(" else self._instruction(1)
        if not isinstance(shape, Instruction):
            raise self._error("a shape starts with an opcode", 0)
        if self._word():
            raise self._surplus(shape)
        return shape

    def _word(self, ahead: int = 0) -> str:
        return self._tokens.spelling(self._at + ahead)

    def _take(self, *words: str) -> str:
        word = self._word() if self._word() in words else ""
        self._at += bool(word)
        return word

    def _error(self, cause: str, token: int | None = None) -> ShapeError:
        token = self._at if token is None else token
        is_past = token >= len(self._tokens)
        return ShapeError(cause, len(self._text) if is_past else self._tokens.start.item(token))

    def _surplus(self, shape: Shape) -> ShapeError:
        if self._word() == "," and isinstance(shape, Instruction) and not shape.is_open:
            return self._error(f"{shape.opcode} takes no more operands")
        if self._word() == ",":
            return self._error("parentheses hold one instruction, as in (add X, Y)")
        if self._word() == ")":
            return self._error("this parenthesis closes nothing")
        if self._word().startswith(("--", "=")) or (self._word(), self._word(1)) == ("-", ">"):
            return self._error("a shape is one side of a fold: leave out the other")
        return self._error(f"a comma or a parenthesis is missing before {self._word()}")

    def _enclosed(self, depth: int) -> Shape:
        opening = self._at
        self._at += 1
        is_value = self._word(1) == ")" and self._word()[:1] != self._word()[:1].lower()
        shape = self._value() if is_value or self._word() == "_" else self._instruction(depth)
        self._close(opening, shape)
        return shape

    def _close(self, opening: int, last: Shape) -> None:
        if not self._word():
            raise self._error("this parenthesis is never closed", opening)
        if not self._take(")"):
            raise self._surplus(last)

    def _instruction(self, depth: int) -> Instruction:
        self._count += 1
        if depth > MAX_DEPTH:
            raise self._error(f"a shape may nest {MAX_DEPTH} deep")
        if self._count > MAX_INSTRUCTIONS:
            raise self._error(f"a shape may have {MAX_INSTRUCTIONS} instructions")
        has_one_use, tail = bool(self._take("oneuse")), self._take(*opcodes.TAILS)
        opcode = self._opcode()
        flags, predicate = self._flags(opcode)
        type = self._type(is_sure=self._has_named_type(opcode))
        is_call = opcode in opcodes.CALLS
        typed, is_open = self._call(depth) if is_call else self._operands(opcode, depth)
        cast_type = self._cast_type() if opcode in opcodes.CASTS else ""
        types, operands = tuple(each[0] for each in typed), tuple(each[1] for each in typed)
        return Instruction(
            opcode,
            operands,
            is_open,
            flags=(tail, *flags) if tail else flags,
            predicate=predicate,
            type=type,
            operand_types=types if any(types) else (),
            cast_type=cast_type,
            has_one_use=has_one_use,
        )

    def _has_named_type(self, opcode: str) -> bool:
        """Some instructions write a type alone, where a `%` name could also be a value."""
        if opcode == "getelementptr":
            is_before_type = self._word(1) == "," and starts_type(self._marks, self._at + 2)
            return is_before_type or self._word(3) == "*" or self._word().startswith(_NAMED_TYPES)
        return opcode == "alloca" or (opcode == "load" and self._word(1) == ",")

    def _opcode(self) -> str:
        if opcode := self._take(*opcodes.ALL):
            return opcode
        word = self._word()
        if word and word[0] in "'\u2018\u201c":
            raise self._error('a shape stands between straight double quotes, as in "add X, 1"')
        if not word.isidentifier() or (word[0].isupper() and word.lower() not in opcodes.ALL):
            raise self._error("an opcode is missing here, as in: and X, (sub 0, X)")
        if word in _SPELLED_OUT:
            raise self._error(f"{word} is no opcode: write {_SPELLED_OUT[word]}")
        if self._word(1) == "(" and not get_close_matches(word, opcodes.ALL, 1, cutoff=0.7):
            name = word.replace("_", ".")
            raise self._error(
                f"{word} is no opcode. If it is an intrinsic, write call @llvm.{name}("
            )
        nearest = _nearest(word, opcodes.ALL)
        raise self._error(
            f"{word} is no opcode: the nearest is {nearest}. "
            "An intrinsic is written as in: call @llvm.ctpop(X)"
        )

    def _flags(self, opcode: str) -> tuple[tuple[str, ...], str]:
        known, predicates = (
            e.get(opcode, frozenset()) for e in (opcodes.FLAGS, opcodes.PREDICATES)
        )
        flags, predicate = [], ""
        while True:
            if flag := self._take(*known):
                flags.append(flag)
            elif not predicate and self._word() in predicates:
                predicate = self._take(*predicates)
            elif predicates and self._word(1) not in _AFTER_OPERAND and self._is_name():
                raise self._error("a predicate cannot have a name: leave it out to take any")
            elif self._marks[self._at] in c.KEYWORD + c.ATTRIBUTE and self._is_stray_word():
                choices = ", ".join(sorted(known | predicates)) or "none"
                raise self._error(f"{self._word()} is no flag of {opcode}, which takes {choices}")
            else:
                return tuple(flags), predicate

    def _is_name(self) -> bool:
        return self._word() == "_" or (self._word().isidentifier() and self._word()[0].isupper())

    def _is_stray_word(self) -> bool:
        is_lower = self._word()[0].islower() and self._word() != "oneuse"
        return is_lower and self._word(1) not in _AFTER_OPERAND

    def _type(self, *, is_sure: bool = False) -> str:
        """It is empty if none stands here. A `%` name is a type if an operand follows it."""
        first, marks = self._at, self._marks
        is_named = marks[first] == c.LOCAL and (is_sure or self._word(1) not in _AFTER_OPERAND)
        if not (starts_type(marks, first) or (is_named and marks[first + 1] != "(")):
            return ""
        # A parenthesis after a type starts an operand, unless it holds an address space.
        stop = first + 1
        while stop < len(self._tokens) and (marks[stop] != "(" or marks[stop - 1] == c.ADDRSPACE):
            stop += 1
        self._at = skip_type(marks, first, stop)
        return self._text[self._tokens.start.item(first) : self._tokens.end.item(self._at - 1)]

    def _cast_type(self) -> str:
        if not self._take("to"):
            return ""
        if not (type := self._type(is_sure=True)):
            raise self._error("a type is missing here")
        return type

    def _call(self, depth: int) -> tuple[list[tuple[str, Shape]], bool]:
        if self._take("...") or self._word() in _AFTER_OPERAND:
            return [], True
        callee = "", self._operand("call", depth)
        opening = self._at
        if not self._take("("):
            return [callee], True
        if self._take(")"):
            return [callee], False
        arguments, is_open = self._list("call", depth)
        self._close(opening, Name(""))
        return [callee, *arguments], is_open

    def _operands(self, opcode: str, depth: int) -> tuple[list[tuple[str, Shape]], bool]:
        """With none written, any will do."""
        if opcode in ("load", "getelementptr", "alloca"):
            self._at += self._word() == "," and self._word(-1) != opcode  # After a type alone.
        if self._word() in _AFTER_OPERAND:
            return [], True
        operands, is_open = self._list(opcode, depth)
        if not is_open and len(operands) < (least := opcodes.LEAST_OPERANDS.get(opcode, 0)):
            if self._word() not in _AFTER_OPERAND:
                raise self._surplus(Name(""))
            raise self._error(f"{opcode} takes {least} operands. Write _ for one that is free")
        return operands, is_open

    def _list(self, opcode: str, depth: int) -> tuple[list[tuple[str, Shape]], bool]:
        operands: list[tuple[str, Shape]] = []
        while not self._take("..."):
            operands.append((self._type(), self._operand(opcode, depth)))
            if len(operands) == opcodes.OPERAND_COUNTS.get(opcode) or not self._take(","):
                return operands, False
        return operands, True

    def _operand(self, opcode: str, depth: int) -> Shape:
        word = self._word()
        if word == "(":
            return self._enclosed(depth + 1)
        if word in opcodes.OPERAND_COUNTS or word in ("oneuse", "call"):
            return self._instruction(depth + 1)
        if opcode in opcodes.ON_FLOATS and is_integer(word):
            raise self._error(f"{opcode} takes no integer: write {word}.0")
        value = self._value()
        return (
            replace(value, is_float=True)
            if opcode in opcodes.ON_FLOATS and isinstance(value, Name)
            else value
        )

    def _value(self) -> Shape:
        word, mark = self._word(), self._marks[self._at]
        value: Shape
        if mark == c.GLOBAL:
            value = Literal(f"@{self._tokens.name(self._at)}")
        elif is_literal(word):
            value = Literal(word)
        elif mark == c.LOCAL or self._is_name():
            value = Name(word)
        elif word in opcodes.ALL:
            raise self._error(f"an instruction stands in parentheses, as in ({word} ...)")
        elif word.isidentifier():
            like = get_close_matches(word, WORDS, 1) or [word.capitalize()]
            raise self._error(f"a name starts with a capital or with %: write {like[0]}")
        else:
            raise self._error(f"{word} is no operand" if word else "an operand is missing here")
        self._at += 1
        return value
