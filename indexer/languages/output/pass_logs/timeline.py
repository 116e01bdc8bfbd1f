"""Follows one function through a log, and tells `Blame` what each banner means for it."""

import re
from itertools import groupby

from indexer.deadline import check_deadline
from indexer.languages.output.pass_logs import deletions, passes
from indexer.languages.output.pass_logs.banners import Banner, Moment, Outcome
from indexer.languages.output.pass_logs.blame import Blame
from indexer.languages.output.pass_logs.changes import backward_branches, is_other_function
from indexer.languages.output.pass_logs.coverage import Coverage
from indexer.languages.output.pass_logs.dumps import Dump, Form
from indexer.languages.output.pass_logs.log import PassLog, passes_in
from indexer.languages.output.pass_logs.steps import Compilation, Doubt, Inlining, Timeline
from indexer.languages.output.pass_logs.views import View, calls_of

NO_BANNER = "(no banner)"

_CODE = re.compile(r"^(?:\d+B\t)?bb\.\d|^  [^\sf]|^  f(?!i#)", re.MULTILINE)


def timeline_of(log: PassLog, function: str) -> Timeline:
    inlinings = list(deletions.inlinings_of(log.views, function))
    compilations: list[Compilation] = []
    for span, places in groupby(log.views.places_of(function), log.compilation_of):
        follower = _Follower(log, function, span, inlinings)
        for place in places:
            check_deadline()
            if follower.meets_namesake(place):
                compilations.append(follower.finish())
                follower = _Follower(log, function, span, inlinings)
            follower.read(place)
        compilations.append(follower.finish())
    timeline = Timeline([each for each in compilations if each.sightings], inlinings)
    if doubt := mixing_of(log, function):
        for step in timeline.steps:
            step.doubt = doubt
    return timeline


def mixing_of(log: PassLog, function: str) -> Doubt | None:
    """Tells why dumps of others may be taken for the function's."""
    if log.interleaving:
        return Doubt.INTERLEAVED
    return Doubt.NAMESAKES if log.views.may_have_namesake(function) else None


def is_exempt(text: str, timeline: Timeline) -> bool:
    """Tells whether the function is `optnone`, which most passes pass over."""
    first = next((each.sightings[0].view for each in timeline.compilations), None)
    return bool(first and " optnone" in text[first.start : text.find("\n", first.start)])


