"""Which pairings of a step may be wrong, since a log has texts and no identities.

A pass may alter an instruction so that it looks new, and may replace one with its very like.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import pairwise

from indexer.languages.output.pass_logs import passes
from indexer.languages.output.pass_logs.blocks import in_loops
from indexer.languages.output.pass_logs.lines import LABEL, Line, is_machine_code
from indexer.languages.output.pass_logs.machine_matching import essence
from indexer.languages.output.pass_logs.pairing import Pairing
from indexer.languages.output.pass_logs.replay import Transition

_ONE_OF_A_KIND = LABEL, "alloca", "phi", "br", "ret", "unreachable", "landingpad"
"""No pass takes two of these for the same value because they read alike."""
_FLAGS = re.compile(r" (?:nsw|nuw|nusw|exact|disjoint|nneg|samesign|inbounds)\b|, align \d+")
"""These are set in place."""
_JOINS = "PHI", "G_PHI"


def unsure_lines(
    change: Transition, gone: list[Line], come: list[Line], altered: list[Line], pass_name: str
) -> set[Line]:
    """The lines are of either side."""
    pairing = change.pairing
    unsure = {*pairing.doubtful, *_perhaps_altered(gone, come, pass_name)}
    contested = {line.kind for line in pairing.doubtful}
    unsure.update(line for line in (*gone, *come) if line.kind in contested)
    if is_machine_code(change.new):
        unsure.update(filter(_is_jump, come))
        if is_machine_code(change.old):
            unsure.update(_rebuilt_machine_code(pairing, altered, pass_name))
            sure = {new: old for new, old in pairing.earlier.items() if new not in unsure}
            unsure.update(_in_one_place(pairing, sure))
    elif change.old and change.new:
        unsure.update(_rewired_branches(pairing, gone, altered))
        if not passes.moves_instructions(pass_name):
            unsure.update(_folded_into_predecessor(pairing, come))
        unsure.update(_twins(change.old, pairing.later), _twins(change.new, pairing.earlier))
        unsure.update(new for new, old in pairing.earlier.items() if _has_got_name(old, new))
        unsure.update(e for e in altered if _may_be_rebuilt(pairing, e, pass_name))
        unsure.update(_bare_dead_ends(change.new))
        if passes.rewrites_slots(pass_name):
            unsure.update(_accesses_of_rewritten_slots(change.new))
        if passes.copies_loops(pass_name):
            unsure.update(_among_copies(pairing, come))
    return unsure


def _perhaps_altered(gone: list[Line], come: list[Line], pass_name: str) -> list[Line]:
    """An instruction has gone, and another of its opcode has come."""
    is_inliner = passes.is_inliner(pass_name)

    def sort(line: Line) -> Hashable:
        return line.kind if is_inliner and line.is_call else line.opcode

    on_both_sides = set(map(sort, gone)) & set(map(sort, come))
    return [line for line in (*gone, *come) if sort(line) in on_both_sides]


def _rewired_branches(pairing: Pairing, gone: list[Line], altered: list[Line]) -> Iterator[Line]:
    """Where a block is bypassed or two are merged, either one's branch may be that which stays."""
    if any(line.opcode == "br" for line in gone):
        yield from (e for e in (*gone, *altered) if e.opcode == "br")
        yield from (e for e in pairing.earlier if e.opcode == "br" and len(e.operands) == 1)
        yield from (e for e in pairing.earlier if e.opcode == "switch")


def _folded_into_predecessor(pairing: Pairing, come: list[Line]) -> Iterator[Line]:
    """To join two conditions, a pass copies the second block into the first, and erases it."""
    joined = {line.block for line in come if line.opcode in ("select", "and", "or")}
    first: dict[Line | None, Line | None] = {}
    for line in pairing.new:
        old = pairing.earlier.get(line)
        if old and line.is_instruction and line.block in joined:
            origin = first.setdefault(line.block, old.block)
            if old.block is not origin:
                yield line


def _bare_dead_ends(lines: Sequence[Line]) -> Iterator[Line]:
    """A pass empties a dead block and ends it afresh, even if it had nothing else."""
    ends = ((above, line) for above, line in pairwise(lines) if line.opcode == "unreachable")
    return (line for above, line in ends if above.opcode == LABEL)


def _accesses_of_rewritten_slots(lines: Sequence[Line]) -> Iterator[Line]:
    """SROA makes every load and store of a slot anew, unless a call takes its address."""
    for slot in (line for line in lines if line.opcode == "alloca"):
        parts = (user for user in slot.users if user.opcode in ("getelementptr", "bitcast"))
        users = [*slot.users, *(user for part in parts for user in part.users)]
        if not any(user.is_call and "@llvm." not in user.shape for user in users):
            yield from (user for user in users if user.opcode in ("load", "store"))


