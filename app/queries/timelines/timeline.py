"""One function through a pass log, and the fate of its instructions."""

from bisect import bisect_right
from collections.abc import Callable
from difflib import get_close_matches
from functools import lru_cache, partial

from app.errors import BadQueryError, NotFoundError
from app.queries.joins.banners import sources_of_pass
from app.queries.timelines import doubts
from app.queries.timelines.ir_differences import CONTEXT, diff_of
from app.queries.timelines.log_files import LogFiles
from app.values.history import Diff
from app.values.places import Location
from app.values.timeline import Event, Fate, LoggedFunction, LoggedFunctions, Step, TimelinePage
from indexer.caching import cached
from indexer.languages.ir.names import ASSEMBLER_PREFIXES, printed_name
from indexer.languages.mangling import split_readable
from indexer.languages.output.pass_logs import fate as fates
from indexer.languages.output.pass_logs import steps
from indexer.languages.output.pass_logs.banners import Outcome
from indexer.languages.output.pass_logs.comparison import sides_of_step
from indexer.languages.output.pass_logs.log import PassLog
from indexer.languages.output.pass_logs.timeline import is_exempt, mixing_of, timeline_of
from indexer.languages.output.pass_logs.views import View, is_removed
from indexer.model.findings import Finding, Placement, Severity
from indexer.model.records import Resolution

WHOLE_LINES = 300
"""A longer function is shown only around its changes, unless all of it is asked for."""
MAX_FOLLOWED_INSTRUCTIONS = 1_000_000
"""The most that the changed steps of one function may show together, for a fate."""
KEPT_FATES = 2


