"""Replaces macros by their bodies, as a preprocessor does, within bounds."""

from collections.abc import Callable, Sequence
from typing import Final

from indexer.languages.cpp.macros.definitions import UNWRITTEN, Flag, Macro, Part, Token
from indexer.languages.cpp.read.tokens import (
    KEYWORD,
    NAME,
    NUMBER,
    PUNCTUATION,
    RESERVED,
    STRING,
    kinds_of,
)

MAX_USE_TOKENS: Final = 50_000
"""The most tokens that the replacements within one use may give."""
MAX_FILE_TOKENS: Final = 2_000_000
MAX_USE_CHARACTERS: Final = 1_000_000
"""The most text that one use may paste, stringify and give. Each `#` or `##` can double a token."""
MAX_FILE_CHARACTERS: Final = 20_000_000
MAX_DEPTH: Final = 60
"""How deep the uses within arguments may nest."""

_BODY_END = -1
"""The kind of a token that follows a macro's body in the input, and holds the macro's name."""
_WORDS = frozenset({NAME, KEYWORD, NUMBER})


class CutError(Exception):
    """An expansion has passed a bound."""


class Expander:
    """One is made for each file, whose expansions share a bound."""

    def __init__(self, find: Callable[[str], Macro | None], language: str) -> None:
        self._find, self._reserved = find, RESERVED[language]
        self._left_in_file = MAX_FILE_TOKENS
        self._characters_left_in_file = MAX_FILE_CHARACTERS
        self._left = self._characters_left = 0
        self._open: set[str] = set()

    def expand(self, use: Sequence[Token]) -> list[Token]:
        """Raises CutError."""
        self._left, self._characters_left = MAX_USE_TOKENS, MAX_USE_CHARACTERS
        self._open.clear()
        expansion = self._rescan(use, 0)
        self._charge_text(expansion)
        return expansion

    def spend(self, tokens: int) -> None:
        """Counts work against the file's bound."""
        self._left_in_file -= tokens
        if self._left_in_file < 0:
            raise CutError

    def _rescan(self, tokens: Sequence[Token], depth: int) -> list[Token]:
        find, output, pending = self._find, [], list(reversed(tokens))
        while pending:
            token = pending.pop()
            if token.kind == _BODY_END:
                self._open.discard(token.word)
            elif token.kind != NAME or token.flags & Flag.SPENT or not (macro := find(token.word)):
                output.append(token)
            elif token.word in self._open:
                output.append(Token(token.word, NAME, token.offset, token.flags | Flag.SPENT))
            elif (arguments := self._take_arguments(macro, pending)) is None:
                output.append(token)
            else:
                body = self._substitute(macro, arguments, depth)
                self._open.add(macro.name)
                pending.append(Token(macro.name, _BODY_END))
                pending += reversed(_spaced_like(token, body))
        return output

    def _take_arguments(self, macro: Macro, pending: list[Token]) -> list[list[Token]] | None:
        """Takes nothing, and gives None, if the call that the macro needs does not follow."""
        if macro.parameters is None:
            return []
        count, depth, ended = len(macro.parameters), 0, []
        arguments: list[list[Token]] = [[]]
        for taken, token in enumerate(reversed(pending), 1):
            word = token.word
            if token.kind == _BODY_END:
                ended.append(word)
            elif not depth:
                if word != "(":
                    return None
                depth = 1
            elif depth == 1 and word == ")":
                self._charge(taken)
                del pending[-taken:]
                self._open.difference_update(ended)
                return arguments + [[]] * (count - len(arguments))
            elif depth == 1 and word == "," and not (macro.is_variadic and len(arguments) == count):
                arguments.append([])
            else:
                depth += (word == "(") - (word == ")")
                arguments[-1].append(token)
        self._charge(len(pending))
        return None

    def _charge(self, tokens: int) -> None:
        self._left -= tokens
        self.spend(tokens)
        if self._left < 0:
            raise CutError

    def _charge_text(self, tokens: Sequence[Token]) -> None:
        """Call it before their text is joined: a long token may stand there thousands of times."""
        characters = sum([len(token.word) for token in tokens])
        if characters > min(self._characters_left, self._characters_left_in_file):
            raise CutError
        self._characters_left -= characters
        self._characters_left_in_file -= characters

    def _substitute(self, macro: Macro, arguments: list[list[Token]], depth: int) -> list[Token]:
        if depth > MAX_DEPTH:
            raise CutError
        self._charge(len(macro.parts) + 1)
        body: list[Token] = []
        expanded: dict[int, list[Token]] = {}
        has_left = False  # Whether `##` would find a token on its left.
        for part in macro.parts:
            if part.is_optional and not (arguments and arguments[-1]):
                continue
            if (number := part.parameter) is None:
                piece = [part.token]
            else:
                piece = arguments[number]
                if part.is_quoted:
                    self._charge_text(piece)
                    piece = [_quoted(piece)]
                elif not (part.joins_previous or part.joins_next):
                    if number not in expanded:
                        expanded[number] = self._rescan(piece, depth + 1)
                    piece = expanded[number]
                self._charge(len(piece))
                piece = _spaced_like(part.token, piece)
            if part.joins_previous and has_left:
                body[-1:] = self._paste(body[-1], piece, part)
                has_left = bool(body)
            else:
                body += piece
                has_left = bool(piece)
        return body

    def _paste(self, left: Token, piece: list[Token], part: Part) -> list[Token]:
        if left.word == "," and part.parameter is not None:  # GCC's `, ## __VA_ARGS__`
            return [left, *piece] if piece else []
        if not piece:
            return [left]
        right, kinds = piece[0], {left.kind, piece[0].kind}
        if not (kinds <= _WORDS or kinds == {PUNCTUATION}):
            return [left, *piece]
        self._charge_text((left, right))
        word = left.word + right.word
        source = max(left, right, key=_fitness_as_source)
        flags = left.flags & Flag.SPACED | source.flags & Flag.LISTED | Flag.PASTED
        return [Token(word, kinds_of([word], self._reserved)[0], source.offset, flags), *piece[1:]]


def _fitness_as_source(token: Token) -> tuple[bool, bool]:
    """A pasted name belongs to the first argument in it that is no number."""
    return token.offset != UNWRITTEN, token.kind != NUMBER


def _spaced_like(model: Token, tokens: list[Token]) -> list[Token]:
    if not tokens or not (tokens[0].flags ^ model.flags) & Flag.SPACED:
        return tokens
    first = tokens[0]
    return [Token(first.word, first.kind, first.offset, first.flags ^ Flag.SPACED), *tokens[1:]]


def _quoted(tokens: list[Token]) -> Token:
    return Token('"' + text_of(tokens).replace("\\", "\\\\").replace('"', '\\"') + '"', STRING)


def text_of(tokens: Sequence[Token]) -> str:
    return "".join(" " * (token.flags & Flag.SPACED) + token.word for token in tokens).lstrip()
