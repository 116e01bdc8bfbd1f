"""The value of `shape:`, and queries that are written from shapes."""

from app.errors import BadQueryError
from app.query_language.tokens import quoted
from indexer.languages.shapes.examples import is_pasted_ir, shape_of_pasted
from indexer.languages.shapes.parse import ShapeError, parse
from indexer.languages.shapes.pattern import Instruction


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
    shape = shape_of_pasted(text) if is_pasted_ir(text, at_start=True) else None
    is_linked = shape and any(isinstance(each, Instruction) for each in shape.operands)
    return shape_query(shape) if shape and (is_linked or not is_sure) else None
