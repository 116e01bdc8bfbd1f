"""What each back end's records say about selection, joined across its files by their names."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from posixpath import basename, dirname
from typing import TypeVar

from msgspec import msgpack
from pyroaring import BitMap

from app.queries.workspace.project import Project
from indexer.caching import cached
from indexer.languages.cpp.idioms.lowering import required_getters
from indexer.languages.tablegen.evaluate.selection import (
    Feature,
    Match,
    Pattern,
    Selection,
)
from indexer.registry import TABLEGEN
from indexer.store.parts import File, Part, Step
from indexer.store.reader import Index

Key = TypeVar("Key")
Item = TypeVar("Item")

MAX_NESTING = 40
"""Fragments are followed to this depth."""


@dataclass(frozen=True, slots=True, eq=False)
class Placed:
    file: File
    pattern: Pattern


class BackEnd:
    """An *operator* is an opcode such as `ISD::ADD`, or a node's, intrinsic's or fragment's record.

    What no back end holds is gathered in one that has no folder, and that the others fall back on.
    """

    def __init__(self, folder: str, files: dict[File, Selection], shared: "BackEnd | None") -> None:
        self.folder, self.name = folder, basename(folder)
        self.patterns = [Placed(file, p) for file, each in files.items() for p in each.patterns]
        self.unread = sum(each.unread for each in files.values())
        self.fragments: dict[str, Match] = {}
        self.opcodes: dict[str, str] = {}
        self.conditions: dict[str, str] = {}
        self.features: dict[str, Feature] = {}
        for each in files.values():
            self.fragments |= each.fragments
            self.opcodes |= each.opcodes
            self.conditions |= each.conditions
            self.features |= each.features
        self._shared = shared
        self._expanded: dict[str, dict[str, bool]] = {}

    def holds(self, file: File) -> bool:
        return file.path.startswith(f"{self.folder}/")

    def operators(self, match: Match, depth: int = 0) -> dict[str, bool]:
        """Gives all that the match stands for, and whether each can be its root."""
        found = {each: False for name in match.inner for each in self.expanded(name, depth)}
        for name in match.roots:
            for each, is_root in self.expanded(name, depth).items():
                found[each] = is_root or found.get(each, False)
        return found

    def expanded(self, name: str, depth: int = 0) -> dict[str, bool]:
        if name not in self._expanded:
            found = {name: True}
            if name in self.opcodes:
                found[self.opcodes[name]] = True
            elif name not in self.fragments:
                found = self._shared.expanded(name, depth) if self._shared else found
            elif depth < MAX_NESTING:
                self._expanded[name] = found  # This ends a cycle.
                found = self.operators(self.fragments[name], depth + 1) | found
            self._expanded[name] = found
        return self._expanded[name]

    @cached
    def _by_match(self) -> dict[Match, list[Placed]]:
        return _grouped((each.pattern.match, each) for each in self.patterns)

    @cached
    def _by_operator(self) -> dict[str, list[tuple[Match, bool]]]:
        return _grouped(
            (operator, (match, is_root))
            for match in self._by_match
            for operator, is_root in self.operators(match).items()
        )

    def matching(self, operator: str, *, at_root: bool) -> list[Placed]:
        """The plainest patterns come first."""
        matches = (m for m, is_root in self._by_operator.get(operator, ()) if is_root == at_root)
        return sorted((each for match in matches for each in self._by_match[match]), key=_intricacy)

    @cached
    def by_instruction(self) -> dict[str, list[Placed]]:
        return _grouped((name, e) for e in self.patterns for name in e.pattern.instructions)

    def _predicates_of(self, instruction: str) -> list[str]:
        """Gives those that all of its patterns have."""
        first, *rest = [e.pattern.predicates for e in self.by_instruction.get(instruction, ())] or [
            ()
        ]
        return [name for name in first if name and all(name in each for each in rest)]

    @cached
    def _features_by_getter(self) -> dict[str, str]:
        """A getter is named after the feature's field, or else after its flag."""
        named = self.features.items()
        flags = {f"has{''.join(filter(str.isalnum, e.flag))}".lower(): name for name, e in named}
        return flags | {each.field.lower(): name for name, each in reversed(named)}

    def required(self, name: str) -> list[str]:
        """Gives an instruction's predicates and their features, or a predicate's features."""
        predicates = self._predicates_of(name)
        features = (each for p in (*predicates, name) for each in self.features_of.get(p, ()))
        return list(dict.fromkeys((*predicates, *features)))

    @cached
    def requiring(self) -> dict[str, list[str]]:
        names = (*self.conditions, *self.by_instruction)
        return _grouped((each, name) for name in names for each in self.required(name))

    @cached
    def features_of(self) -> dict[str, list[str]]:
        return {predicate: self._features(predicate) for predicate in self.conditions}

    def _features(self, predicate: str) -> list[str]:
        """Where its getters are written by hand, `HasX` is taken to mean `FeatureX`."""
        getters = required_getters(self.conditions[predicate])
        found = (self._features_by_getter.get(each.lower()) for each in getters)
        namesake = "Feature" + predicate.removeprefix("Has")
        is_named = getters and predicate.startswith("Has") and namesake in self.features
        return list(dict.fromkeys(filter(None, found))) or ([namesake] if is_named else [])


