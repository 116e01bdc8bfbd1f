"""One function through a pass log, and the fate of its instructions."""

from bisect import bisect_right
from collections.abc import Callable
from difflib import get_close_matches
from functools import lru_cache

from app.errors import BadQueryError, NotFoundError
from app.queries.joins.banners import sources_of_pass
from app.queries.timelines.ir_differences import CONTEXT, diff_of
from app.queries.timelines.ir_files import log_in
from app.queries.workspace.document import Document
from app.queries.workspace.project import Project
from app.values.timeline import Event, Fate, LoggedFunction, Step, TimelinePage
from indexer.caching import cached
from indexer.languages.mangling import split_readable
from indexer.languages.output.pass_logs import fate as fates
from indexer.languages.output.pass_logs import timeline
from indexer.languages.output.pass_logs.comparison import sides_of_step
from indexer.languages.output.pass_logs.syntax import LogSyntax
from indexer.languages.output.pass_logs.views import is_removed
from indexer.model.findings import Placement, Severity
from indexer.model.records import Resolution

WHOLE_LINES = 300
"""A longer function is shown only around its changes, unless all of it is asked for."""
MAX_FOLLOWED_INSTRUCTIONS = 1_000_000
"""The most that the changed steps of one function may show together, for a fate."""


class Log:
    def __init__(self, project: Project, document: Document) -> None:
        if not (syntax := log_in(document)):
            raise BadQueryError(f"no line of {document.path} is a banner, so it is no pass log")
        self._project, self._document, self._syntax = project, document, syntax

    def functions(self) -> list[LoggedFunction]:
        return _functions(self._document)

    def steps(self, function: str) -> list[Step]:
        return self._steps(_timeline(self._syntax, self._named(function).name))

    def fate(self, line: int) -> Fate | None:
        """It is None if there is no instruction of a function on the line."""
        if line > self._document.lines.count or not (found := self._function_at(line)):
            return None
        (place, name), start = found, self._document.lines.extent(line)[0]
        view = self._syntax.views.of(place, name)
        assert view
        if view.other_sign and is_removed(self._document.text, start):
            view = view.old_side
        if not (answer := _fates(self._syntax)(name).at(view, start)):
            return None
        own, life = answer
        return Fate(
            name,
            self._document.text[own.start : own.end].strip(),
            self._event(life.created) if life.created else None,
            list(map(self._event, life.changed)),
            self._event(life.removed) if life.removed else None,
            Resolution.INFERRED if life.is_guess else Resolution.EXACT,
        )

    def function_around(self, line: int) -> str | None:
        """Under a banner, it is the function that the pass ran on."""
        line = min(line, self._document.lines.count)
        if found := self._function_at(line):
            return found[1]
        place = self._syntax.place_of_dump(self._document.lines.extent(line)[0])
        subjects = () if place is None else self._syntax.views.subjects[place]
        return next((each for each in subjects if each in self._syntax.views.names), None)

    def page(
        self, function: str, step: int | None, line: int | None, whole: bool | None
    ) -> TimelinePage:
        """`step` is a line of the chosen step's dump, and `line` that of an instruction."""
        document, named = self._document, self._named(function)
        found = _timeline(self._syntax, named.name)
        steps, chosen, diff, source = self._steps(found), None, None, None
        if steps:
            place = next((n for n, each in enumerate(steps) if each.changed), 0)
            if at := step or line:
                place = max(bisect_right(steps, at, key=lambda each: each.line) - 1, 0)
            chosen, sides = steps[place], sides_of_step(document.text, found, place)
            whole = len(sides[1].lines) <= WHOLE_LINES if whole is None else whole
            opened = self._project, document
            diff = diff_of(sides, opened, opened, None if whole or not chosen.changed else CONTEXT)
            source = next(
                (e.position.location for e in sources_of_pass(self._project, chosen.name)), None
            )
        inlinings = [
            (
                self._step(timeline.Step(each.banner, each.banner.pass_name)),
                self._named(each.caller),
            )
            for each in found.inlinings
        ]
        notes = (
            e for e in self._project.findings.get(document.file, ()) if e.severity is Severity.NOTE
        )
        fault = next((each for each in notes if each.placement is Placement.EXACT), None)
        life = self.fate(line) if line else None
        notices = fault, document.file.problem, timeline.is_exempt(document.text, found)
        return TimelinePage(named, steps, chosen, diff, source, inlinings, life, *notices)

    def _named(self, typed: str) -> LoggedFunction:
        """It also takes a sigil, or a demangled name that only one function has."""
        functions, bare = self.functions(), typed.strip().removeprefix("@").strip('"')
        for name in (typed, bare):
            if found := next((each for each in functions if each.name == name), None):
                return found
        wanted = bare.replace(" ", "")
        fitting = [each for each in functions if split_readable(each.readable).name == bare]
        fitting = fitting or [e for e in functions if wanted in e.readable.replace(" ", "")]
        if len(fitting) == 1 and fitting[0].readable != fitting[0].name:
            return fitting[0]
        names = [each.readable for each in fitting or functions]
        near = names[:3] if fitting else get_close_matches(bare[:200], names)
        advice = f": did you mean {' or '.join(near)}?" if near else ""
        raise NotFoundError(f"the log shows no function {typed}{advice}")

    def _function_at(self, line: int) -> tuple[int, str] | None:
        offset = self._document.lines.extent(line)[0]
        place = self._syntax.place_of_dump(offset)
        name = None if place is None else self._syntax.views.function_at(place, offset)
        return (place, name) if place is not None and name is not None else None

    def _steps(self, found: timeline.Timeline) -> list[Step]:
        return list(map(self._step, found.steps))

    def _step(self, step: timeline.Step) -> Step:
        about = step.changed, step.is_guess, step.is_deletion, step.size
        is_loop = bool(step.view and step.view.is_loop)
        return Step(step.name, self._document.lines.line_of(step.banner.start), *about, is_loop)

    def _event(self, event: fates.Event) -> Event:
        return Event(self._step(event.step), self._document.lines.line_of(event.line.start))


@cached
def _functions(document: Document) -> list[LoggedFunction]:
    names = syntax.views.names if (syntax := log_in(document)) else {}
    readable = document.index.names.readable(names)
    return [LoggedFunction(name, readable.get(name, name)) for name in names]


@cached
def _timeline(syntax: LogSyntax, function: str) -> timeline.Timeline:
    return timeline.timeline_of(syntax.views, function)


@cached
def _fates(syntax: LogSyntax) -> Callable[[str], fates.Fates]:
    """Each holds every form of its function, so few are kept."""
    views = syntax.views

    @lru_cache(maxsize=2)
    def of(function: str) -> fates.Fates:
        found = timeline.timeline_of(views, function)
        if sum(each.size or 0 for each in found.steps if each.changed) > MAX_FOLLOWED_INSTRUCTIONS:
            raise BadQueryError(f"{function} is too large to follow an instruction through it")
        return fates.Fates(views.text, found)

    return of
