"""The passes that made, changed and removed each instruction of a function."""

from bisect import bisect_right
from dataclasses import dataclass, field, replace

from indexer.deadline import check_deadline
from indexer.languages.output.pass_logs import passes
from indexer.languages.output.pass_logs.banners import Outcome
from indexer.languages.output.pass_logs.blocks import Label, in_loops
from indexer.languages.output.pass_logs.deletions import is_emptied
from indexer.languages.output.pass_logs.lines import LABEL, Line, is_machine_code, read_lines
from indexer.languages.output.pass_logs.lookalikes import unsure_lines
from indexer.languages.output.pass_logs.replay import Function, Transition
from indexer.languages.output.pass_logs.steps import Compilation, Doubt, Sighting, Step
from indexer.languages.output.pass_logs.views import View

_MADE_BY_CLEANING_UP = ("br", "select", "switch")


@dataclass(frozen=True)
class Event:
    step: Step
    offset: int
    """That of the instruction's line after the step, or if that removed it, before."""
    between: tuple[View, View | None] | None = None
    """The two dumps, where the log leaves out passes between those."""


@dataclass
class Fate:
    created: Event | None = None
    changed: list[Event] = field(default_factory=list)
    removed: Event | None = None
    doubts: set[Doubt] = field(default_factory=set)


class Fates:
    """Each line has a fate, which it hands on to the line that it is paired with."""

    def __init__(self, text: str, compilation: Compilation) -> None:
        self._text, self._sightings = text, compilation.sightings
        self._shown: list[list[Fate]] = []
        """For each sighting, the fates of its lines."""
        function, fates = Function(), dict[Line, Fate]()
        for sighting in self._sightings:
            check_deadline()
            change = self._advance(function, sighting.view)
            for line in change.new:
                old = change.pairing.earlier.get(line)
                fates[line] = fates[old] if old else Fate()
            if sighting.step:
                _record(sighting, sighting.step, change, fates)
            elif not compilation.knows_start:
                _doubt([fates[line] for line in change.new], Doubt.START)
            for line in change.old:
                del fates[line]
            self._shown.append([fates[line] for line in change.new])
        if not compilation.knows_end:
            _doubt(list(fates.values()), Doubt.END)

    def _advance(self, function: Function, view: View | None) -> Transition:
        lines = read_lines(view.lines(self._text)) if view else []
        return function.advance(lines, is_loop=bool(view and view.is_loop))

    def at(self, view: View, offset: int) -> tuple[Line, Fate] | None:
        """Finds the instruction on the line that starts at the offset, or that goes on there."""
        own = read_lines(view.lines(self._text))
        offset = view.repeats(self._text).get(offset, offset)
        place = next((n for n, each in enumerate(own) if each.start == offset), None)
        while place and not own[place].opcode and _goes_on(self._text, own[place]):
            place -= 1
        if place is None or own[place].opcode in ("", LABEL):
            return None
        return own[place], self.of_lines(view, own)[place]

    def of_lines(self, view: View, lines: list[Line]) -> list[Fate]:
        """Takes all the lines of a view, which need not be that of a sighting."""
        seen = [(number, each.view) for number, each in enumerate(self._sightings) if each.view]
        count = bisect_right(seen, view.order, key=lambda pair: pair[1].order)
        if not count:
            return [Fate(doubts={Doubt.LOOKALIKE}) for _ in lines]
        number, last = seen[count - 1]
        is_alike = not (view.is_loop or last.is_loop or view.other_sign or last.other_sign)
        is_alike &= is_emptied(self._text, view) == is_emptied(self._text, last)
        if last == view or (is_alike and len(lines) == len(self._shown[number])):
            return self._shown[number]
        function, fates = Function(), dict[Line, Fate]()
        for each in since_whole_view(self._sightings, number + 1):
            shown = self._advance(function, self._sightings[each].view).new
            fates.update(zip(shown, self._shown[each], strict=True))
        change = function.advance(lines, is_loop=view.is_loop)
        unsure, found = set(change.pairing.doubtful if change.is_sure else lines), []
        for line in lines:
            old = change.pairing.earlier.get(line)
            fate = fates[old] if old else Fate()
            if line in unsure or not old:
                fate = replace(fate, doubts=fate.doubts | {Doubt.LOOKALIKE})
            found.append(fate)
        return found


def since_whole_view(sightings: list[Sighting], stop: int) -> range:
    """Gives the sightings before `stop` that together show the function as it then was."""
    start = max(stop - 1, 0)
    while start and (view := sightings[start].view) and view.is_loop:
        start -= 1
    return range(start, stop)


def _doubt(fates: list[Fate], doubt: Doubt) -> None:
    for fate in fates:
        fate.doubts.add(doubt)


def _record(sighting: Sighting, step: Step, change: Transition, fates: dict[Line, Fate]) -> None:
    pairing = change.pairing
    gone = [line for line in change.old if line not in pairing.later]
    come = [line for line in change.new if line not in pairing.earlier]
    altered = [line for line in pairing.earlier if pairing.is_changed(line)]
    is_loop = bool(sighting.view and sighting.view.is_loop)
    looping = in_loops(change.old) if sighting.rivals or is_loop else set()
    between = (sighting.since, sighting.view) if sighting.since else None
    is_selection = is_machine_code(change.new) and passes.selects_instructions(step.name)

    def event(line: Line, *, is_new: bool = False) -> Event:
        if is_new and is_selection:  # No earlier pass can have made machine code.
            return Event(step, line.start)
        blamed = _blamed(sighting, step, line, looping, is_new=is_new)
        return Event(blamed, line.start, between)

    for line in gone:
        fates[line].removed = event(line)
    for line in come:
        fates[line].created = event(line, is_new=True)
    for line in altered:
        fates[line].changed.append(event(line))
    if sighting.doubt:
        # Several passes may also have removed an instruction and made its like.
        touched = change.new if sighting.doubt is Doubt.GAP else [*come, *altered]
        _doubt([fates[e] for e in (*gone, *([] if is_selection else touched))], sighting.doubt)
    if is_loop:  # What was beside the loop may only have gone out of sight.
        _doubt([fates[line] for line in gone if line.block not in looping], Doubt.SHARED)
    unsure = unsure_lines(change, gone, come, altered, step.name)
    unsure.update([] if change.is_sure else [*gone, *come, *altered])
    _doubt([fates[line] for line in unsure if line in fates], Doubt.LOOKALIKE)


def _blamed(
    sighting: Sighting, step: Step, line: Line, looping: set[Label], *, is_new: bool
) -> Step:
    """What a loop pass did outside its dump, or without one, shows only in a later dump."""
    rivals = sighting.rivals
    if not rivals:
        return step
    unprinted = [each for each in rivals if each.banner.outcome is Outcome.INVALIDATED]
    if unprinted and (line.block in looping or (is_new and line.opcode != "phi")):
        unrolling = [each for each in unprinted if is_new and "Unroll" in each.name]
        return (unrolling or unprinted)[-1]
    if line.opcode in ("call", "invoke", "load") and passes.changes_callers(rivals[-1].name):
        return rivals[-1]
    reaching = [each for each in rivals if each.changed and passes.works_outside_loop(each.name)]
    if not step.changed:
        return (reaching or rivals)[-1]
    is_left_over = is_new and line.opcode not in _MADE_BY_CLEANING_UP
    return reaching[-1] if reaching and is_left_over and "Loop" not in step.name else step


def _goes_on(text: str, line: Line) -> bool:
    return text.startswith("  ", line.start + text.startswith(("+", "-"), line.start))
