"""Puts expansions in place of their uses, so that the grammar reads them as any other code."""

from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
from msgspec import structs

from indexer.languages.cpp.macros.selection import Replacement
from indexer.languages.cpp.read.tokens import CLOSER, OPENER, STRAY, Tokens, pair_brackets


@dataclass(frozen=True)
class Spliced:
    """The tokens of the uses move to the very end, where no rule of the grammar reads them."""

    tokens: Tokens
    replacements: list[tuple[int, Replacement]]
    """Each comes with the index of its first new token."""


def splice(text: str, old: Tokens, replacements: list[Replacement]) -> Spliced:
    """It uses up the old tokens."""
    if not any(each.uses for each in replacements):
        return Spliced(old, [(each.first, each) for each in replacements])
    _restore_strays(text, old)
    tokens = replace(old, words=[], kinds=[], starts=[], closers={}, use_ends={})
    placed, done = [], 0
    for each in _keeping_balance(old, replacements):
        _copy(old, tokens, done, each.first)
        placed.append((len(tokens.words), each))
        _insert(each, tokens)
        done = each.end
    _copy(old, tokens, done, old.code_end)
    tokens.code_end = len(tokens.words)
    starts = np.array(tokens.starts, np.int32)
    lengths = np.fromiter(map(len, tokens.words), np.int32, len(starts))
    tokens.code_extents = np.array([starts, starts + lengths])
    kinds = np.frombuffer(bytes(tokens.kinds), np.int8)
    pair_brackets(tokens, np.flatnonzero(kinds >= OPENER).tolist())
    _append_directives(old, tokens)
    for _, each in placed:
        _copy(old, tokens, each.first, each.end)
    tokens.pad(len(text))
    return Spliced(tokens, placed)


def _restore_strays(text: str, tokens: Tokens) -> None:
    """A bracket without a partner may find one in an expansion."""
    if STRAY in tokens.words:
        for i, word in enumerate(tokens.words[: tokens.code_end]):
            if word == STRAY and (written := text[tokens.starts[i]]) != STRAY:
                tokens.words[i], tokens.kinds[i] = written, OPENER if written in "([{" else CLOSER


def _keeping_balance(old: Tokens, replacements: list[Replacement]) -> list[Replacement]:
    """If the macro that closes a bracket is unknown, the one that opens it is left alone too."""

    def balance(kinds: list[int]) -> int:
        return kinds.count(OPENER) - kinds.count(CLOSER)

    changes = [balance([t.kind for use in r.uses for t in use.tokens]) for r in replacements]
    before = balance(old.kinds[: old.code_end]) if any(changes) else 0
    if abs(before + sum(changes)) <= abs(before):
        return replacements
    unpaired: list[int] = []
    for i, change in enumerate(changes):
        if change < 0 and unpaired and changes[unpaired[-1]] == -change:
            unpaired.pop()
        elif change:
            unpaired.append(i)
    left_alone = set(unpaired)
    return [each for i, each in enumerate(replacements) if i not in left_alone]


def _copy(old: Tokens, new: Tokens, first: int, end: int) -> None:
    new.words += old.words[first:end]
    new.kinds += old.kinds[first:end]
    new.starts += old.starts[first:end]


def _insert(replacement: Replacement, tokens: Tokens) -> None:
    made = list(chain.from_iterable(use.tokens for use in replacement.uses))
    first, (start, end) = len(tokens.words), replacement.extent
    tokens.words += [token.word for token in made]
    tokens.kinds += [token.kind for token in made]
    tokens.starts += [start] * len(made)
    tokens.use_ends.update(dict.fromkeys(range(first, len(tokens.words)), end))


def _append_directives(old: Tokens, new: Tokens) -> None:
    shift = new.code_end - old.code_end
    _copy(old, new, old.code_end, len(old.words))
    new.closers.update({i + shift: j + shift for i, j in old.closers.items() if i > old.code_end})
    new.directives = [
        structs.replace(d, operands=range(d.operands.start + shift, d.operands.stop + shift))
        for d in old.directives
    ]
