"""Finds what a mixin, a template that derives from its parameter, has only in an instance.

Take `template <class T> struct Darwin : T` and `struct Mac : Darwin<X86>`. The template is one
symbol for all its instances, so it cannot have X86 as a base: `Darwin<ARM>` would get it too.
Instead Mac has both Darwin and X86 as bases.
"""

from collections.abc import Iterator

from indexer.languages.cpp.link import classes, members
from indexer.languages.cpp.link.entities import (
    DEPENDENT,
    FUNCTION_KINDS,
    PARAMETER,
    Entity,
    Scope,
    Type,
)
from indexer.languages.cpp.link.memo import memoized
from indexer.languages.cpp.link.program import Program
from indexer.languages.cpp.records import methods_name


@memoized(False)
def is_mixin(program: Program, scope: Scope) -> bool:
    """Tells whether the template's arguments decide one of its bases, direct or not."""
    open_bases = classes.lineage_of(program, Type(scope)).outside
    return any(each and each.origin in (PARAMETER, DEPENDENT) for each in open_bases)


def given_bases(program: Program, instance: Type) -> list[Scope]:
    """Returns the nearest bases that the instance has and its template lacks."""
    assert instance.scope
    reached = set(classes.ancestors_of(program, instance.scope))
    given = []
    for base in classes.lineage_of(program, instance).written:
        if base.scope and base.scope not in reached:
            given.append(base.scope)
            reached.update(classes.ancestors_of(program, base.scope))
    return given


def mixed_in_methods(program: Program, instance: Type) -> Iterator[tuple[Type, Entity]]:
    """Yields each mixin among the instance and its bases, once with each of its methods."""
    for mixin, *_ in classes.lineage_of(program, instance).classes:
        if mixin.arguments and mixin.scope and is_mixin(program, mixin.scope):
            yield from ((mixin, method) for method in _methods(program, mixin.scope))


def _methods(program: Program, scope: Scope) -> list[Entity]:
    return [
        member
        for listed in members.declared_in(program, scope, methods_name(scope.name))
        for _, name in listed.declaration.parameters
        for member in members.declared_in(program, scope, name)
        if member.kind in FUNCTION_KINDS
    ]
