"""The ways from a card to a search by shape."""

from app.queries.symbols.subject import Subject
from app.query_language.shapes import shape_query
from app.values.symbols import Note
from indexer.languages.shapes import pattern_match
from indexer.languages.shapes.examples import shape_at
from indexer.model.records import Kind, Side
from indexer.registry import C_FAMILY

SHAPES_IN_CARD = 3


def shape_notes(subject: Subject) -> list[Note]:
    """A value stands for the instruction that defines it, and an opcode for its own."""
    if not (at := subject.at):
        return []
    symbol, token = subject.symbol, subject.token
    if token and at.file.language in C_FAMILY:
        expression = pattern_match.expression_at(at.document.text, token.start)
        if shapes := expression.shapes[:SHAPES_IN_CARD] if expression else []:
            return [Note("It probably matches this shape:", query=shape_query(e)) for e in shapes]
    if symbol and symbol.kind not in (Kind.LOCAL, Kind.KEYWORD, Kind.FUNCTION):
        return []
    at = symbol.home if symbol and symbol.kind is Kind.LOCAL and symbol.definitions else at
    index, offset = at.document.index, at.document.repeats.original_of(at.offset)
    for side in Side:
        flow = index.shapes.dataflow(at.file, side)
        found = flow.instruction_at(offset) if flow else None
        if flow and found is not None and (shape := shape_at(flow, found)):
            query = shape_query(shape) + " role:comment" * (side is Side.CHECKS)
            return [Note("Find this shape:", query=query)]
    return []
