"""The operands of an instruction. Positions here are indices of tokens."""

from collections.abc import Iterator

from msgspec import Struct

from indexer.languages.ir.excerpt import Excerpt
from indexer.languages.ir.layout import layout_of
from indexer.model.records import NOWHERE


class Operand(Struct, frozen=True, gc=False):
    """A value as it is written, without its type and attributes."""

    start: int
    end: int
    text: str
    target: int
    """NOWHERE unless it is a single name or keyword."""
    type: str = ""
    keyword: str = ""
    """The word that introduces it: `unwind` before a label, or the name of a node's field."""


def operand(excerpt: Excerpt, first: int, stop: int, type: str = "", keyword: str = "") -> Operand:
    start, end = excerpt.extent(first, stop)
    target = excerpt.target(first) if stop == first + 1 else NOWHERE
    return Operand(start, end, excerpt.file.text[start:end], target, type, keyword)


def read_operands(excerpt: Excerpt, opcode: int, stop: int) -> Iterator[Operand]:
    """Yields the operands in the order written, so a callee comes before its arguments."""
    for slot in layout_of(excerpt.marks[opcode:stop]).slots:
        if slot.first < slot.stop:
            type_first, type_stop, first, last = (opcode + each for each in slot[:4])
            keyword = excerpt.tokens.spelling(type_first - 1) if slot.is_introduced else ""
            type = excerpt.text(type_first, type_stop) or ("token" if keyword else "label")
            yield operand(excerpt, first, last, type, keyword)
