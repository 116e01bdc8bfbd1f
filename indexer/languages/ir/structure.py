"""The structure of an analyzed file of IR, read a section at a time as it is asked for."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import pairwise
from operator import attrgetter
from typing import Protocol, TypeVar

import numpy as np

from indexer.caching import cached
from indexer.languages.ir import categories as c
from indexer.languages.ir.entities import Entity, Instruction, read_entities
from indexer.languages.ir.excerpt import Excerpt
from indexer.languages.ir.metadata import Node, node_written_at
from indexer.languages.ir.modules import Module, split_modules
from indexer.model.records import NOWHERE, Analyzed, Kind, Role, Spans, Style

SECTION_CHARACTERS = 2**16
"""A section is whole entities of one module, and ends at the first chance after this many."""
KEPT_SECTIONS = 80
"""A section takes about ten times the size of its text."""

_NUMBERED_NODE = re.compile(r"!\d+ = (?:distinct )?!(?:\{|(?P<debug>DI))")


class _Extent(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


_Part = TypeVar("_Part", bound=_Extent)


def overlapping(parts: Sequence[_Part], start: int, end: int) -> Sequence[_Part]:
    """`parts` are in order and apart."""
    first = bisect_right(parts, start, key=attrgetter("end"))
    return parts[first : bisect_left(parts, end, key=attrgetter("start"))]


def instructions_near(entity: Entity, start: int, end: int) -> Iterator[Instruction]:
    """Yields the instructions in the range, and the next one, whose debug records may be in it."""
    for block in overlapping(entity.blocks, start, entity.end):
        for instruction in overlapping(block.instructions, start, block.end):
            yield instruction
            if instruction.start >= end:
                return


@dataclass(frozen=True)
class Contents:
    """All the entities of one module."""

    module: Module
    entities: list[Entity]

    @property
    def functions(self) -> list[Entity]:
        """Declarations too: they have no blocks."""
        return [entity for entity in self.entities if entity.kind is Kind.FUNCTION]

    @property
    def has_debug_info_version(self) -> bool:
        """Without this module flag, LLVM strips the debug info as it parses."""
        tuples = (node for each in self.entities if (node := each.node) and not node.kind)
        flags = ([" ".join(each.text.split()) for each in node.operands[1:3]] for node in tuples)
        return ['!"Debug Info Version"', "i32 3"] in flags


class _Section:
    def __init__(self, file: Analyzed, start: int, end: int) -> None:
        self.excerpt = Excerpt(file, start, end)

    @cached
    def entities(self) -> list[Entity]:
        return read_entities(self.excerpt)


class Structure:
    """Like `analyze`, it takes any text."""

    def __init__(self, file: Analyzed, modules: list[Module] | None = None) -> None:
        """The modules are given where the file is not plain IR, or where they are known."""
        self.file = file
        self.modules = split_modules(file.text) if modules is None else modules
        self._section = lru_cache(KEPT_SECTIONS)(partial(_Section, file))

    @cached
    def _cuts(self) -> list[int]:
        """The offsets at which the analysis shows that an entity starts."""
        spans = self.file.spans
        starts_entity = (spans.style == Style.METADATA) | (spans.style == Style.GLOBAL)
        names = spans.start[starts_entity & (spans.role == Role.DEFINITION)].tolist()
        return sorted([*names, *(scope.start for scope in self.file.scopes), len(self.file.text)])

    def _next_cut(self, offset: int) -> int:
        return self._cuts[min(bisect_left(self._cuts, offset), len(self._cuts) - 1)]

    @cached
    def _extents(self) -> list[tuple[int, int]]:
        """The start and the end of each section."""
        extents = []
        for module in self.modules:
            start = module.start
            while start < module.end:
                end = min(self._next_cut(start + SECTION_CHARACTERS), module.end)
                extents.append((start, end))
                start = end
        return extents

    def _sections(self, start: int, end: int) -> Iterator[_Section]:
        place = bisect_right(self._extents, start, key=lambda extent: extent[1])
        while place < len(self._extents) and self._extents[place][0] < end:
            yield self._section(*self._extents[place])
            place += 1

    def entities(self, start: int, end: int) -> Iterator[Entity]:
        """Yields the entities that overlap the range, in order."""
        for section in self._sections(start, end):
            yield from overlapping(section.entities, start, end)

    def one_line_nodes(self, start: int, end: int) -> list[tuple[int, int, bool]] | None:
        """If each line defines one numbered node, its extent and whether it is a `!DI` node.

        Most of a module with debug info is such lines, and their heads spare reading the rest.
        """
        text = self.file.text
        starts = self._cuts[bisect_left(self._cuts, start) : bisect_right(self._cuts, end)]
        if starts[:1] + starts[-1:] != [start, end]:
            return None
        nodes = []
        for first, stop in pairwise(starts):
            head = _NUMBERED_NODE.match(text, first)
            if not head or text.find("\n", first, stop) != stop - 1:
                return None
            nodes.append((first, stop - 1, bool(head["debug"])))
        return nodes

    def contents(self, module: Module) -> Contents:
        return Contents(module, list(self.entities(module.start, module.end)))

    def node_start(self, offset: int) -> int:
        """Follows the number of a node to its definition. Any other offset stays as it is."""
        spans = self.file.spans
        if (span := spans.at(offset)) is None:
            return offset
        is_metadata = spans.style.item(span) == Style.METADATA
        definition = self._definitions.item(spans.target.item(span)) if is_metadata else NOWHERE
        return offset if definition == NOWHERE else definition

    def node_at(self, offset: int) -> Node | None:
        """The metadata node that is written at the offset, or that its number there stands for."""
        if not (found := self._token_at(self.node_start(offset))):
            return None
        excerpt, token = found
        is_definition = excerpt.category.startswith(c.NODE + "=", token)
        return node_written_at(excerpt, token + 2 * is_definition)

    def _token_at(self, offset: int) -> tuple[Excerpt, int] | None:
        for section in self._sections(offset, offset + 1):
            if (token := section.excerpt.token_at(offset)) is not None:
                return section.excerpt, token
        return None

    @cached
    def _definitions(self) -> np.ndarray:
        """The offset of each target's first definition. The extra last entry is for NOWHERE."""
        spans = self.file.spans
        defining = np.flatnonzero(spans.role == Role.DEFINITION)[::-1]
        offsets = np.full(len(self.file.targets) + 1, NOWHERE, np.int32)
        offsets[spans.target[defining]] = spans.start[defining]
        return offsets

    def nodes_of_kind(self, kind: str) -> list[Node]:
        """The kind must hold no other nodes. The results have no true offsets, and no targets.

        Such nodes are scattered over all the sections, so they are copied out and read together.
        """
        copy = "\n".join(self.file.text[start:end] for start, end in self._extents_of(f"!{kind}("))
        excerpt = Excerpt(Analyzed(copy, Spans.from_flat([]), (), ()), 0, len(copy))
        names = np.flatnonzero(excerpt.tokens.code == ord(c.METADATA_NAME)).tolist()
        nodes = (node_written_at(excerpt, token) for token in names)
        return [node for node in nodes if node and node.kind == kind]

    def _extents_of(self, spelling: str) -> Iterator[tuple[int, int]]:
        """Each range runs from a token that starts so to the next such, or its entity's end."""
        text, spans = self.file.text, self.file.spans
        start = text.find(spelling)
        while start >= 0:
            following = text.find(spelling, start + 1)
            span = spans.start.searchsorted(np.int32(start))
            if span < len(spans) and spans.start[span] == start:
                yield (
                    start,
                    min(self._next_cut(start + 1), following if following > 0 else len(text)),
                )
            start = following
