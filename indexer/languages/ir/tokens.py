"""Cuts a module into tokens. Python code runs once for each distinct word, not for each token."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, count
from string import ascii_letters, digits

import numpy as np
from numpy.typing import NDArray

from indexer.languages.ir import categories
from indexer.languages.ir.demangled import demangled_tokens
from indexer.languages.ir.keywords import CATEGORY_OF_WORD
from indexer.languages.ir.names import Name, read_name

Indices = NDArray[np.intp]

# A piece is a token and the space after it. Pieces tile the text, so their lengths give offsets.
# The commonest come first. An unclosed string or comment runs to the end.
_PIECE = re.compile(
    r"""(?:
        [,()=*<>\[\]{}]
      | [%@!\#^](?:[0-9]++|[-a-zA-Z$._0-9\\]++)(?!:\s)
      | %\#[0-9]++(?!:\s) | [%\#][-\#a-zA-Z$._0-9]++:(?=\s)  # Alive2's values and labels
      | [@!^](?:[0-9]++|[-a-zA-Z$._0-9\\]++)
      | c"[^"]*+"?
      | [a-zA-Z_][-a-zA-Z$._0-9]*+:?+
      | [0-9]++(?=x\s|[a-wyz][a-z]*+\s)  # a word may follow a number directly
      | [-+]s?nan\(0x[0-9A-Fa-f]++\)
      | [-+0-9.$][-a-zA-Z$._0-9]*+(?:\+[0-9]++|:|(?<=\$)"[^"]*+"?|)
      | ;[^\n]*+(?:\n[ \t]*+;[^\n]*+)*
      | "[^"]*+(?:":?|)
      | [%@!]"[^"]*+"?
      | /\*(?s:.*?)(?:\*/|\Z)
      | \S
    )\s*+""",
    re.VERBOSE,
)
_SPACE = re.compile(r"\s*")
_WINDOW = 1 << 20
"""The characters that are cut at a time. A piece takes ten times its size until it is interned."""

_KNOWN = CATEGORY_OF_WORD | {mark: mark for mark in ",()=*<>[]{}"} | {"...": categories.ELLIPSIS}
_NESTING = categories.among(categories.OPENING).astype(np.int8) - categories.among(
    categories.CLOSING
)
_PADDING = 4
# `target triple` is a directive, but `target("name")` is a type.
_TARGET_TYPE = f"{categories.DIRECTIVE}(".encode(), f"{categories.TARGET_TYPE}(".encode()
_WORD_STARTS = frozenset(ascii_letters + "_")
_NUMBER_STARTS = frozenset(digits + "-+")


@dataclass(frozen=True)
class Tokens:
    """A module's tokens as columns. Comments stand apart, so that neighbours are grammatical."""

    start: Indices
    end: Indices
    word: Indices
    """An index into the three columns of distinct words."""
    category: str
    """Padded with END, so that looking a few tokens past either end is safe."""
    code: NDArray[np.uint8]
    """`category`, for NumPy."""
    depth: Indices
    """The depth of brackets after each token. Broken text shifts it, so only differences count."""
    comment_start: Indices
    comment_end: Indices

    spellings: list[str]
    word_categories: str
    names: list[Name]

    def __len__(self) -> int:
        return len(self.start)

    def spelling(self, token: int) -> str:
        return self.spellings[self.word.item(token)] if 0 <= token < len(self.word) else ""

    def name(self, token: int) -> Name:
        return self.names[self.word.item(token)]


def scan(text: str, start: int, end: int) -> Tokens:
    if space := _SPACE.match(text, start, end):
        start = space.end()
    pieces, piece = _intern(chain.from_iterable(_pieces(text, start, end)))
    spellings, word_of_piece = _intern(map(str.rstrip, pieces))
    word_categories = "".join([_KNOWN.get(word) or _category(word) for word in spellings])
    word = word_of_piece[piece]
    widths = _lengths(pieces)[piece]
    starts = widths.cumsum() - widths + start
    ends = starts + _lengths(spellings)[word]
    code = np.frombuffer(word_categories.encode(), np.uint8)[word]
    comments = code == ord(categories.COMMENT)
    others = (~comments).nonzero()[0]
    code = code[others]
    category = code.tobytes().replace(*_TARGET_TYPE) + categories.END.encode() * _PADDING
    return Tokens(
        start=starts[others],
        end=ends[others],
        word=word[others],
        category=category.decode(),
        code=np.frombuffer(category, np.uint8),
        depth=_NESTING.take(code).cumsum(dtype=np.intp),
        comment_start=starts[comments],
        comment_end=ends[comments],
        spellings=spellings,
        word_categories=word_categories,
        names=[
            read_name(word[:-1].removeprefix("%") if category == categories.LABEL else word[1:])
            if category in categories.NAMES
            else ""
            for word, category in zip(spellings, word_categories, strict=True)
        ],
    )


def _intern(strings: Iterable[str]) -> tuple[list[str], Indices]:
    """The distinct strings, and the place of each string among them."""
    places: dict[str, int] = defaultdict(count().__next__)
    place = np.fromiter(map(places.__getitem__, strings), np.intp)
    return list(places), place


def _lengths(strings: list[str]) -> Indices:
    return np.fromiter(map(len, strings), np.intp, len(strings))


def _pieces(text: str, start: int, end: int) -> Iterator[list[str]]:
    for first, last in demangled_tokens(text, start, end):
        yield from _cut(text, start, first)
        start = space.end() if (space := _SPACE.match(text, last, end)) else last
        yield [text[first:start]]
    yield from _cut(text, start, end)


def _cut(text: str, start: int, end: int) -> Iterator[list[str]]:
    """The pieces, a window of whole lines at a time."""
    window = _WINDOW
    while start < end:
        stop = text.find("\n", start + window, end) + 1 or end
        pieces = _PIECE.findall(text, start, stop)
        if stop < end:
            stop -= len(pieces.pop())  # It may go on in the next window.
        yield pieces
        window = _WINDOW if pieces else window * 2
        start = stop


def _category(word: str) -> str:
    first = word[0]
    if first in "%@" and (word[-1] != ":" or '"' in word):
        return first if len(word) > 1 else categories.STRAY
    if first == ";" or word.startswith("/*"):
        return categories.COMMENT
    if len(word) > 1:
        if word[-1] == ":" and word.count('"') != 1:
            return categories.LABEL
        if first in "$^":
            return first
        if first == "#":
            return categories.GROUP if word[1] in digits else categories.DEBUG_RECORD
        if first in "!c" and word[1] == '"':
            return categories.STRING
        if first == "!":
            return categories.NODE if word[1] in digits else categories.METADATA_NAME
        if first in "ib" and word[1:].isdigit():
            return categories.TYPE
    if first in _NUMBER_STARTS or word.startswith(("u0x", "s0x", "f0x")):
        return categories.NUMBER
    if first in _WORD_STARTS:
        return categories.KEYWORD
    return categories.STRING if first == '"' else categories.STRAY
