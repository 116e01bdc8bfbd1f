"""The passes that ran on one function, in the order of the log."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

from indexer.languages.ir.dumps import Banner, Dump, Form, Moment
from indexer.languages.output.pass_logs.changes import Changes
from indexer.languages.output.pass_logs.lines import count_instructions
from indexer.languages.output.pass_logs.passes import class_of
from indexer.languages.output.pass_logs.views import View, Views

UNSEEN = "(passes that the log leaves out)"

_DELETES_FUNCTIONS = re.compile(
    r"Global(?:DCE|Opt)|Inlin|AvailableExternally|MergeFunc|Dead Global"
)


@dataclass(frozen=True)
class Step:
    banner: Banner
    name: str
    view: View | None = None
    """The function after the pass, if the log shows it."""
    changed: bool = False
    is_guess: bool = False
    is_deletion: bool = False
    size: int | None = None
    """The instructions in the view."""
    is_first: bool = False
    """Nothing before it is of the same compilation."""
    before: View | None = None
    """For a first step, the function before it, if the log shows that."""


@dataclass(frozen=True)
class Inlining:
    banner: Banner
    caller: str


@dataclass(frozen=True)
class Timeline:
    steps: list[Step]
    inlinings: list[Inlining]


def timeline_of(views: Views, function: str) -> Timeline:
    steps: list[Step] = []
    inlinings = list(_inlinings(views, function))
    for _, run in groupby(views.places_of(function), partial(bisect_right, views.compilations)):
        places = list(run)
        first, last = views.dumps[places[0]].banner.start, views.dumps[places[-1]].end
        inside = [each for each in inlinings if first <= each.banner.start < last]
        steps += _deleted_by_inliner(_steps(views, function, places), inside)
    return Timeline(_with_sizes(views.text, steps), inlinings)


def is_exempt(text: str, timeline: Timeline) -> bool:
    """Tells whether the function is `optnone`, which most passes pass over."""
    views = (view for step in timeline.steps for view in (step.before, step.view) if view)
    first = next(views, None)
    return bool(first and " optnone" in text[first.start : text.find("\n", first.start)])


def _steps(views: Views, function: str, places: list[int]) -> list[Step]:
    seen = list(_seen(views, function, places))
    before = seen[0][0].view if seen and seen[0][0].banner.moment is not Moment.AFTER else None
    if Moment.AFTER in views.moments:
        seen = [
            (step if step.banner.moment is Moment.AFTER else replace(step, name=UNSEEN), is_own)
            for step, is_own in seen
            if step.banner.moment is Moment.AFTER or step.changed
        ]
    else:
        seen = list(_moved_back(seen))
    steps = [step for step, is_own in seen if is_own or step.changed]
    return [replace(each, is_first=True, before=before) for each in steps[:1]] + steps[1:]


def _seen(views: Views, function: str, places: list[int]) -> Iterator[tuple[Step, bool]]:
    """Yields a step for each dump that tells of the function, and whether its pass ran on that."""
    lists_changes = Moment.START in views.moments  # -print-changed prints only what has changed.
    changes, is_alive, is_lowered, is_first = Changes(views.text), False, False, True
    has_seen_module = was_emptied = False
    for place in places:
        dump, subjects = views.dumps[place], views.subjects[place]
        banner, view = dump.banner, views.of(place, function)
        step, is_own = Step(banner, banner.pass_name, view), not subjects or function in subjects
        if is_lowered and dump.has_all_functions:
            continue  # The IR is still there, and no longer matters.
        is_emptied = bool(view and _is_emptied(views.text, view))
        if is_emptied and not is_own and not is_first and not (is_alive and was_emptied):
            view, step = None, replace(step, view=None)
        was_emptied = is_emptied if view else was_emptied
        if view and banner.moment is Moment.BEFORE and _has_no_blocks(views.text, view):
            yield replace(step, view=None), is_own  # Instructions are about to be selected.
        elif view:
            changed, is_guess = changes.see(view)
            if lists_changes and function in subjects and not banner.unit.startswith("("):
                changed, is_guess = changed or is_guess or view.is_loop, False
            if not is_alive:
                changed = changed or not is_first or (has_seen_module and dump.has_all_functions)
            is_alive, is_first, is_lowered = True, False, view.is_machine_code(views.text)
            yield replace(step, changed=changed, is_guess=is_guess), is_own
        elif is_alive and (dump.has_all_functions or (is_own and banner.remark == "deleted")):
            is_alive = False
            yield replace(step, changed=True, is_deletion=True), is_own
        elif is_alive and is_own and banner.remark == "omitted":
            yield step, True
        elif is_alive and subjects and is_own and _has_deleted_loop(dump):
            changes.note_unseen_change()
            yield replace(step, changed=True), True
        has_seen_module |= dump.has_all_functions


def _is_emptied(text: str, view: View) -> bool:
    """Since LLVM 19, the inliner leaves this of a dead function until the whole module is done."""
    return text.endswith("{\n  unreachable\n}", view.start, view.end)


def _has_deleted_loop(dump: Dump) -> bool:
    name = class_of(dump.banner.pass_name)
    return dump.banner.remark == "invalidated" and "Loop" in name and "Adaptor" not in name


def _has_no_blocks(text: str, view: View) -> bool:
    return view.dump.form is Form.MACHINE and text.find("bb.", view.start, view.end) < 0


def _moved_back(seen: list[tuple[Step, bool]]) -> Iterator[tuple[Step, bool]]:
    """What is printed before a pass is what the one before it has left. The last is unknown."""
    for (step, is_own), following in zip(seen, [*seen[1:], None], strict=False):
        if step.is_deletion:
            continue
        result = following[0] if following else Step(step.banner, "", is_guess=True)
        if result.is_guess and result.view and result.view.is_loop:
            result = replace(result, changed=False)  # It shows another loop than the pass ran on.
        yield replace(result, banner=step.banner, name=step.name), is_own


def _inlinings(views: Views, function: str) -> Iterator[Inlining]:
    """Finds where an inliner left a caller without the calls that it had."""
    calling = views.callers(function)
    waiting: dict[str, Banner] = {}
    for place in views.places_of(*set[str]().union(*calling.values())):
        dump = views.dumps[place]
        callers = calling.get(dump.original, set())
        for name in [each for each in waiting if each in views.extents(dump)]:
            earlier = waiting.pop(name)
            banner = earlier if earlier.moment is Moment.BEFORE else dump.banner
            if name not in callers and "Inlin" in banner.pass_name:
                yield Inlining(banner, name)
        waiting |= dict.fromkeys(sorted(callers), dump.banner)


def _deleted_by_inliner(steps: list[Step], inlinings: list[Inlining]) -> list[Step]:
    """The inliner drops a function after its last call, which only the next whole module shows."""
    if len(steps) < 2 or not inlinings or not steps[-1].is_deletion:
        return steps
    *earlier, last = steps
    inliner = inlinings[-1].banner
    if inliner.start <= earlier[-1].banner.start or inliner is last.banner:
        return steps
    if inliner.moment is Moment.BEFORE:
        earlier.append(replace(last, changed=False, is_deletion=False))
    elif _DELETES_FUNCTIONS.search(last.name):
        return steps
    return [*earlier, replace(last, banner=inliner, name=inliner.pass_name, is_guess=True)]


def _with_sizes(text: str, steps: list[Step]) -> list[Step]:
    sized: list[Step] = []
    size = None
    for step in steps:
        if step.is_first:
            size = count_instructions(step.before.text(text)) if step.before else None
        if step.view and (
            step.changed or step.is_first or step.is_guess or size is None or step.view.is_loop
        ):
            own = count_instructions(step.view.text(text))
            size = None if step.view.is_loop else own
            sized.append(replace(step, size=own))
        else:
            size = None if step.changed else size
            sized.append(replace(step, size=0 if step.is_deletion else size))
    return sized