def _among_copies(pairing: Pairing, come: list[Line]) -> Iterator[Line]:
    copied, looping = {line.kind for line in come}, in_loops(pairing.old)
    kept = pairing.earlier.items()
    return (new for new, old in kept if new.kind in copied and old.block in looping)


def _twins(lines: Sequence[Line], paired: dict[Line, Line]) -> Iterator[Line]:
    """Of several that compute the same and have no names, only some are on the other side too.

    The first of them is mostly the one that stays, so a pairing of that alone is trusted.
    """
    for twins in _by_value(lines):
        kept = [each for each in twins if each in paired]
        if not kept or len(kept) == len(twins) or all(map(_has_name, kept)):
            continue
        if kept != twins[:1]:
            yield from twins


def _by_value(lines: Sequence[Line]) -> Iterable[list[Line]]:
    classes: defaultdict[Hashable, list[Line]] = defaultdict(list)
    first: dict[Line | str, Line] = {}
    for line in lines:
        if line.opcode and line.opcode not in _ONE_OF_A_KIND:
            twins = classes[line.shape, *(first.get(each, each) for each in line.operands)]
            twins.append(line)
            first[line] = twins[0]
    return classes.values()


def _has_name(line: Line) -> bool:
    return bool(line.name) and not line.is_numbered


def _has_got_name(old: Line, new: Line) -> bool:
    return old.is_numbered and _has_name(new)


def _may_be_rebuilt(pairing: Pairing, new: Line, pass_name: str) -> bool:
    old = pairing.earlier[new]
    if pairing.has_moved(old, new) and not passes.moves_instructions(pass_name):
        return True
    if passes.expands_expressions(pass_name):
        return True
    if new.is_call:
        return passes.rebuilds_calls(pass_name)
    if not passes.rebuilds_instructions(pass_name):
        return False
    keeps_a_user = not new.users or not set(map(pairing.token, new.users)).isdisjoint(old.users)
    return not (keeps_a_user and _has_only_new_operands(pairing, old, new))


def _has_only_new_operands(pairing: Pairing, old: Line, new: Line) -> bool:
    """They are swapped, or each that differs stands for a value of another kind that has gone."""
    if _FLAGS.sub("", old.shape) != _FLAGS.sub("", new.shape):
        return False

    def was_replaced(operand: Line | str) -> bool:
        if isinstance(operand, str) or operand in pairing.later:
            return False
        return operand.opcode != "alloca" and operand.kind != old.kind

    return [*map(pairing.token, reversed(new.operands))] == old.operands or all(
        pairing.token(after) == before or was_replaced(before)
        for before, after in zip(old.operands, new.operands, strict=False)
    )


def _is_jump(line: Line) -> bool:
    """A back end takes a block's jumps out and puts them in again, often with no change of text."""
    return bool(line.operands) and line.opcode not in _JOINS


def _in_one_place(pairing: Pairing, sure: dict[Line, Line]) -> Iterator[Line]:
    """A machine instruction can be given another opcode, and then seems to make way for another."""
    gone = _gaps(pairing.old, {line: line for line in sure.values()})
    for anchor, come in _gaps(pairing.new, sure).items():
        replaced = [line for line in gone.get(anchor, ()) if line.opcode not in _JOINS]
        if replaced:
            yield from (*replaced, *come)


def _gaps(lines: Sequence[Line], anchors: dict[Line, Line]) -> dict[Line | None, list[Line]]:
    """Gives the other instructions, under the old line of the anchor that they follow."""
    gaps: defaultdict[Line | None, list[Line]] = defaultdict(list)
    anchor = None
    for line in lines:
        if line in anchors:
            anchor = anchors[line]
        elif line.is_instruction:
            gaps[anchor].append(line)
    return gaps


def _rebuilt_machine_code(pairing: Pairing, altered: list[Line], pass_name: str) -> Iterator[Line]:
    for new in altered:
        old = pairing.earlier[new]
        if pairing.has_moved(old, new):
            if not passes.moves_instructions(pass_name):
                yield new
        elif essence(old) != essence(new):
            # A value that is cheap to compute may be computed again at its use.
            is_elsewhere = old.slot != new.slot and None not in (old.slot, new.slot)
            is_elsewhere |= old.slot is None and passes.computes_again(pass_name)
            if is_elsewhere or passes.rebuilds_instructions(pass_name):
                yield new
