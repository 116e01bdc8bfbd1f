"""Name lookup: through enclosing scopes, using-directives and using-declarations."""

from indexer.languages.cpp.records import USING_NAMESPACE, Declaration, Op
from indexer.linking.cpp.catalog import decode_export
from indexer.linking.cpp.classes import Classes
from indexer.linking.cpp.entities import (
    ALIAS,
    NAMESPACE,
    NOTHING,
    TYPE_KINDS,
    Entity,
    Found,
    Place,
    Scope,
    Type,
    has_alias,
)
from indexer.linking.cpp.memo import remembered
from indexer.model import Kind


class Lookup(Classes):
    def through_usings(self, entities: tuple[Entity, ...]) -> Found:
        found = [entity for entity in entities if entity.kind != ALIAS]
        hidden = {entity.declaration.signature for entity in found if entity.owner.is_class}
        owner = None
        for entity in entities:
            if entity.kind == ALIAS:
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
        nominated += tuple([used for where, used in self._directives(path) if where is scope])
        return self._visible_in(tuple(dict.fromkeys(nominated)), name, path, False)

    def _visible_in(self, scopes: tuple[Scope, ...], name: str, path: str, types: bool) -> Found:
        sites = self.sites(name)
        entities = []
        for scope in scopes:
            if scope.name in sites:
                for entity in self.own(scope, name):
                    is_wanted = not types or entity.kind in TYPE_KINDS or entity.kind == ALIAS
                    if is_wanted and (entity.is_shared or path in entity.paths):
                        entities.append(entity)
        if not entities:
            return NOTHING
        visible = self.visible(entities, path)
        return self.through_usings(visible) if has_alias(visible) else Found(visible)

    def visible(self, entities: list[Entity], path: str) -> tuple[Entity, ...]:
        """Among namesakes, those that the file declares or includes, if there are any."""
        if len(entities) > 1:
            reachable = self.reachable(path)
            entities = [e for e in entities if not reachable.isdisjoint(e.paths)] or entities
        return tuple(entities)

    @remembered(())
    def _nominated_by_headers(self, scope: Scope) -> tuple[Scope, ...]:
        """At the top level, a header's directive binds only those who include it."""
        group = self.sites(USING_NAMESPACE).get(scope.name) if scope.parent else None
        nominated = [
            self._nominee(path, declaration, [])
            for path, declaration in (group.sites if group else ())
            if self.place(path, declaration.context).scopes[0] is scope
        ]
        return tuple(dict.fromkeys(filter(None, nominated)))

    @remembered(())
    def _directives(self, path: str) -> tuple[tuple[Scope, Scope], ...]:
        """For each using-directive of the file, where it stands and what it nominates."""
        directives: list[tuple[Scope, Scope]] = []
        for _, export in self.exported(f"{USING_NAMESPACE} {path}"):
            for declaration in decode_export(export):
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
                if not any(entity.kind == NAMESPACE for entity in self.own(scope, name)):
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
        if not (sites := self.sites(name)):
            return NOTHING
        unseen = NOTHING
        for level in self._levels(path, place.scopes):
            if level[0].is_class:
                found = (
                    self.class_member(level[0], name) if self.may_have(level[0], name) else NOTHING
                )
                if found.entities and (not types or found.entities[0].kind in TYPE_KINDS):
                    return found
                continue
            if len(level) == 1 and level[0].name not in sites:
                continue
            found = self._visible_in(level, name, path, types)
            if not found.entities:
                continue
            if len(sites) == 1 or self.is_seen(found.entities, path):
                return found
            unseen = unseen if unseen.entities else found
        return unseen

    def is_seen(self, entities: tuple[Entity, ...], path: str) -> bool:
        if path in entities[0].paths:
            return True
        reachable = self.reachable(path)
        if not reachable.isdisjoint(entities[0].paths):
            return True
        return any(not reachable.isdisjoint(entity.paths) for entity in entities[1:])
