"""The difference between two texts, by lines and by the words within changed lines."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Protocol

from app.queries.files.code.loose import LooseText
from app.values.code import Code, Range
from app.values.history import Diff, DiffBlock, DiffLine
from indexer.languages.output.sequences import Run, runs_of

MAX_SHOWN_LINES = 20_000
MAX_WORDS = 5000
"""The most words of a replaced run of lines that are compared."""
MAX_LINE = 5000
"""The most characters that are shown of a line."""

NO_LINE_END = "No newline at the end of the file"

_WORD = re.compile(r"\w+|[^\S\n]+|.|\n")


class Side(Protocol):
    @property
    def keys(self) -> Sequence[Hashable]:
        """There is one for each line, and lines with equal keys are the same."""

    def lines(self, places: range) -> list[DiffLine]: ...

    def words(self, text: str) -> tuple[list[str], Sequence[Hashable]]:
        """Cuts some of its lines into words, and gives a key for each."""

    def meaning(self, word: str) -> str | None:
        """Tells what a word stands for, where equal words may differ in that."""


@dataclass(frozen=True)
class TextSide:
    text: LooseText

    @property
    def keys(self) -> list[str]:
        keys = self.text.text.split("\n")[: self.text.lines.count]
        return [*keys[:-1], f"{keys[-1]}\n"] if self._unended else keys

    @property
    def _unended(self) -> int | None:
        """The number of the last line, if no line end follows it."""
        return None if self.text.text[-1:] in ("", "\n") else self.text.lines.count

    def lines(self, places: range) -> list[DiffLine]:
        extent = self.text.lines.extent
        lines = (diff_line(n + 1, *extent(n + 1), self.text.code) for n in places)
        return [replace(e, notes=[NO_LINE_END]) if e.number == self._unended else e for e in lines]

    def words(self, text: str) -> tuple[list[str], list[str]]:
        words = _WORD.findall(text)
        return words, words

    def meaning(self, word: str) -> None:
        return None


def diff_line(number: int, start: int, end: int, paint: Callable[[int, int], Code]) -> DiffLine:
    return DiffLine(number, paint(start, min(end, start + MAX_LINE)), is_cut=end > start + MAX_LINE)


def compare(
    diff: Diff, old: Side, new: Side, context: int | None, runs: list[Run] | None = None
) -> Diff:
    """Fills the diff in. `context` counts the equal lines around a change, and None is all."""
    runs = runs_of(old.keys, new.keys) if runs is None else runs
    changed = [run for run in runs if not run[0]]
    diff = replace(
        diff, removed=sum(len(r[1]) for r in changed), added=sum(len(r[2]) for r in changed)
    )
    room = MAX_SHOWN_LINES
    blocks = []
    for (is_same, gone, come), skipped in (
        _with_context(runs, context) if changed or context is None else ()
    ):
        lines = old.lines(gone[:room]), new.lines(come[:room])
        blocks.append(
            DiffBlock(is_same, *lines if is_same else _marked((old, new), *lines), skipped)
        )
        if (room := room - max(len(gone), len(come))) < 0:
            return replace(diff, blocks=blocks, problem=f"Only {MAX_SHOWN_LINES:,} lines are shown")
    return replace(diff, blocks=blocks)


def _with_context(runs: list[Run], context: int | None) -> Iterator[tuple[Run, int]]:
    """Yields what is shown, each with the number of lines that are left out before it."""
    for place, run in enumerate(runs):
        is_same, gone, come = run
        head, tail = ((context or 0) * (place != end) for end in (0, len(runs) - 1))
        if not is_same or context is None or len(gone) <= head + tail + 1:
            yield run, 0
        else:
            yield (True, gone[:head], come[:head]), 0
            rest = len(gone) - tail
            yield (True, gone[rest:], come[rest:]), rest - head


def _marked(
    sides: tuple[Side, Side], old: list[DiffLine], new: list[DiffLine]
) -> tuple[list[DiffLine], list[DiffLine]]:
    if not (old and new):
        return old, new
    texts = ("\n".join(line.code.text for line in lines) for lines in (old, new))
    words, keys = zip(*(e.words(text) for e, text in zip(sides, texts, strict=True)), strict=True)
    if max(map(len, words)) > MAX_WORDS:
        return old, new
    runs = runs_of(keys[0], keys[1])
    kept = sum(
        len(word.strip())
        for is_same, gone, _ in runs
        if is_same
        for word in words[0][gone.start : gone.stop]
    )
    if 3 * kept < min(sum(len(word.strip()) for word in side) for side in words):
        return old, new  # They have too little in common for marks to help.
    changed = [run for run in runs if not run[0]]
    return (
        _with_marks(sides[0], old, words[0], [run[1] for run in changed]),
        _with_marks(sides[1], new, words[1], [run[2] for run in changed]),
    )


def _with_marks(
    side: Side, lines: list[DiffLine], words: list[str], places: list[range]
) -> list[DiffLine]:
    offsets = [0, *accumulate(map(len, words))]
    ranges = [(offsets[each.start], offsets[each.stop]) for each in places if each]
    meanings = [
        (offsets[n], f"{words[n]} = {said}")
        for each in places
        for n in each
        if len(each) == 1 and (said := side.meaning(words[n]))
    ]
    marked, start = [], 0
    for line in lines:
        end, shift = start + len(line.code.text), line.code.offset - start
        code = end - len(line.code.text.lstrip())  # A mark from the line above skips the indent.
        clipped = ((first if first >= start else code, min(last, end)) for first, last in ranges)
        own: list[Range] = [
            (first + shift, last + shift) for first, last in clipped if first < last
        ]
        notes = [said for offset, said in meanings if start <= offset < end]
        marked.append(replace(line, changed=own, notes=[*line.notes, *notes]))
        start = end + 1
    return marked
