"""The entities, blocks and instructions of a file, worked out on demand.

Offsets are into the file's text. Every target is an index into `analyze(text).targets`.
"""

import re
from bisect import bisect_left
from dataclasses import dataclass, field

from indexer.languages.ir import categories as c
from indexer.languages.ir.binding import Binding, bind
from indexer.languages.ir.brackets import split_arguments
from indexer.languages.ir.grammar import Body, Skeleton, instruction_start, parse
from indexer.languages.ir.modules import Module, split_modules
from indexer.languages.ir.symbols import Symbols
from indexer.languages.ir.tokens import Tokens, scan
from indexer.model import NOWHERE, Kind

_AFTER_INSTRUCTION = re.compile(f"[{c.DEBUG_RECORD}{c.USE_LIST}]")
_RECORD = re.compile(c.DEBUG_RECORD)


@dataclass(frozen=True, slots=True)
class Argument:
    start: int
    end: int
    target: int
    """NOWHERE for an unnamed argument of a declaration."""


@dataclass(frozen=True, slots=True)
class Instruction:
    start: int
    end: int
    opcode: str
    result: int
    """NOWHERE if it yields no value."""
    successors: tuple[int, ...] = ()
    """The targets of the blocks that a terminator names, in the order written."""
    records: tuple[tuple[int, int], ...] = ()
    """The start and end of each debug record that precedes it."""


@dataclass(frozen=True, slots=True)
class Block:
    start: int
    end: int
    target: int
    """NOWHERE where a fragment starts inside a block."""
    instructions: list[Instruction]


@dataclass(frozen=True, slots=True)
class Entity:
    """Anything at the top level. Directives and loose instructions have no kind and no target."""

    start: int
    end: int
    kind: Kind
    target: int
    arguments: list[Argument] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Structure:
    module: Module
    entities: list[Entity]

    @property
    def functions(self) -> list[Entity]:
        """Declarations too: they have no blocks."""
        return [entity for entity in self.entities if entity.kind is Kind.FUNCTION]


def read_structure(text: str) -> list[Structure]:
    """One for each of `split_modules(text)`. Like `analyze`, it takes any text."""
    symbols = Symbols()
    structures = []
    for module in split_modules(text):
        tokens = scan(text, module.start, module.end)
        skeleton = parse(tokens)
        reader = _Reader(tokens, skeleton, bind(text, tokens, skeleton, symbols), symbols)
        structures.append(Structure(module, reader.entities()))
    return structures


class _Reader:
    def __init__(
        self, tokens: Tokens, skeleton: Skeleton, bound: Binding, symbols: Symbols
    ) -> None:
        self._tokens = tokens
        self._skeleton = skeleton
        self._targets = symbols.targets
        self._bound: list[int] = bound.target.tolist()
        kinds = (
            kind for b in skeleton.bodies for _, _, kind, written in b.definitions if not written
        )
        # By token, and by whether a block is meant: a block and a value may start together.
        self._unnamed: dict[tuple[int, bool], int] = {
            (token, kind is Kind.LABEL): target
            for (token, target), kind in zip(bound.unnamed.tolist(), kinds, strict=True)
        }

    def entities(self) -> list[Entity]:
        skeleton = self._skeleton
        bodies = {(body.function or body).first: body for body in skeleton.bodies}
        entities = []
        for statement, stop in skeleton.extents():
            target = NOWHERE if statement.name == NOWHERE else self._bound[statement.name]
            body = bodies.get(statement.first)
            extent = self._extent(statement.first, body.stop if body else stop)
            parts = (self._arguments(body), self._blocks(body)) if body else ([], [])
            entities.append(Entity(*extent, statement.kind, target, *parts))
        return entities

    def _extent(self, first: int, stop: int) -> tuple[int, int]:
        return self._tokens.start.item(first), self._tokens.end.item(max(first, stop - 1))

    def _is_block(self, target: int) -> bool:
        return target != NOWHERE and self._targets[target].kind is Kind.LABEL

    def _arguments(self, body: Body) -> list[Argument]:
        category = self._tokens.category
        if not body.function or category[body.first] != "(":
            return []
        return [
            Argument(
                *self._extent(first, last + 1),
                self._bound[last]
                if last > first and category[last] == c.LOCAL
                else self._unnamed.get((first, False), NOWHERE),
            )
            for first, last in split_arguments(category, body.first)
        ]

    def _blocks(self, body: Body) -> list[Block]:
        if body.code == NOWHERE:
            return []
        category, opcodes = self._tokens.category, self._skeleton.opcodes
        own = opcodes[bisect_left(opcodes, body.code) : bisect_left(opcodes, body.stop)]
        opcode_by_start = {instruction_start(category, opcode): opcode for opcode in own}
        heads = {body.code: NOWHERE} | {
            token: self._bound[token] if written else self._unnamed[token, True]
            for token, _, kind, written in body.definitions
            if kind is Kind.LABEL
        }
        starts = sorted(heads.keys() | opcode_by_start.keys())
        stops = [*starts[1:], body.stop - 1 if body.closed else body.stop]

        groups: list[tuple[int, list[Instruction]]] = []
        previous = body.first
        for first, stop in zip(starts, stops, strict=True):
            if first in heads:
                groups.append((first, []))
            if first in opcode_by_start:
                instruction = self._instruction(previous, first, opcode_by_start[first], stop)
                groups[-1][1].append(instruction)
                previous = first
        blocks = []
        for first, instructions in groups:
            start, end = self._extent(first, first + 1)
            end = instructions[-1].end if instructions else end
            blocks.append(Block(start, end, heads[first], instructions))
        return blocks

    def _instruction(self, previous: int, first: int, opcode: int, stop: int) -> Instruction:
        category = self._tokens.category
        if trailer := _AFTER_INSTRUCTION.search(category, opcode + 1, stop):
            stop = trailer.start()
        named = category[first] == c.LOCAL
        return Instruction(
            *self._extent(first, stop),
            opcode=self._tokens.spelling(opcode),
            result=self._bound[first] if named else self._unnamed.get((first, False), NOWHERE),
            successors=self._successors(opcode, stop),
            records=self._records(previous, first),
        )

    def _successors(self, opcode: int, stop: int) -> tuple[int, ...]:
        if self._tokens.category[opcode] not in c.TERMINATORS:
            return ()
        return tuple(
            self._bound[at]
            for at in range(opcode + 1, stop)
            if self._is_block(self._bound[at]) and self._tokens.spelling(at - 1) == "label"
        )

    def _records(self, first: int, stop: int) -> tuple[tuple[int, int], ...]:
        category = self._tokens.category
        starts = [record.start() for record in _RECORD.finditer(category, first, stop)]
        return tuple(
            self._extent(start, category.rfind(")", start, end) + 1)
            for start, end in zip(starts, [*starts[1:], stop], strict=False)
        )
