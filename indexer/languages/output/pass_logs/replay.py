"""Carries a function's lines through the steps of its timeline."""

from collections import defaultdict
from dataclasses import dataclass

from indexer.languages.output.pass_logs.blocks import block_of, blocks_like, blocks_of
from indexer.languages.output.pass_logs.lines import Line, is_machine_code, is_numbered
from indexer.languages.output.pass_logs.matching import Matching
from indexer.languages.output.pass_logs.views import View


@dataclass(frozen=True)
class Transition:
    old: list[Line]
    """For a loop, only the blocks that it was in."""
    new: list[Line]
    matching: Matching


def transition(lines: list[Line], new: list[Line], view: View | None) -> Transition:
    """`lines` are what the function is believed to be, and `new` those of the view."""
    if not (view and view.is_loop):
        is_lowered = is_machine_code(lines) != is_machine_code(new)
        return Transition(lines, new, Matching([] if is_lowered else lines, new))
    _resolve_outside(lines, new)
    blocks = blocks_of(lines)
    old = [line for block in blocks_like(blocks, blocks_of(new)) for line in blocks[block]]
    matching = Matching(old, new)
    _inherit_unknown_operands(matching)
    # A block of which nothing is shown any more has probably only left the loop.
    touched = set(map(block_of, matching.later))
    return Transition([line for line in old if block_of(line) in touched], new, matching)


def applied(lines: list[Line], change: Transition, view: View | None) -> list[Line]:
    """Gives what the function is believed to be next. A loop's dump replaces a part of it."""
    if not (view and view.is_loop and lines):
        return change.new
    blocks, replaced = blocks_of(lines), set(map(block_of, change.old))
    placed: defaultdict[Line | None, list[Line]] = defaultdict(list)
    anchor = block_of((change.old or lines[-1:])[0])
    for label, own in blocks_of(change.new).items():
        anchor = change.matching.earlier.get(label, anchor) if label else anchor
        placed[anchor] += own
    patched = [
        line
        for label, own in blocks.items()
        for line in (*(() if label in replaced else own), *placed[label])
    ]
    _relink(patched, change.matching)
    return patched


def _resolve_outside(lines: list[Line], new: list[Line]) -> None:
    """Names hold, and so do the numbers below those of the loop."""
    lowest = min((int(e.name[1:]) for e in new if e.name[1:].isdigit()), default=0)
    defined = {line.name: line for line in lines if line.name}
    for line in new:
        for place, name in enumerate(line.operands):
            if isinstance(name, str) and not (name[1:].isdigit() and int(name[1:]) > lowest):
                line.operands[place] = defined.get(name, name)


def _relink(lines: list[Line], matching: Matching) -> None:
    for line in lines:
        line.users = []
    for line in lines:
        line.operands = [
            matching.later.get(e, e) if isinstance(e, Line) else e for e in line.operands
        ]
        for operand in line.operands:
            if isinstance(operand, Line):
                operand.users.append(line)


def _inherit_unknown_operands(matching: Matching) -> None:
    """What lies behind the loop has other numbers now, and is taken to be what it was."""
    for new, old in matching.earlier.items():
        for place, (before, after) in enumerate(zip(old.operands, new.operands, strict=False)):
            is_outside = isinstance(before, Line) and before not in matching.later
            if is_outside and isinstance(after, str) and is_numbered(after):
                new.operands[place] = before
