"""Where an instruction's types and values stand among its tokens.

That follows from the tokens' *marks* alone, which are their categories with a few more told apart.
Millions of instructions have some thousands of distinct runs of marks, so each is read only once.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from indexer.languages.ir import categories as c
from indexer.languages.ir.brackets import skip_brackets, split_arguments
from indexer.languages.ir.tokens import Indices, Tokens

_CONSTANT, _BEFORE_GLOBAL, _BEFORE_BRACKET, _ASM, _ALIGN, _IN_RANGE, _TO, _PHI = "KGPZAROH"
_MARK_OF_WORD = {
    **dict.fromkeys(("true", "false", "null", "none", "undef", "poison"), _CONSTANT),
    **dict.fromkeys(("dso_local_equivalent", "no_cfi"), _BEFORE_GLOBAL),
    **dict.fromkeys(("splat", "ptrauth", "blockaddress", "!"), _BEFORE_BRACKET),
    "zeroinitializer": _CONSTANT,
    "asm": _ASM,
    "align": _ALIGN,
    "inrange": _IN_RANGE,
    "to": _TO,
    "phi": _PHI,
}
_ONE_TOKEN = c.LOCAL + c.GLOBAL + c.NUMBER + c.NODE + _CONSTANT
_EXPRESSIONS = c.BINARY + c.OPERATOR + c.METADATA_NAME + _BEFORE_BRACKET
_ATTRIBUTES = c.ATTRIBUTES + c.KEYWORD + _ALIGN
_INTRODUCING = c.KEYWORD + c.BEFORE_PAD + _TO
_AFTER_OPERANDS = c.DEBUG_RECORD, c.USE_LIST, c.LABEL, "}", "," + c.METADATA_NAME, c.END


class Slot(NamedTuple):
    """Two ranges of tokens, counted from the opcode. One of them may be empty."""

    type_first: int
    type_stop: int
    first: int
    stop: int
    is_introduced: bool = False
    """A word of its own precedes it, as `unwind` does a label."""
    is_metadata: bool = False
    """It is wrapped as metadata, so it is no use of its value."""


class Layout(NamedTuple):
    slots: list[Slot]
    """They are in the order written. A phi's blocks count, and so does a type that stands alone."""
    operands: list[Slot]
    """The values that are computed with. They include a callee and the indices of an aggregate."""
    other_uses: list[Slot]
    """What follows the arguments of a call."""
    flags_stop: int
    """The end of the opcode and the flags after it."""
    type: tuple[int, int]
    """The first type that is written."""
    cast_type: tuple[int, int]
    stop: int
    """The end of its last type or value."""


def marks_of(tokens: Tokens, types: Indices) -> str:
    """`types` are the `%` tokens that name types."""
    by_word = [
        _CONSTANT if category == c.STRING and word[0] != '"' else _MARK_OF_WORD.get(word, "\0")
        for word, category in zip(tokens.spellings, tokens.word_categories, strict=True)
    ]
    refined = np.frombuffer("".join(by_word).encode(), np.uint8)[tokens.word]
    marks = np.where(refined, refined, tokens.code[: len(tokens)])
    marks[types] = ord(c.TYPE)
    return marks.tobytes().decode()


@lru_cache(maxsize=2**14)
def layout_of(marks: str) -> Layout:
    """Takes the marks from an opcode on. They may run on to the next instruction."""
    stop, marks = len(marks), marks + c.END * 4
    slots = list(_slots(marks, stop))
    values = [each for each in slots if each.first < each.stop]
    count, end = len(values), max((max(e.stop, e.type_stop) for e in slots), default=1)
    if marks[0] == _PHI:
        values = [each for each in values if each.type_first < each.type_stop]
        end += marks[end] == "]"
    elif marks[0] in c.CALLS and values and marks[values[0].stop] == "(":
        end = skip_brackets(marks, values[0].stop, stop)
        count = sum(each.first < end for each in values)
    while marks[0] == c.OPERATOR and marks.startswith("," + c.NUMBER, end):
        values.append(Slot(0, 0, end + 1, end + 2))
        count, end = count + 1, end + 2
    type = slots[0][:2] if slots else (1, 1)
    is_cast = marks[0] == c.OPERATOR and slots and marks[slots[-1].type_first - 1] == _TO
    cast_type = slots[-1][:2] if is_cast else (0, 0)
    return Layout(slots, values[:count], values[count:], type[0], type, cast_type, end)


