"""Bases, template parameters, and the lookup of members through them."""

from abc import abstractmethod

from indexer.linking.cpp.catalog import Catalog
from indexer.linking.cpp.entities import (
    NOTHING,
    PARAMETER,
    Entity,
    Found,
    Scope,
    Type,
    has_alias,
    substitute,
)
from indexer.linking.cpp.memo import remembered
from indexer.model import Kind


class Classes(Catalog):
    @abstractmethod
    def through_usings(self, entities: tuple[Entity, ...]) -> Found: ...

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
    def inherited(self, scope: Scope) -> tuple[Type | None, ...]:
        """The bases, and the template arguments that they derive from in turn, as mixins do."""
        bases = list(self.bases(scope))
        for base in self.bases(scope):
            if base and base.scope and base.arguments:
                mixed = [b for b in self.inherited(base.scope) if b and b.origin == PARAMETER]
                bases += [substitute(each, self.bindings(base)) for each in mixed]
        return tuple(dict.fromkeys(bases))

    @remembered(False)
    def has_unknown_base(self, scope: Scope) -> bool:
        """An ancestor's parameter is none: `inherited` has put the argument in its place."""
        return any(
            not base or not (base.scope or (base.origin == PARAMETER and ancestor is not scope))
            for ancestor in self.ancestors(scope)
            for base in self.inherited(ancestor)
        )

    @remembered(())
    def ancestors(self, scope: Scope) -> tuple[Scope, ...]:
        """The class and its bases, level by level."""
        scopes = [scope]
        for ancestor in scopes:
            scopes += [
                b.scope for b in self.inherited(ancestor) if b and b.scope and b.scope not in scopes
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

    def class_member(self, scope: Scope, name: str) -> Found:
        """Its `owner` is in terms of the class's own parameters, and None for the class itself."""
        entities = self.own(scope, name)
        if entities and not has_alias(entities):
            return Found(entities)
        return self._indirect_member(scope, name)

    @remembered(NOTHING)
    def _indirect_member(self, scope: Scope, name: str) -> Found:
        if entities := self.own(scope, name):
            return self.through_usings(entities)
        if name == scope.name and (entity := self.class_entity(scope)):
            return Found((entity,))
        if not self.sites(name):
            return NOTHING
        for base in self.inherited(scope):
            if base and base.scope and (found := self.member(base, name)).entities:
                return found
        return NOTHING

    def may_have(self, scope: Scope, name: str) -> bool:
        """Spares the memo most misses, which outnumber the hits."""
        lineage = self._lineage(scope)
        return name in lineage or not self.sites(name).keys().isdisjoint(lineage)

    @remembered(())
    def _lineage(self, scope: Scope) -> tuple[str, ...]:
        return tuple([ancestor.name for ancestor in self.ancestors(scope)])

    def member(self, type_: Type, name: str) -> Found:
        """Looks a name up in a class and its bases."""
        assert type_.scope
        found = self.class_member(type_.scope, name)
        entities, owner = found.entities, found.owner
        if not entities:
            return NOTHING
        if owner is None:
            return Found(entities, type_)
        if owner.arguments and type_.arguments:
            owner = substitute(owner, self.bindings(type_))
        return Found(entities, owner)
