"""Turns exported declarations into entities, and contexts into places."""

from abc import ABC, abstractmethod

from msgspec import msgpack
from msgspec.structs import replace

from indexer.languages.cpp.records import Declaration, Frame, Trait, Tree
from indexer.linking.cpp.entities import (
    FUNCTION_KINDS,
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
_Sites = list[tuple[str, Declaration]]


def _owner_name(context: str) -> str:
    """The last name in a context, which is known without any lookup."""
    while context:
        context, _, frame = context.rpartition(Frame.SEPARATOR)
        if len(frame) > 1:
            return frame[1:].partition("#")[0]
    return ""


def _rank(site: tuple[str, Declaration]) -> tuple[bool, bool, bool]:
    """A class is told best by its primary definition, a function where its defaults stand."""
    path, declaration = site
    is_bare = declaration.kind == Kind.CLASS and not declaration.traits & Trait.DEFINED
    return bool(declaration.traits & Trait.SPECIALIZATION), is_bare, is_source(path)


class Catalog(Files, ABC):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self.root = Scope()
        self._sites: dict[str, dict[str, _Sites]] = {}

    @abstractmethod
    def type_of_tree(self, tree: Tree, place: Place) -> Type | None: ...
    @abstractmethod
    def type_of(self, entity: Entity) -> Type | None: ...
    @abstractmethod
    def unqualified(self, place: Place, name: str, types: bool) -> Found: ...

    def sites(self, name: str) -> dict[str, _Sites]:
        """Every declaration of the name, by its owner's name."""
        self.needs.add(name)
        if (sites := self._sites.get(name)) is not None:
            return sites
        sites = self._sites[name] = {}
        for path, export in self.exported(name):
            for declaration in decode_export(export):
                is_macro = declaration.kind == Kind.MACRO
                owner = MACROS if is_macro else _owner_name(declaration.context)
                sites.setdefault(owner, []).append((path, declaration))
        return sites

    @remembered(None)
    def _place(self, path: str, context: str) -> Place | None:
        outer_context, _, rest = context.rpartition(Frame.SEPARATOR)
        frame, name = Frame.SEPARATOR + rest[0], rest[1:]
        outer = self.place(path, outer_context)
        if frame == Frame.ANONYMOUS:
            return replace(outer, home=path)
        if frame == Frame.CONST:
            return replace(outer, is_const=True)
        if frame == Frame.FUNCTION:
            scope = outer.scopes[0].child(name.partition("#")[0], False, f"{path} {name}")
            return Place(path, (scope, *outer.scopes), scope.home, outer.is_const)
        if frame == Frame.QUALIFIER:
            for entity in self.unqualified(outer, name, True).entities:
                if (type_ := self.type_of(entity)) and type_.scope:
                    return Place(path, self._chain(type_.scope, outer), type_.scope.home)
        is_class = frame != Frame.NAMESPACE
        scope = outer.scopes[0].child(name, is_class, outer.home if is_class else "")
        return Place(path, (scope, *outer.scopes), outer.home)

    def place(self, path: str, context: str) -> Place:
        return (context and self._place(path, context)) or Place(path, (self.root,))

    def _chain(self, innermost: Scope, outer: Place) -> tuple[Scope, ...]:
        scopes = []
        scope: Scope | None = innermost
        while scope and scope not in outer.scopes:
            scopes.append(scope)
            scope = scope.parent
        return (*scopes, *outer.scopes) if scopes else (innermost, *outer.scopes)

    def home_of(self, path: str, declaration: Declaration, place: Place) -> str:
        if declaration.kind == Kind.NAMESPACE:
            return ""
        is_private = declaration.traits & Trait.STATIC or declaration.kind == Kind.MACRO
        if declaration.kind in (Kind.TYPE, Kind.ENUMERATOR, Kind.ALIAS):
            is_private = is_source(path) and not place.scopes[0].is_class
        return place.home or (path if is_private else "")

    @remembered({})
    def owned(self, owner_name: str, name: str) -> dict[Scope, tuple[Entity, ...]]:
        """The entities of that name in each scope that is called `owner_name`."""
        entities: dict[tuple[Scope, str, str, bool, bool], Entity] = {}
        for path, declaration in sorted(self.sites(name).get(owner_name, ()), key=_rank):
            place = self.place(path, declaration.context)
            owner, kind, signature = place.scopes[0], declaration.kind, declaration.signature
            home = self.home_of(path, declaration, place)
            if kind == Kind.ALIAS:
                signature = repr(declaration.type)
            family = kind.name if kind in TYPE_KINDS else signature
            identity = (owner, family, home, kind in FUNCTION_KINDS, kind in TYPE_KINDS)
            if identity not in entities:
                key = key_of(owner, name, kind, signature, home)
                entities[identity] = Entity(name, key, kind, declaration, owner, home, [])
            entities[identity].sites.append((path, declaration))
        by_owner: dict[Scope, list[Entity]] = {}
        for entity in entities.values():
            entity.paths = frozenset([path for path, _ in entity.sites])
            entity.is_shared = not all(map(is_source, entity.paths))
            by_owner.setdefault(entity.owner, []).append(entity)
        return {owner: tuple(found) for owner, found in by_owner.items()}

    def own(self, scope: Scope, name: str) -> tuple[Entity, ...]:
        """What the scope itself declares."""
        if scope.name not in self.sites(name):
            return ()
        return self.owned(scope.name, name).get(scope, ())