class BackEnds:
    def __init__(self, files: dict[File, Selection]) -> None:
        self.files, self.is_empty = files, not files
        self.intrinsic_names = {k: v for e in files.values() for k, v in e.intrinsic_names.items()}
        self.intrinsics_by_name = {name: record for record, name in self.intrinsic_names.items()}
        self.builtins = {k: v for each in files.values() for k, v in each.builtins.items()}
        folders = {dirname(f.path) for f, each in files.items() if each.has_target or each.patterns}
        parts: dict[str | None, dict[File, Selection]] = defaultdict(dict)
        for file, each in files.items():
            around = (folder for folder in folders if f"{file.path}/".startswith(f"{folder}/"))
            parts[min(around, key=len, default=None)][file] = each
        self.shared = BackEnd("", parts.pop(None, {}), None)
        self._all = [BackEnd(folder or "", own, self.shared) for folder, own in parts.items()]

    def __iter__(self) -> Iterator[BackEnd]:
        return iter(self._all)

    def holding(self, file: File) -> BackEnd | None:
        return next((each for each in self._all if each.holds(file)), None)

    @cached
    def intrinsics_by_builtin(self) -> dict[str, list[str]]:
        return _grouped((name, record) for record, names in self.builtins.items() for name in names)


@cached
def back_ends(project: Project) -> BackEnds:
    """The records of tests are left out."""
    index, paths = project.index, project.paths
    ids = paths.ids_by_language.get(TABLEGEN.name, BitMap()) - paths.test_ids
    files = sorted(map(index.file_by_id.__getitem__, ids), key=lambda file: file.path)
    keys = project.with_records(Part.PATTERNS, files)
    read = project.kept.each(Selection, keys, lambda key: _selection(index, key[0]))
    selections = {file: each for (file, _), each in read.items() if each is not None}
    return project.kept.value(BackEnds, keys, lambda: BackEnds(selections))


def _selection(index: Index, file: File) -> Selection | None:
    if stored := index.shapes.patterns(file):
        return msgpack.decode(stored, type=Selection)
    has_failed = any(each.step in (Step.ANALYSIS, Step.PATTERNS) for each in file.problems)
    return Selection(unread=1) if has_failed else None


def _intricacy(placed: Placed) -> tuple[int, int, int]:
    """The name of a plain instruction is shorter than those of its variants."""
    pattern = placed.pattern
    length = sum(map(len, pattern.instructions[:1])) or sys.maxsize
    return len(pattern.match.inner), len(pattern.predicates), length


def _grouped(pairs: Iterable[tuple[Key, Item]]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for key, item in pairs:
        groups.setdefault(key, []).append(item)
    return groups