class _Follower:
    """It follows the function through one compilation."""

    def __init__(self, log: PassLog, function: str, span: range, inlinings: list[Inlining]) -> None:
        self._log, self._views, self._text = log, log.views, log.text
        self._function, self._span = function, span
        self._inlinings = [e for e in inlinings if log.place_of_dump(e.banner.start) in span]
        self._blame = Blame(log.text)
        self._first: View | None = None
        self._whole: View | None = None
        """The last view that is more than a loop."""
        self._named_at = 0
        """The place of the last dump that has shown the function, or whose pass ran on it."""
        self._was_absent = self._has_left_pipeline = False

    @property
    def _is_lowered(self) -> bool:
        return bool(self._whole and self._whole.is_machine_code(self._text))

    def meets_namesake(self, place: int) -> bool:
        """A log of functions alone does not say where one compilation ends."""
        view, first, last = self._views.of(place, self._function), self._first, self._whole
        if not (view and first and last) or view.is_loop or view.dump.form is Form.MODULE:
            return False
        banner = view.dump.banner
        is_same_pass = banner.pass_name == first.dump.banner.pass_name
        if self._is_lowered and not view.is_machine_code(self._text):
            return is_same_pass or not banner.is_legacy
        if self._has_left_pipeline and not (banner.is_legacy or self._log.lists_unchanged):
            if is_other_function(self._text, first, last, view, by_heading_alone=True):
                return True
            # It may as well be more passes on the same function.
            self._blame.has_gap |= is_other_function(
                self._text, first, last, view, by_heading_alone=False
            )
        if not is_same_pass or banner.moment is not first.dump.banner.moment:
            return False
        is_selection = self._log.coverage is Coverage.SOME_PASSES
        return is_other_function(self._text, first, last, view, by_heading_alone=is_selection)

    def read(self, place: int) -> None:
        dump, subjects = self._views.dumps[place], self._views.subjects[place]
        banner, blame = dump.banner, self._blame
        is_own, view = not subjects or self._function in subjects, self._view_at(place)
        if view or self._function in subjects:
            self._named_at = place
        if self._function in subjects:
            self._has_left_pipeline = passes.is_last_on_function(banner.pass_name)
        if self._log.coverage is Coverage.SOME_PASSES and not self._follows_own_before(place):
            blame.has_gap = True
        if dump.damage and place + 1 < len(self._views.dumps):
            blame.has_gap = True  # Whole dumps may be missing there too.
        if view and self._is_deleted_in(view, is_own):
            self._see_deletion(place, is_own)
        elif view:
            self._see(place, view, is_own)
        elif self._is_lowered and dump.form in (Form.MODULE, Form.FUNCTIONS):
            if not subjects:  # A pass such as the outliner prints IR, and changes machine code.
                blame.add_unseen(banner)
        elif dump.has_all_functions or (is_own and banner.outcome is Outcome.DELETED):
            self._was_absent = True
            self._see_deletion(place, is_own)
        elif blame.last and is_own:
            self._read_without_view(place)
        elif blame.last and self._has_rewritten_calls(place):
            blame.add_unseen(banner, has_changed=True)

    def _view_at(self, place: int) -> View | None:
        """Once there is machine code, the IR is still printed, and no longer matters."""
        view = self._views.of(place, self._function)
        if view and view.is_machine_code(self._text):
            return view if self._has_code(view) else None  # Instructions are yet to be selected.
        return None if self._is_lowered else view

    def _has_code(self, view: View) -> bool:
        return bool(_CODE.search(view.text(self._text)))

    def _is_deleted_in(self, view: View, is_own: bool) -> bool:
        if view.other_sign and not self._has_code(view):
            return True
        is_by_inliner = not is_own or (self._first is not None and not self._blame.last)
        was_whole = bool(self._first) and not (
            self._blame.last and deletions.is_emptied(self._text, self._blame.last)
        )
        return is_by_inliner and was_whole and deletions.is_emptied(self._text, view)

    def _follows_own_before(self, place: int) -> bool:
        return place > 0 and self._is_pair(*self._views.dumps[place - 1 : place + 1])

    def _is_pair(self, first: Dump, second: Dump) -> bool:
        moments = first.banner.moment, second.banner.moment
        is_same_pass = first.banner.pass_name == second.banner.pass_name
        return is_same_pass and moments == (Moment.BEFORE, Moment.AFTER)

    def _is_last_word(self, place: int) -> bool:
        """Tells of a banner before a pass whether none follows after that pass."""
        dumps = self._views.dumps[place : place + 2]
        return len(dumps) < 2 or not self._is_pair(*dumps)

    def _see(self, place: int, view: View, is_own: bool) -> None:
        banner, blame = view.dump.banner, self._blame
        if view.other_sign and self._has_code(view.old_side):
            self._see_between(view.old_side, max(banner.start - 1, 0))
        if banner.moment is Moment.UNKNOWN and not blame.last:
            self._start(view, banner, banner.pass_name or NO_BANNER)
        elif banner.moment is not Moment.AFTER or (not is_own and not blame.is_up_to_date):
            self._see_between(view, banner.start)
        elif not blame.last:
            self._start(view, banner)
        else:
            self._see_after(view, is_own)
        if banner.moment is Moment.BEFORE and is_own and self._is_last_word(place):
            blame.add_unseen(banner)

    def _start(self, view: View, banner: Banner | None, name: str = "") -> None:
        blame = self._blame
        is_new = bool(banner and (self._was_absent or view.other_sign == "-"))
        if is_new and not (view.dump.has_all_functions or view.other_sign):
            blame.has_gap = True  # Whichever pass has made it did not print it.
        is_new |= bool(banner and passes.selects_instructions(banner.pass_name))
        if not self._first:
            is_partial = self._log.coverage in (Coverage.CHANGES, Coverage.SOME_PASSES)
            is_late = view.is_machine_code(self._text) or self._was_absent
            blame.compilation.knows_start = is_new or not (is_partial or is_late)
        blame.start(view, blame.add(banner, name) if banner else None, is_new=is_new)
        self._first, self._whole = self._first or view, None if view.is_loop else view

    def _see_between(self, view: View, offset: int) -> None:
        if not self._blame.last:
            self._start(view, None)
            return
        self._note_hidden_passes(view)
        self._blame.see_between(view, offset)
        self._whole = self._whole if view.is_loop else view

    def _see_after(self, view: View, is_own: bool) -> None:
        banner, blame = view.dump.banner, self._blame
        self._note_hidden_passes(view)
        is_on_it_alone = banner.unit == self._function or view.is_loop
        has_changed = self._log.lists_unchanged and is_on_it_alone and not banner.is_comment
        step = blame.add(banner)
        blame.see_after(view, step, has_changed=has_changed and not view.dump.has_all_functions)
        if not (is_own or step.changed):
            blame.compilation.steps.pop()
        self._whole = self._whole if view.is_loop else view

    def _note_hidden_passes(self, view: View) -> None:
        """-print-changed prints no pass of a back end on IR, and with `quiet` no loop's end."""
        last, banner = self._whole, view.dump.banner
        if last and view.is_machine_code(self._text) and not self._is_lowered:
            self._blame.has_gap |= not last.dump.banner.is_legacy
        may_be_quiet = self._log.coverage is not Coverage.EVERY_PASS and not banner.is_comment
        if may_be_quiet and not (banner.is_legacy or self._follows_before(view)):
            before = backward_branches(last.text(self._text)) if last else 0
            after = before if view.is_loop else backward_branches(view.text(self._text))
            is_unnamed = view.is_loop and self._function not in (banner.unit or "")
            self._blame.has_gap |= is_unnamed or (before > 0 and after != before)

    def _follows_before(self, view: View) -> bool:
        last = self._blame.last
        return bool(last and (last.dump is view.dump or self._is_pair(last.dump, view.dump)))

    def _read_without_view(self, place: int) -> None:
        dump, blame = self._views.dumps[place], self._blame
        banner, is_named = dump.banner, bool(self._views.subjects[place])
        if banner.outcome is Outcome.UNCHANGED:
            blame.add(banner)
        elif banner.outcome is Outcome.INVALIDATED and is_named:
            blame.add_unseen(banner, has_changed=passes.is_loop_pass(banner.pass_name))
        elif banner.outcome in (Outcome.FILTERED, Outcome.INVALIDATED) or dump.form is Form.DIFF:
            blame.has_gap = True
        elif dump.damage or (banner.moment is Moment.BEFORE and self._is_last_word(place)):
            blame.add_unseen(banner)

    def _has_rewritten_calls(self, place: int) -> bool:
        """Takes the dump of a pass on other functions. A new text shows that it changed them."""
        dumps, last = self._views.dumps, self._whole
        banner = dumps[place].banner
        if not (last and passes.changes_callers(banner.pass_name)):
            return False
        result = dumps[min(place + (banner.moment is Moment.BEFORE), len(dumps) - 1)]
        if result.banner.outcome is Outcome.UNCHANGED or result.original != result.start:
            return False
        calls = (call for name in self._views.subjects[place] for call in calls_of(name))
        return any(self._text.find(call, last.start, last.end) >= 0 for call in calls)

    def _see_deletion(self, place: int, is_own: bool) -> None:
        blame, dump = self._blame, self._views.dumps[place]
        banner = dump.banner
        view = None if blame.last else self._views.of(place, self._function)
        if view and view.other_sign and self._has_code(view.old_side):
            self._start(view.old_side, None)
        if not blame.last:
            return
        is_after = banner.moment is Moment.AFTER
        suspect = None if is_after else next(reversed(blame.unseen), None)
        name = banner.pass_name if is_after else suspect.name if suspect else ""
        may_delete = passes.deletes_functions(name)
        is_at_once = dump.form is Form.DIFF or place - self._last_shown_at() <= 2
        if not (may_delete and is_at_once) and (inliner := self._last_inliner(banner.start)):
            self._delete_by(inliner, Doubt.SHARED if may_delete else None)
        elif suspect:
            blame.see_deletion(suspect, None if may_delete else Doubt.SHARED)
        else:
            blame.has_gap |= not (is_after and may_delete)
            blame.see_deletion(blame.add(banner), None)

    def _last_shown_at(self) -> int:
        last = self._blame.last
        return self._log.place_of_dump(last.start) or 0 if last else 0

    def _last_inliner(self, before: int) -> Banner | None:
        """Gives the one that has taken the last call, if the function has not been named since."""
        named = self._blame.last.start if self._blame.last else 0
        banners = (each.banner for each in self._inlinings if named < each.banner.start < before)
        return next(reversed(list(banners)), None)

    def _delete_by(self, inliner: Banner, doubt: Doubt | None) -> None:
        steps = self._blame.compilation.steps
        steps[:] = [each for each in steps if each.offset < inliner.start]
        self._blame.unseen[:] = [e for e in self._blame.unseen if e.offset < inliner.start]
        self._blame.see_deletion(self._blame.add(inliner), doubt)

    def finish(self) -> Compilation:
        blame, last = self._blame, self._whole
        if blame.last and last and not self._is_lowered and self._may_have_gone(last):
            end = self._views.dumps[self._span[-1]].end
            inliner = self._last_inliner(end)
            at = self._log.place_of_dump(inliner.start) or 0 if inliner else 0
            after = range(at, self._span.stop)
            is_listed = self._log.coverage is Coverage.EVERY_PASS and self._named_at < at
            if inliner and is_listed and deletions.lists_functions_after(self._views, after):
                self._delete_by(inliner, None)
            else:
                blame.compilation.knows_end = False
        if blame.last:
            waiting = [e for e in blame.unseen if not passes.ends_pipeline(e.name)]
            is_partial = self._log.coverage is Coverage.SOME_PASSES or blame.has_gap
            if waiting or is_partial or blame.last.is_loop or self._may_have_lost_loop():
                blame.compilation.knows_end = False
        self._note_cuts()
        return blame.compilation

    def _note_cuts(self) -> None:
        """A crash or a limit on the output may have taken the start or the end of a pipeline."""
        compilation, names = self._blame.compilation, passes_in(self._log, self._span)
        has_first = any(map(passes.opens_pipeline, names))
        has_last = any(map(passes.is_last_on_function, names))
        first_pass = self._views.dumps[self._span.start].banner.pass_name
        starts_within = self._views.subjects[self._span.start] and not passes.opens_o0(first_pass)
        if has_last and not has_first and starts_within:
            compilation.knows_start = False
        own = (each.name for each in compilation.steps)
        if (has_first and not has_last) or (self._is_lowered and not any(map(passes.is_late, own))):
            compilation.knows_end = False

    def _may_have_gone(self, last: View) -> bool:
        """Tells whether a pass may have deleted the function without a word of that."""
        shown = self._first if last.other_sign and self._first else last
        if not deletions.may_be_dropped(self._text, shown):
            return False
        banners = [self._views.dumps[place].banner for place in self._span]
        subjects = self._views.subjects[self._span.start : self._span.stop]
        if all(banner.unit in own for banner, own in zip(banners, subjects, strict=True)):
            return False  # Each pass ran on one function, and none of those deletes any.
        later = banners[self._named_at + 1 - self._span.start :]
        is_at_end = passes.ends_pipeline(banners[-1].pass_name) or len(self._views.names) > 1
        is_told = self._log.lists_unchanged or self._log.coverage is not Coverage.CHANGES
        was_spared = not any(passes.is_inliner(each.pass_name) for each in later)
        return not (is_told and was_spared and (is_at_end or self._log.lists_unchanged))

    def _may_have_lost_loop(self) -> bool:
        is_quiet = self._log.coverage is Coverage.CHANGES and not self._is_lowered
        return is_quiet and bool(self._whole and backward_branches(self._whole.text(self._text)))
