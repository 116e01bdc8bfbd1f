"""Two forms of a function, ready to be compared line by line whatever their numbering."""

import re
from collections.abc import Collection, Hashable
from dataclasses import dataclass

from indexer.caching import cached
from indexer.languages.ir.dumps import Form
from indexer.languages.output.pass_logs.definitions import REFERENCE, UNKNOWN, Definitions
from indexer.languages.output.pass_logs.lines import Line, is_numbered, read_lines
from indexer.languages.output.pass_logs.matching import Matching
from indexer.languages.output.pass_logs.replay import applied, transition
from indexer.languages.output.pass_logs.timeline import Timeline
from indexer.languages.output.pass_logs.views import View

_WORD = re.compile(
    r"""%bb\.\d+ | %[-\w$.]+ | %?"[^"\n]*" | [!\#]\d+ | (?<![\w.])(?:bb\.)?\d+(?=:\ *(?:;|$))
    | ^\d+B\t | ^[-+](?=[ \w]) | [^\S\n]*;(?!\ Function\ Attrs).* | \w+ | [^\S\n]+ | . | \n""",
    re.VERBOSE | re.MULTILINE,
)


@dataclass(frozen=True)
class Side:
    lines: list[Line]
    matching: Matching
    definitions: Definitions = UNKNOWN
    unnamed: Collection[str] = ()
    """Arguments and the like, whose names are not to be compared."""

    @property
    def keys(self) -> list[Hashable]:
        """Two lines have the same key if they say the same of the same values."""
        token = self._token
        return [(e.name and token(e), e.shape, *map(token, e.operands)) for e in self.lines]

    def _token(self, value: Line | str) -> Hashable:
        """A value that is replaced under its own name leaves its users looking the same."""
        is_paired = value in self.matching.earlier or value in self.matching.later
        if isinstance(value, Line) and not is_paired and not value.is_numbered:
            return value.name
        return self.matching.token(value)

    @cached
    def _tokens(self) -> dict[str, Hashable]:
        return {line.name: self._token(line) for line in self.lines if line.name}

    def words(self, text: str) -> tuple[list[str], list[Hashable]]:
        """Cuts some of its lines into words, and gives a key for each."""
        words = _WORD.findall(text)
        return words, list(map(self._key, words))

    def _key(self, word: str) -> Hashable:
        if REFERENCE.fullmatch(word):
            return self.definitions.of(word) or word[0]
        if word[0] == "%":
            return self._tokens.get(
                word, "%" if is_numbered(word) or word in self.unnamed else word
            )
        return " " if word.isspace() or word.lstrip()[0] == ";" or word[-1] == "\t" else word


Sides = tuple[Side, Side]


def sides_of_step(text: str, timeline: Timeline, place: int) -> Sides:
    """Where the log shows nothing new for the step, both are the function as it was last shown."""
    step = timeline.steps[place]
    view = step.view
    earlier = [view.old_side] if view and view.other_sign else _views_before(timeline, place)
    shown = [*earlier, view] if view else earlier
    are_modules = all(each.dump.form is Form.MODULE for each in shown)
    known = [Definitions(text, e.dump.start, e.dump.end) if are_modules else UNKNOWN for e in shown]
    lines: list[Line] = []
    for each, definitions in zip(earlier, known, strict=False):
        change = transition(lines, read_lines(each.lines(text), definitions), each)
        lines = applied(lines, change, each)
    new = read_lines(view.lines(text), known[-1]) if view else [] if step.is_deletion else lines
    if new is lines or not (step.changed or step.is_guess) or not known:
        same = Side(new, Matching((), ()))
        return same, same
    change = transition(lines, new, view)
    return Side(change.old, change.matching, known[0]), Side(change.new, change.matching, known[-1])


def _views_before(timeline: Timeline, place: int) -> list[View]:
    """Gives the last view of the whole function, and those of the loops that changed since."""
    views: list[View] = []
    for number in reversed(range(place + 1)):
        step = timeline.steps[number]
        if number < place and step.view and (step.changed or not step.view.is_loop):
            views.insert(0, step.view)
        if (views and not views[0].is_loop) or (number < place and step.is_deletion):
            break
        if step.is_first:
            return [step.before, *views] if step.before else views
    return views
