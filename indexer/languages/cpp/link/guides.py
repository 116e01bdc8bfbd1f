"""Deduces a class's template arguments from what initializes it, as in `Handle h(p)`."""

from msgspec.structs import replace

from indexer.languages.cpp.link import (
    aggregates,
    classes,
    constructors,
    inference,
    members,
    overloads,
    templates,
)
from indexer.languages.cpp.link.entities import (
    BRACES,
    CLASS,
    IMPOSSIBLE,
    PACK,
    STANDARD,
    UNLIKELY,
    UNSURE,
    Argument,
    Bindings,
    Entity,
    Meaning,
    Type,
    with_arguments,
)
from indexer.languages.cpp.link.memo import memoized
from indexer.languages.cpp.link.program import Program
from indexer.languages.cpp.records import PACK_SUFFIX, Op, Trait, guides_name

_MAX_RIVALS = 64
"""Guides and constructors are compared in pairs, so with more of them nothing is deduced."""
_HOLD_EACH = frozenset({"pair", "tuple", "optional"})
_HOLD_A_LIST = frozenset({"vector", "array", "deque", "list", "set"})


def with_deduced_arguments(
    program: Program, written: Meaning, arguments: list[Meaning], form: str
) -> Meaning:
    """Changes nothing unless a class template is written bare. The form is "{}" for braces."""
    type_ = written.type
    if type_ is None or type_.arguments or not arguments or form == "...":
        return written
    if type_.origin == STANDARD:
        return replace(written, type=_standard(type_, [each.type for each in arguments], form))
    entity = written.entities[0] if written.entities else None
    if not (entity and entity.kind == CLASS and entity.declaration.template):
        return written
    if written.owner and written.owner.scope is type_.scope:  # Inside itself, it is this instance.
        return written
    deduced = _deduce(program, entity, overloads.arguments_of(arguments), form)
    return replace(written, type=deduced or type_)


def _standard(template: Type, given: list[Type | None], form: str) -> Type:
    given = [each and templates.copied(each) for each in given]
    if len(given) == 1 and given[0] and given[0].is_like(template) and not given[0].pointers:
        return given[0]
    if template.name in _HOLD_EACH:
        return with_arguments(template, tuple(given))
    is_list = template.name in _HOLD_A_LIST and form == "{}"
    return with_arguments(template, (given[0],)) if is_list else template


@memoized(None)
def _deduce(
    program: Program, template: Entity, arguments: tuple[Argument, ...], form: str
) -> Type | None:
    """Returns the instance that all the best guides and constructors agree on."""
    bare, first = Type(template.scope), arguments[0][0]
    guides = members.declared_in(program, template.owner, guides_name(template.name))
    declared = constructors.constructors_of(program, bare)
    if len(arguments) == 1 and first and first.scope is bare.scope and not first.pointers:
        wraps = any(
            overloads.class_name(p) == template.name
            for g in guides
            for p in g.declaration.parameters
        )
        return None if wraps else templates.copied(first)
    functions = [*guides, *declared]
    if len(functions) > _MAX_RIVALS:
        return None
    if form == "{}" and (lists := [f for f in functions if constructors.takes_list(f)]):
        elements = Type(name="initializer_list", arguments=(first,), origin=STANDARD)
        functions, arguments = lists, ((elements, True),)
    found = []
    for function in [each for each in functions if overloads.accepts(each, len(arguments))]:
        ranks = overloads.ranks_of(program, function, arguments)
        if IMPOSSIBLE not in ranks and UNLIKELY not in ranks:
            is_guide = function in guides
            if instance := _instance(program, template, function, is_guide, arguments):
                found.append((ranks, is_guide, instance))
    if not found and not declared:
        return _aggregate(program, template, arguments)
    best = {
        instance
        for ranks, is_guide, instance in found
        if not any(_outranks(other, ranks, wins > is_guide) for other, wins, _ in found)
    }
    return best.pop() if len(best) == 1 else None


def _outranks(mine: list[int], theirs: list[int], wins_a_tie: bool) -> bool:
    if UNSURE in mine or UNSURE in theirs:
        return False
    return all(a >= b for a, b in zip(mine, theirs, strict=True)) and (wins_a_tie or mine != theirs)


def _instance(
    program: Program,
    template: Entity,
    function: Entity,
    is_guide: bool,
    arguments: tuple[Argument, ...],
) -> Type | None:
    """Returns what one guide or constructor makes, or None if it leaves a parameter open."""
    declaration = function.declaration
    names = [name for name, _ in (declaration if is_guide else template.declaration).template]
    bindings = overloads.deduce(program, function, names, arguments)
    if declaration.traits & Trait.VARIADIC and (is_guide or not declaration.template):
        rest = [
            each and templates.copied(each) for each, _ in arguments[len(declaration.parameters) :]
        ]
        packs = [name for name in names if name.endswith(PACK_SUFFIX)]
        bindings |= dict.fromkeys(packs, Type(arguments=tuple(rest), origin=PACK))
    if is_guide:
        return templates.instantiate(program, inference.type_of(program, function), bindings)
    is_sure = all(each and each.origin != BRACES for each, _ in arguments)
    return _bound(template, bindings) or (None if is_sure else Type(template.scope))


def _aggregate(program: Program, template: Entity, arguments: tuple[Argument, ...]) -> Type | None:
    if template.declaration.bases:
        return None
    bindings: Bindings = dict.fromkeys([name for name, _ in template.declaration.template])
    fields = classes.field_types(program, Type(template.scope))
    if not aggregates.are_in_step(program, fields, [each for each, _ in arguments]):
        return None
    for field, (argument, _) in zip(fields, arguments, strict=False):
        templates.deduce(program, field, argument and templates.copied(argument), bindings)
    return _bound(template, bindings)


def _bound(template: Entity, bindings: Bindings) -> Type | None:
    """Parameters at the end that nothing has bound keep their defaults."""
    parameters = list(template.declaration.template)
    while parameters and not bindings[parameters[-1][0]] and parameters[-1][1][0] != Op.UNKNOWN:
        parameters.pop()
    arguments = tuple([bindings[name] for name, _ in parameters])
    if arguments and not any(arguments):
        return None
    return with_arguments(Type(template.scope), arguments or (Type(origin=PACK),))
