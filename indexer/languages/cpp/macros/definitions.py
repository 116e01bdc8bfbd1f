"""Reads a `#define`, and tells from its body what expanding it could teach."""

from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import Final

from msgspec import Struct

from indexer.languages.cpp.read.tokens import (
    CLOSER,
    KEYWORD,
    NAME,
    OPENER,
    RESERVED,
    kinds_of,
    words_between,
)
from indexer.languages.cpp.read.vocabulary import ATTRIBUTE_KEYWORDS, POINTERS, STARTS_TYPE

UNWRITTEN: Final = -1
"""The offset of a token that comes from a macro's body."""


class Flag:
    SPACED: Final = 1  # White space precedes it.
    PASTED: Final = 2  # Its offset is that of the argument which is a piece of it.
    SPENT: Final = 4  # It named a macro within that macro's own expansion.
    LISTED: Final = 8  # Its offset is in a list macro of the file that is analyzed.
    LITERAL: Final = 16  # It stands in a fragment, outside the use of any macro.


class Token(Struct, frozen=True, gc=False):
    word: str
    kind: int
    offset: int = UNWRITTEN
    flags: int = 0


class Effect(IntEnum):
    """Where a use is worth expanding. Elsewhere, the grammar reads it as well as its expansion."""

    NONE = 0
    DECLARES = 1
    """Where a declaration may stand."""
    NAMES = 2
    """Anywhere, since it pastes, qualifies or declares an argument, or leaves a bracket open."""


class Part(Struct, frozen=True, gc=False):
    """One token of a body, with the `#` or `##` around it."""

    token: Token
    parameter: int | None
    is_quoted: bool
    joins_previous: bool
    joins_next: bool
    is_optional: bool
    """It stands in `__VA_OPT__`."""


@dataclass(frozen=True, eq=False)
class Macro:
    name: str
    parameters: tuple[str, ...] | None
    """It is None if the macro takes no parentheses."""
    is_variadic: bool
    parts: tuple[Part, ...]
    mentions: frozenset[str]
    """The names in its body that may be other macros."""
    effect: Effect
    """That of its own body. The macros that it mentions may add to it."""


_BEFORE_MEMBER = frozenset({"::", ".", "->"})
_AFTER_DECLARED = frozenset({"=", ";", ":", "(", "{", "[", ""})
_IN_DECLARATIONS = frozenset({";", "{", ",", "extern"})
_DECORATIONS = ATTRIBUTE_KEYWORDS | {"[", "_Pragma", "__pragma"}


def lex(text: str, language: str, start: int = 0, end: int | None = None) -> list[Token]:
    """Cuts a short text, such as one directive."""
    found = words_between(text, start, len(text) if end is None else end)
    kinds = kinds_of([word for word, _ in found], RESERVED[language])
    return [
        Token(word, kind, offset, Flag.SPACED * text[offset - 1 : offset].isspace())
        for (word, offset), kind in zip(found, kinds, strict=True)
    ]


@lru_cache(maxsize=4096)
def read_macro(directive: str, language: str, origin: int | None = None) -> Macro | None:
    """`origin` is the directive's offset, if it stands in the file that is analyzed."""
    _, _, *tokens = lex(directive, language)
    if not tokens or tokens[0].kind != NAME:
        return None
    name, *body = tokens
    parameters, is_variadic = None, False
    if body and body[0].word == "(" and not body[0].flags:
        words = [token.word for token in body]
        close = words.index(")") if ")" in words else len(words)
        written, body = "".join(words[1:close]), body[close + 1 :]
        is_variadic = written.endswith("...")
        named = (each.removesuffix("...") or "__VA_ARGS__" for each in written.split(","))
        parameters = tuple(named) if written else ()
    is_list = _is_list(body, parameters or ())
    if is_list and origin is not None:
        body = [Token(t.word, t.kind, origin + t.offset, t.flags | Flag.LISTED) for t in body]
    else:
        body = [Token(t.word, t.kind, UNWRITTEN, t.flags) for t in body]
    parts = _parts(body, parameters)
    mentions = {p.token.word for p in parts if p.token.kind == NAME and p.parameter is None}
    effect = Effect.NAMES if is_list and parameters else _effect(parts, parameters is not None)
    return Macro(name.word, parameters, is_variadic, parts, frozenset(mentions), effect)


def _is_list(body: list[Token], parameters: tuple[str, ...]) -> bool:
    """Tells a body such as `X(Add) X(Sub)`, whose entries are spelled nowhere else."""
    depth = calls = 0
    for token, following in zip(body, [*body[1:], None], strict=False):
        if depth == 0 and token.kind == NAME and following and following.word == "(":
            calls += 1
        elif token.word in parameters or not (depth or token.word in "(,;"):
            return False
        depth += (token.kind == OPENER) - (token.kind == CLOSER)
    return calls > 1


def _parts(body: list[Token], parameters: tuple[str, ...] | None) -> tuple[Part, ...]:
    numbers = {name: number for number, name in enumerate(parameters or ())}
    words = ["", *(token.word for token in body), ""]
    parts = []
    optional_depth = 0
    for before, token, after in zip(words, body, words[2:], strict=False):
        if optional_depth or before == "__VA_OPT__":
            optional_depth += (token.word == "(") - (token.word == ")")
            if not optional_depth or before == "__VA_OPT__":
                continue
        if token.word not in ("#", "##", "__VA_OPT__"):
            around = before == "#", before == "##", after == "##"
            parts.append(Part(token, numbers.get(token.word), *around, optional_depth > 0))
    return tuple(parts)


def _effect(parts: tuple[Part, ...], takes_arguments: bool) -> Effect:
    words, kinds = [p.token.word for p in parts], [p.token.kind for p in parts]
    if not parts or (words[0] in _DECORATIONS and words[-1] in (")", "]")):
        return Effect.NONE
    if kinds.count(OPENER) != kinds.count(CLOSER):
        return Effect.NAMES
    if not takes_arguments:
        return Effect.NONE if _IN_DECLARATIONS.isdisjoint(words) else Effect.DECLARES
    is_type = words[-1] == ">" or words[-1] in POINTERS
    is_naming = any(_names_argument(parts, i) for i in range(1, len(parts)))
    return Effect.NAMES if is_type or is_naming else Effect.DECLARES


def _names_argument(parts: tuple[Part, ...], i: int) -> bool:
    """Tells whether the body pastes at part i, or qualifies or declares an argument there."""
    part, before = parts[i], parts[i - 1].token
    if part.joins_previous:
        return before.word != ","
    if part.parameter is None or part.is_quoted:
        return False
    if before.word in _BEFORE_MEMBER:
        return True
    before = parts[i - 2].token if i > 1 and before.word in POINTERS else before
    follows_type = before.kind == NAME or (before.kind == KEYWORD and before.word in STARTS_TYPE)
    after = parts[i + 1].token.word if i + 1 < len(parts) else ""
    return (follows_type or before.word == ">") and after in _AFTER_DECLARED
