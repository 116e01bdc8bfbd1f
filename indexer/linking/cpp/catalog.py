"""Turns exported declarations into entities, and contexts into places."""

from abc import ABC, abstractmethod
from functools import cache, lru_cache

from msgspec import Struct, msgpack
from msgspec.structs import replace

from indexer.languages.cpp.records import Declaration, Frame, Trait, Tree
from indexer.linking.cpp.entities import (
    ALIAS,
    CLASS,
    FUNCTION_KINDS,
    MACRO,
    NAMESPACE,
    TYPE_KINDS,
    Entity,
    Found,
    Place,
    Scope,
    Type,
    key_of,
)
from indexer.linking.cpp.files import Files, is_source
from indexer.linking.cpp.memo import remembered
from indexer.linking.table import Table
from indexer.model import Kind

MACROS = "#define"
"""In place of an owner's name: macros belong to no scope."""

decode_export = msgpack.Decoder(list[Declaration]).decode
_Site = tuple[str, Declaration]
_ByOwner = dict[Scope, tuple[Entity, ...]]
_PRIVATE_IN_SOURCES = frozenset({Kind.TYPE, Kind.ENUMERATOR, Kind.ALIAS})


class Group(Struct, gc=False):
    """The declarations of one name in the scopes of one name."""

    sites: list[_Site]
    entities: _ByOwner | None = None
    """Kept here if they rest on no other name, which spares the memo most of its entries."""


def _owner_name(context: str) -> str:
    """The last name in a context, which is known without any lookup."""
    while context:
        context, _, frame = context.rpartition(Frame.SEPARATOR)
        if len(frame) > 1:
            return frame[1:].partition("#")[0]
    return ""


@lru_cache(1 << 14)
def _read_context(context: str) -> tuple[str, str]:
    """One string for all equal contexts, and the owner's name."""
    return context, _owner_name(context)


@lru_cache(1 << 12)
def _read_export(export: bytes) -> tuple[tuple[str, Declaration], ...]:
    """Each declaration, after its owner's name. Namespaces, macros and enumerators repeat."""
    read = []
    for declaration in decode_export(export):
        context, owner = _read_context(declaration.context)
        shared = replace(declaration, context=context)
        read.append((MACROS if declaration.kind == MACRO else owner, shared))
    return tuple(read)


def _rank(site: _Site) -> tuple[bool, bool, bool]:
    """A class is told best by its primary definition, a function where its defaults stand."""
    path, declaration = site
    is_bare = declaration.kind == CLASS and not declaration.traits & Trait.DEFINED
    return bool(declaration.traits & Trait.SPECIALIZATION), is_bare, is_source(path)


def _signature(declaration: Declaration) -> str:
    return repr(declaration.type) if declaration.kind == ALIAS else declaration.signature


def _enter(outer: Place, frame: str, name: str) -> Place:
    """The place inside one more frame. A qualifier is taken for a class."""
    path = outer.path
    if frame == Frame.ANONYMOUS:
        return replace(outer, home=path)
    if frame == Frame.CONST:
        return replace(outer, is_const=True)
    if frame == Frame.FUNCTION:
        scope = outer.scopes[0].child(name.partition("#")[0], False, f"{path} {name}")
        return Place(path, (scope, *outer.scopes), scope.home, outer.is_const)
    is_class = frame != Frame.NAMESPACE
    scope = outer.scopes[0].child(name, is_class, outer.home if is_class else "")
    return Place(path, (scope, *outer.scopes), outer.home)


