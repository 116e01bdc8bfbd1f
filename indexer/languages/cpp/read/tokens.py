"""Cuts text into the tokens that the parser reads, and pairs their brackets."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count
from typing import Final

import numpy as np
from msgspec import Struct

from indexer.languages.cpp.read.vocabulary import (
    C_KEYWORDS,
    CPP_KEYWORDS,
    OBJC_WORDS,
    OPENCL_QUALIFIERS,
)

PUNCTUATION, NAME, KEYWORD, NUMBER, STRING, COMMENT, DIRECTIVE, OPENER, CLOSER = range(9)

END: Final = ""
"""This token pads the code and each directive, so that looking ahead needs no bounds check."""
_PADDING = 4

STRAY: Final = "`"
"""This token replaces a bracket that has no partner."""

MAX_NESTING: Final = 100
"""This bound keeps the parser's recursion within Python's default limit."""

COMMENT_PATTERN = r"//[^\n]*+(?:(?<=\\)\n[^\n]*+)*+|/\*.*?(?:\*/|\Z)"
QUOTED_PATTERN = r""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.){1,16}+'"""
_WORD = r"(?:[^\W\d]|\$)[\w$]*+"
_MARKED_RAW = r"""(?:u8|[uUL])?R"(?P<mark>[^\s()\\"]{1,16})\(.*?(?:\)(?P=mark)"|\Z)"""
# The commonest come first. ASCII is spelled out because a range is tested faster than a category.
_TOKEN = rf"""
    [(),;{{}}\[\]] | [A-KM-QSTV-Za-tv-z_][A-Za-z0-9_$\w]*+
  | :: | ->\*? | \.(?![.*\d]) | [=*&<>!](?![=&<>]) | {COMMENT_PATTERN}
  | (?:u8|[uUL])?R"\(.*?(?:\)"|\Z)
  | (?:u8|[uUL@])?(?:{QUOTED_PATTERN}) | @?{_WORD}
  | \.?\d(?:[eEpP][+-]|'?\w|\.)*+
  | \+\+ | -- | && | \|\| | <=> | <<=? | >>= | \.\.\. | \.\* | [-+*/%&|^<>=!]=
"""
DIRECTIVE_PATTERN = (
    rf"""\#(?:[^\n\\/"']++|\\[ \t]*\n|\\.|{COMMENT_PATTERN}|{QUOTED_PATTERN}|[^\n])*+"""
)
_PIECE = rf"{_TOKEN} | {DIRECTIVE_PATTERN} | \S | \Z"
_FLAGS = re.VERBOSE | re.DOTALL
_CODE = re.compile(rf"[ \n\s]*+(?:{_PIECE})", _FLAGS)
_CODE_WITH_MARKS = re.compile(rf"\s*+(?:{_MARKED_RAW} | {_PIECE})", _FLAGS)
_MARK = re.compile(r'R"[^\s()\\"]{1,16}\(')
_IN_DIRECTIVE = re.compile(rf"{_MARKED_RAW} | {_TOKEN} | \#\#? | [^\s\\]", _FLAGS)
_HEAD = re.compile(r'#[ \t]*(?:(include_next|include|import)\b[ \t]*(<[^>\n]*>|"[^"\n]*")?|(\w*))')
_PARTNERS = {")": "(", "]": "[", "}": "{"}


_SYMBOLS = (
    dict.fromkeys([*",;.*&<>=!:+-", "::", "->"], PUNCTUATION)
    | dict.fromkeys("([{", OPENER)
    | dict.fromkeys(")]}", CLOSER)
)
RESERVED = {
    "c": _SYMBOLS | dict.fromkeys(C_KEYWORDS, KEYWORD),
    "cpp": _SYMBOLS | dict.fromkeys(CPP_KEYWORDS, KEYWORD),
    "objc": _SYMBOLS | dict.fromkeys(CPP_KEYWORDS | OBJC_WORDS, KEYWORD),
    "opencl": _SYMBOLS | dict.fromkeys(C_KEYWORDS | OPENCL_QUALIFIERS, KEYWORD),
    "clcpp": _SYMBOLS | dict.fromkeys(CPP_KEYWORDS | OPENCL_QUALIFIERS, KEYWORD),
}


