"""Follows using-declarations and using-directives."""

from indexer.languages.cpp.link import inference, lookup, members, places, templates
from indexer.languages.cpp.link.entities import (
    ALIAS,
    NAMESPACE,
    NOTHING,
    Bindings,
    Entity,
    LookupResult,
    Scope,
    Type,
)
from indexer.languages.cpp.link.memo import memoized
from indexer.languages.cpp.link.program import Program
from indexer.languages.cpp.records import USING_ENUM, USING_NAMESPACE, Declaration, Frame, Op


def follow_declarations(
    program: Program, entities: tuple[Entity, ...], bindings: Bindings
) -> LookupResult:
    """The bindings are those of the class that the using-declarations stand in."""
    found = [entity for entity in entities if entity.kind != ALIAS]
    hidden = {entity.declaration.signature for entity in found if entity.owner.is_class}
    owner = None
    for entity in entities:
        if entity.kind == ALIAS:
            used = _target_of(program, entity, bindings)
            owner = owner if found else used.owner
            found += [e for e in used.entities if e.declaration.signature not in hidden]
    return LookupResult(tuple(dict.fromkeys(found)), owner)


def _target_of(program: Program, using: Entity, bindings: Bindings) -> LookupResult:
    owner = templates.instantiate(program, _qualifier_of(program, using), bindings)
    return _member_of(program, using, owner) if owner and owner.scope else NOTHING


@memoized(NOTHING)
def _member_of(program: Program, using: Entity, owner: Type) -> LookupResult:
    return lookup.qualified(program, owner, using.declaration.type[1], using.sites[0][0])


@memoized(None)
def _qualifier_of(program: Program, using: Entity) -> Type | None:
    path, declaration = using.sites[0]
    op, _, *operands = declaration.type
    if op == Op.GLOBAL:
        return Type(program.root)
    place = places.place_of(program, path, declaration.context)
    return inference.type_of_tree(program, operands[0], place) if operands else None


@memoized(NOTHING)
def used_enumerator(program: Program, path: str, scope: Scope, name: str) -> LookupResult:
    """Returns the enumerator that a `using enum` has brought into the scope."""
    for using in members.declared_in(program, scope, USING_ENUM):
        if using.is_shared or path in using.paths:
            enum = inference.type_of(program, using)
            found = lookup.qualified(program, enum, name, path) if enum and enum.scope else NOTHING
            if found.entities:
                return found
    return NOTHING


@memoized(())
def nominated_by_headers(program: Program, scope: Scope) -> tuple[Scope, ...]:
    """Returns what headers nominate in a namespace. For the global one, see `directives_of`."""
    group = program.catalog.sites(USING_NAMESPACE).get(scope.name) if scope.parent else None
    nominated = [
        _nominee(program, path, declaration, [])
        for path, declaration in (group.sites if group else ())
        if places.place_of(program, path, declaration.context).scopes[0] is scope
    ]
    return tuple(dict.fromkeys(filter(None, nominated)))


@memoized(())
def directives_of(program: Program, path: str, home: str) -> tuple[tuple[Scope, Scope], ...]:
    """Returns where each using-directive stands, and what it nominates.

    They are those of the function whose scope has this home, or else those outside all functions,
    the global ones of included headers too. The two are kept apart because the latter are needed
    to find the class of a function.
    """
    directives = [] if home else [(program.root, used) for used in _included(program, path)]
    for declaration in program.catalog.declarations(f"{USING_NAMESPACE} {path}"):
        _, is_local, function = declaration.context.rpartition(Frame.FUNCTION)
        if home != (is_local and f"{path} {function}"):
            continue
        earlier = [*(directives_of(program, path, "") if home else ()), *directives]
        if nominee := _nominee(program, path, declaration, [used for _, used in earlier]):
            place = places.place_of(program, path, declaration.context)
            directives.append((place.scopes[0], nominee))
    return tuple(directives)


def _included(program: Program, path: str) -> list[Scope]:
    """Returns what the headers that the file includes nominate in the global namespace."""
    group = program.catalog.sites(USING_NAMESPACE).get("")
    nominated: list[Scope] = []
    for header, directive in group.sites if group else ():
        if header != path and not directive.context and header in program.files.reachable(path):
            nominee = _nominee(program, header, directive, nominated)
            nominated += [nominee] if nominee and nominee not in nominated else []
    return nominated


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
            # One that only another source file opens is out of sight.
            if not any(e.kind == NAMESPACE and (e.is_shared or path in e.paths) for e in entities):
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
    homes = ["", *[scope.home for scope in scopes if scope.home and not scope.is_class]]
    directives = [each for home in homes for each in directives_of(program, path, home)]
    nominated = [used for where, used in directives if where in scopes]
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
