"""The blocks of a function, and the branches between them."""

from collections.abc import Iterator

from indexer.languages.ir.entities import Instruction
from indexer.languages.ir.structure import Structure
from indexer.languages.syntax import BasicBlock
from indexer.model.records import NOWHERE, Scope


def basic_blocks(structure: Structure, function: Scope) -> list[BasicBlock]:
    entities = structure.entities(function.start, function.end)
    blocks = [block for entity in entities for block in entity.blocks]
    places = {block.target: place for place, block in enumerate(blocks) if block.target != NOWHERE}
    return [
        BasicBlock(
            "…" if block.target == NOWHERE else structure.file.targets[block.target].name,
            block.start,
            [(each.start, each.end) for each in block.instructions],
            [
                (places[target], condition)
                for each in block.instructions
                if each.is_terminator
                for target, condition in _branches(each)
                if target in places
            ],
            frozenset(each.start for each in block.instructions if each.is_debug_call),
        )
        for block in blocks
    ]


def _branches(terminator: Instruction) -> Iterator[tuple[int, str]]:
    """The target of each block that it names, and when it goes there."""
    operands = terminator.operands
    labels = [place for place, each in enumerate(operands) if each.type == "label"]
    for number, place in enumerate(labels):
        match terminator.opcode:
            case "br" if len(labels) == 2:
                condition = ("true", "false")[number]
            case "switch":
                condition = operands[place - 1].text if number else "default"
            case "invoke" | "callbr" if not number:
                condition = "normal"
            case "callbr":
                condition = "indirect"
            case _:
                condition = "unwind" if operands[place].keyword == "unwind" else ""
        yield operands[place].target, condition
