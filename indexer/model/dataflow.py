"""A file's instructions, each with the instructions that define its operands.

It is all that a search by shape reads. A tree has millions of instructions, so they are columns.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from indexer.caching import cached

INSTRUCTION_COLUMNS, OPERAND_COLUMNS = 8, 4


class Dataflow:
    """Opcodes, flags and types are indices into `words`, whose first is empty.

    A *value* is twice the number of the instruction that defines it. Any other, such as a constant
    or an argument, is one more than twice the index of its word.
    """

    def __init__(
        self, words: list[str], instructions: NDArray[np.int32], operands: NDArray[np.int32]
    ) -> None:
        """Each row of the two tables is one column."""
        self.words, self.instructions, self.operands = words, instructions, operands
        columns: list[memoryview] = [row.data for row in (*instructions, *operands)]
        self.start, self.operands_stop, self.length, self.opcode = columns[:4]
        self.head, self.type, self.cast_type, self.uses = columns[4:8]
        """The head is all that stands before the first type: the opcode and its flags."""
        self.value, self.value_type, self.value_offset, self.value_length = columns[8:]
        """An operand's offset counts from the start of its instruction."""

    def __len__(self) -> int:
        return len(self.start)

    def operands_of(self, instruction: int) -> range:
        first = self.operands_stop[instruction - 1] if instruction else 0
        return range(first, self.operands_stop[instruction])

    def definition(self, operand: int) -> int | None:
        value = self.value[operand]
        return None if value & 1 else value >> 1

    def spelling(self, operand: int) -> str:
        """It is empty where an instruction defines the operand."""
        value = self.value[operand]
        return self.words[value >> 1] if value & 1 else ""

    def have_opcode(self, opcode: str) -> NDArray[np.bool_]:
        word = self.words.index(opcode) if opcode in self.words else -1
        mask: NDArray[np.bool_] = self.instructions[3] == word
        return mask

    @cached
    def users(self) -> NDArray[np.int32]:
        """The instruction of each operand."""
        counts = np.diff(self.instructions[1], prepend=np.int32(0))
        return np.arange(len(self), dtype=np.int32).repeat(counts)

    def instruction_at(self, offset: int) -> int | None:
        starts, _, lengths = self.instructions[:3]
        found = np.flatnonzero((starts <= offset) & (offset < starts + lengths))
        return int(found[0]) if len(found) else None

    def moved(self, place: Callable[[NDArray[np.int64]], NDArray[np.int64]]) -> "Dataflow":
        """`place` gives the offsets in another text for offsets in this one's."""
        instructions, operands = self.instructions.copy(), self.operands.copy()
        (starts, _, lengths), users = self.instructions[:3].astype(np.int64), self.users
        firsts = starts[users] + operands[2]
        instructions[0] = place(starts)
        instructions[2] = place(starts + lengths) - instructions[0]
        operands[2] = place(firsts) - instructions[0, users]
        operands[3] = place(firsts + self.operands[3]) - place(firsts)
        return Dataflow(self.words, instructions, operands)

    def keys(self) -> list[str]:
        """Gives each opcode, and each pair of an opcode and that of one of its operands."""
        opcodes, values, words = self.instructions[3].astype(np.int64), self.operands[0], self.words
        users, is_defined = opcodes[self.users], values & 1 == 0
        pairs = set((users[is_defined] << 32 | opcodes[values[is_defined] >> 1]).tolist())
        paired = (pair_key(words[each >> 32], words[each & 0xFFFFFFFF]) for each in pairs)
        return [*(words[each] for each in set(opcodes.tolist())), *paired]


def pair_key(user: str, operand: str) -> str:
    return f"{user} {operand}"
