"""Cuts text into the tokens that the parser reads, and pairs their brackets."""

import re
from dataclasses import dataclass, field
from itertools import compress
from typing import Final

import numpy as np

from indexer.languages.cpp.vocabulary import C_KEYWORDS, CPP_KEYWORDS, OBJC_WORDS

PUNCTUATION, NAME, KEYWORD, NUMBER, STRING, COMMENT, DIRECTIVE, OPENER, CLOSER = range(9)

END: Final = ""
"""Follows the code and each directive, often enough that looking ahead needs no bounds check."""
_PADDING = 4

STRAY: Final = "`"
"""Replaces a bracket that has no partner."""

MAX_NESTING: Final = 100
"""Keeps the parser's recursion within Python's default limit."""

_COMMENT = r"//[^\n]*+(?:(?<=\\)\n[^\n]*+)*+|/\*.*?(?:\*/|\Z)"
_QUOTED = r""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.){1,16}+'"""
_WORD = r"(?:[^\W\d]|\$)[\w$]*+"
_TOKEN = rf"""
    [(),;{{}}\[\]] | [A-KM-QSTV-Za-tv-z_][\w$]*+
  | (?:u8|[uUL])?R"(?:\(.*?(?:\)"|\Z) | (?P<mark>[^\s()\\"]{{1,16}})\(.*?(?:\)(?P=mark)"|\Z))
  | (?:u8|[uUL@])?(?:{_QUOTED}) | @?{_WORD} | {_COMMENT}
  | \.?\d(?:[eEpP][+-]|'?\w|\.)*+
  | :: | ->\*? | \+\+ | -- | && | \|\| | <=> | <<=? | >>= | \.\.\. | \.\* | [-+*/%&|^<>=!]=
"""
_CODE = re.compile(
    rf"""(\s*+)({_TOKEN} | \#(?:[^\n\\/"']++|\\.|{_COMMENT}|{_QUOTED}|[^\n])*+ | \S | \Z)""",
    re.VERBOSE | re.DOTALL,
)
_IN_DIRECTIVE = re.compile(rf"{_TOKEN} | \#\#? | [^\s\\]", re.VERBOSE | re.DOTALL)
_HEAD = re.compile(r'#[ \t]*(?:(include_next|include|import)\b[ \t]*(<[^>\n]*>|"[^"\n]*")?|(\w*))')
_PARTNERS = {")": "(", "]": "[", "}": "{"}


class _Kinds(dict[str, int]):
    """Classifies each distinct word once."""

    def __missing__(self, word: str) -> int:
        first = word[:1]
        if word.isidentifier():
            kind = NAME
        elif first == "#":
            kind = DIRECTIVE
        elif word.startswith(("//", "/*")):
            kind = COMMENT
        elif len(word) > 1 and ('"' in word or (word[-1] == "'")):
            kind = STRING
        elif first.isdecimal() or (first == "." and word[1:2].isdecimal()):
            kind = NUMBER
        elif first.isalnum() or first in ("_", "$"):
            kind = NAME
        else:
            kind = KEYWORD if first == "@" and len(word) > 1 else PUNCTUATION
        self[word] = kind
        return kind


@dataclass(frozen=True)
class Directive:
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
    comments: list[tuple[int, int]]
    directives: list[Directive] = field(default_factory=list)
    closers: dict[int, int] = field(default_factory=dict)
    """For each opening bracket, the index of its partner."""
    too_deep: bool = False

    def pad(self, offset: int) -> None:
        self.words += [END] * _PADDING
        self.kinds += [PUNCTUATION] * _PADDING
        self.starts += [offset] * _PADDING


def tokenize(text: str, language: str) -> Tokens:
    kind_of = _Kinds.fromkeys(C_KEYWORDS if language == "c" else CPP_KEYWORDS, KEYWORD)
    kind_of |= dict.fromkeys(OBJC_WORDS if language == "objc" else (), KEYWORD)
    kind_of |= dict.fromkeys("([{", OPENER) | dict.fromkeys(")]}", CLOSER)

    parts = _CODE.split(text)  # for each token: nothing, white space, the token, a raw mark
    words = parts[2::4]
    lengths = np.fromiter(map(len, words), np.int64, len(words))
    ends = np.cumsum(lengths + np.fromiter(map(len, parts[1::4]), np.int64, len(words)))
    starts = ends - lengths
    kinds = np.fromiter(map(kind_of.__getitem__, words), np.int8, len(words))

    is_comment = kinds == COMMENT
    is_code = ~is_comment & (kinds != DIRECTIVE) & (lengths > 0)
    lines = {i: words[i] for i in np.flatnonzero(kinds == DIRECTIVE).tolist()}
    depths = np.cumsum((kinds == OPENER).astype(np.int32) - (kinds == CLOSER))
    is_aside = _branches_to_set_aside(lines, depths) & is_code
    is_code &= ~is_aside

    tokens = Tokens(
        list(compress(words, is_code.tolist())),
        kinds[is_code].tolist(),
        starts[is_code].tolist(),
        int(is_code.sum()),
        list(zip(starts[is_comment].tolist(), ends[is_comment].tolist(), strict=True)),
    )
    _pair_brackets(tokens, np.flatnonzero(kinds[is_code] >= OPENER).tolist())
    tokens.pad(len(text))
    for i in lines:
        _add_directive(tokens, text, int(starts[i]), int(ends[i]), kind_of)
    tokens.words += [words[i] for i in np.flatnonzero(is_aside).tolist()]
    tokens.kinds += kinds[is_aside].tolist()
    tokens.starts += starts[is_aside].tolist()
    tokens.pad(len(text))
    tokens.comments.sort()
    return tokens


_CONDITIONAL = re.compile(r"#\s*(if|el|endif)(\s+0\s*(?:$|/))?")


def _branches_to_set_aside(lines: dict[int, str], depths: np.ndarray) -> np.ndarray:
    """Marks `#if 0`, and every branch after one that leaves brackets open or closes others'."""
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
    tokens: Tokens, text: str, start: int, end: int, kind_of: dict[str, int]
) -> None:
    head = _HEAD.match(text, start, end)
    assert head
    name_group = 1 if head[1] else 3
    first = len(tokens.words)
    brackets = []
    for match in _IN_DIRECTIVE.finditer(text, head.end(), end):
        kind = kind_of[match[0]]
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
    _pair_brackets(tokens, brackets)
    tokens.pad(end)


def _pair_brackets(tokens: Tokens, brackets: list[int]) -> None:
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
