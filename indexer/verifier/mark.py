"""A copy of a module in which everything that the verifier can print says where it came from.

- Each argument, value, block and numbered global is renamed after its target.
- Each instruction gets attachments whose kinds add up to its index. Kinds are printed as they are
  written, and printing takes longer for each kind that there is, so there are few.
- Metadata cannot be named, so a list of all numbered nodes is put where the verifier refuses it
  and prints it, which gives each node's new number.
- Some complaints print nothing. A broken declaration after each function, its fence, shows which
  function was being verified.
"""

import re
from dataclasses import dataclass, replace

import numpy as np

from indexer.languages.ir.entities import Entity, Instruction
from indexer.languages.ir.structure import Contents
from indexer.model.records import NOWHERE, Analyzed, Kind
from indexer.verifier.messages import Complaint

RENAMED = re.compile(r"[%@]llxr\.(\d+)\b")
MARKED = re.compile(r"!llxr\.(\d+)\b")

_LIST_HEAD = '!"llxr"'
_FENCE = re.compile(r"@llxr\.fence\.(\d+)$")
_LOCAL_KINDS = (Kind.PARAMETER, Kind.LOCAL, Kind.LABEL)
_NODE = re.compile(r"!(\d+)|!\w+\([^()]*\)|<[^>]*>|null")


@dataclass(frozen=True)
class Marked:
    text: str
    instructions: list[Instruction]
    """An instruction's marks add up to its index here."""
    nodes: list[Entity]
    """The numbered nodes, in the order in which the added list names them."""


def mark(text: str, file: Analyzed, contents: Contents, fenced: bool) -> Marked:
    """`text` is the file's, but for parts that are blanked out.

    Fences are errors, so they suit only a module that has errors already.
    """
    functions = [function for function in contents.functions if function.blocks]
    instructions = [each for f in functions for block in f.blocks for each in block.instructions]
    edits = _renamings(text, file, contents)
    edits += [(each.end, each.end, _attachments(n)) for n, each in enumerate(instructions)]
    if fenced:
        edits += [
            (each.end, each.end, f"\ndeclare void @llxr.fence.{n}() noinline alwaysinline\n")
            for n, each in enumerate(contents.functions)
        ]
    pieces: list[str] = []
    position = contents.module.start
    for start, end, replacement in sorted(edits, key=lambda edit: edit[:2]):
        pieces += text[position:start], replacement
        position = end
    pieces.append(text[position : contents.module.end])

    targets = file.targets
    nodes = [
        entity
        for entity in contents.entities
        if entity.kind is Kind.METADATA and targets[entity.target].name.isdecimal()
    ]
    if nodes:
        numbers = [int(targets[node.target].name) for node in nodes]
        own = max(numbers) + 1
        listed = "".join(f", !{number}" for number in numbers)
        # A false compile unit is refused unread, but would be stripped with the debug info.
        holder = "llvm.dbg.cu" if contents.has_debug_info_version else "llvm.commandline"
        pieces.append(f"\n!{holder} = !{{!{own}}}\n!{own} = distinct !{{{_LIST_HEAD}{listed}}}\n")
    return Marked("".join(pieces), instructions, nodes)


def _attachments(index: int) -> str:
    parts = [index & 0xF << shift for shift in range(0, index.bit_length(), 4)]
    return "".join(f", !llxr.{part} !{{}}" for part in list(filter(None, parts)) or [0])


def _renamings(text: str, file: Analyzed, contents: Contents) -> list[tuple[int, int, str]]:
    """All locals or none must be renamed: older LLVMs let no number be skipped."""
    spans, targets, module = file.spans, file.targets, contents.module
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
    for function in contents.functions:
        for argument in function.arguments:
            if argument.target in unwritten:
                edits.append((argument.end, argument.end, f" %llxr.{argument.target}"))
        for block in function.blocks:
            if block.target in unwritten:
                records = block.instructions[0].records if block.instructions else ()
                start = min([block.start, *(record.start for record in records)])
                edits.append((start, start, f"llxr.{block.target}: "))
            for each in block.instructions:
                if each.result in unwritten:
                    edits.append((each.start, each.start, f"%llxr.{each.result} = "))
    return edits


def without_fences(complaints: list[Complaint]) -> list[Complaint]:
    """The other complaints, each with the function whose fence comes next."""
    kept: list[Complaint] = []
    pending: list[Complaint] = []
    next_function = 0
    for complaint in complaints:
        if fence := _FENCE.search(complaint.text):
            function = int(fence[1])
            known = function if function == next_function else None
            kept += (replace(each, function=known) for each in pending)
            pending, next_function = [], function + 1
        else:
            pending.append(complaint)
    return kept + pending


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
