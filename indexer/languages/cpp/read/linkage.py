"""Finds the parts of a file in which functions and variables have C linkage.

It works on tokens rather than in the grammar, because macros such as `__BEGIN_DECLS` can stand
anywhere.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from indexer.languages.cpp.read.tokens import CLOSER, OPENER, STRING, Tokens, tokenize

_HINTS = ('"C"', "EXTERN_C", "_DECLS")
"""A text that holds none of these has no C linkage, so its tokens need not be examined."""

_BRACKETING_MACRO = re.compile(r"\w*(?:EXTERN_C_(BEGIN|END)|(BEGIN|END)_(?:EXTERN_C|(?:C_)?DECLS))")


@dataclass(frozen=True)
class CLinkage:
    boundaries: tuple[int, ...] = ()
    """The offsets at which C linkage starts and stops, in turn."""

    def holds_at(self, offset: int) -> bool:
        """Tells whether a function or variable named there has C linkage, unless it is a member."""
        return bisect_right(self.boundaries, offset) % 2 == 1


class _Specification(NamedTuple):
    """The tokens that one `extern "..."`, or one pair of macros, applies to."""

    first: int
    end: int
    is_c: bool


def find_c_linkage(text: str, language: str, tokens: Tokens | None = None) -> CLinkage:
    """The language is "c", "cpp" or "objc". Pass the text's tokens if they are at hand."""
    if language not in ("cpp", "clcpp"):
        return CLinkage((0,))
    is_expanded = tokens and tokens.use_ends and '"C"' in tokens.words
    if not is_expanded and not any(hint in text for hint in _HINTS):
        return CLinkage()
    tokens = tokens or tokenize(text, language)
    specifications = sorted([*_written_specifications(tokens), *_macro_specifications(tokens)])
    boundaries: list[int] = []
    for i, is_c in _changes(specifications, tokens.code_end):
        if is_c != len(boundaries) % 2:
            # All tokens of an expansion start together, so C linkage lasts to the end of the use.
            offset = tokens.starts[i] if is_c else tokens.use_ends.get(i, tokens.starts[i])
            boundaries.append(max([offset, *boundaries[-1:]]))
    return CLinkage(tuple(boundaries))


def headers_included_as_c(text: str) -> set[str]:
    """The names, without their folders, of the headers that C++ text includes with C linkage."""
    if not any(hint in text for hint in _HINTS):
        return set()
    tokens = tokenize(text, "cpp")
    linkage = find_c_linkage(text, "cpp", tokens)
    headers = (each.header for each in tokens.directives if linkage.holds_at(each.start))
    return {text[start + 1 : end - 1].rpartition("/")[2] for start, end in filter(None, headers)}


def _changes(specifications: list[_Specification], end: int) -> Iterator[tuple[int, bool]]:
    """Yields each token at which another specification becomes the innermost, and if it is C's."""
    enclosing = [_Specification(0, end, False)]
    for each in [*specifications, _Specification(end, end, False)]:
        while len(enclosing) > 1 and enclosing[-1].end <= each.first:
            yield enclosing.pop().end, enclosing[-1].is_c
        enclosing.append(each._replace(end=min(each.end, enclosing[-1].end)))
        yield each.first, each.is_c


def _starts_specification(tokens: Tokens, i: int) -> bool:
    return tokens.words[i] == "extern" and tokens.kinds[i + 1] == STRING


def _written_specifications(tokens: Tokens) -> Iterator[_Specification]:
    words = tokens.words
    for i in [i for i, word in enumerate(words[: tokens.code_end]) if word == "extern"]:
        if _starts_specification(tokens, i):
            end = tokens.closers[i + 2] if words[i + 2] == "{" else _declaration_end(tokens, i + 2)
            yield _Specification(i, end, words[i + 1] == '"C"')


def _declaration_end(tokens: Tokens, i: int) -> int:
    """A declaration ends at a semicolon or with a function's body, but not with other braces."""
    words, kinds = tokens.words, tokens.kinds
    has_parameters = has_initializer = False
    while i < tokens.code_end and words[i] != ";" and kinds[i] != CLOSER:
        if _starts_specification(tokens, i):
            break
        if words[i] == "{" and has_parameters and not has_initializer:
            return tokens.closers[i]
        has_parameters |= words[i] == "("
        has_initializer |= words[i] == "="
        i = tokens.closers[i] + 1 if kinds[i] == OPENER else i + 1
    return i


def _macro_specifications(tokens: Tokens) -> Iterator[_Specification]:
    """Macros are known by their spelling. One that is never ended lasts to the end of the file."""
    words = tokens.words[: tokens.code_end]
    matches = filter(None, map(_BRACKETING_MACRO.fullmatch, set(words)))
    is_begin = {match[0]: "BEGIN" in match.groups() for match in matches}
    opened = []
    for i in [i for i, word in enumerate(words) if word in is_begin] if is_begin else ():
        if is_begin[words[i]]:
            opened.append(i)
        elif opened:
            yield _Specification(opened.pop(), i, True)
    for i in opened:
        yield _Specification(i, len(words), True)
