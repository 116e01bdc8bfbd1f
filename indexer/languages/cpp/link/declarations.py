"""Gives each declaration of a file its symbol."""

from indexer.languages.cpp.link import edges, lookup, members, places, rivals, sight, templates
from indexer.languages.cpp.link.entities import FUNCTION_KINDS, Entity, Scope, key_of
from indexer.languages.cpp.link.files import is_source
from indexer.languages.cpp.link.program import Program
from indexer.languages.cpp.records import TEMPLATE_MARK, Declaration, Trait, constructor_name
from indexer.languages.linking.links import link_to
from indexer.model.records import Declared, Kind, Link, Linked, Relation, Resolution

_EXACT = Resolution.EXACT
_AS_MEMBER = {Kind.FUNCTION: Kind.METHOD, Kind.GLOBAL: Kind.FIELD}
_NEVER_DEFINED_LATER = frozenset({Kind.ALIAS, Kind.TYPE, Kind.CLASS, Kind.ENUM})


def link_declaration(
    program: Program, path: str, target: int, name: str, declaration: Declaration, linked: Linked
) -> None:
    place = places.place_of(program, path, declaration.context)
    owner, kind = place.scopes[0], declaration.kind
    home = members.home_of(path, declaration, place)
    if not (home or owner.is_class):
        home = _rival_meant(program, path, owner, name, declaration)
    if declaration.traits & Trait.CONSTRUCTOR:
        name = constructor_name(name)
    known = None
    if declaration.traits & Trait.FRIEND_CLASS:
        classes = lookup.unqualified(program, place, name, True).entities
        known = classes[0] if classes else None
        owner = next(scope for scope in place.scopes if not scope.is_class)
    elif declaration.traits & Trait.QUALIFIED:
        known = _declared_earlier(program, path, owner, name, declaration)
    if known:
        owner, kind, key = known.owner, known.kind, known.key
    else:
        key = _own_key(program, owner, name, declaration, home)
        if _specializes_for_itself(program, path, owner, name, declaration):
            key = key_of(owner, name, kind, declaration.specialization, path)
            linked.edges.append((key, Relation.USED_UNSEEN, key))
        if owner.is_class:
            kind = _AS_MEMBER.get(kind, kind)
    # Only lookup can tell that `void A::f() {}` defines a member, which never has C linkage.
    has_c_linkage = declaration.traits & Trait.C_LINKAGE != 0 and not owner.is_class
    linked.links[target] = Link(_EXACT, (key,))
    linked.declared[target] = Declared(owner.prefix, kind, has_c_linkage)
    if known:
        return
    if not (home or owner.is_class or declaration.traits & Trait.DEFINED):
        linked.links[target] = _link_in_doubt(program, path, owner, name, declaration, key)
    if kind in FUNCTION_KINDS:
        linked.edges.extend(edges.function_edges(program, key, name, declaration, place))
    elif declaration.bases:
        scope = owner.child(name, True, home)
        if declaration.specialization:
            scope = templates.scope_of(scope, path, declaration.specialization)
        linked.edges.extend(edges.class_edges(program, key, scope))


def _rival_meant(
    program: Program, path: str, owner: Scope, name: str, declaration: Declaration
) -> str:
    """Returns the file of the rival definition that this file has, or else includes, if any."""
    paths = rivals.rivals_of(program, owner, name, rivals.family_of(declaration))
    if path in paths:
        return path
    if not paths or declaration.traits & Trait.DEFINED:
        return ""
    return min(paths & program.files.reachable(path), default="")


def _link_in_doubt(
    program: Program, path: str, owner: Scope, name: str, declaration: Declaration, key: int
) -> Link:
    """Offers the rivals that may define what is declared. The first symbol gets the declaration."""
    if rivals.rivals_of(program, owner, name, rivals.family_of(declaration)):
        for entity in members.declared_in(program, owner, name):
            if entity.key == key and entity.rivals:
                keys = [each.key for each in sight.possible_definitions(program, path, entity)]
                return link_to(keys if entity.defined_in else [key, *keys[:-1]])
    return Link(_EXACT, (key,))


def _specializes_for_itself(
    program: Program, path: str, owner: Scope, name: str, declaration: Declaration
) -> bool:
    """A source file's specialization of another file's template is no definition for its users."""
    if not (declaration.specialization and is_source(path)):
        return False
    return not any(
        entity.sites[0][0] == path and not entity.declaration.specialization
        for entity in members.declared_in(program, owner, name)
    )


def _own_key(program: Program, owner: Scope, name: str, declaration: Declaration, home: str) -> int:
    signature = declaration.signature
    if signature.startswith(TEMPLATE_MARK):  # Its key depends on its namesakes.
        for entity in members.declared_in(program, owner, name):
            if entity.home == home and entity.declaration.signature == signature:
                return entity.key
    return key_of(owner, name, declaration.kind, signature.removeprefix(TEMPLATE_MARK), home)


def _declared_earlier(
    program: Program, path: str, owner: Scope, name: str, definition: Declaration
) -> Entity | None:
    """Finds what `A::name` defines, even if its parameters are spelled through other aliases."""
    is_function = definition.kind in FUNCTION_KINDS
    entities = [
        entity
        for entity in members.declared_in(program, owner, name)
        if (entity.kind in FUNCTION_KINDS) == is_function
        and entity.kind not in _NEVER_DEFINED_LATER
        and not (entity.is_rival and entity.home not in program.files.reachable(path))
    ]
    for entity in entities:
        if entity.declaration.signature == definition.signature:
            return entity
    undefined = [e for e in entities if not e.declaration.traits & Trait.DEFINED]
    alike = [entity for entity in undefined if edges.has_shape_of(entity, definition)]
    return edges.most_alike(alike, definition.signature)
