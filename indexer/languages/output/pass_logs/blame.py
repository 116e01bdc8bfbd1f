"""Gives each difference between two dumps of a function to the passes that can have made it."""

from indexer.languages.output.pass_logs.banners import Banner
from indexer.languages.output.pass_logs.changes import Changes
from indexer.languages.output.pass_logs.lines import count_instructions
from indexer.languages.output.pass_logs.steps import UNSEEN, Compilation, Doubt, Sighting, Step
from indexer.languages.output.pass_logs.views import View


class Blame:
    """It is told of the passes and the views of one compilation in order, and fills its record."""

    def __init__(self, text: str) -> None:
        self._text, self._changes = text, Changes(text)
        self.compilation = Compilation()
        self.last: View | None = None
        """It is None before the function's first view, and after its deletion."""
        self.has_gap = False
        """Passes that the log does not name may have run since the last view of all of it."""
        self.unseen: list[Step] = []
        """The steps since then whose results are not shown."""
        self._spilling: list[Step] = []
        """Those that have changed a loop, and perhaps more than their dumps show."""
        self._size: int | None = None

    def add(self, banner: Banner, name: str = "") -> Step:
        """Adds a pass that has changed nothing, until a view says otherwise."""
        step = Step(banner, name or banner.pass_name, banner.start, self.last)
        is_current = self.last and not (self.last.is_loop or self.unseen or self.has_gap)
        step.size = self._size if is_current else None
        self.compilation.steps.append(step)
        return step

    def add_unseen(self, banner: Banner, *, has_changed: bool = False) -> None:
        step = self.add(banner)
        step.changed, step.doubt, step.size = has_changed, None if has_changed else Doubt.END, None
        self.unseen.append(step)

    def start(self, view: View, step: Step | None, *, is_new: bool = False) -> None:
        """Takes the first view. If the function `is_new`, the step has made it."""
        self._changes.see(view)
        doubt = Doubt.GAP if is_new and self.has_gap else None
        self.compilation.sightings.append(Sighting(view, step if is_new else None, doubt=doubt))
        if step:
            step.changed, step.doubt = is_new, doubt if is_new else Doubt.START
        self._note(view, step, is_different=True)

    def see_after(self, view: View, step: Step, *, has_changed: bool = False) -> None:
        """Takes the view that a pass has left. The log may say that the pass `has_changed` it."""
        is_different, is_guess = self._changes.see(view)
        step.changed = is_different or has_changed
        if step.changed and (self.has_gap or self.unseen):
            step.doubt = Doubt.GAP if self.has_gap else Doubt.SHARED
            step.since = self.last if self.has_gap else None
        elif is_guess and not has_changed:
            step.doubt = Doubt.SHARED
        self._sight(view, step, is_different=step.changed)
        if view.is_loop and step.changed:
            self._spilling.append(step)

    def see_between(self, view: View, offset: int) -> None:
        """Takes a view that is printed before a pass, or by the pass on another function."""
        is_different, is_guess = self._changes.see(view)
        latest = self.unseen[-1] if self.unseen else None
        is_its_loop = bool(latest and view.is_loop and latest.banner.unit == view.dump.banner.unit)
        if latest and view.is_loop and not is_its_loop:  # A pass on one loop seldom alters another.
            wider = (e for e in reversed(self.unseen) if not e.banner.is_on_loop)
            latest = next(wider, latest)
        partly_shown = [*(e for e in self.unseen if e.changed and is_guess), *self._spilling]
        step = None
        if is_different and latest:
            step, is_sure = latest, is_its_loop or (len(self.unseen) == 1 and not view.is_loop)
            step.changed, step.doubt = True, None if is_sure and not is_guess else Doubt.SHARED
        elif partly_shown and not self.has_gap:
            step = partly_shown[-1]
        elif is_different or is_guess:
            step = self.add(view.dump.banner, UNSEEN)
            step.offset, step.changed, self.has_gap = offset, True, True
        if step and step.changed and self.has_gap:
            step.doubt, step.since = Doubt.GAP, self.last
        if latest and not is_different and (is_its_loop or not view.is_loop):
            latest.doubt = None
        self._sight(view, step, is_different=is_different or (is_guess and not view.is_loop))
        if latest and is_its_loop:
            self.unseen.pop()
            self._spilling += [latest] if latest.changed else []

    def see_deletion(self, step: Step, doubt: Doubt | None) -> None:
        doubt = Doubt.GAP if self.has_gap else doubt
        step.changed = step.is_deletion = True
        step.view, step.size, step.doubt = None, 0, doubt
        step.since = self.last if self.has_gap else None
        rivals = tuple(e for e in (*self._spilling, *self.unseen) if e is not step)
        doubt = doubt or (Doubt.SHARED if rivals else None)
        self.compilation.sightings.append(Sighting(None, step, rivals, doubt, step.since))
        self.last, self.unseen, self._spilling, self.has_gap = None, [], [], False
        self._changes = Changes(self._text)

    def _sight(self, view: View, step: Step | None, *, is_different: bool) -> None:
        """After changes to loops, the next view of the whole function always counts."""
        if is_different or (self._spilling and not view.is_loop):
            suspects = self.unseen if view.is_loop else [*self._spilling, *self.unseen]
            rivals = tuple(each for each in suspects if each is not step)
            is_shared = bool(rivals) or bool(step and step.doubt is Doubt.SHARED)
            doubt = Doubt.GAP if self.has_gap else Doubt.SHARED if is_shared else None
            since = self.last if self.has_gap else None
            self.compilation.sightings.append(Sighting(view, step, rivals, doubt, since))
        elif not view.is_loop:
            for each in self.unseen:
                each.view, each.doubt, each.size = view, None, self._size
        self._note(view, None if step in self._spilling else step, is_different=is_different)

    def _note(self, view: View, step: Step | None, *, is_different: bool) -> None:
        if is_different or view.is_loop or not self.last or self.last.is_loop:
            self._size = count_instructions(view.text(self._text))
        if step:
            step.view, step.size = view, self._size
        self.last = view
        if not view.is_loop:
            self.unseen, self._spilling, self.has_gap = [], [], False

    @property
    def is_up_to_date(self) -> bool:
        """The views so far show all that has become of the function."""
        return not (self.unseen or self._spilling or self.has_gap)
