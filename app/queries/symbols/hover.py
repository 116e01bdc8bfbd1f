"""All that is told of one name: in its card, and on its symbol's page."""

from app.queries.joins import related
from app.queries.joins.chains import chains_of
from app.queries.joins.debug_sources import debug_info
from app.queries.joins.shape_links import shape_notes
from app.queries.symbols.expansions import expansion_notes
from app.queries.symbols.notes import explanation, notes, quoted_code_notes
from app.queries.symbols.subject import Subject
from app.queries.timelines.ir_files import log_in
from app.values.symbols import Hover, Note
from indexer.languages.comments import without_comment_marks
from indexer.model.records import Kind, Resolution

CANDIDATES_IN_CARD = 5
RELATED_IN_CARD = 3

_NO_INSTRUCTION = (Kind.PARAMETER, Kind.LABEL, Kind.METADATA, Kind.ATTRIBUTE_GROUP, Kind.ATTRIBUTE)


def hover(subject: Subject, related_count: int = RELATED_IN_CARD) -> Hover:
    meaning = subject.meaning
    explained = explanation(subject)
    meant = [Note(explained.text, reference=explained.reference)] if explained else []
    if explained and explained.is_other_sense:
        return Hover(Resolution.NONE, None, None, [], 0, [], meant, [], [])
    is_unsure = meaning.resolution is Resolution.CANDIDATES
    symbol = None if is_unsure else meaning.best
    doc = symbol.doc if symbol else None
    return Hover(
        meaning.resolution,
        symbol.as_info() if symbol else None,
        without_comment_marks(doc) if doc else None,
        [each.as_ref() for each in meaning.symbols[:CANDIDATES_IN_CARD] if is_unsure],
        len(meaning.definitions),
        _debug_location(subject),
        meant
        + (notes(meaning.best) if meaning.best else [])
        + _outside(subject)
        + quoted_code_notes(subject)
        + expansion_notes(subject)
        + _fate(subject)
        + shape_notes(subject),
        related.overview(subject, related_count) if related_count else [],
        chains_of(subject),
        _name_in_file(subject),
    )


def _name_in_file(subject: Subject) -> str:
    if subject.at is None:
        return ""
    document = subject.at.document.view_for(subject.at.offset)
    if (target := document.target_at(subject.at.offset)) is None:
        return ""
    return document.targets[target].sigil + document.targets[target].name


def _outside(subject: Subject) -> list[Note]:
    """A link with no symbol that is not open says that no symbol of the tree is meant."""
    at = subject.at
    target = at.document.target_at(at.offset) if at else None
    if at is None or target is None or at.document.is_void(target):
        return []
    link = at.document.links.get(target)
    if link is None or link.symbols or link.open:
        return []
    return [Note("This seems to come from outside the indexed tree, such as a system's library.")]


def _fate(subject: Subject) -> list[Note]:
    """A value stands for the instruction that defines it, and any other name for its own line."""
    at, symbol = subject.at, subject.symbol
    if not (at and symbol and log_in(at.document)) or symbol.kind in _NO_INSTRUCTION:
        return []
    is_value = symbol.kind is Kind.LOCAL and symbol.definitions
    return [Note(fate=(symbol.home if is_value else at).location)]


def _debug_location(subject: Subject) -> list[str]:
    """It is told whether or not its source is in the tree."""
    token = subject.token
    info = debug_info(token.document) if token else None
    frames = info.frames_under(token.start) if token and info else []
    return [f"inlined at {frame}" if level else str(frame) for level, frame in enumerate(frames)]
