"""The sets of tests in a C++ function that hold together, as `a && (b || c)` has two.

A test inside an `if` is joined by that one's, and so is a test after `if (!a) return`, up to the
end of that one's block or the next label.
"""

from collections.abc import Callable, Iterator
from itertools import islice, pairwise, product

from indexer.languages.cpp.read.loose_words import end_of_statement, partners_of

MAX_WAYS = 16
MAX_NESTING = 12

Way = tuple[range, ...]
"""Tests that all hold. Each is a range of the function's words."""

_BEFORE_STATEMENT = ";", "{", "}", ":"
_LEAVING = "return", "continue", "break"
_ALWAYS: list[Way] = [()]


class Conditions:
    def __init__(self, words: list[str], is_wanted: Callable[[range], bool]) -> None:
        """Only the wanted tests are kept."""
        self._words, self._is_wanted = words, is_wanted
        self._partners = partners_of(words)

    def ways(self) -> Iterator[Way]:
        """Yields, for each `if` that adds a test, all that is known in each way to pass it."""
        words = self._words
        known = [(len(words), _ALWAYS)]  # What holds, and up to which word.
        guards: set[int] = set()  # Their places in `known`.
        for at, word in enumerate(words):
            while known[-1][0] < at:
                known.pop()
                guards.discard(len(known))
            if self._is_label(at):
                while len(known) - 1 in guards:
                    known.pop()
                    guards.discard(len(known))
            elif word == "{":
                known.append((self._partners.get(at, len(words)), known[-1][1]))
            elif word == "if" and (closer := self._partners.get(at + 1)):
                condition, (end, around) = range(at + 2, closer), known[-1]
                own = self._ways_in(condition, True)
                if is_guard := own == _ALWAYS and self._leaves(closer + 1):
                    own = self._ways_in(condition, False)
                if own != _ALWAYS:
                    # The body of another `if`, an `else` or a loop may be passed by.
                    if is_guard and words[at - 1] in _BEFORE_STATEMENT:
                        guards.add(len(known))
                    else:
                        end = end_of_statement(words, self._partners, closer + 1)
                    known.append((end, _all_of([around, own])))
                    yield from known[-1][1]

    def _is_label(self, at: int) -> bool:
        words = self._words
        is_named = words[at + 1 : at + 2] == [":"] and words[at - 1] in _BEFORE_STATEMENT
        return is_named or words[at] == "case"

    def _leaves(self, at: int) -> bool:
        first = next((word for word in self._words[at : at + 2] if word != "{"), "")
        return first in _LEAVING

    def _ways_in(self, part: range, outcome: bool, depth: int = 0) -> list[Way]:
        """Gives the ways in which a part of a condition can come out so."""
        if not part or depth > MAX_NESTING:
            return _ALWAYS
        for operator in "||", "&&":
            if (pieces := self._split(part, operator))[1:]:
                ways = [self._ways_in(piece, outcome, depth + 1) for piece in pieces]
                return _all_of(ways) if (operator == "&&") == outcome else _any_of(ways)
        if self._words[part.start] == "!":
            return self._ways_in(part[1:], not outcome, depth + 1)
        if self._partners.get(part.start) == part[-1]:
            return self._ways_in(part[1:-1], outcome, depth + 1)
        return [(part,)] if outcome and self._is_wanted(part) else _ALWAYS

    def _split(self, part: range, operator: str) -> list[range]:
        cuts, at = [part.start - 1], part.start
        while at < part.stop:
            if self._words[at] == operator:
                cuts.append(at)
            at = self._partners.get(at, at) + 1
        return [range(before + 1, after) for before, after in pairwise([*cuts, part.stop])]


def _all_of(parts: list[list[Way]]) -> list[Way]:
    choices = islice(product(*parts), MAX_WAYS)
    return [tuple(test for way in choice for test in way) for choice in choices]


def _any_of(parts: list[list[Way]]) -> list[Way]:
    return list(dict.fromkeys(way for ways in parts for way in ways))[:MAX_WAYS]
