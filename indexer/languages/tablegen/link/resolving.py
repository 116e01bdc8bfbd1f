"""Says which symbol a used name is.

Many back ends define the same name. The file itself wins, then what it includes, its folder, a
folder above it or under `include/`, and last the nearest path. A field is sought in the classes of
its record or value, and where that fails, the nearest fields of its name are candidates.
"""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from msgspec import msgpack

from indexer.languages.linking.links import UNRESOLVED, link_to
from indexer.languages.tablegen.evaluate.catalog import Catalog, key_of
from indexer.languages.tablegen.evaluate.classes import MAX_BASES
from indexer.languages.tablegen.evaluate.records import bases_of
from indexer.languages.tablegen.evaluate.values import Record
from indexer.languages.tablegen.tree import FIELD, Node, Op, Path
from indexer.model.records import Kind, Link, Resolution

MAX_GLOBALS = 8
"""The most global variables that are followed to find a type."""


class _Field(NamedTuple):
    key: int
    type: str


class _Template(NamedTuple):
    """A class, a record or a multiclass."""

    path: str
    name: str
    types: dict[str, str]
    """Those of its own fields."""
    bases: list[str]
    """A multiclass counts as derived from its records' classes."""


def _class_in(type_: str) -> str:
    """A list counts as one of its items."""
    return type_.rpartition("<")[2].rstrip(">")


def _bases_within(statements: list[Node] | tuple[Node, ...]) -> Iterator[Node]:
    for node in statements:
        if node.definition:
            yield from node.definition.bases
        elif node.op in (Op.BLOCK, Op.FOREACH, Op.IF):
            yield from _bases_within(node.parts)


class Resolver:
    def __init__(self, catalog: Catalog, generated: dict[str, Record]) -> None:
        """`generated` has the records of this file that took evaluating."""
        self._catalog, self._generated = catalog, generated
        self.too_large: set[str] = set()
        """The templates whose farther bases have not been searched for a field."""
        self._owners: dict[tuple[str, ...], list[_Template]] = {}
        self._templates: dict[str, _Template | None] = {}
        self._fields_named: dict[str, Link] = {}

    def name(self, name: str, kind: Kind, classes: tuple[str, ...]) -> Link:
        catalog = self._catalog
        if kind is Kind.PARAMETER:
            return self._parameter(name, classes[0])
        if classes and (inherited := self._field(name, classes)):
            return link_to([inherited.key])
        if kind is Kind.UNKNOWN and name in self._generated:
            return link_to([key_of(catalog.path, Kind.RECORD, name)])
        if kind is not Kind.FIELD:
            found = catalog.find(name, kind)
            if not found and kind is Kind.MULTICLASS:  # a `defm` may end with classes
                found = catalog.find(name, Kind.CLASS)
            if found or kind is not Kind.UNKNOWN:
                keys = [key_of(path, definition.kind, name) for path, definition in found]
                return link_to(keys, self._certainty(found[0][0]) if found else Resolution.NONE)
        return self._any_field(name)

    def member(self, name: str, classes: tuple[str, ...], path: Path) -> Link:
        found = self._field(name, self._type_of(path, classes, MAX_GLOBALS))
        return link_to([found.key]) if found else self._any_field(name)

    def outer_let(self, name: str, records: list[tuple[str, ...]]) -> Link:
        """The records within may have the field from different classes."""
        keys = [found.key for classes in records if (found := self._field(name, classes))]
        return link_to(list(dict.fromkeys(keys))) if keys else self._any_field(name)

    def _certainty(self, path: str) -> Resolution:
        return Resolution.EXACT if self._catalog.includes(path) else Resolution.INFERRED

    def _parameter(self, name: str, template: str) -> Link:
        for kind in (Kind.CLASS, Kind.MULTICLASS):
            for path, definition in self._catalog.find(template, kind)[:1]:
                for each in definition.parameters:
                    if each.text == name and each.parts[0].op is not Op.UNKNOWN:
                        key = key_of(path, Kind.PARAMETER, name, template)
                        return link_to([key], self._certainty(path))
        return UNRESOLVED

    def _any_field(self, name: str) -> Link:
        if name not in self._fields_named:
            catalog = self._catalog
            keys = [
                key_of(path, Kind.FIELD, name, owner)
                for path, owners in catalog.nearest(catalog.exported(FIELD + name))
                for owner in msgpack.decode(owners)
            ]
            self._fields_named[name] = link_to(keys, Resolution.CANDIDATES)
        return self._fields_named[name]

    def _type_of(self, path: Path, classes: tuple[str, ...], globals_left: int) -> tuple[str, ...]:
        """Returns the classes of the value at the end of the path."""
        if not path:
            return ()
        first, *fields = path
        if not self._field(first, classes):
            classes = self._type_of_global(first, globals_left)
        else:
            fields.insert(0, first)
        for name in fields:
            classes = (_class_in(found.type),) if (found := self._field(name, classes)) else ()
        return classes

    def _type_of_global(self, name: str, globals_left: int) -> tuple[str, ...]:
        if name in self._generated:
            return tuple(bases_of(self._generated[name]))
        for _, definition in self._catalog.find(name, Kind.UNKNOWN)[:1]:
            if definition.kind is Kind.GLOBAL and globals_left:
                return self._type_of(tuple(definition.types), (), globals_left - 1)
        return (name,)

    def _field(self, name: str, classes: tuple[str, ...]) -> _Field | None:
        if classes not in self._owners:
            self._owners[classes] = [each for each in self._ancestors(classes) if each.types]
        for owner in self._owners[classes]:
            if name in owner.types:
                return _Field(key_of(owner.path, Kind.FIELD, name, owner.name), owner.types[name])
        return None

    def _ancestors(self, classes: tuple[str, ...]) -> Iterator[_Template]:
        """Yields the nearest first."""
        waiting, seen = list(classes[: MAX_BASES + 1]), set[str]()
        for count, name in enumerate(waiting):
            if count == MAX_BASES:
                self.too_large.add(classes[0])
                return
            if name not in seen and (template := self._template(name)):
                seen.add(name)
                yield template
                waiting += template.bases[: MAX_BASES + 1 - len(waiting)]

    def _template(self, name: str) -> _Template | None:
        if name not in self._templates:
            self._templates[name] = None
            find = self._catalog.find
            found = find(name, Kind.CLASS) or find(name, Kind.UNKNOWN)
            for path, definition in found[:1] or find(name, Kind.MULTICLASS)[:1]:
                types = dict(zip(definition.fields, definition.types, strict=False))
                bases = chain(definition.bases, _bases_within(definition.body))
                names = dict.fromkeys(base.text for base in bases)
                self._templates[name] = _Template(path, name, types, list(names))
        return self._templates[name]
