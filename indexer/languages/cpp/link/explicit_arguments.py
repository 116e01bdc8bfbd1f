"""Holds the `A` of a call `f<A>(x)` against the template's parameter: a type, or a value."""

from indexer.languages.cpp.link import inference, places
from indexer.languages.cpp.link.entities import (
    BUILTIN,
    MACRO,
    PARAMETER,
    STANDARD,
    TYPE_KINDS,
    VALUE,
    Entity,
    Meaning,
)
from indexer.languages.cpp.link.memo import memoized
from indexer.languages.cpp.link.program import Program
from indexer.languages.cpp.records import Node, Op, Tree
from indexer.model.records import Resolution

AreValues = tuple[bool | None, ...]
"""For each parameter or argument, True for a value, False for a type, and None if unknown."""

_NAMES = (Op.NAME, Op.TYPE, Op.SCOPED, Op.GLOBAL)


def is_value(argument: Meaning) -> bool | None:
    if argument.entities:
        kind = argument.entities[0].kind
        return None if kind == MACRO else kind not in TYPE_KINDS
    if argument.type and argument.type.origin == VALUE:
        return True
    if argument.type and argument.type.origin == BUILTIN and not argument.is_outside:
        return False
    return None


@memoized(())
def _parameters(program: Program, function: Entity) -> tuple[AreValues, ...]:
    """Has an entry for each declaration: templates that differ only in this are one symbol."""

    def takes_value(tree: Tree | None, path: str, context: str) -> bool | None:
        if tree is None:
            return False
        type_ = inference.type_of_tree(program, tree, places.place_of(program, path, context))
        return True if type_ and type_.origin not in (STANDARD, PARAMETER) else None  # a concept?

    return tuple(
        tuple([takes_value(tree, path, each.context) for tree in each.template_types])
        for path, each in function.sites
        if each.template
    )


def can_take(program: Program, function: Entity, given: AreValues) -> bool:
    declared = _parameters(program, function)
    return not declared or any(
        all(None in pair or pair[0] == pair[1] for pair in zip(own, given, strict=False))
        for own in declared
    )


def doubt_about(
    program: Program, path: str, nodes: list[Node], meanings: list[Meaning], index: int
) -> Resolution | None:
    """Says how sure a call of a free template can be, if a missing header may hold the true one."""
    call, function = nodes[index], meanings[index].entities[0]
    if call[0] not in (Op.CALL, Op.CREATE) or nodes[call[2]][0] != Op.INSTANCE:
        return None
    if function.owner.is_class or program.files.finds_all_includes(path):
        return None
    doubt = None
    for own in _parameters(program, function):
        for takes_value, at in zip(own, nodes[call[2]][3:], strict=False):
            given = meanings[at]
            is_unknown = nodes[at][0] in _NAMES and not (given.type or given.entities)
            if takes_value is not False and (is_unknown or is_value(given) is False):
                return Resolution.CANDIDATES
            if is_unknown:
                doubt = Resolution.INFERRED
    return doubt
