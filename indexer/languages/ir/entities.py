"""The entities, blocks and instructions of an excerpt.

Offsets are into the file's text, and targets are those of its analysis. Operands, attachments and
nodes are read when they are asked for.
"""

import re
from bisect import bisect_left

from msgspec import Struct

from indexer.languages.ir import categories as c
from indexer.languages.ir.brackets import skip_brackets, split_arguments
from indexer.languages.ir.excerpt import Excerpt
from indexer.languages.ir.grammar import Body, Skeleton, instruction_start, parse
from indexer.languages.ir.metadata import Attachment, Node, node_written_at, read_attachments
from indexer.languages.ir.operands import Operand, read_operands
from indexer.model.records import NOWHERE, Kind

DEBUG_PREFIX = "llvm.dbg."
"""The intrinsics and the named metadata that carry debug info have names that start so."""

_AFTER_INSTRUCTION = re.compile(f"[{c.DEBUG_RECORD}{c.USE_LIST}]")
_RECORD = re.compile(c.DEBUG_RECORD)
_SUMMARY_HEAD = f"{c.SUMMARY}={c.LABEL}"


class Argument(Struct, frozen=True, gc=False):
    start: int
    end: int
    target: int
    """NOWHERE for an unnamed argument of a declaration."""


class DebugRecord(Struct, frozen=True, gc=False):
    start: int
    end: int
    node_start: int
    """The start of its last operand, which is its location."""


class Instruction(Struct, frozen=True, eq=False):
    start: int
    end: int
    result: int
    """NOWHERE if it yields no value."""
    records: tuple[DebugRecord, ...]
    """The debug records that precede it."""
    _excerpt: Excerpt
    _opcode: int
    _stop: int

    @property
    def opcode(self) -> str:
        return self._excerpt.tokens.spelling(self._opcode)

    @property
    def is_terminator(self) -> bool:
        return self._excerpt.category[self._opcode] in c.TERMINATORS

    @property
    def is_debug_call(self) -> bool:
        if self._excerpt.file.text.find(DEBUG_PREFIX, self.start, self.end) < 0:
            return False
        callee = next(read_operands(self._excerpt, self._opcode, self._stop), None)
        return self.opcode == "call" and bool(callee and callee.text[1:].startswith(DEBUG_PREFIX))

    @property
    def operands(self) -> list[Operand]:
        """They are in the order written, so a callee comes first. A phi's blocks count too."""
        return list(read_operands(self._excerpt, self._opcode, self._stop))

    @property
    def attachments(self) -> list[Attachment]:
        return read_attachments(self._excerpt, self._opcode, self._stop)


class Block(Struct, frozen=True, eq=False):
    start: int
    end: int
    target: int
    """NOWHERE where a fragment starts inside a block."""
    instructions: list[Instruction]


class Entity(Struct, frozen=True, eq=False):
    """Anything at the top level. Directives and loose instructions have no kind and no target."""

    start: int
    end: int
    kind: Kind
    target: int
    arguments: list[Argument]
    blocks: list[Block]
    _excerpt: Excerpt
    _name: int
    _head: tuple[int, int]
    """The range of its tokens up to its body."""

    @property
    def name(self) -> str:
        return "" if self._name == NOWHERE else str(self._excerpt.tokens.name(self._name))

    @property
    def attachments(self) -> list[Attachment]:
        """A function's attachments do not include those of its instructions."""
        has_some = self.kind in (Kind.FUNCTION, Kind.GLOBAL)
        return read_attachments(self._excerpt, *self._head) if has_some else []

    @property
    def node(self) -> Node | None:
        """The one that it defines."""
        is_metadata = self.kind is Kind.METADATA
        return node_written_at(self._excerpt, self._name + 2) if is_metadata else None

    @property
    def is_well_formed_summary(self) -> bool:
        category, (first, stop) = self._excerpt.category, self._head
        if not category.startswith((_SUMMARY_HEAD + "(", _SUMMARY_HEAD + c.NUMBER), first):
            return False
        value = first + len(_SUMMARY_HEAD)
        is_balanced = category.count("(", first, stop) == category.count(")", first, stop)
        end = skip_brackets(category, value, stop) if category[value] == "(" else value + 1
        return is_balanced and end == stop


def read_entities(excerpt: Excerpt) -> list[Entity]:
    skeleton = parse(excerpt.tokens)
    bodies = {(body.function or body).first: body for body in skeleton.bodies}
    entities = []
    for statement, stop in skeleton.extents():
        first, name = statement.first, statement.name
        target = NOWHERE if name == NOWHERE else excerpt.target(name)
        body = bodies.get(first)
        extent = excerpt.extent(first, body.stop if body else stop)
        arguments = _arguments(excerpt, body) if body else []
        blocks = _blocks(excerpt, skeleton, body) if body else []
        head = first, body.code if body and blocks else stop
        entities.append(
            Entity(*extent, statement.kind, target, arguments, blocks, excerpt, name, head)
        )
    return entities


def _arguments(excerpt: Excerpt, body: Body) -> list[Argument]:
    category = excerpt.category
    if not body.function or category[body.first] != "(":
        return []
    arguments = []
    for first, last in split_arguments(category, body.first):
        is_named = last > first and category[last] == c.LOCAL
        target = excerpt.target(last) if is_named else excerpt.unnamed(first)
        arguments.append(Argument(*excerpt.extent(first, last + 1), target))
    return arguments


def _blocks(excerpt: Excerpt, skeleton: Skeleton, body: Body) -> list[Block]:
    if body.code == NOWHERE:
        return []
    opcodes = skeleton.opcodes
    own = opcodes[bisect_left(opcodes, body.code) : bisect_left(opcodes, body.stop)]
    opcode_by_start = {instruction_start(excerpt.category, opcode): opcode for opcode in own}
    heads = {body.code: NOWHERE} | {
        token: excerpt.target(token) if is_written else excerpt.unnamed(token, block=True)
        for token, _, kind, is_written in body.definitions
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
            records = _records(excerpt, previous, first)
            groups[-1][1].append(
                _instruction(excerpt, first, opcode_by_start[first], stop, records)
            )
            previous = first
    blocks = []
    for first, instructions in groups:
        start, end = excerpt.extent(first, first + 1)
        end = instructions[-1].end if instructions else end
        blocks.append(Block(start, end, heads[first], instructions))
    return blocks


def _instruction(
    excerpt: Excerpt, first: int, opcode: int, stop: int, records: tuple[DebugRecord, ...]
) -> Instruction:
    if trailer := _AFTER_INSTRUCTION.search(excerpt.category, opcode + 1, stop):
        stop = trailer.start()
    is_named = excerpt.category[first] == c.LOCAL
    result = excerpt.target(first) if is_named else excerpt.unnamed(first)
    return Instruction(*excerpt.extent(first, stop), result, records, excerpt, opcode, stop)


def _records(excerpt: Excerpt, first: int, stop: int) -> tuple[DebugRecord, ...]:
    category = excerpt.category
    if category.find(c.DEBUG_RECORD, first, stop) < 0:
        return ()
    starts = [record.start() for record in _RECORD.finditer(category, first, stop)]
    records = []
    for start, end in zip(starts, [*starts[1:], stop], strict=True):
        operands = split_arguments(category, start + 1, end) if category[start + 1] == "(" else []
        location = excerpt.tokens.start.item(operands[-1][0] if operands else start)
        extent = excerpt.extent(start, category.rfind(")", start, end) + 1)
        records.append(DebugRecord(*extent, location))
    return tuple(records)
