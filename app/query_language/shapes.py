"""The value of `shape:`, and queries that are written from shapes."""

import re
from collections.abc import Iterator

from app.errors import BadQueryError
from app.query_language.tokens import FIELDS, quoted
from indexer.languages.shapes.examples import MAX_PASTED, is_pasted_ir, shape_of_pasted
from indexer.languages.shapes.opcodes import OPERAND_COUNTS, WITH_FLAG_ARGUMENT
from indexer.languages.shapes.parse import ShapeError, parse
from indexer.languages.shapes.pattern import Instruction, Literal, Name, instructions_in, names_in

_FIELD = rf"(?:{'|'.join(FIELDS)}):"
_FILTERS = re.compile(rf"""(?: -?{_FIELD}(?:"[^"]*"|\S+))+ *$""")
_MORE_QUERY = re.compile(rf" (?:OR|NOT|AND)\b|[ (]-?{_FIELD}\S")
_WITH_CONDITION = "select", "br", "switch"
_FOLDABLE = OPERAND_COUNTS.keys() - {"store", "atomicrmw", "cmpxchg", "insertelement"}


def read_shape(text: str) -> Instruction:
    """Lines of IR stand for their shape. The position of an error counts within the text."""
    if is_pasted_ir(text) and (shape := shape_of_pasted(text)):
        return shape
    try:
        return parse(text)
    except ShapeError as error:
        raise BadQueryError(str(error), error.position) from error


def shape_query(shape: Instruction) -> str:
    return f"shape:{quoted(str(shape))}"


def query_for_pasted(text: str, *, is_sure: bool = False) -> str | None:
    """Takes a whole query. It is sure to be meant as a shape if one line uses another's result."""
    filters = _FILTERS.search(text) if len(text) <= MAX_PASTED else None
    lines = text[: filters.start()] if filters else text
    shape = shape_of_pasted(lines) if is_pasted_ir(lines, at_start=True) else None
    if not shape or _MORE_QUERY.search(lines):
        return None
    is_linked = any(isinstance(each, Instruction) for each in shape.operands)
    return (
        shape_query(shape) + (filters[0].rstrip() if filters else "")
        if is_linked or not is_sure
        else None
    )


def doubts_about(shape: Instruction) -> Iterator[str]:
    """Yields what probably finds less than was meant, or more."""
    for each in instructions_in(shape):
        count = WITH_FLAG_ARGUMENT.get(each.intrinsic or "", 0)
        if len(each.operands) == count and not each.is_open:  # The callee is one of them.
            yield f"{each.operands[0]} takes {count} arguments, and the last is a flag: add _"
    for name in names_in(shape):
        if re.fullmatch(r"[A-Z]\w*[a-z]C\d*", name.text):
            yield f"{name} is any value. Only C, C1, C2 and so on are constants"


def unlikely_constants(shape: Instruction) -> list[Name]:
    """Gives the names that stand for constants, where any value was probably meant.

    That is so for a condition, in an instruction that would fold away, and for the `C` of A, B, C.
    """
    found = []
    for each in instructions_in(shape):
        constants = [e for e in each.operands if isinstance(e, Name) and e.is_constant]
        is_condition = each.opcode in _WITH_CONDITION and each.operands[:1] == tuple(constants[:1])
        is_fixed = all(e in constants or isinstance(e, Literal) for e in each.operands)
        if is_condition or (is_fixed and not each.is_open and each.opcode in _FOLDABLE):
            found += constants[:1]
    if {Name("A"), Name("B"), Name("C")} <= set(names_in(shape)):
        found.append(Name("C"))
    return list(dict.fromkeys(found))