class Catalog(Files, ABC):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self.root = Scope()
        self._sites: dict[str, dict[str, Group]] = {}
        self._common_places: dict[str, Place] = {}
        """Of the contexts that mean the same in every file."""
        self._path_set = cache(lambda path: frozenset([path]))

    @abstractmethod
    def type_of_tree(self, tree: Tree, place: Place) -> Type | None: ...
    @abstractmethod
    def type_of(self, entity: Entity) -> Type | None: ...
    @abstractmethod
    def unqualified(self, place: Place, name: str, types: bool) -> Found: ...

    def sites(self, name: str) -> dict[str, Group]:
        """Every declaration of the name, by its owner's name."""
        self.needs.add(name)
        if (sites := self._sites.get(name)) is not None:
            return sites
        if not (exports := self.exported(name)):
            return {}
        sites = self._sites[name] = {}
        for path, export in exports:
            for owner, declaration in _read_export(export):
                if owner in sites:
                    sites[owner].sites.append((path, declaration))
                else:
                    sites[owner] = Group([(path, declaration)])
        return sites

    def place(self, path: str, context: str) -> Place:
        if (common := self._common_places.get(context)) is not None:
            return Place(path, common.scopes, "", common.is_const)
        if Frame.QUALIFIER in context:
            return self._qualified_place(path, context) or Place(path, (self.root,))
        place = Place(path, (self.root,))
        for frame in context.split(Frame.SEPARATOR)[1:]:
            place = _enter(place, Frame.SEPARATOR + frame[0], frame[1:])
        if not place.home:
            self._common_places[context] = place
        return place

    @remembered(None)
    def _qualified_place(self, path: str, context: str) -> Place | None:
        outer_context, _, rest = context.rpartition(Frame.SEPARATOR)
        frame, name = Frame.SEPARATOR + rest[0], rest[1:]
        outer = self.place(path, outer_context)
        if frame == Frame.QUALIFIER:
            for entity in self.unqualified(outer, name, True).entities:
                if (type_ := self.type_of(entity)) and type_.scope:
                    return Place(path, self._chain(type_.scope, outer), type_.scope.home)
        return _enter(outer, frame, name)

    def _chain(self, innermost: Scope, outer: Place) -> tuple[Scope, ...]:
        scopes = []
        scope: Scope | None = innermost
        while scope and scope not in outer.scopes:
            scopes.append(scope)
            scope = scope.parent
        return (*scopes, *outer.scopes) if scopes else (innermost, *outer.scopes)

    def home_of(self, path: str, declaration: Declaration, place: Place) -> str:
        if declaration.kind == NAMESPACE:
            return ""
        is_private = declaration.traits & Trait.STATIC or declaration.kind == MACRO
        if declaration.kind in _PRIVATE_IN_SOURCES:
            is_private = is_source(path) and not place.scopes[0].is_class
        return place.home or (path if is_private else "")

    def owned(self, owner_name: str, name: str) -> _ByOwner:
        """The entities of that name in each scope that is called `owner_name`."""
        group = self.sites(name).get(owner_name)
        if group is None:
            return {}
        if group.entities is None:
            for _, declaration in group.sites:
                if Frame.QUALIFIER in declaration.context:
                    return self._owned_through_qualifiers(owner_name, name)
            group.entities = self._entities(name, group.sites)
        return group.entities

    @remembered({})
    def _owned_through_qualifiers(self, owner_name: str, name: str) -> _ByOwner:
        return self._entities(name, self.sites(name)[owner_name].sites)

    def _entities(self, name: str, sites: list[_Site]) -> _ByOwner:
        symbols: dict[tuple[Scope, str, object, bool], list[_Site]] = {}
        for site in sorted(sites, key=_rank) if len(sites) > 1 else sites:
            path, declaration = site
            place, kind = self.place(path, declaration.context), declaration.kind
            home = self.home_of(path, declaration, place)
            family = kind if kind in TYPE_KINDS else _signature(declaration)
            identity = (place.scopes[0], home, family, kind in FUNCTION_KINDS)
            symbols.setdefault(identity, []).append(site)
        by_owner: dict[Scope, list[Entity]] = {}
        for (owner, home, _, _), own in symbols.items():
            path, first = own[0]
            if len(own) == 1:
                paths, is_shared = self._path_set(path), not is_source(path)
            else:
                paths = frozenset([path for path, _ in own])
                is_shared = not all(map(is_source, paths))
            key = key_of(owner, name, first.kind, _signature(first), home)
            entity = Entity(name, key, first.kind, first, owner, home, tuple(own), paths, is_shared)
            by_owner.setdefault(owner, []).append(entity)
        return {owner: tuple(found) for owner, found in by_owner.items()}

    def own(self, scope: Scope, name: str) -> tuple[Entity, ...]:
        """What the scope itself declares."""
        group = self.sites(name).get(scope.name)
        if group is None:
            return ()
        return (group.entities or self.owned(scope.name, name)).get(scope, ())
