"""The operands of an instruction. Positions here are indices of tokens."""

from collections.abc import Iterator

from msgspec import Struct

from indexer.languages.ir import categories as c
from indexer.languages.ir.brackets import skip_brackets, split_arguments
from indexer.languages.ir.excerpt import Excerpt
from indexer.model import NOWHERE, Kind

_CONSTANTS = frozenset({"true", "false", "null", "none", "undef", "poison", "zeroinitializer"})
_BEFORE_GLOBAL = frozenset({"dso_local_equivalent", "no_cfi"})
_BEFORE_PARENTHESES = frozenset({"splat", "ptrauth", "blockaddress"})
_ONE_TOKEN = c.LOCAL + c.GLOBAL + c.NUMBER + c.NODE
_WORDS = c.KEYWORD + c.BEFORE_TYPE + c.BEFORE_PAD


class Operand(Struct, frozen=True, gc=False):
    """A value as it is written, without its type and attributes."""

    start: int
    end: int
    text: str
    target: int
    """NOWHERE unless it is a single name or keyword."""
    type: str = ""
    keyword: str = ""
    """The word that introduces it: `unwind` before a label, or the name of a node's field."""


def operand(excerpt: Excerpt, first: int, stop: int, type: str = "", keyword: str = "") -> Operand:
    start, end = excerpt.extent(first, stop)
    target = excerpt.target(first) if stop == first + 1 else NOWHERE
    return Operand(start, end, excerpt.file.text[start:end], target, type, keyword)


def read_operands(excerpt: Excerpt, opcode: int, stop: int) -> Iterator[Operand]:
    """Yields the operands in the order written, so a callee comes before its arguments."""
    category, spelling = excerpt.category, excerpt.tokens.spelling
    at = opcode + 1
    while at < stop:
        if category[at] == c.BEFORE_PAD and at + 1 < stop:
            yield operand(excerpt, at + 1, at + 2, "token", spelling(at))
            at += 2
        elif not _starts_type(excerpt, at):
            at = _skip_word(excerpt, at, stop)
        elif category[at] == c.METADATA_TYPE and _starts_type(excerpt, at + 1):
            at += 1  # It wraps a typed value.
        else:
            keyword = spelling(at - 1) if category[at - 1] in _WORDS else ""
            after_type = min(_skip_type(category, at, stop), stop)
            type = excerpt.text(at, after_type)
            if spelling(opcode) == "phi":
                yield from _incoming(excerpt, after_type, stop, type)
                return
            first, at = _find_value(excerpt, after_type, stop)
            if first < at:
                yield operand(excerpt, first, at, type, keyword)
            if category[opcode] == c.BINARY and category[at] == ",":
                first, at = _find_value(excerpt, at + 1, stop)
                if first < at:
                    yield operand(excerpt, first, at, type)


def _incoming(excerpt: Excerpt, at: int, stop: int, type: str) -> Iterator[Operand]:
    """A phi's values, each followed by its block."""
    while (at := excerpt.category.find("[", at, stop)) >= 0:
        pair = split_arguments(excerpt.category, at, stop)
        for (first, last), each in zip(pair, (type, "label"), strict=False):
            yield operand(excerpt, first, last + 1, each)
        at = skip_brackets(excerpt.category, at, stop)


def _starts_type(excerpt: Excerpt, at: int) -> bool:
    """A struct constant begins as its type does, and counts."""
    mark = excerpt.category[at]
    if mark == c.LOCAL:
        return excerpt.kind(at) is Kind.TYPE
    if mark in "[<":
        return excerpt.tokens.spelling(at + 2) == "x" or _starts_struct(excerpt.category, at)
    return mark in c.TYPES or mark == "{"


def _starts_struct(category: str, at: int) -> bool:
    return category.startswith(("{", "<{"), at)


def _skip_type(category: str, at: int, stop: int) -> int:
    at = skip_brackets(category, at, stop) if category[at] in c.OPENING else at + 1
    while at < stop and category[at] in ("*", "(", c.ADDRSPACE):
        at = skip_brackets(category, at, stop) if category[at] == "(" else at + 1
    return at


def _skip_word(excerpt: Excerpt, at: int, stop: int) -> int:
    """Steps over a flag or an attribute with its arguments, or over one mark of punctuation."""
    category = excerpt.category
    if category[at] in c.ATTRIBUTES + c.KEYWORD and category[at + 1] == "(":
        return skip_brackets(category, at + 1, stop)
    has_argument = category[at + 1] == c.NUMBER and excerpt.tokens.spelling(at) == "align"
    return at + 1 + has_argument


def _find_value(excerpt: Excerpt, at: int, stop: int) -> tuple[int, int]:
    """The value after any attributes. The range is empty if a type stands alone."""
    while at < stop:
        if (end := _skip_value(excerpt, at, stop)) > at:
            return at, min(end, stop)
        if excerpt.category[at] not in c.ATTRIBUTES + c.KEYWORD + c.STRING + "=":
            break
        at = _skip_word(excerpt, at, stop)
    return at, at


def _skip_value(excerpt: Excerpt, at: int, stop: int) -> int:
    """Stays where it is if no value starts there."""
    category, word = excerpt.category, excerpt.tokens.spelling(at)
    mark = category[at]
    if _starts_type(excerpt, at) and not _starts_struct(category, at):
        return at
    if mark in _ONE_TOKEN or word in _CONSTANTS or (mark == c.STRING and word[0] != '"'):
        return at + 1
    if mark in "[{<":
        return skip_brackets(category, at, stop)
    if word in _BEFORE_GLOBAL:
        return at + 2
    if word == "asm":  # Its flags, its text, a comma and its constraints.
        return max(category.find(c.STRING, at, stop) + 3, at + 1)
    if (
        mark in c.BINARY + c.OPERATOR + c.METADATA_NAME
        or word in _BEFORE_PARENTHESES
        or word == "!"
    ):
        at += 1
        while at < stop and category[at] == c.KEYWORD:
            is_range = excerpt.tokens.spelling(at) == "inrange"
            at = _skip_word(excerpt, at, stop) if is_range else at + 1
        return skip_brackets(category, at, stop) if category[at] in c.OPENING else at
    return at
