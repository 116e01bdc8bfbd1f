"""A copy of a module in which everything that the verifier can print says where it came from.

- Each argument, value, block and numbered global is renamed after its target.
- Each instruction gets an attachment whose kind names it. Kinds are printed as they are written.
- Metadata cannot be named, so a list of all numbered nodes is passed off as a compile unit. The
  verifier refuses it without looking inside, and prints it, which gives each node's new number.
"""

import re
from dataclasses import dataclass

import numpy as np

from indexer.languages.ir import Entity, Instruction, Structure
from indexer.model import NOWHERE, Analysis, Kind
from indexer.verifier.messages import Complaint

RENAMED = re.compile(r"[%@]llxr\.(\d+)\b")
MARKED = re.compile(r"!llxr\.(\d+)\b")

_LIST_HEAD = '!"llxr"'
_LOCAL_KINDS = (Kind.PARAMETER, Kind.LOCAL, Kind.LABEL)
_NODE = re.compile(r"!(\d+)|!\w+\([^()]*\)|<[^>]*>|null")


@dataclass(frozen=True)
class Marked:
    text: str
    instructions: list[Instruction]
    """By the number in their marks."""
    nodes: list[Entity]
    """In the order of the list."""


def mark(text: str, analysis: Analysis, structure: Structure) -> Marked:
    functions = [function for function in structure.functions if function.blocks]
    instructions = [each for f in functions for block in f.blocks for each in block.instructions]
    edits = _renamings(text, analysis, structure)
    edits += [(each.end, each.end, f", !llxr.{n} !{{}}") for n, each in enumerate(instructions)]
    pieces: list[str] = []
    position = structure.module.start
    for start, end, replacement in sorted(edits, key=lambda edit: edit[:2]):
        pieces += text[position:start], replacement
        position = end
    pieces.append(text[position : structure.module.end])

    targets = analysis.targets
    nodes = [
        entity
        for entity in structure.entities
        if entity.kind is Kind.METADATA and targets[entity.target].name.isdecimal()
    ]
    if nodes:
        numbers = [int(targets[node.target].name) for node in nodes]
        own = max(numbers) + 1
        listed = "".join(f", !{number}" for number in numbers)
        pieces.append(
            f"\n!llvm.dbg.cu = !{{!{own}}}\n!{own} = distinct !{{{_LIST_HEAD}{listed}}}\n"
        )
    return Marked("".join(pieces), instructions, nodes)


def _renamings(text: str, analysis: Analysis, structure: Structure) -> list[tuple[int, int, str]]:
    """All locals or none must be renamed: older LLVMs let no number be skipped."""
    spans, targets, module = analysis.spans, analysis.targets, structure.module
    renamed = [
        target.kind in _LOCAL_KINDS or (target.sigil == "@" and target.name.isdecimal())
        for target in targets
    ]
    chosen = np.array([*renamed, False])[spans.target] & (spans.end > spans.start)
    chosen &= (spans.start >= module.start) & (spans.end <= module.end)
    columns = (column[chosen].tolist() for column in (spans.start, spans.end, spans.target))
    edits = [
        (start, end, f"{text[start] if text[start] in '%@' else ''}llxr.{target}")
        for start, end, target in zip(*columns, strict=True)
    ]
    unwritten = set(spans.target[spans.end == spans.start].tolist()) - {NOWHERE}
    for function in structure.functions:
        for argument in function.arguments:
            if argument.target in unwritten:
                edits.append((argument.end, argument.end, f" %llxr.{argument.target}"))
        for block in function.blocks:
            if block.target in unwritten:
                records = block.instructions[0].records if block.instructions else ()
                start = min([block.start, *(start for start, _ in records)])
                edits.append((start, start, f"llxr.{block.target}: "))
            for each in block.instructions:
                if each.result in unwritten:
                    edits.append((each.start, each.start, f"%llxr.{each.result} = "))
    return edits


def take_node_list(marked: Marked, complaints: list[Complaint]) -> dict[str, list[Entity]]:
    """Removes the complaint about the list. Gives the nodes behind each spelling, such as `!7`."""
    nodes: dict[str, list[Entity]] = {}
    for complaint in list(complaints):
        for value in complaint.values:
            _, found, rest = value.partition(f"= distinct !{{{_LIST_HEAD}")
            spellings = [each[0] for each in _NODE.finditer(rest)]
            if found and len(spellings) == len(marked.nodes):
                for spelling, node in zip(spellings, marked.nodes, strict=True):
                    nodes.setdefault(spelling, []).append(node)
            if found:
                complaints.remove(complaint)
                break
    return nodes
