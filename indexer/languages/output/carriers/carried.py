"""A text as it was printed, and where each part of that stands in its file."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from indexer.model.records import Analysis, Heading, Repeat

Cut = tuple[int, int]
Offsets = NDArray[np.integer[Any]]


class Carried:
    def __init__(self, file_text: str, cuts: Sequence[Cut] = ()) -> None:
        """The cuts are what the carrier has added. They are in order, and do not touch."""
        self.file_text, self._cuts = file_text, cuts
        self._starts, ends = np.array(cuts, np.int64).reshape(-1, 2).T
        self._added = np.concatenate(([0], (ends - self._starts).cumsum()))
        """The characters in the cuts before each one, and last in all."""
        self._places = self._starts - self._added[:-1]
        kept = zip([0, *ends.tolist()], [*self._starts.tolist(), len(file_text)], strict=True)
        self.text = "".join([file_text[start:end] for start, end in kept])

    @property
    def has_carrier(self) -> bool:
        return bool(self._cuts)

    def without(self, cuts: Sequence[Cut]) -> "Carried":
        """Takes further ranges, of `text`."""
        if not cuts:
            return self
        starts, ends = np.array(cuts).T
        in_file = zip(self.starts_of(starts).tolist(), self.ends_of(ends).tolist(), strict=True)
        merged: list[Cut] = []
        for start, end in sorted([*self._cuts, *in_file]):
            if merged and start <= merged[-1][1]:
                merged[-1] = merged[-1][0], max(end, merged[-1][1])
            else:
                merged.append((start, end))
        return Carried(self.file_text, merged)

    def starts_of(self, offsets: Offsets) -> NDArray[np.int64]:
        """Gives offsets in the file, behind anything that was added just there."""
        return self._added[self._places.searchsorted(offsets, "right")] + offsets.astype(np.int64)

    def ends_of(self, offsets: Offsets) -> NDArray[np.int64]:
        """Gives offsets in the file, before anything that was added just there."""
        return self._added[self._places.searchsorted(offsets)] + offsets.astype(np.int64)

    def extent_of(self, start: int, end: int) -> tuple[int, int]:
        if not self._cuts:
            return start, end
        first = self.starts_of(np.array([start])).item()
        return first, max(first, self.ends_of(np.array([end])).item())

    def offset_in_text(self, in_file: int) -> int:
        """An offset within a cut stands for the place of that."""
        passed = int(self._starts.searchsorted(in_file, "right"))
        return max(
            in_file - self._added.item(passed), self._places.item(passed - 1) if passed else 0
        )

    def blanked(self) -> str:
        """Gives the file with spaces in the place of its carrier, so that offsets hold."""
        pieces, position = list[str](), 0
        for start, end in self._cuts:
            lines = self.file_text[start:end].split("\n")
            pieces += self.file_text[position:start], "\n".join(" " * len(e) for e in lines)
            position = end
        return "".join([*pieces, self.file_text[position:]])

    def repeat_in_file(self, repeat: Repeat) -> Repeat | None:
        """Gives None if the carrier has made the two differ, as timestamps do."""
        if not self._cuts:
            return repeat
        start, end, original = repeat
        bounds = np.array([start, end, original, original + end - start])
        start, end, original, original_end = self.ends_of(bounds).tolist()
        is_same = self.file_text[start:end] == self.file_text[original:original_end]
        is_whole_lines = self.file_text[start - 1] == self.file_text[original - 1] == "\n"
        return (start, end, original) if is_same and is_whole_lines else None

    def in_file(self, analysis: Analysis) -> Analysis:
        """Takes an analysis of `text`."""
        if not self._cuts:
            return analysis
        starts = self.starts_of(analysis.spans.start).astype(np.int32)
        ends = np.maximum(starts, self.ends_of(analysis.spans.end)).astype(np.int32)
        scopes = []
        for scope in analysis.scopes:
            start, end = self.extent_of(scope.start, scope.end)
            scopes.append(structs.replace(scope, start=start, end=end))
        headings = {
            self.extent_of(name, name)[0]: Heading(*self.extent_of(each.start, each.end))
            for name, each in analysis.headings.items()
        }
        return replace(
            analysis,
            spans=replace(analysis.spans, start=starts, end=ends),
            scopes=scopes,
            headings=headings,
            dataflows={side: e.moved(self.starts_of) for side, e in analysis.dataflows.items()},
        )
