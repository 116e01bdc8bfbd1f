"""The debug info and the metadata that a reader may fold away."""

from collections.abc import Iterable, Iterator
from itertools import chain

from indexer.languages.ir.entities import DEBUG_PREFIX, Entity
from indexer.languages.ir.structure import Structure, instructions_near
from indexer.languages.syntax import Fold, Foldable
from indexer.model.records import Analyzed, Kind, Style

_DEBUG, _METADATA, _BOTH = (Fold.DEBUG,), (Fold.METADATA,), (Fold.DEBUG, Fold.METADATA)
_DEBUG_ATTACHMENTS = ("dbg", "DIAssignID")


def foldable_lines(structure: Structure, start: int, end: int) -> Iterator[Foldable]:
    if nodes := structure.one_line_nodes(start, end):
        yield from (Foldable(a, b, _BOTH if is_debug else _METADATA) for a, b, is_debug in nodes)
        return
    for entity in _entities(structure, start, end):
        if entity.kind is Kind.METADATA:
            yield Foldable(entity.start, entity.end, _BOTH if _is_debug(entity) else _METADATA)
        elif entity.kind is Kind.FUNCTION and not entity.blocks and _is_debug(entity):
            yield Foldable(entity.start, entity.end, _DEBUG)
        for each in instructions_near(entity, start, end) if entity.blocks else ():
            for record in each.records:
                yield Foldable(record.start, record.end, _DEBUG)
            if each.is_debug_call:
                yield Foldable(each.start, each.end, _DEBUG)


def foldable_parts(structure: Structure, start: int, end: int) -> Iterator[Foldable]:
    """The attachments."""
    for entity in _entities(structure, start, end):
        inside = (each.attachments for each in instructions_near(entity, start, end))
        for each in chain(entity.attachments, *inside):
            folds = _DEBUG if each.name in _DEBUG_ATTACHMENTS else _METADATA
            yield Foldable(each.start, each.end, folds)


def _entities(structure: Structure, start: int, end: int) -> Iterable[Entity]:
    """Most tests have no metadata at all, and are spared having their structure read."""
    return structure.entities(start, end) if _has_any(structure.file, start, end) else ()


def _has_any(file: Analyzed, start: int, end: int) -> bool:
    styles = file.spans.style[file.spans.within(start, end)]
    return bool((styles == Style.METADATA).any()) or file.text.find(DEBUG_PREFIX, start, end) >= 0


def _is_debug(entity: Entity) -> bool:
    node = entity.node
    return bool(node and node.kind.startswith("DI")) or entity.name.startswith(DEBUG_PREFIX)