class Log:
    def __init__(self, files: LogFiles) -> None:
        self._files, self._log, self._views = files, files.log, files.log.views

    @cached
    def caveats(self) -> list[str]:
        problems = (each.problem for each in self._files.files if each.problems)
        return doubts.caveats_of(self._log, next(problems, None))

    def functions(self) -> LoggedFunctions:
        return LoggedFunctions(self._files.path, list(self._functions.values()), self.caveats)

    @cached
    def _functions(self) -> dict[str, LoggedFunction]:
        readable = self._files.project.index.names.readable(self._views.names)
        return {name: LoggedFunction(name, readable.get(name, name)) for name in self._views.names}

    def caveats_about(self, function: str) -> list[str]:
        if self._views.may_have_namesake(self._named(function).name):
            return [*self.caveats, doubts.NAMESAKES]
        return self.caveats

    def steps_of(self, function: str) -> list[Step]:
        return list(map(self._step, _timeline(self._log, self._named(function).name).steps))

    def fate(self, path: str, line: int) -> Fate | None:
        """It is None if there is no instruction of a function on the line."""
        start = self._files.offset_of(path, line)
        if start is None or not (found := self._view_at(start)):
            return None
        name, view = found
        if view.other_sign and is_removed(self._log.text, start):
            view = view.old_side
        if not (compilation := _timeline(self._log, name).compilation_with(view)):
            return None
        if not (answer := _fates(self._log)(compilation).at(view, start)):
            return None
        own, life = answer
        open_points = set(life.doubts)
        if mixing := mixing_of(self._log, name):
            open_points.add(mixing)
        if self._log.may_hide_passes:
            open_points.add(steps.Doubt.COVERAGE)
        return Fate(
            name,
            own.code,
            self._event(life.created) if life.created else None,
            list(map(self._event, life.changed)),
            self._event(life.removed) if life.removed else None,
            Resolution.INFERRED if open_points else Resolution.EXACT,
            doubts.guess_because(open_points) + self.caveats_about(name),
        )

    def function_around(self, path: str, line: int) -> str | None:
        """Under a banner, it is the function that the pass ran on."""
        if (offset := self._files.offset_of(path, line)) is None:
            return None
        if found := self._view_at(offset):
            return found[0]
        place = self._log.place_of_dump(offset)
        subjects = () if place is None else self._views.subjects[place]
        return next((each for each in subjects if each in self._views.names), None)

    def page(
        self, function: str, step: Location | None, line: Location | None, whole: bool | None
    ) -> TimelinePage:
        """`step` is a line of the chosen step's dump, and `line` that of an instruction."""
        named = self._named(function)
        timeline = _timeline(self._log, named.name)
        own, chosen, diff, source = timeline.steps, None, None, None
        if own:
            place = next((n for n, each in enumerate(own) if each.changed), 0)
            if at := step or line:
                place = self._step_at(own, at)
            chosen, diff = self._step(own[place]), self._diff(timeline, own[place], whole)
            sources = sources_of_pass(self._files.project, chosen.name)
            source = next((each.position.location for each in sources), None)
        inlinings = [
            (
                self._step(steps.Step(e.banner, e.banner.pass_name, e.banner.start)),
                self._named(e.caller),
            )
            for e in timeline.inlinings
        ]
        return TimelinePage(
            named,
            list(map(self._step, own)),
            chosen,
            diff,
            source,
            inlinings,
            fate := self.fate(line.path, line.line) if line else None,
            self._fault(),
            is_exempt(self._log.text, timeline),
            self._log.title,
            [
                *(fate.caveats if fate else self.caveats_about(function)),
                *(diff.caveats if diff else ()),
            ],
        )

    def _step_at(self, own: list[steps.Step], at: Location) -> int:
        offset = self._files.offset_of(at.path, at.line)
        line_end = len(self._log.text) if offset is None else self._log.text.find("\n", offset)
        return max(bisect_right(own, line_end, key=lambda each: each.offset) - 1, 0)

    def _diff(self, timeline: steps.Timeline, step: steps.Step, whole: bool | None) -> Diff:
        compilation = next(each for each in timeline.compilations if step in each.steps)
        sides = sides_of_step(self._log.text, compilation, step)
        whole = len(sides[1].lines) <= WHOLE_LINES if whole is None else whole
        side = self._files.project, self._files.extent_of
        return diff_of(sides, side, side, None if whole or not step.changed else CONTEXT)

    def _fault(self) -> Finding | None:
        project, (file, *others) = self._files.project, self._files.files
        notes = (e for e in project.findings.get(file, ()) if e.severity is Severity.NOTE)
        return None if others else next((e for e in notes if e.placement is Placement.EXACT), None)

    def _named(self, typed: str) -> LoggedFunction:
        """It also takes a sigil, or a demangled name that only one function has."""
        functions, bare = self._functions, printed_name(typed.strip().removeprefix("@").strip('"'))
        for name in (typed, typed.removeprefix("@").strip('"'), bare, ASSEMBLER_PREFIXES[0] + bare):
            if name in functions:
                return functions[name]
        wanted, every = bare.replace(" ", ""), functions.values()
        fitting = [each for each in every if split_readable(each.readable).name == bare]
        fitting = fitting or [each for each in every if wanted in each.readable.replace(" ", "")]
        if len(fitting) == 1 and split_readable(fitting[0].readable).name != fitting[0].name:
            return fitting[0]
        names = [each.readable for each in fitting or every]
        near = names[:3] if fitting else get_close_matches(bare[:200], names)
        advice = f": did you mean {' or '.join(near)}?" if near else ""
        raise NotFoundError(f"the log shows no function {typed}{advice}")

    def _view_at(self, offset: int) -> tuple[str, View] | None:
        place = self._log.place_of_dump(offset)
        return None if place is None else self._views.at(place, offset)

    def _step(self, step: steps.Step) -> Step:
        at = self._files.location_of(step.offset)
        return Step(
            step.name,
            at.path,
            at.line,
            step.changed,
            doubts.REASONS[step.doubt] if step.doubt else None,
            self._banner_of(step.since) if step.since else None,
            is_first=step.doubt is steps.Doubt.START,
            is_deletion=step.is_deletion,
            has_crashed=step.banner.outcome is Outcome.CRASHED and step.name != steps.UNSEEN,
            size=step.size,
            is_loop=bool(step.size is not None and step.view and step.view.is_loop),
        )

    def _banner_of(self, view: View) -> Location:
        return self._files.location_of(view.dump.banner.start)

    def _event(self, event: fates.Event) -> Event:
        step, between = self._step(event.step), None
        if event.between:
            first, second = event.between
            own = Location(step.path, step.line, 1)
            between = self._banner_of(first), self._banner_of(second) if second else own
        return Event(step, self._files.location_of(event.offset), between)


@cached
def _timeline(log: PassLog, function: str) -> steps.Timeline:
    return timeline_of(log, function)


@cached
def _fates(log: PassLog) -> Callable[[steps.Compilation], fates.Fates]:
    return lru_cache(KEPT_FATES)(partial(_fates_in, log.text))


def _fates_in(text: str, compilation: steps.Compilation) -> fates.Fates:
    if sum(e.size or 0 for e in compilation.steps if e.changed) > MAX_FOLLOWED_INSTRUCTIONS:
        raise BadQueryError("the function is too large to follow an instruction through it")
    return fates.Fates(text, compilation)
