"""The blocks of a machine function, and the branches between them."""

import re
from dataclasses import dataclass, field

from indexer.languages.mir.body import LABEL, is_instruction
from indexer.languages.syntax import BasicBlock
from indexer.model.records import Scope

_BLOCK = re.compile(r"%bb\.(\d+)")
_INDENTATION = re.compile(r"(?: *+\d+B)?[ \t]*+")
_LIKELY_BARRIER = re.compile(
    r"(?i)\b(?:\w*ret\w*|jmp\w*|\w*tail\w*|t?2?b|g_br|pseudobr|s_endpgm)\b"
)


@dataclass
class _Block:
    number: str
    start: int
    instructions: list[tuple[int, int]] = field(default_factory=list)
    listed: list[str] | None = None
    """The numbers on its line of successors, which a `.mir` file may leave out."""
    named: list[str] = field(default_factory=list)
    may_fall_through: bool = True


def basic_blocks(text: str, function: Scope) -> list[BasicBlock]:
    blocks = _read(text, function)
    places = {block.number: place for place, block in enumerate(blocks)}
    found = []
    for place, block in enumerate(blocks):
        numbers = dict.fromkeys(block.named if block.listed is None else block.listed)
        successors = [(places[each], "") for each in numbers if each in places]
        is_open = block.listed is None and block.may_fall_through and place + 1 < len(blocks)
        if is_open and (place + 1, "") not in successors:
            successors.append((place + 1, "probably falls through"))
        debug = frozenset(a for a, _ in block.instructions if text.startswith("DBG_", a))
        name = f"bb.{block.number}"
        found.append(BasicBlock(name, block.start, block.instructions, successors, debug))
    return found


def _read(text: str, function: Scope) -> list[_Block]:
    blocks: list[_Block] = []
    start = function.start
    is_printed = text.startswith("#", start)  # A log lists all successors.
    for line in text[start : function.end].split("\n"):
        code = line.partition(";")[0].rstrip()
        if label := LABEL.match(line):
            blocks.append(
                _Block(label[2], start + label.start(1), listed=[] if is_printed else None)
            )
        elif blocks and code.lstrip().startswith("successors:"):
            blocks[-1].listed = _BLOCK.findall(code)
        elif blocks and is_instruction(line) and (indentation := _INDENTATION.match(line)):
            blocks[-1].instructions.append((start + indentation.end(), start + len(code)))
            blocks[-1].named += [] if "PHI " in code else _BLOCK.findall(code)
            blocks[-1].may_fall_through = not _LIKELY_BARRIER.match(code, indentation.end())
        start += len(line) + 1
    return blocks
