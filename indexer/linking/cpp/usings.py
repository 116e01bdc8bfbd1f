"""Follows using-declarations and using-directives."""

from indexer.languages.cpp.records import USING_NAMESPACE, Declaration, Op
from indexer.linking.cpp import inference, lookup, members, places
from indexer.linking.cpp.entities import (
    ALIAS,
    NAMESPACE,
    NOTHING,
    Entity,
    LookupResult,
    Scope,
    Type,
)
from indexer.linking.cpp.memo import memoized
from indexer.linking.cpp.program import Program


def follow_declarations(program: Program, entities: tuple[Entity, ...]) -> LookupResult:
    found = [entity for entity in entities if entity.kind != ALIAS]
    hidden = {entity.declaration.signature for entity in found if entity.owner.is_class}
    owner = None
    for entity in entities:
        if entity.kind == ALIAS:
            used = _target_of(program, entity)
            owner = owner if found else used.owner
            found += [e for e in used.entities if e.declaration.signature not in hidden]
    return LookupResult(tuple(dict.fromkeys(found)), owner)


@memoized(NOTHING)
def _target_of(program: Program, using: Entity) -> LookupResult:
    path, declaration = using.sites[0]
    op, name, *operands = declaration.type
    if op == Op.GLOBAL:
        return lookup.qualified(program, Type(program.root), name, path)
    place = places.place_of(program, path, declaration.context)
    owner = inference.type_of_tree(program, operands[0], place) if operands else None
    return lookup.qualified(program, owner, name, path) if owner and owner.scope else NOTHING


@memoized(())
def nominated_by_headers(program: Program, scope: Scope) -> tuple[Scope, ...]:
    """Returns what headers nominate in a namespace. Their top-level directives do not count."""
    group = program.catalog.sites(USING_NAMESPACE).get(scope.name) if scope.parent else None
    nominated = [
        _nominee(program, path, declaration, [])
        for path, declaration in (group.sites if group else ())
        if places.place_of(program, path, declaration.context).scopes[0] is scope
    ]
    return tuple(dict.fromkeys(filter(None, nominated)))


@memoized(())
def directives_of(program: Program, path: str) -> tuple[tuple[Scope, Scope], ...]:
    """Returns where each using-directive of the file stands, and what it nominates."""
    directives: list[tuple[Scope, Scope]] = []
    for declaration in program.catalog.declarations(f"{USING_NAMESPACE} {path}"):
        if nominee := _nominee(program, path, declaration, [used for _, used in directives]):
            place = places.place_of(program, path, declaration.context)
            directives.append((place.scopes[0], nominee))
    return tuple(directives)


def _nominee(
    program: Program, path: str, directive: Declaration, earlier: list[Scope]
) -> Scope | None:
    """Finds a directive's namespace without full lookup, which would need the directives."""
    names = []
    tree = directive.type
    while tree[0] == Op.SCOPED:
        names.append(tree[1])
        tree = tree[2]
    names.append(tree[1])
    for scope in (*places.place_of(program, path, directive.context).scopes, *earlier):
        for name in reversed(names):
            entities = members.declared_in(program, scope, name)
            if not any(entity.kind == NAMESPACE for entity in entities):
                break
            scope = scope.child(name, False, "")
        else:
            return scope
    return None


@memoized(())
def lookup_levels(
    program: Program, path: str, scopes: tuple[Scope, ...]
) -> tuple[tuple[Scope, ...], ...]:
    """Returns each enclosing scope, with the namespaces whose names appear to be declared in it."""
    nominated = [used for where, used in directives_of(program, path) if where in scopes]
    for scope in (*scopes, *nominated):
        if not scope.is_class:
            nominated += nominated_by_headers(program, scope)
    waiting = [scope for scope in dict.fromkeys(nominated) if scope not in scopes]
    levels = []
    for scope in scopes:
        joined = [used for used in waiting if used.prefix.startswith(scope.prefix)]
        waiting = [used for used in waiting if used not in joined]
        levels.append((scope, *joined))
    return tuple(levels)
