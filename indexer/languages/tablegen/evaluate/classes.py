"""What is known of a class whatever its arguments: its ancestors, and where each field is set."""

from typing import NamedTuple

from msgspec.structs import replace

from indexer.languages.tablegen.evaluate.catalog import Catalog
from indexer.languages.tablegen.tree import Definition, Node, Op
from indexer.model.records import Kind

MAX_LEVELS = 60
MAX_BASES = 500
"""The most bases that a class may have, with theirs. One that is named twice counts twice."""

_STEPS = Op.STEPS
AMENDING = frozenset({Op.AMEND, Op.SET_BITS})


class Step(NamedTuple):
    """One assignment of a field."""

    way: tuple[tuple[Node, Definition], ...]
    """Each base and its class, from the definition that was asked about to the one that assigns."""
    value: Node


def describe_too_large(names: set[str]) -> str:
    others = f" and {len(names) - 1:,} more have" if len(names) > 1 else " has"
    return f"{min(names)[:80]}{others} over {MAX_LEVELS} levels of classes or {MAX_BASES} bases"


class Classes:
    """Its answers spare a record from binding any class but those that a field is read through.

    A class that is past a bound, or in a cycle, is read without its bases. That depends on the
    class alone, and not on the order of the questions.
    """

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self.too_large: set[str] = set()
        """The classes that have been read without their bases."""
        self._named: dict[str, Definition | None] = {}
        self._ancestors: dict[str, frozenset[str]] = {}
        self._steps: dict[tuple[str, str], tuple[Step, ...]] = {}
        self._types: dict[tuple[str, str], str | None] = {}
        self._own_types: dict[int, tuple[Definition, dict[str, str]]] = {}
        """By the id of the definition, which it keeps alive."""

    def named(self, name: str) -> Definition | None:
        if name not in self._named:
            found = self._catalog.find(name, Kind.CLASS)
            self.ancestors(name)
            definition = found[0][1] if found else None
            if definition and name in self.too_large:
                definition = replace(definition, bases=[])
            self._named[name] = definition
        return self._named[name]

    def ancestors(self, name: str) -> frozenset[str]:
        """The class itself counts, even if the tree does not define it."""
        if name not in self._ancestors:
            if (ancestors := self._ancestors_within_bounds(name)) is None:
                self.too_large.add(name)
            self._ancestors[name] = frozenset(ancestors or [name])
        return self._ancestors[name]

    def _ancestors_within_bounds(self, name: str) -> set[str] | None:
        """Goes up level by level. A class may be on several, so the longest way sets the height."""
        ancestors, level, bases_left = {name}, {name}, MAX_BASES
        for _ in range(MAX_LEVELS):
            found = [self._catalog.find(each, Kind.CLASS) for each in level]
            lists = [each[0][1].bases for each in found if each]
            if (bases_left := bases_left - sum(map(len, lists))) < 0:
                break
            if not (level := {base.text for bases in lists for base in bases}):
                return ancestors
            ancestors |= level
        return None

    def steps(self, definition: Definition, field: str) -> tuple[Step, ...]:
        """Returns the last whole assignment of the field, and then those that amend it."""
        own: tuple[Step, ...] = ()
        if value := definition.values.get(field):
            if value.op is not _STEPS:
                return (Step((), value),)
            own = tuple([Step((), part) for part in value.parts])
            if own[0].value.op not in AMENDING:
                return own
        for base in reversed(definition.bases):
            if (steps := self._inherited(base.text, field)) and (parent := self.named(base.text)):
                return (*[Step(((base, parent), *way), value) for way, value in steps], *own)
        return own

    def _inherited(self, name: str, field: str) -> tuple[Step, ...]:
        if (name, field) not in self._steps:
            definition = self.named(name)
            self._steps[name, field] = self.steps(definition, field) if definition else ()
        return self._steps[name, field]

    def own_types(self, definition: Definition) -> dict[str, str]:
        """Returns the type of each field that it declares itself."""
        if not definition.fields:  # A `deftype` has a type, but no field.
            return {}
        if id(definition) not in self._own_types:
            types = dict(zip(definition.fields, definition.types, strict=False))
            self._own_types[id(definition)] = definition, types
        return self._own_types[id(definition)][1]

    def type_in(self, name: str, field: str) -> str | None:
        """Gives None if the class has no such field."""
        if (name, field) not in self._types:
            type_ = None
            if definition := self.named(name):
                type_ = self.own_types(definition).get(field)
                for base in reversed(definition.bases):
                    if type_ is None:
                        type_ = self.type_in(base.text, field)
            self._types[name, field] = type_
        return self._types[name, field]

    def types(self, definition: Definition) -> dict[str, str]:
        """Returns the type of every field, in the order of their declarations."""
        inherited: dict[str, dict[str, str]] = {}

        def gather(definition: Definition) -> dict[str, str]:
            types: dict[str, str] = {}
            for base in definition.bases:
                if base.text not in inherited:
                    parent = self.named(base.text)
                    inherited[base.text] = gather(parent) if parent else {}
                types |= inherited[base.text]
            return types | self.own_types(definition)

        return gather(definition)
