"""What a hover adds about a label, a metadata node, a function or a keyword."""

from app.queries.files.control_flow import basic_blocks
from app.queries.symbols.subject import Subject
from app.queries.symbols.symbol import LocalSymbol, Symbol
from app.queries.workspace.positions import Position
from app.values.symbols import Note
from indexer.languages.syntax import Explanation, Usage
from indexer.model.records import NOWHERE, Kind, Linkage
from indexer.registry import language_named

MAX_NODES = 6
MAX_PREDECESSORS = 12
MAX_TEXT = 160


def explanation(subject: Subject) -> Explanation | None:
    """Explains a keyword, whose sense may depend on what precedes it."""
    symbol, token, before = subject.symbol, subject.token, ""
    if not symbol or symbol.definitions:
        return None
    if token:
        text = token.document.text
        before = text[max(token.start - MAX_TEXT, 0) : token.start].rpartition("\n")[2]
    return language_named(symbol.language).syntax.explain(symbol.qualified_name, before)


def quoted_code_notes(subject: Subject) -> list[Note]:
    if not (name := subject.quoted_name):
        return []
    if subject.symbol:
        return [Note("A guess from the name, since this code is only compiled once it is pasted.")]
    if name.usage is Usage.CALLBACK:
        return []
    return [Note(f"LLXR cannot tell which {name.name} this code means.")]


def notes(symbol: Symbol) -> list[Note]:
    syntax = language_named(symbol.language).syntax
    if not symbol.definitions:
        return []
    if isinstance(symbol, LocalSymbol) and symbol.kind is Kind.METADATA:
        return _named_nodes(symbol)
    if syntax.HAS_CONTROL_FLOW and symbol.kind in (Kind.LABEL, Kind.FUNCTION):
        predecessors = _predecessors(symbol) if symbol.kind is Kind.LABEL else []
        return [*predecessors, Note(graph=symbol.home.location)]
    return []


def _predecessors(symbol: Symbol) -> list[Note]:
    label, sigil = symbol.home, symbol.qualified_name.removesuffix(symbol.name)
    document, offset = label.document.view_of_repeat(label.offset), label.offset
    function = document.scope_at(offset)
    blocks = basic_blocks(document, function) if function else None
    if blocks is None:
        return []
    sources = [
        each for each in blocks if any(blocks[n].start == offset for n, _ in each.successors)
    ]
    places = tuple(
        (sigil + each.name, Position.of_offset(label.project, document, each.start).location)
        for each in sources[:MAX_PREDECESSORS]
    )
    cut = f" ({len(places)} of {len(sources)})" if len(places) < len(sources) else ""
    return [Note(f"Predecessors{cut}:" if places else "No predecessors", places)]


def _named_nodes(node: LocalSymbol) -> list[Note]:
    """The definitions of the other nodes on its line."""
    document = node.document
    within = document.spans.within(node.home.offset, document.lines.extent(node.home.line)[1])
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