def _slots(marks: str, stop: int) -> Iterator[Slot]:
    at = 1
    while at < stop and not marks.startswith(_AFTER_OPERANDS, at):
        if marks[at] == c.BEFORE_PAD and at + 1 < stop:
            yield Slot(at + 1, at + 1, at + 1, at + 2, is_introduced=True)
            at += 2
        elif not starts_type(marks, at):
            at = _skip_word(marks, at, stop)
        elif marks[at] == c.METADATA_TYPE and starts_type(marks, at + 1):
            at += 1  # It wraps a typed value.
        else:
            type = at, min(skip_type(marks, at, stop), stop)
            if marks[0] == _PHI:
                yield from _incoming(marks, type, stop)
                return
            before = marks[at - 1]
            first, at = _find_value(marks, type[1], stop)
            yield Slot(*type, first, at, before in _INTRODUCING, before == c.METADATA_TYPE)
            if marks[0] == c.BINARY and marks[at] == ",":
                first, at = _find_value(marks, at + 1, stop)
                yield Slot(*type, first, at)


def _incoming(marks: str, type: tuple[int, int], stop: int) -> Iterator[Slot]:
    """A phi's values, each followed by its block."""
    at = type[1]
    if marks[at] != "[":
        yield Slot(*type, at, at)
    while at < stop and marks[at] == "[":
        pair = split_arguments(marks, at, stop)
        for (first, last), each in zip(pair, (type, (0, 0)), strict=False):
            yield Slot(*each, first, last + 1)
        at = skip_brackets(marks, at, stop)
        at += marks[at] == ","


def starts_type(marks: str, at: int) -> bool:
    """A struct constant begins as its type does, and counts."""
    if marks[at] in "[<":
        return marks[at + 2] == c.BEFORE_TYPE or _starts_struct(marks, at)
    return marks[at] in c.TYPES or marks[at] == "{"


def _starts_struct(marks: str, at: int) -> bool:
    return marks.startswith(("{", "<{"), at)


def skip_type(marks: str, at: int, stop: int) -> int:
    at = skip_brackets(marks, at, stop) if marks[at] in c.OPENING else at + 1
    while at < stop and marks[at] in ("*", "(", c.ADDRSPACE):
        at = skip_brackets(marks, at, stop) if marks[at] == "(" else at + 1
    return at


def _skip_word(marks: str, at: int, stop: int) -> int:
    """Steps over a flag or an attribute with its arguments, or over one mark of punctuation."""
    if marks[at] in _ATTRIBUTES + _IN_RANGE and marks[at + 1] == "(":
        return skip_brackets(marks, at + 1, stop)
    return at + 1 + marks.startswith(_ALIGN + c.NUMBER, at)


def _find_value(marks: str, at: int, stop: int) -> tuple[int, int]:
    """The value after any attributes. The range is empty if a type stands alone."""
    while at < stop:
        if (end := _skip_value(marks, at, stop)) > at:
            return at, min(end, stop)
        if marks[at] not in _ATTRIBUTES + _IN_RANGE + c.STRING + "=":
            break
        at = _skip_word(marks, at, stop)
    return min(at, stop), min(at, stop)


def _skip_value(marks: str, at: int, stop: int) -> int:
    """Stays where it is if no value starts there."""
    mark = marks[at]
    if starts_type(marks, at) and not _starts_struct(marks, at):
        return at
    if mark in _ONE_TOKEN:
        return at + 1
    if mark in "[{<":
        return skip_brackets(marks, at, stop)
    if mark == _BEFORE_GLOBAL:
        return at + 2
    if mark == _ASM:  # Its flags, its text, a comma and its constraints.
        return max(marks.find(c.STRING, at, stop) + 3, at + 1)
    if mark in _EXPRESSIONS:
        at += 1
        while at < stop and marks[at] in c.KEYWORD + _IN_RANGE + _CONSTANT:
            at = _skip_word(marks, at, stop) if marks[at] == _IN_RANGE else at + 1
        return skip_brackets(marks, at, stop) if marks[at] in c.OPENING else at
    return at
