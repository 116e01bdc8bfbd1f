"""A name's card as Markdown, for editors."""

from collections.abc import Iterator
from itertools import count

from app.rendering.prose import relation_title
from app.values.places import Location
from app.values.symbols import Hover, Note, Related
from indexer.model.records import Resolution

MAX_DOC = 1000

_ESCAPES = {ord(each): f"\\{each}" for each in "\\`*_[]<>&#!|~"}


def _prose(text: str) -> str:
    return text.translate(_ESCAPES)


def _ticks(text: str, least: int) -> str:
    return next("`" * each for each in count(least) if "`" * each not in text)


def _code(text: str) -> str:
    ticks, padding = _ticks(text, 1), " " * ("`" in text)
    return f"{ticks}{padding}{' '.join(text.split())}{padding}{ticks}"


def _block(text: str, language: str) -> str:
    return f"{_ticks(text, 3)}{language}\n{text}\n{_ticks(text, 3)}"


def card_markdown(hover: Hover, own_path: str) -> str:
    """It is empty if there is nothing to tell."""
    return "\n\n".join(_paragraphs(hover, own_path))


def _paragraphs(hover: Hover, own_path: str) -> Iterator[str]:
    symbol = hover.symbol
    language = symbol.language if symbol else ""
    if hover.candidates:
        yield "Could be " + " or ".join(_code(each.qualified_name) for each in hover.candidates)
    if symbol:
        sureness = ", inferred" * (hover.resolution is Resolution.INFERRED)
        name = _code(symbol.demangled or symbol.qualified_name)
        yield f"{name} ({_prose(symbol.kind.label)}{sureness})"
        if symbol.signature:
            yield _block(symbol.signature, language)
    if hover.doc:
        yield _prose(hover.doc[:MAX_DOC] + "…" * (len(hover.doc) > MAX_DOC))
    yield from map(_code, hover.debug_location)
    yield from filter(None, (_note(each, language) for each in hover.notes))
    for group in hover.related:
        named = ", ".join(_related(each, own_path) for each in group.first)
        yield f"{relation_title(group.relation)}: {named}{' and more' * group.has_more}"


def _note(note: Note, language: str) -> str:
    """A note that is only a link to a page is left out."""
    if note.code:
        return _block(note.code, language)
    names = [name for name, _ in (*note.places, *note.symbols)] + [note.query or ""]
    reference = f"[Language Reference]({note.reference})" if note.reference else ""
    return " ".join(filter(None, [_prose(note.text), *map(_code, filter(None, names)), reference]))


def _related(related: Related, own_path: str) -> str:
    name = f"{related.symbol.qualified_name} " if related.symbol else ""
    guess = " (maybe)" * (related.resolution is Resolution.CANDIDATES)
    return _code(name + _place(related.location, own_path)) + guess


def _place(at: Location, own_path: str) -> str:
    return f"line {at.line}" if at.path == own_path else f"{at.path.rpartition('/')[2]}:{at.line}"
