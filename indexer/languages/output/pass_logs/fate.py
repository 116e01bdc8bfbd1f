"""The passes that made, changed and removed each instruction of a function."""

from dataclasses import dataclass, field

from indexer.languages.output.pass_logs.lines import LABEL, Line, read_lines
from indexer.languages.output.pass_logs.passes import works_outside_loop
from indexer.languages.output.pass_logs.replay import Transition, applied, transition
from indexer.languages.output.pass_logs.timeline import Step, Timeline
from indexer.languages.output.pass_logs.views import View

_MADE_BY_CLEANING_UP = ("br", "select", "switch")


@dataclass(frozen=True)
class Event:
    step: Step
    line: Line
    """The instruction after the step, or if that removed it, before."""


@dataclass
class Fate:
    created: Event | None = None
    changed: list[Event] = field(default_factory=list)
    removed: Event | None = None
    is_guess: bool = False


class Fates:
    """Each line has an identity, which it hands on to the line that it is paired with."""

    def __init__(self, text: str, timeline: Timeline) -> None:
        self._text = text
        self._fates: list[Fate] = []
        self._states: list[tuple[int, list[Line]]] = []
        """The function after each view that was read, behind the start of that view."""
        self._loop_steps: list[Step] = []
        """Those that have changed a loop since the function was last shown whole."""
        self._lines: list[Line] = []
        for step in timeline.steps:
            if step.is_first:
                self._lines, self._loop_steps = [], []
            if step.before:
                self._advance(None, step.before)
            ends_loops = bool(self._loop_steps and step.view and not step.view.is_loop)
            if step.is_deletion or (step.view and (step.changed or ends_loops or not self._lines)):
                self._advance(step if self._lines or step.changed else None, step.view)
            if step.changed and not step.is_deletion and (not step.view or step.view.is_loop):
                self._loop_steps.append(step)

    def at(self, view: View, offset: int) -> tuple[Line, Fate] | None:
        """Finds the instruction on the line that starts at the offset, or that goes on there."""
        is_old_side = view.other_sign == "+"
        states = [lines for start, lines in self._states if start + is_old_side <= view.start]
        if not (state := states[-1] if states else None):
            return None
        own = read_lines(view.lines(self._text))
        line = next((each for each in own if each.start == offset), None)
        while line and not line.opcode and line.block is not line and _goes_on(self._text, line):
            line = own[own.index(line) - 1] if line is not own[0] else None
        if not line or line.opcode in ("", LABEL):
            return None
        known = next((each for each in state if each.start == line.start), None)
        known = known or transition(state, own, view).matching.earlier.get(line)
        return line, self._fates[known.identity] if known else Fate(is_guess=True)

    def _advance(self, step: Step | None, view: View | None) -> None:
        lines = self._lines
        change = transition(lines, read_lines(view.lines(self._text)) if view else [], view)
        for line in change.new:
            old = change.matching.earlier.get(line)
            line.identity = old.identity if old else len(self._fates)
            self._fates += [] if old else [Fate()]
        if step:
            self._record(step, change)
        if not (view and view.is_loop):
            self._loop_steps = []
        self._lines = applied(lines, change, view)
        self._states += [(view.start, self._lines)] if view else []

    def _record(self, step: Step, change: Transition) -> None:
        matching, fates = change.matching, self._fates
        gone = [line for line in change.old if line not in matching.later]
        come = [line for line in change.new if line not in matching.earlier]
        # One of these may be the other, changed beyond recognition.
        on_both_sides = {line.opcode for line in gone} & {line.opcode for line in come}
        is_guess = step.is_guess or bool(self._loop_steps and not (step.view and step.view.is_loop))
        for line in gone:
            fates[line.identity].removed = Event(self._blamed(step, None), line)
        for line in come:
            fates[line.identity].created = Event(self._blamed(step, line), line)
        for line in (*gone, *come):
            fates[line.identity].is_guess |= is_guess or line.opcode in on_both_sides
        for line in matching.earlier:
            fates[line.identity].is_guess |= line in matching.doubtful
            if matching.is_changed(line):
                fates[line.identity].changed.append(Event(self._blamed(step, None), line))

    def _blamed(self, step: Step, created: Line | None) -> Step:
        """What a loop pass did outside its dump shows only when the whole function is next seen."""
        if (
            not self._loop_steps
            or not step.view
            or step.view.is_loop
            or ("Loop" in step.name and step.changed)
        ):
            return step
        reaching = [each for each in self._loop_steps if works_outside_loop(each.name)]
        if not step.changed:
            return (reaching or self._loop_steps)[-1]
        is_left_over = created and created.opcode not in _MADE_BY_CLEANING_UP
        return reaching[-1] if reaching and is_left_over else step


def _goes_on(text: str, line: Line) -> bool:
    return text.startswith("  ", line.start + text.startswith(("+", "-"), line.start))
