"""A `shape:` term against one project."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from operator import and_

from pyroaring import BitMap

from app.errors import BadQueryError
from app.queries.workspace.project import Project
from app.query_language import tree
from app.values.code import Range
from indexer.languages.shapes.match import Matcher, Steps, keys_needed
from indexer.languages.shapes.pattern import Literal, Name, names_in, parts_of
from indexer.model.dataflow import Dataflow
from indexer.model.records import Kind, Role, Side
from indexer.model.repeats import Repeats
from indexer.registry import LANGUAGES
from indexer.store.parts import File


@dataclass(frozen=True)
class ShapeMatch:
    """It holds on to its file's dataflow. `shift` leads from a repeat's original to the repeat."""

    term: "ShapeSearch"
    dataflow: Dataflow
    root: int
    steps: Steps
    shift: int = 0

    @property
    def extent(self) -> Range:
        return self._extent_of(self.root)

    @property
    def inner(self) -> list[Range]:
        """The other instructions that have matched, in the file's order."""
        steps = (step for step in self.steps if not isinstance(step.shape, Name))
        found = {self.dataflow.definition(step.operand) for step in steps} - {self.root}
        return sorted(self._extent_of(each) for each in found if each is not None)

    @property
    def bindings(self) -> list[tuple[str, int, Range]]:
        """Each name with its place among the shape's names, for each operand that it stands for."""
        flow, found = self.dataflow, []
        for name, user, operand in self.steps:
            if isinstance(name, Name):
                start = flow.start[user] + flow.value_offset[operand] + self.shift
                extent = start, start + flow.value_length[operand]
                found.append((name.text, self.term.names.index(name), extent))
        return found

    def _extent_of(self, instruction: int) -> Range:
        start = self.dataflow.start[instruction] + self.shift
        return start, start + self.dataflow.length[instruction]


class ShapeSearch:
    def __init__(self, project: Project, term: tree.Shape) -> None:
        self._project, self._shape = project, term.shape
        self.names = names_in(term.shape)
        self.constants = [name for name in self.names if name.is_constant]
        self._files = {side: self._files_with(side) for side in _sides(term)}
        self.files = BitMap.union(BitMap(), *self._files.values())
        """The ids of those that may match."""

    def _files_with(self, side: Side) -> BitMap:
        project, index = self._project, self._project.index
        if not index.shapes.were_indexed:
            holding = (each.name for each in LANGUAGES if each.checked or each.holds)
            return BitMap.union(*(project.paths.ids_by_language.get(e, BitMap()) for e in holding))
        sets = [index.shapes.files_with_opcodes(key, side) for key in keys_needed(self._shape)]
        for each in parts_of(self._shape):
            is_global = isinstance(each, Literal) and each.text[0] == "@" and each.text.isascii()
            if is_global and (blocks := index.texts.blocks_holding(str(each)[1:])) is not None:
                sets.append(index.texts.files_of(blocks))
        return reduce(and_, sets)

    def matches(self, file: File, check_time: Callable[[], None]) -> Iterator[ShapeMatch]:
        """It reads no text. An instruction matches once, however many ways there are."""
        repeats, seen = self._project.index.texts.repeats(file), set()
        for side, files in self._files.items():
            flow = self._project.index.shapes.dataflow(file, side) if file.id in files else None
            for match in self._matches_in(flow, check_time) if flow else ():
                if (start := match.dataflow.start[match.root]) not in seen:
                    seen.add(start)
                    yield match
                    yield from _copies(match, repeats) if repeats else ()

    def _matches_in(self, flow: Dataflow, check_time: Callable[[], None]) -> Iterator[ShapeMatch]:
        matcher = Matcher(flow, check_time)
        for root in matcher.candidates(self._shape):
            if (steps := matcher.match(self._shape, root)) is not None:
                yield ShapeMatch(self, flow, root, steps)


def _copies(match: ShapeMatch, repeats: Repeats) -> Iterator[ShapeMatch]:
    for shift in repeats.shifts_to_copies(match.extent[0]):
        yield ShapeMatch(match.term, match.dataflow, match.root, match.steps, shift)


def _sides(term: tree.Shape) -> list[Side]:
    """Only `role:comment` leads into CHECK lines. No other kind or role tells code apart."""
    condition = tree.And(term.conditions)
    if (tree.IsRole(Role.COMMENT), False) not in tree.leaves(condition):
        return [Side.CODE]
    roles = {role for role in Role for kind in Kind if tree.admits(condition, kind, role)}
    return list(Side) if roles - {Role.COMMENT} else [Side.CHECKS]


def reads_checks(query: tree.Node) -> bool:
    shapes = (leaf for leaf, _ in tree.leaves(query) if isinstance(leaf, tree.Shape))
    return any(Side.CHECKS in _sides(each) for each in shapes)


def require_dataflows(project: Project) -> None:
    if not project.index.shapes.were_indexed:
        raise BadQueryError(
            f"an older LLXR indexed {project.name}, so it cannot be searched by shape: "
            "run `llxr index` again, or leave it out with project: or path:"
        )
