"""The control flow of one IR function, read from that function's text alone."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from app.queries.document import Document
from app.queries.errors import NotFoundError
from indexer.languages.ir.structure import Instruction, read_structure
from indexer.model import NOWHERE, Kind, Scope, Style

MAX_CHARACTERS = 1_000_000
"""A longer function is not read."""


@dataclass(frozen=True)
class Block:
    name: str
    start: int
    instructions: list[tuple[int, int]]
    """The start and end of each."""


@dataclass(frozen=True)
class Edge:
    source: int
    target: int
    label: str
    is_back: bool
    """It closes a cycle in a depth-first walk from the entry."""


@dataclass(frozen=True)
class Graph:
    blocks: list[Block]
    edges: list[Edge]
    """At most one from a block to another, by their places in `blocks`."""


def function_around(document: Document, line: int) -> Scope:
    if document.file.language == "llvm" and line <= document.lines.count:
        start, end = document.lines.extent(line)
        for scope in document.scopes:
            if scope.start <= end and start < scope.end:
                return scope
    raise NotFoundError(f"there is no IR function at line {line} of {document.path}")


def control_flow(document: Document, function: Scope) -> Graph | None:
    """None if the function is too long. A declaration has no blocks."""
    if function.end - function.start > MAX_CHARACTERS:
        return None
    base, text = function.start, document.text[function.start : function.end]
    read = [b for module in read_structure(text) for e in module.entities for b in e.blocks]
    places = {block.target: place for place, block in enumerate(read)}
    blocks = []
    exits: list[dict[int, list[str]]] = []
    for block in read:
        name = _block_name(document, base + block.start)
        extents = [(base + each.start, base + each.end) for each in block.instructions]
        blocks.append(Block(name, base + block.start, extents))
        exits.append({})
        for each in block.instructions:
            for target, label in zip(each.successors, _labels(document, base, each), strict=False):
                if target in places:
                    exits[-1].setdefault(places[target], []).append(label)
    back = _back_edges([list(each) for each in exits])
    edges = [
        Edge(source, target, ", ".join(filter(None, labels)), (source, target) in back)
        for source, each in enumerate(exits)
        for target, labels in each.items()
    ]
    return Graph(blocks, edges)


def _block_name(document: Document, start: int) -> str:
    """An unnamed block has an empty span, which may share its start with others."""
    spans = document.spans
    first, stop = spans.start.searchsorted(np.array([start, start + 1], dtype=np.int32))
    found = (document.targets[each] for each in spans.target[first:stop] if each != NOWHERE)
    return next((target.name for target in found if target.kind is Kind.LABEL), "…")


def _labels(document: Document, base: int, instruction: Instruction) -> list[str]:
    """At least one for each successor."""
    count = len(instruction.successors)
    if not count:
        return []
    spans = document.spans
    within = document.spans_within(base + instruction.start, base + instruction.end)
    words = [
        document.text[spans.start[span] : spans.end[span]]
        for span in range(within.start, within.stop)
        if spans.style[span] != Style.COMMENT
    ]
    before = [word for word, following in pairwise(words) if following == "label"]
    match instruction.opcode:
        case "br" if count == 2:
            labels = ["true", "false"]
        case "switch":
            labels = ["default", *before[1:]]
        case "invoke":
            labels = ["normal", "unwind"]
        case "callbr":
            labels = ["normal"] + ["indirect"] * count
        case _:
            labels = [word if word == "unwind" else "" for word in before]
    return labels + [""] * count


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
