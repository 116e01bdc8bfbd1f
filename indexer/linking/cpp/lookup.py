"""Name lookup: through enclosing scopes, bases, using-directives and using-declarations."""

from abc import ABC, abstractmethod

from msgspec import msgpack

from indexer.languages.cpp.records import USING_NAMESPACE, Declaration, Frame, Op, Trait, Tree
from indexer.linking.cpp.entities import (
    FUNCTION_KINDS,
    NOTHING,
    TYPE_KINDS,
    Entity,
    Found,
    Place,
    Scope,
    Type,
    key_of,
    substitute,
)
from indexer.linking.cpp.files import Files, is_source
from indexer.linking.cpp.memo import remembered
from indexer.linking.table import Table
from indexer.model import Kind

MACROS = "#define"
"""In place of an owner's name: macros belong to no scope."""

_decode = msgpack.Decoder(list[Declaration]).decode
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


class Lookup(Files, ABC):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self.root = Scope()

    @abstractmethod
    def type_of_tree(self, tree: Tree, place: Place) -> Type | None: ...
    @abstractmethod
    def type_of(self, entity: Entity) -> Type | None: ...

    @remembered({})
    def sites(self, name: str) -> dict[str, _Sites]:
        """Every declaration of the name, by its owner's name."""
        sites: dict[str, _Sites] = {}
        for path, export in self.exported(name):
            for declaration in _decode(export):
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
            return outer._replace(home=path)
        if frame == Frame.CONST:
            return outer._replace(is_const=True)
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
                entities[identity] = Entity(name, key, owner, home, [])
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

    @remembered(None)
    def class_entity(self, scope: Scope) -> Entity | None:
        for entity in self.own(scope.parent, scope.name) if scope.parent else ():
            if entity.kind in (Kind.CLASS, Kind.ENUM) and entity.home == scope.home:
                return entity
        return None

    @remembered(())
    def bases(self, scope: Scope) -> tuple[Type | None, ...]:
        """In terms of the class's own template parameters. None stands for an unknown one."""
        entity = self.class_entity(scope)
        bases: list[Type | None] = []
        for path, declaration in entity.sites if entity else ():
            for tree in declaration.bases:
                base = self.type_of_tree(tree, self.place(path, declaration.context))
                if not (base and (base.scope is scope or base in bases)):
                    bases.append(base)
        return tuple(bases)

    @remembered(())
    def ancestors(self, scope: Scope) -> tuple[Scope, ...]:
        """The class and its bases, level by level."""
        scopes = [scope]
        for ancestor in scopes:
            scopes += [
                b.scope for b in self.bases(ancestor) if b and b.scope and b.scope not in scopes
            ]
        return tuple(scopes)

    @remembered(())
    def _template(self, scope: Scope) -> tuple[tuple[str, Type | None], ...]:
        entity = self.class_entity(scope)
        if entity is None:
            return ()
        path, declaration = entity.sites[0]
        place = self.place(path, declaration.context)
        return tuple((name, self.type_of_tree(tree, place)) for name, tree in declaration.template)

    def bindings(self, type_: Type | None) -> dict[str, Type | None]:
        """What each template parameter of the type's class stands for."""
        bindings: dict[str, Type | None] = {}
        if type_ and type_.scope and (arguments := type_.arguments):
            for i, (name, default) in enumerate(self._template(type_.scope)):
                bindings[name] = (
                    arguments[i] if i < len(arguments) else substitute(default, bindings)
                )
        return bindings

    @remembered(NOTHING)
    def _class_member(self, scope: Scope, name: str) -> Found:
        """Its `owner` is in terms of the class's own parameters, and None for the class itself."""
        if entities := self.own(scope, name):
            if any(entity.kind == Kind.ALIAS for entity in entities):
                return self._through_usings(entities)
            return Found(entities)
        if name == scope.name and (entity := self.class_entity(scope)):
            return Found((entity,))
        if not self.sites(name):
            return NOTHING
        for base in self.bases(scope):
            if base and base.scope and (found := self.member(base, name)).entities:
                return found
        return NOTHING

    def member(self, type_: Type, name: str) -> Found:
        """Looks a name up in a class and its bases."""
        assert type_.scope
        entities, owner = self._class_member(type_.scope, name)
        if not entities:
            return NOTHING
        if owner is None:
            return Found(entities, type_)
        if owner.arguments and type_.arguments:
            owner = substitute(owner, self.bindings(type_))
        return Found(entities, owner)

    def _through_usings(self, entities: tuple[Entity, ...]) -> Found:
        found = [entity for entity in entities if entity.kind != Kind.ALIAS]
        hidden = {entity.declaration.signature for entity in found if entity.owner.is_class}
        owner = None
        for entity in entities:
            if entity.kind == Kind.ALIAS:
                used = self._used(entity)
                owner = owner if found else used.owner
                found += [e for e in used.entities if e.declaration.signature not in hidden]
        return Found(tuple(dict.fromkeys(found)), owner)

    @remembered(NOTHING)
    def _used(self, using: Entity) -> Found:
        path, declaration = using.sites[0]
        op, name, *operands = declaration.type
        if op == Op.GLOBAL:
            return self.qualified(Type(self.root), name, path)
        place = self.place(path, declaration.context)
        owner = self.type_of_tree(operands[0], place) if operands else None
        return self.qualified(owner, name, path) if owner and owner.scope else NOTHING

    def qualified(self, type_: Type, name: str, path: str) -> Found:
        """Looks up `type::name`, as the file at `path` sees it."""
        scope = type_.scope
        assert scope
        if not scope.is_class:
            return self._in_namespace(scope, name, path)
        found = self.member(type_, name)
        if not found.entities and scope.parent:
            entity = self.class_entity(scope)
            if entity and entity.kind == Kind.ENUM:
                around = self.own(scope.parent, name)
                return Found(self.visible([e for e in around if e.kind == Kind.ENUMERATOR], path))
        return found

    def _in_namespace(self, scope: Scope, name: str, path: str) -> Found:
        found = self._visible_in((scope,), name, path, False)
        if found.entities:
            return found
        nominated = self._nominated_by_headers(scope)
        if scope is self.root:
            nominated += tuple(used for _, used in self._directives(path))
        return self._visible_in(nominated, name, path, False)

    def _visible_in(self, scopes: tuple[Scope, ...], name: str, path: str, types: bool) -> Found:
        sites = self.sites(name)
        entities = [
            entity
            for scope in scopes
            if scope.name in sites
            for entity in self.owned(scope.name, name).get(scope, ())
            if (entity.is_shared or path in entity.paths)
            and (not types or entity.kind in TYPE_KINDS or entity.kind == Kind.ALIAS)
        ]
        if not entities:
            return NOTHING
        visible = self.visible(entities, path)
        if any(entity.kind == Kind.ALIAS for entity in visible):
            return self._through_usings(visible)
        return Found(visible)

    def visible(self, entities: list[Entity], path: str) -> tuple[Entity, ...]:
        """Among namesakes, those that the file declares or includes, if there are any."""
        if len(entities) > 1:
            reachable = self.reachable(path)
            entities = [e for e in entities if not reachable.isdisjoint(e.paths)] or entities
        return tuple(entities)

    @remembered(())
    def _nominated_by_headers(self, scope: Scope) -> tuple[Scope, ...]:
        """At the top level, a header's directive binds only those who include it."""
        sites = self.sites(USING_NAMESPACE).get(scope.name, []) if scope.parent else []
        nominated = [
            self._nominee(path, declaration, [])
            for path, declaration in sites
            if self.place(path, declaration.context).scopes[0] is scope
        ]
        return tuple(dict.fromkeys(filter(None, nominated)))

    @remembered(())
    def _directives(self, path: str) -> tuple[tuple[Scope, Scope], ...]:
        """For each using-directive of the file, where it stands and what it nominates."""
        directives: list[tuple[Scope, Scope]] = []
        for _, export in self.exported(f"{USING_NAMESPACE} {path}"):
            for declaration in _decode(export):
                if nominee := self._nominee(path, declaration, [used for _, used in directives]):
                    directives.append((self.place(path, declaration.context).scopes[0], nominee))
        return tuple(directives)

    def _nominee(self, path: str, directive: Declaration, earlier: list[Scope]) -> Scope | None:
        """Follows namespaces alone, because full lookup needs the directives."""
        names = []
        tree = directive.type
        while tree[0] == Op.SCOPED:
            names.append(tree[1])
            tree = tree[2]
        names.append(tree[1])
        for scope in (*self.place(path, directive.context).scopes, *earlier):
            for name in reversed(names):
                if not any(entity.kind == Kind.NAMESPACE for entity in self.own(scope, name)):
                    break
                scope = scope.child(name, False, "")
            else:
                return scope
        return None

    @remembered(())
    def _levels(self, path: str, scopes: tuple[Scope, ...]) -> tuple[tuple[Scope, ...], ...]:
        """Each enclosing scope, with the namespaces whose names appear to be declared in it."""
        nominated = [used for where, used in self._directives(path) if where in scopes]
        for scope in (*scopes, *nominated):
            if not scope.is_class:
                nominated += self._nominated_by_headers(scope)
        waiting = [scope for scope in dict.fromkeys(nominated) if scope not in scopes]
        levels = []
        for scope in scopes:
            joined = [used for used in waiting if used.prefix.startswith(scope.prefix)]
            waiting = [used for used in waiting if used not in joined]
            levels.append((scope, *joined))
        return tuple(levels)

    def unqualified(self, place: Place, name: str, types: bool) -> Found:
        """Looks a bare name up from the inside out. With `types`, other names hide nothing."""
        path = place.path
        if not self.sites(name):
            return NOTHING
        unseen = NOTHING
        for level in self._levels(path, place.scopes):
            if level[0].is_class:
                found = self._class_member(level[0], name)
                if found.entities and (not types or found.entities[0].kind in TYPE_KINDS):
                    return found
                continue
            found = self._visible_in(level, name, path, types)
            if not found.entities:
                continue
            if len(self.sites(name)) == 1 or self.is_seen(found.entities, path):
                return found
            unseen = unseen if unseen.entities else found
        return unseen

    def is_seen(self, entities: tuple[Entity, ...], path: str) -> bool:
        if path in entities[0].paths:
            return True
        reachable = self.reachable(path)
        return any(not reachable.isdisjoint(entity.paths) for entity in entities)
