"""What the hover card adds about a piece of IR."""

from dataclasses import dataclass

from app.queries.ir.glossary import explain
from app.queries.ir.graph import control_flow
from app.queries.related.subject import Subject
from app.queries.symbols import LocalSymbol, Location
from indexer.model import NOWHERE, Kind, Linkage

MAX_NODES = 6
MAX_PREDECESSORS = 12
MAX_TEXT = 160


@dataclass(frozen=True)
class Note:
    text: str = ""
    places: tuple[tuple[str, Location], ...] = ()
    """Names, each with its definition."""
    code: str = ""
    reference: str | None = None
    """An address in the Language Reference."""
    graph: Location | None = None
    """A place in the function whose graph is offered."""


def notes(subject: Subject) -> list[Note]:
    symbol = subject.ir_symbol
    if symbol is None:
        return []
    if isinstance(symbol, LocalSymbol) and symbol.definitions:
        if symbol.kind is Kind.LABEL:
            return [*_predecessors(symbol.home), Note(graph=symbol.home)]
        if symbol.kind is Kind.METADATA:
            return _named_nodes(symbol)
    if symbol.kind is Kind.FUNCTION and symbol.definitions:
        return [Note(graph=symbol.home)]
    if not symbol.definitions and (entry := explain(symbol.qualified_name)):
        return [Note(entry[0], reference=entry[1])]
    return []


def _predecessors(label: Location) -> list[Note]:
    document = label.document
    function = document.scope_at(label.offset)
    graph = control_flow(document, function) if function else None
    if graph is None:
        return []
    sources = [
        graph.blocks[edge.source]
        for edge in graph.edges
        if graph.blocks[edge.target].start == label.offset
    ]
    places = tuple(
        (f"%{each.name}", Location(label.project, label.file, *document.lines.position(each.start)))
        for each in sources[:MAX_PREDECESSORS]
    )
    cut = f" ({len(places)} of {len(sources)})" if len(places) < len(sources) else ""
    return [Note(f"Predecessors{cut}:" if places else "No predecessors", places)]


def _named_nodes(node: LocalSymbol) -> list[Note]:
    document = node.document
    within = document.spans_within(node.home.offset, document.lines.extent(node.home.line)[1])
    named = [
        target
        for target in dict.fromkeys(document.spans.target[within].tolist())
        if target not in (node.target, NOWHERE)
        and document.targets[target].kind is Kind.METADATA
        and document.targets[target].linkage is Linkage.LOCAL
        and document.definition_lines[target]
    ]
    lines = [document.line_text(int(document.definition_lines[t])) for t in named[:MAX_NODES]]
    shown = [Note(code=line[:MAX_TEXT] + "…" * (len(line) > MAX_TEXT)) for line in lines]
    return shown + [Note(f"and {len(named) - MAX_NODES} more")] * (len(named) > MAX_NODES)
