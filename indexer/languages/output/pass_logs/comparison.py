"""Two forms of a function, ready to be compared line by line whatever their numbering."""

import re
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass

from indexer.caching import cached
from indexer.deadline import check_deadline
from indexer.languages.output.pass_logs.blocks import blocks_of
from indexer.languages.output.pass_logs.definitions import REFERENCE, UNKNOWN, Definitions
from indexer.languages.output.pass_logs.dumps import Form
from indexer.languages.output.pass_logs.fate import since_whole_view
from indexer.languages.output.pass_logs.lines import Line, is_machine_code, is_numbered, read_lines
from indexer.languages.output.pass_logs.pairing import Pairing
from indexer.languages.output.pass_logs.replay import Function, Transition
from indexer.languages.output.pass_logs.reshaping import Reshaping
from indexer.languages.output.pass_logs.steps import Compilation, Step
from indexer.languages.output.sequences import runs_of

_WORD = re.compile(
    r"""%bb\.\d+ | %[-\w$.]+ | %?"[^"\n]*" | [!\#]\d+ | (?<![\w.])(?:bb\.)?\d+(?=:\ *(?:;|$))
    | ^\d+B\t | ^[-+](?=[ \w]) | [^\S\n]*;(?!\ Function\ Attrs).* | \w+ | [^\S\n]+ | . | \n""",
    re.VERBOSE | re.MULTILINE,
)


@dataclass(frozen=True)
class Side:
    lines: list[Line]
    pairing: Pairing
    definitions: Definitions = UNKNOWN
    unnamed: Collection[str] = ()
    """Arguments and the like, whose names are not to be compared."""

    @cached
    def keys(self) -> list[Hashable]:
        """Two lines have the same key if they say the same of the same values."""
        token = self._token
        return [(e.name and token(e), e.shape, *map(token, e.operands)) for e in self.lines]

    def wordings(self, places: range) -> list[Hashable]:
        """They are equal for two lines that are written alike, but for the numbers of nodes."""
        lines = self.lines[places.start : places.stop]
        return [(e.shape, REFERENCE.sub("", e.code.partition(" ;")[0].rstrip())) for e in lines]

    def wordings_within(self, places: range) -> list[Hashable]:
        """Like `wordings`, but also whatever the numbers of the values that those lines define."""
        found: dict[Line | str, Hashable] = {}
        for line in self.lines[places.start : places.stop]:
            operands = (found.get(each) or self._token(each) for each in line.operands)
            found[line] = hash((line.shape, line.is_numbered or line.name, *operands))
        return list(found.values())

    def _token(self, value: Line | str) -> Hashable:
        """A value that is replaced under its own name leaves its users looking the same."""
        is_paired = value in self.pairing.earlier or value in self.pairing.later
        if isinstance(value, Line) and not is_paired and not value.is_numbered:
            return value.name
        return self._stand_ins.get(value) or self.pairing.token(value)

    @cached
    def _stand_ins(self) -> dict[Line | str, Line]:
        """Maps a new value with a number to the old one of its opcode whose users it has."""
        pairing, heirs = self.pairing, dict[Line, Line]()
        for new, old in pairing.earlier.items():
            for before, after in zip(old.operands, new.operands, strict=False):
                if not (isinstance(before, Line) and isinstance(after, Line)):
                    continue
                are_open = before not in pairing.later and after not in pairing.earlier
                are_alike = before.opcode == after.opcode and before.is_numbered
                if are_open and are_alike and after.is_numbered:
                    heirs.setdefault(before, after)
        return {after: before for before, after in heirs.items()}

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
        if word[0] == "%" and (word.startswith("%bb.") or not is_machine_code(self.lines)):
            return self._tokens.get(
                word, "%" if is_numbered(word) or word in self.unnamed else word
            )
        return " " if word.isspace() or word.lstrip()[0] == ";" or word[-1] == "\t" else word


Sides = tuple[Side, Side]


def sides_of_step(text: str, compilation: Compilation, step: Step) -> Sides:
    """Where the log shows nothing new for the step, both are the function as it was last shown."""
    sightings = compilation.sightings
    number = next((n for n, each in enumerate(sightings) if each.step is step), None)
    if number is None:
        same = Side(read_lines(step.view.lines(text)) if step.view else [], Pairing())
        return same, same
    views = [sightings[each].view for each in (*since_whole_view(sightings, number), number)]
    if views[-1] and views[-1].other_sign == "-":
        views = [views[-1].old_side, views[-1]]
    are_modules = all(each and each.dump.form is Form.MODULE for each in views)
    function, known = Function(), []
    for view in views:
        check_deadline()
        known.append(
            Definitions(text, view.dump.start, view.dump.end) if view and are_modules else UNKNOWN
        )
        lines = read_lines(view.lines(text), known[-1]) if view else []
        change = function.advance(lines, is_loop=bool(view and view.is_loop))
    is_pieced = any(each and (each.other_sign or each.is_loop) for each in views)
    lacks_order = is_pieced and not is_machine_code(change.new)
    old, new = (
        Side(_in_new_order(change) if lacks_order else change.old, change.pairing, known[0]),
        Side(change.new, change.pairing, known[-1]),
    )
    _equate_reshaped(old, new)
    _equate_within_changes(old, new, Side.wordings)
    _equate_within_changes(old, new, Side.wordings_within)
    return old, new


def _in_new_order(change: Transition) -> list[Line]:
    """Neither LLVM's diff nor the dump of a loop keeps the order of the old blocks."""
    places = {change.pairing.earlier.get(line): place for place, line in enumerate(change.new)}
    place, ordered = -1, []
    for label, lines in blocks_of(change.old).items():
        place = places.get(label, place) if label else place
        ordered.append((place, lines))
    return [line for _, lines in sorted(ordered, key=lambda each: each[0]) for line in lines]


def _equate_reshaped(old: Side, new: Side) -> None:
    old_keys = dict(zip(old.lines, old.keys, strict=True))
    places = {line: place for place, line in enumerate(new.lines)}
    reshaping = Reshaping(new.pairing)
    for before, after in (*reshaping.untouched(), *reshaping.split_off()):
        if before in old_keys:
            new.keys[places[after]] = old_keys[before]


def _equate_within_changes(
    old: Side, new: Side, wordings: Callable[[Side, range], list[Hashable]]
) -> None:
    """A line that reads the same in the same place is not marked, whatever its names stand for."""
    old_keys, new_keys = old.keys, new.keys
    for is_same, gone, come in runs_of(old_keys, new_keys):
        if is_same or not (gone and come):
            continue
        for is_equal, before, after in runs_of(wordings(old, gone), wordings(new, come)):
            for first, second in zip(before, after, strict=True) if is_equal else ():
                old_keys[gone[first]] = new_keys[come[second]] = object()