def kinds_of(words: list[str], reserved: dict[str, int]) -> list[int]:
    return [
        reserved[word] if word in reserved else NAME if word.isidentifier() else _other_kind(word)
        for word in words
    ]


def _other_kind(word: str) -> int:
    first = word[:1]
    if first == "/" and word[1:2] in ("/", "*"):
        return COMMENT
    if first == "#":
        return DIRECTIVE
    if len(word) > 1 and ('"' in word or word[-1] == "'"):
        return STRING
    if first.isdecimal() or (first == "." and word[1:2].isdecimal()):
        return NUMBER
    if first.isalnum() or first in ("_", "$"):
        return NAME
    return KEYWORD if first == "@" and len(word) > 1 else PUNCTUATION


class Directive(Struct, frozen=True, gc=False):
    name: str
    start: int
    name_end: int
    end: int
    header: tuple[int, int] | None
    """Where an included file's name stands, with its quotes."""
    operands: range
    """The indexes of its other tokens."""


@dataclass
class Tokens:
    """The code, then each directive's operands, then the branches that were set aside."""

    words: list[str]
    kinds: list[int]
    starts: list[int]
    code_end: int
    code_extents: np.ndarray
    """A row of starts and a row of ends, for the tokens before `code_end`."""
    comments: list[tuple[int, int]]
    comment_starts: list[int] = field(default_factory=list)
    directives: list[Directive] = field(default_factory=list)
    closers: dict[int, int] = field(default_factory=dict)
    """For each opening bracket, the index of its partner."""
    too_deep: bool = False
    use_ends: dict[int, int] = field(default_factory=dict)
    """A token out of an expansion starts and ends where the macro's use does. Here is its end."""

    def end(self, i: int) -> int:
        return self.use_ends.get(i) or self.starts[i] + len(self.words[i])

    def pad(self, offset: int) -> None:
        self.words += [END] * _PADDING
        self.kinds += [PUNCTUATION] * _PADDING
        self.starts += [offset] * _PADDING


def cut(text: str, reserved: dict[str, int]) -> tuple[np.ndarray, ...]:
    """Returns each token's word, kind, length and end. Equal tokens are examined only once."""
    # A piece is a token with the space before it. Only a pattern without groups can use `findall`.
    if _MARK.search(text):
        pieces = [match[0] for match in _CODE_WITH_MARKS.finditer(text)]
    else:
        pieces = _CODE.findall(text)
    distinct = defaultdict[str, int](count().__next__)
    numbers = np.fromiter(map(distinct.__getitem__, pieces), np.intp, len(pieces))
    words = list(map(str.lstrip, distinct))
    return (
        np.fromiter(words, object)[numbers],
        np.frombuffer(bytes(kinds_of(words, reserved)), np.int8)[numbers],
        np.fromiter(map(len, words), np.int32)[numbers],
        np.fromiter(map(len, distinct), np.int32)[numbers].cumsum(),
    )


def tokenize(text: str, language: str) -> Tokens:
    reserved = RESERVED[language]
    words, kinds, lengths, ends = cut(text, reserved)
    starts = ends - lengths

    is_comment = kinds == COMMENT
    is_code = ~is_comment & (kinds != DIRECTIVE) & (lengths > 0)
    lines = {i: words[i] for i in np.flatnonzero(kinds == DIRECTIVE).tolist()}
    depths = np.cumsum((kinds == OPENER).astype(np.int32) - (kinds == CLOSER))
    is_aside = _branches_to_set_aside(lines, depths) & is_code
    if "__kernel" in reserved:  # OpenCL's qualifiers say nothing about names. `private:` is C++'s.
        is_qualifier = np.fromiter(map(OPENCL_QUALIFIERS.__contains__, words), np.bool_)
        is_aside |= is_qualifier & (np.roll(words, -1) != ":")
    is_code &= ~is_aside

    code = np.flatnonzero(is_code)
    tokens = Tokens(
        words[code].tolist(),
        kinds[code].tolist(),
        starts[code].tolist(),
        len(code),
        np.array([starts[code], ends[code]]),
        list(zip(starts[is_comment].tolist(), ends[is_comment].tolist(), strict=True)),
    )
    pair_brackets(tokens, np.flatnonzero(kinds[code] >= OPENER).tolist())
    tokens.pad(len(text))
    for i in lines:
        _add_directive(tokens, text, int(starts[i]), int(ends[i]), reserved)
    tokens.words += words[is_aside].tolist()
    tokens.kinds += kinds[is_aside].tolist()
    tokens.starts += starts[is_aside].tolist()
    tokens.pad(len(text))
    tokens.comments.sort()
    tokens.comment_starts = [start for start, _ in tokens.comments]
    return tokens


