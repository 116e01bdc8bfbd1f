"""From the tokens of a module to its dataflow."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from itertools import count

import numpy as np

from indexer.languages.ir import categories as c
from indexer.languages.ir.grammar import Body, Skeleton, instruction_start, parse
from indexer.languages.ir.layout import layout_of, marks_of
from indexer.languages.ir.positions import find_values
from indexer.languages.ir.tokens import Indices, Tokens, scan
from indexer.model.dataflow import INSTRUCTION_COLUMNS, OPERAND_COLUMNS, Dataflow
from indexer.model.records import Kind

_LOCAL = Kind.LOCAL  # Enums are slow to read.


def dataflow_of(text: str) -> Dataflow | None:
    """Reads one module, or some loose instructions, without analyzing it.

    Lines may be missing, so a result without a name gets no number.
    """
    tokens, builder = scan(text, 0, len(text)), DataflowBuilder()
    skeleton = parse(tokens)
    for body in skeleton.bodies:
        body.definitions = [each for each in body.definitions if each[3]]
    is_type = tokens.code == ord(c.LOCAL)
    is_type[find_values(tokens, skeleton)] = False
    is_type[:-1] &= tokens.code[1:] != ord("=")
    builder.add(text, tokens, skeleton, np.flatnonzero(is_type))
    return builder.finish()


class DataflowBuilder:
    def __init__(self) -> None:
        self.shift = 0
        """Where the text that is being added stands in its file."""
        self._words: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
        self._instructions, self._operands, self._used = array("i"), array("i"), array("i")

    def add(self, text: str, tokens: Tokens, skeleton: Skeleton, types: Indices) -> None:
        """`types` are the `%` tokens that name types."""
        if opcodes := skeleton.opcodes:
            marks = marks_of(tokens, types)
            for body in skeleton.bodies:
                own = opcodes[bisect_left(opcodes, body.first) : bisect_left(opcodes, body.stop)]
                if own:
                    self._add_body(text, tokens, marks, body, own)

    def _add_body(
        self, text: str, tokens: Tokens, marks: str, body: Body, opcodes: list[int]
    ) -> None:
        """Where a name is defined twice, a use means the last definition above it."""
        words, instructions, operands = self._words, self._instructions, self._operands
        start, end, word = tokens.start.data, tokens.end.data, tokens.word.data
        category, names, used = tokens.category, tokens.names, self._used

        def written(first: int, stop: int) -> int:
            return words[text[start[first] : end[stop - 1]]] if first < stop else 0

        firsts = [instruction_start(category, opcode) for opcode in opcodes]
        results = {token: name for token, name, kind, _ in body.definitions if kind is _LOCAL}
        numbered = list(enumerate(firsts, len(instructions) // INSTRUCTION_COLUMNS))
        defined = {results[first]: n for n, first in reversed(numbered) if first in results}
        for (number, first), at, stop in zip(
            numbered, opcodes, [*firsts[1:], body.stop], strict=True
        ):
            layout, origin = layout_of(marks[at : max(stop, at + 1)]), start[first]
            for type_first, type_stop, value_first, value_stop, _, is_metadata in layout.operands:
                token, mark = at + value_first, marks[at + value_first]
                offset, value_end = start[token], end[at + value_stop - 1]
                if mark not in "%@":
                    value = 2 * words[text[offset:value_end]] + 1
                elif mark == c.GLOBAL or (value := 2 * defined.get(names[word[token]], -1)) < 0:
                    value = 2 * words[f"{mark}{names[word[token]]}"] + 1
                elif not is_metadata:
                    used.append(value >> 1)
                type = written(at + type_first, at + type_stop)
                operands.extend((value, type, offset - origin, value_end - offset))
            for slot in layout.other_uses:
                if marks[at + slot.first] == c.LOCAL and names[word[at + slot.first]] in defined:
                    used.append(defined[names[word[at + slot.first]]])
            instructions.extend(
                (
                    origin + self.shift,
                    len(operands) // OPERAND_COLUMNS,
                    end[at + layout.stop - 1] - origin,
                    words[tokens.spellings[word[at]]],
                    written(at - (category[at - 1] == c.TAIL), at + layout.flags_stop),
                    written(at + layout.type[0], at + layout.type[1]),
                    written(at + layout.cast_type[0], at + layout.cast_type[1]),
                    0,
                )
            )
            if first in results:
                defined[results[first]] = number

    def finish(self) -> Dataflow | None:
        if not self._instructions:
            return None
        instructions = np.array(self._instructions).reshape(-1, INSTRUCTION_COLUMNS).T.copy()
        operands = np.array(self._operands).reshape(-1, OPERAND_COLUMNS).T.copy()
        instructions[-1] = np.bincount(self._used, minlength=instructions.shape[1])
        return Dataflow(list(self._words), instructions, operands)
