"""Writing a shape from an example: an instruction in a file, or pasted lines."""

import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import chain, count

from indexer.languages.ir.dataflow import dataflow_of
from indexer.languages.ir.intrinsics import plain_id
from indexer.languages.shapes import opcodes
from indexer.languages.shapes.checks import as_plain_ir
from indexer.languages.shapes.constants import Integer, is_literal
from indexer.languages.shapes.match import constant_at, identity_of
from indexer.languages.shapes.pattern import (
    ANYTHING,
    MAX_DEPTH,
    MAX_INSTRUCTIONS,
    Instruction,
    Literal,
    Name,
    Shape,
    instructions_in,
)
from indexer.languages.shapes.types import type_of
from indexer.model.dataflow import Dataflow

MAX_OPERANDS = 6
"""Any further ones are left open."""
MAX_PASTED = 10_000

_RESULT = r"""(?:%[\w.$-]+|%"[^"]*"|%?\[\[[^ ]+\]\]) = """
_DEFINITION = re.compile(rf"{_RESULT}(?:\w*tail )?(?:{'|'.join(opcodes.ALL)}) ")
_CHECK_HEAD = re.compile(r"(?:;|//) *[A-Z][\w-]*:")
_LEAD = re.compile(rf"[-+\s]*(?:(?:define |{_CHECK_HEAD.pattern}|[\w.]+:\s).*)?", re.DOTALL)
_LINE_START = re.compile(rf"(?<!\S)[-+]?(?= *(?:{_RESULT}|(?:ret|store|br|call void) ))")


def is_pasted_ir(text: str, *, at_start: bool = False) -> bool:
    """With `at_start`, nothing but IR may precede its first definition."""
    found = _DEFINITION.search(text) if len(text) <= MAX_PASTED else None
    return bool(found and (not at_start or _LEAD.fullmatch(text, 0, found.start())))


def shape_of_pasted(text: str) -> Instruction | None:
    """Takes lines of IR, of a diff or of CHECKs, which may have lost their line ends.

    The shape is the largest that they hold. What only uses it, like `ret` or `@use`, is left off.
    """
    flow = dataflow_of(as_plain_ir(_LINE_START.sub("\n", _CHECK_HEAD.sub("\n", text))))
    if not flow:
        return None
    shapes = {at: shape_at(flow, at, MAX_DEPTH) for at in reversed(range(len(flow)))}
    ranks = {
        shape: (not _only_uses(flow, at), len(instructions_in(shape)))
        for at, shape in shapes.items()
        if shape
    }
    return max(ranks, key=ranks.__getitem__, default=None)


def _only_uses(flow: Dataflow, at: int) -> bool:
    opcode = flow.words[flow.opcode[at]]
    return opcode in opcodes.TERMINATORS or (opcode == "call" and type_of(flow, at) == "void")


def shape_at(dataflow: Dataflow, instruction: int, depth: int = 2) -> Instruction | None:
    """The instruction has the shape that is written. It is None if the opcode is unknown."""
    if not _is_whole(dataflow, instruction):
        return None
    return _Writer(dataflow, instruction, depth).instruction(instruction)


def _is_whole(flow: Dataflow, at: int) -> bool:
    opcode, operands = flow.words[flow.opcode[at]], len(flow.operands_of(at))
    is_counted = operands == opcodes.OPERAND_COUNTS.get(opcode, operands)
    return (
        opcode in opcodes.ALL and is_counted and operands >= opcodes.LEAST_OPERANDS.get(opcode, 0)
    )


class _Writer:
    def __init__(self, flow: Dataflow, root: int, depth: int) -> None:
        self._flow = flow
        self._named = {root}
        """The instructions that stand as names, since not every use of them can be written out."""
        while not (left := self._left_out(root, depth)) <= self._named:
            self._named |= left
        self._uses = Counter(identity_of(flow, each) for each, _ in self._reached(root))
        self._names: dict[object, Name] = {}
        self._fresh = chain("XYZWVU", (f"X{number}" for number in count(1)))

    def _reached(self, root: int) -> Iterator[tuple[int, int]]:
        """Yields each operand and its depth, level by level. It has no end if there is a cycle."""
        waiting = deque([(root, 1)])
        while waiting:
            user, depth = waiting.popleft()
            for operand in self._flow.operands_of(user)[:MAX_OPERANDS]:
                yield operand, depth + 1
                if (at := self._inner(operand)) is not None:
                    waiting.append((at, depth + 1))

    def _inner(self, operand: int) -> int | None:
        at = self._flow.definition(operand)
        return (
            at if at is not None and at not in self._named and _is_whole(self._flow, at) else None
        )

    def _left_out(self, root: int, most: int) -> set[int]:
        """Gives the first instruction that is past a limit."""
        inner = ((self._inner(operand), depth) for operand, depth in self._reached(root))
        for number, (at, depth) in enumerate(((a, d) for a, d in inner if a is not None), 2):
            if depth > most or number > MAX_INSTRUCTIONS:
                return {at}
        return set()

    def instruction(self, at: int) -> Instruction:
        flow = self._flow
        opcode, head = flow.words[flow.opcode[at]], flow.words[flow.head[at]].split()
        flags = opcodes.FLAGS.get(opcode, frozenset()) - opcodes.TAILS
        operands = flow.operands_of(at)
        return Instruction(
            opcode,
            tuple(map(self._operand, operands[:MAX_OPERANDS])),
            is_open=len(operands) > MAX_OPERANDS or not operands,
            flags=tuple(each for each in head if each in flags),
            predicate=next((e for e in head[1:] if e in opcodes.PREDICATES.get(opcode, ())), ""),
        )

    def _operand(self, operand: int) -> Shape:
        flow, spelling = self._flow, self._flow.spelling(operand)
        if (at := self._inner(operand)) is not None:
            return self.instruction(at)
        if re.fullmatch(r"@[A-Za-z$._][\w$.-]*", spelling, re.ASCII):
            id = plain_id(spelling[1:])
            return Literal(spelling[: len(f"@llvm.{id}")] if id else spelling)
        is_local, constant = spelling[:1] in "%", constant_at(flow, operand)
        if isinstance(constant, Integer) or is_literal(constant):
            return Literal(str(constant))
        identity, type = identity_of(flow, operand), flow.words[flow.value_type[operand]]
        if self._uses[identity] == 1 and (type == "label" or not is_local):
            return ANYTHING
        if identity not in self._names:
            self._names[identity] = Name(next(self._fresh))
        return self._names[identity]
