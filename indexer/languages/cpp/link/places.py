"""Turns the context in which code stands into the scopes that enclose it."""

import re

from msgspec.structs import replace

from indexer.languages.cpp.link import inference, lookup, rivals, templates
from indexer.languages.cpp.link.entities import Place, Scope
from indexer.languages.cpp.link.memo import memoized
from indexer.languages.cpp.link.program import Program
from indexer.languages.cpp.records import Frame

_QUALIFIERS = re.compile(r"(\w+ )?:: ")


def _enter(program: Program, outer: Place, frame: str, name: str) -> Place:
    """Returns the place inside one more frame. A qualifier is taken for a class."""
    path = outer.path
    if frame == Frame.ANONYMOUS:
        return replace(outer, home=path)
    if frame == Frame.CONST:
        return replace(outer, is_const=True)
    if frame == Frame.FUNCTION:
        scope = outer.scopes[0].child(name.partition("#")[0], False, f"{path} {name}")
        return Place(path, (scope, *outer.scopes), scope.home, outer.is_const)
    is_class = frame != Frame.NAMESPACE
    name, _, specialization = name.partition("#")
    owner, home = outer.scopes[0], outer.home
    if (
        is_class
        and not (home or owner.is_class)
        and rivals.has_own_scope(program, path, owner, name)
    ):
        home = path
    scope = owner.child(name, is_class, home if is_class else "")
    if specialization and frame == Frame.CLASS:
        scope = templates.scope_of(scope, path, specialization)
        return Place(path, (scope, *outer.scopes), scope.home)
    return Place(path, (scope, *outer.scopes), home)


def place_of(program: Program, path: str, context: str) -> Place:
    if (common := program.common_places.get(context)) is not None:
        place, top = common
        if not (top and top.parent and rivals.has_own_scope(program, path, top.parent, top.name)):
            return Place(path, place.scopes, "", place.is_const)
    if Frame.QUALIFIER in context:
        return _qualified_place(program, path, context) or Place(path, (program.root,))
    place = Place(path, (program.root,))
    for frame in context.split(Frame.SEPARATOR)[1:]:
        place = _enter(program, place, Frame.SEPARATOR + frame[0], frame[1:])
    if not place.home:
        top = next((scope for scope in reversed(place.scopes) if scope.is_class), None)
        program.common_places[context] = place, top
    return place


@memoized(None)
def _qualified_place(program: Program, path: str, context: str) -> Place | None:
    outer_context, _, rest = context.rpartition(Frame.SEPARATOR)
    frame, name = Frame.SEPARATOR + rest[0], rest[1:]
    outer = place_of(program, path, outer_context)
    if frame == Frame.QUALIFIER:
        written, _, arguments = name.partition("#")
        for entity in lookup.unqualified(program, outer, written, True).entities:
            if (type_ := inference.type_of(program, entity)) and type_.scope:
                scope = _specialized(program, type_.scope, arguments) if arguments else type_.scope
                return Place(path, _chain(scope, outer), scope.home)
    return _enter(program, outer, frame, name)


def _specialized(program: Program, scope: Scope, arguments: str) -> Scope:
    """Finds the specialization that is spelled so, or else so but for qualifiers."""
    scopes = [each for each, _, _ in templates.specializations_of(program, scope)]
    plain = _QUALIFIERS.sub("", arguments)
    alike = [each for each in scopes if _QUALIFIERS.sub("", each.specialization) == plain]
    return min(alike, key=lambda each: each.specialization != arguments, default=scope)


def _chain(innermost: Scope, outer: Place) -> tuple[Scope, ...]:
    """Returns the scopes around the body of `A::B::f`: B and A, and then those of `outer`."""
    scopes = []
    scope: Scope | None = innermost
    while scope and scope not in outer.scopes:
        scopes.append(scope)
        scope = scope.parent
    return (*scopes, *outer.scopes) if scopes else (innermost, *outer.scopes)