_CONDITIONAL = re.compile(r"#\s*(if|el|endif)(\s+0\s*(?:$|/))?")


def _branches_to_set_aside(lines: dict[int, str], depths: np.ndarray) -> np.ndarray:
    """Marks the tokens of `#if 0`, and of every branch after one with unbalanced brackets."""
    changes = np.zeros(len(depths) + 1, np.int32)
    hidden_depth = 0  # what the branches set aside so far add to `depths`
    branches: list[tuple[int, int, bool, bool]] = []  # start, hidden depth, is aside, group split
    for i, line in lines.items():
        if not (match := _CONDITIONAL.match(line)):
            continue
        is_split = False
        if match[1] != "if":
            if not branches:
                continue
            start, hidden_before, is_aside, is_split = branches.pop()
            balance = int(depths[i] - depths[start]) - (hidden_depth - hidden_before)
            if is_aside:
                changes[start] += 1
                changes[i] -= 1
                hidden_depth += balance
            elif balance:
                is_split = True
        if match[1] != "endif":
            branches.append((i, hidden_depth, is_split or bool(match[2]), is_split))
    return np.cumsum(changes[:-1]) > 0


def _add_directive(
    tokens: Tokens, text: str, start: int, end: int, reserved: dict[str, int]
) -> None:
    head = _HEAD.match(text, start, end)
    assert head
    name_group = 1 if head[1] else 3
    first = len(tokens.words)
    brackets = []
    matches = list(_IN_DIRECTIVE.finditer(text, head.end(), end))
    words = [match[0] for match in matches]
    for match, kind in zip(matches, kinds_of(words, reserved), strict=True):
        if kind == COMMENT:
            tokens.comments.append(match.span())
            continue
        if kind >= OPENER:
            brackets.append(len(tokens.words))
        tokens.words.append(match[0])
        tokens.kinds.append(PUNCTUATION if kind == DIRECTIVE else kind)
        tokens.starts.append(match.start())
    header = head.span(2) if head[2] else None
    operands = range(first, len(tokens.words))
    tokens.directives.append(
        Directive(head[name_group], start, head.end(name_group), end, header, operands)
    )
    if brackets:
        pair_brackets(tokens, brackets)
    tokens.pad(end)


def pair_brackets(tokens: Tokens, brackets: list[int]) -> None:
    """Braces outrank other brackets, and those left open close where the tokens end."""
    words, kinds, closers = tokens.words, tokens.kinds, tokens.closers
    opened: list[int] = []
    strays = []
    excess = 0
    for i in brackets:
        if kinds[i] == OPENER:
            if len(opened) < MAX_NESTING:
                opened.append(i)
                continue
            excess += 1
            tokens.too_deep = True
        elif excess:
            excess -= 1
        else:
            partner = _PARTNERS[words[i]]
            while partner == "{" and opened and words[opened[-1]] != "{":
                strays.append(opened.pop())
            if opened and words[opened[-1]] == partner:
                closers[opened.pop()] = i
                continue
        strays.append(i)
    for i in opened:
        if words[i] == "{":
            closers[i] = len(words)
        else:
            strays.append(i)
    for i in strays:
        words[i], kinds[i] = STRAY, PUNCTUATION


def words_between(text: str, start: int, end: int) -> list[tuple[str, int]]:
    """Each token but the comments, with its start. Those of directives are among the others."""
    found = _IN_DIRECTIVE.finditer(text, start, end)
    return [(each[0], each.start()) for each in found if not each[0].startswith(("//", "/*"))]
