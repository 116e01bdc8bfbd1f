"""The control-flow graph of one function."""

from dataclasses import replace

from app.errors import NotFoundError
from app.queries.workspace.document import Document
from app.values.graphs import ControlFlow, Edge, GraphBlock, GraphLine
from indexer.languages.syntax import BasicBlock
from indexer.model.findings import Finding, Placement
from indexer.model.records import Scope, Style

MAX_CHARACTERS = 1_000_000
"""A longer function is not read."""
MAX_BLOCKS = 1000
MAX_INSTRUCTIONS = 1500
"""Past this, only the labels of blocks are given."""
MAX_TOKENS = 80
"""The most that are coloured in one instruction."""


def basic_blocks(document: Document, function: Scope) -> list[BasicBlock] | None:
    """Gives None if the function is too long, and no blocks for a declaration."""
    is_too_long = function.end - function.start > MAX_CHARACTERS
    return None if is_too_long else document.syntax.basic_blocks(function)


def control_flow(
    document: Document, line: int, findings: list[Finding], named: str = ""
) -> ControlFlow:
    """The graph of the function around the line, or else of the nearest that is named so."""
    line = _line_in(document, named, line) if named else line
    document = document.view_of_repeat(
        document.lines.extent(min(line, len(document.lines.starts)))[0]
    )
    function = _function_around(document, line)
    name = document.targets[function.target].sigil + function.name
    graph = ControlFlow(document.path, document.lines.line_of(function.start), name)
    blocks = basic_blocks(document, function)
    if blocks is None:
        return replace(graph, problem="the function's text is too long")
    if not blocks:
        return replace(graph, problem="the function has no body")
    if len(blocks) > MAX_BLOCKS:
        return replace(
            graph, problem=f"it has {len(blocks):,} blocks, and the limit is {MAX_BLOCKS:,}"
        )
    placed = [each for each in findings if each.placement is Placement.EXACT]
    marked = {each.line for each in placed}
    hidden = {n for b in blocks for n in b.debug_calls if document.lines.line_of(n) not in marked}
    blocks = [
        replace(block, instructions=[e for e in block.instructions if e[0] not in hidden])
        for block in blocks
    ]
    graph = replace(graph, debug_calls=len(hidden))
    labels_only = sum(len(block.instructions) for block in blocks) > MAX_INSTRUCTIONS
    shown = [_shown(document, block, placed, labels_only) for block in blocks]
    return replace(graph, blocks=shown, edges=_edges(blocks), labels_only=labels_only)


def _line_in(document: Document, function: str, near: int) -> int:
    scopes = document.scopes_within(0, len(document.text))
    named = (each for each in scopes if each.name in (function, function[1:]))
    extents = (map(document.lines.line_of, (each.start, each.end - 1)) for each in named)
    if lines := [min(max(near, first), last) for first, last in extents]:
        return min(lines, key=lambda line: abs(line - near))
    raise NotFoundError(f"there is no function {function} in {document.path}")


def _function_around(document: Document, line: int) -> Scope:
    if document.language.syntax.HAS_CONTROL_FLOW and line <= document.lines.count:
        start, end = document.lines.extent(line)
        for scope in document.scopes:
            if scope.start <= end and start < scope.end:
                return scope
    raise NotFoundError(f"there is no function with a graph at line {line} of {document.path}")


def _shown(
    document: Document, block: BasicBlock, findings: list[Finding], labels_only: bool
) -> GraphBlock:
    def line(start: int, end: int, pieces: list[tuple[Style | None, str]]) -> GraphLine:
        first, last = document.lines.line_of(start), document.lines.line_of(end)
        return GraphLine(first, pieces, [each for each in findings if first <= each.line <= last])

    # A label that stands for its whole block carries all the block's findings.
    end = block.instructions[-1][1] if labels_only and block.instructions else block.start
    label = line(block.start, end, [(Style.LABEL, f"{block.name}:")])
    extents = [] if labels_only else block.instructions
    return GraphBlock(label, [line(*extent, _pieces(document, *extent)) for extent in extents])


def _pieces(document: Document, start: int, end: int) -> list[tuple[Style | None, str]]:
    spans, text = document.spans, document.text
    within = spans.within(start, end)
    pieces: list[tuple[Style | None, str]] = []
    for span in range(within.start, within.stop)[:MAX_TOKENS]:
        pieces.append((None, _squeezed(text[start : spans.start[span]])))
        start, style = int(spans.end[span]), Style(spans.style[span])
        if style is not Style.COMMENT:
            pieces.append((style, text[spans.start[span] : start]))
    return [*pieces, (None, _squeezed(text[start:end]))]


def _squeezed(text: str) -> str:
    """Each run of white space becomes one space, at the ends too."""
    return " ".join(f"|{text}|".split())[1:-1]


def _edges(blocks: list[BasicBlock]) -> list[Edge]:
    exits: list[dict[int, list[str]]] = [{} for _ in blocks]
    for block, conditions in zip(blocks, exits, strict=True):
        for target, condition in block.successors:
            conditions.setdefault(target, []).append(condition)
    back = _back_edges([list(each) for each in exits])
    return [
        Edge(source, target, ", ".join(filter(None, labels)), (source, target) in back)
        for source, each in enumerate(exits)
        for target, labels in each.items()
    ]


def _back_edges(successors: list[list[int]]) -> set[tuple[int, int]]:
    back = set()
    is_open: dict[int, bool] = {}
    for root in range(len(successors)):
        if root in is_open:
            continue
        is_open[root] = True
        path = [(root, iter(successors[root]))]
        while path:
            block, remaining = path[-1]
            if (target := next(remaining, None)) is None:
                is_open[block] = False
                path.pop()
            elif target not in is_open:
                is_open[target] = True
                path.append((target, iter(successors[target])))
            elif is_open[target]:
                back.add((block, target))
    return back
