"""Chooses among overloads by the number of arguments, and by their types where known.

An argument of unknown type rules nothing out, so overloads that cannot be told apart all stay as
candidates.
"""

import re
from functools import lru_cache

from indexer.languages.cpp.link import conversions, inference, places, templates
from indexer.languages.cpp.link.entities import (
    CONVERTED,
    IMPOSSIBLE,
    PARAMETER,
    SAME,
    UNLIKELY,
    UNSURE,
    Argument,
    Bindings,
    Entity,
    Meaning,
    Scope,
    Type,
)
from indexer.languages.cpp.link.memo import memoized
from indexer.languages.cpp.link.program import Program
from indexer.languages.cpp.records import Declaration, Op, Trait, Tree

_MAX_RIVALS = 16
_MANY, _MAX_RANKED = 128, 1000
"""Ranking so many overloads for each call is slow. Past the second they all stay candidates."""
_BY_VALUE, _TO_CONST, _TO_LVALUE, _TO_RVALUE = range(4)
"""How a parameter is passed: as `T`, `const T &`, `T &` or `T &&`."""
_split_parameters = re.compile(r"(?<! ),").split


def accepts(entity: Entity, count: int) -> bool:
    declaration = entity.declaration
    if count > len(declaration.parameters):
        return bool(declaration.traits & Trait.VARIADIC)
    return count >= declaration.required or any(count >= each.required for _, each in entity.sites)


@memoized(())
def accepting(program: Program, entities: tuple[Entity, ...], count: int) -> tuple[Entity, ...]:
    return tuple([each for each in entities if accepts(each, count)])


def on_lvalue(methods: tuple[Entity, ...]) -> tuple[Entity, ...]:
    """Of the twins `f() &` and `f() &&`, keeps the first."""
    return tuple([m for m in methods if not m.declaration.traits & Trait.ON_RVALUE]) or methods


def on_temporary(methods: tuple[Entity, ...], is_const: bool) -> tuple[Entity, ...]:
    """Of the twins `f() &` and `f() &&`, keeps the second, if the object can call it."""
    needed = Trait.ON_RVALUE | (Trait.CONST if is_const else 0)
    moving = [each for each in methods if each.declaration.traits & needed == needed]
    taken = [each.declaration.parameters for each in moving]
    return tuple([m for m in methods if m in moving or m.declaration.parameters not in taken])


def deduce(
    program: Program, function: Entity, names: list[str], arguments: tuple[Argument, ...]
) -> Bindings:
    """Returns what the arguments of a call say of these template parameters."""
    bindings: Bindings = dict.fromkeys(names)
    parameters = parameter_types(program, function)
    passings = _passing(function.declaration.signature)
    for parameter, passing, (argument, _) in zip(parameters, passings, arguments, strict=False):
        given = templates.copied(argument) if argument and passing == _BY_VALUE else argument
        templates.deduce(program, parameter, given, bindings)
    return bindings


def arguments_of(meanings: list[Meaning]) -> tuple[Argument, ...]:
    return tuple([(each.type, each.is_temporary) for each in meanings])


def class_name(tree: Tree) -> str:
    """Returns the last name of a type as it is written, unless it is a pointer."""
    while tree[0] in (Op.CONST, Op.INSTANCE):
        tree = tree[2]
    return "" if tree[0] == Op.PARAMETER else str(tree[1])


def is_copy(function: Entity, scope: Scope) -> bool:
    """Tells whether a constructor or an assignment takes an object of its own class."""
    declaration = function.declaration
    if not declaration.parameters or declaration.template or declaration.required > 1:
        return False
    return class_name(declaration.parameters[0]) == scope.name


@memoized(())
def parameter_types(program: Program, entity: Entity) -> tuple[Type | None, ...]:
    path, declaration = entity.sites[0]
    place = places.place_of(program, path, declaration.context)
    return tuple([inference.type_of_tree(program, tree, place) for tree in declaration.parameters])


@lru_cache(1 << 12)
def _passing(signature: str) -> tuple[int, ...]:
    def of(spelling: str) -> int:
        if not spelling.endswith("&"):
            return _BY_VALUE
        if spelling.endswith("&&"):
            return _TO_RVALUE
        return _TO_CONST if spelling.startswith("const ") or "*" in spelling else _TO_LVALUE

    return tuple(map(of, _split_parameters(signature.removesuffix(" const"))))


def _is_constrained(template: Declaration) -> bool:
    """Tells whether `enable_if` or the like may take the template out of the choice."""
    is_unnamed = not all(name for name, _ in template.template)
    return is_unnamed or "enable_if" in template.signature or "enable_if" in repr(template.type)


class _Overload:
    """One function, as the arguments of one call suit it."""

    __slots__ = ("entity", "is_conditional", "is_generic", "preferences", "ranks", "types")

    def __init__(
        self, program: Program, entity: Entity, arguments: tuple[Argument, ...], owner: Type | None
    ) -> None:
        declaration, count = entity.declaration, len(arguments)
        types = parameter_types(program, entity)[:count]
        if owner and owner.arguments and entity.owner is owner.scope:
            bindings = templates.bindings_of(program, owner)
            types = tuple([templates.instantiate(program, each, bindings) for each in types])
        self.entity = entity
        self.is_generic = bool(declaration.template)
        self.is_conditional = bool(declaration.constraints) and templates.has_constraints(
            program, *entity.sites[0]
        )
        self.types = types + (None,) * (count - len(types))
        self.ranks: list[int] = []
        self.preferences: list[int] = []
        passings = _passing(declaration.signature)
        is_constrained = self.is_generic and _is_constrained(declaration)
        for i, (argument, is_temporary) in enumerate(arguments):
            if i >= len(types):
                rank, preference = conversions.IN_PACK if self.is_generic else UNLIKELY + 1, 1
            else:
                rank = conversions.rank(program, argument, types[i])
                passing = passings[i] if i < len(passings) else _BY_VALUE
                preference = self._preference(passing, argument, is_temporary, types[i], rank)
            if is_constrained and conversions.is_deduced(rank):
                rank = UNSURE
            self.ranks.append(UNLIKELY if preference < 0 and rank > UNLIKELY else rank)
            self.preferences.append(preference)

    def _preference(
        self, passing: int, argument: Type | None, is_temporary: bool, own: Type | None, rank: int
    ) -> int:
        """Says how well a reference binds: higher is better, and below 0 it does not."""
        if passing <= _TO_CONST:
            return 1
        if passing == _TO_RVALUE and self.is_generic and own and own.origin == PARAMETER:
            return 2  # It forwards, so it binds to anything.
        if argument is None:
            return 0
        is_temporary |= UNLIKELY < rank <= CONVERTED
        if argument.pointers and own and own.pointers and not templates.is_dependent(own):
            is_temporary |= rank < SAME - 1  # A pointer that is converted is a new one.
        if passing == _TO_RVALUE:
            return 2 if is_temporary else -1
        if argument.is_const and not argument.pointers:
            return 0 if own and own.origin == PARAMETER else -1
        return -1 if is_temporary else 2

    def beats(self, other: "_Overload", arguments: tuple[Argument, ...], is_const: bool) -> bool:
        if self.is_conditional:
            return False
        is_better = False
        for i, (rank, theirs) in enumerate(zip(self.ranks, other.ranks, strict=True)):
            is_alike = self.types[i] == other.types[i] and self.types[i] is not None
            if rank == theirs and (is_alike or rank != UNSURE):
                if self.preferences[i] == other.preferences[i]:
                    continue
                if arguments[i][0] is None or self.preferences[i] < other.preferences[i]:
                    return False
            elif rank < theirs or (UNSURE in (rank, theirs) and rank != SAME):
                return False
            is_better = True
        if is_better:
            return True
        mine, rival = self.entity.declaration, other.entity.declaration
        if (mine.traits ^ rival.traits) & Trait.CONST and self.types == other.types:
            return bool(mine.traits & Trait.CONST) == is_const
        return other.is_generic > self.is_generic and UNSURE not in self.ranks

    def likelihood(self) -> tuple[int, int, bool]:
        known = [CONVERTED if rank == UNSURE else rank for rank in self.ranks]
        return sum(known), sum(self.preferences), not self.is_generic


def ranks_of(program: Program, entity: Entity, arguments: tuple[Argument, ...]) -> list[int]:
    """Says how well each argument suits the function, and is UNSURE if it has constraints."""
    overload = _Overload(program, entity, arguments, None)
    return [UNSURE] * len(arguments) if overload.is_conditional else overload.ranks


def fit(
    program: Program, entity: Entity, arguments: tuple[Argument, ...], owner: Type | None
) -> int:
    """Returns the rank of the argument that suits the function least."""
    ranks = _Overload(program, entity, arguments, owner).ranks
    return min(ranks, key=lambda rank: UNLIKELY + 0.5 if rank == UNSURE else rank, default=SAME)


@memoized({})
def _by_class(
    program: Program, entities: tuple[Entity, ...], position: int
) -> dict[Scope | None, list[Entity]]:
    """Groups functions by the class of one parameter. A template's may be any, so it has None."""
    groups: dict[Scope | None, list[Entity]] = {}
    for entity in entities:
        types = () if entity.declaration.template else parameter_types(program, entity)
        own = types[position] if position < len(types) else None
        groups.setdefault(own.scope if own else None, []).append(entity)
    return groups


def _of_exact_class(
    program: Program,
    entities: tuple[Entity, ...],
    arguments: tuple[Argument, ...],
    owner: Type | None,
    is_const: bool,
) -> tuple[Entity, ...]:
    """If a viable function takes an argument's very class, none that takes another can win."""

    def is_viable(entity: Entity) -> bool:
        traits = entity.declaration.traits
        if traits & Trait.DELETED or (is_const and not traits & (Trait.CONST | Trait.STATIC)):
            return False
        return fit(program, entity, arguments, owner) > UNLIKELY

    for position, (type_, _) in enumerate(arguments):
        groups = _by_class(program, entities, position) if type_ and type_.scope else {}
        exact = groups.get(type_.scope, []) if type_ else []
        if len(exact) <= _MAX_RIVALS and any(map(is_viable, exact)):
            return *exact, *groups.get(None, ())
    return ()


@memoized(())
def choose(
    program: Program,
    entities: tuple[Entity, ...],
    arguments: tuple[Argument, ...],
    owner: Type | None,
    is_const: bool,
) -> tuple[Entity, ...]:
    """Returns the overloads that no other is known to beat, the likeliest first."""
    if len(entities) > _MANY:
        entities = _of_exact_class(program, entities, arguments, owner, is_const) or entities
    if len(entities) > _MAX_RANKED:
        return entities
    every = [_Overload(program, entity, arguments, owner) for entity in entities]
    if is_const:
        allowed = Trait.CONST | Trait.STATIC
        every = [each for each in every if each.entity.declaration.traits & allowed] or every
    every = [e for e in every if not e.entity.declaration.traits & Trait.DELETED] or every
    viable = [each for each in every if IMPOSSIBLE not in each.ranks] or every
    viable = [each for each in viable if UNLIKELY not in each.ranks] or viable
    viable.sort(key=_Overload.likelihood, reverse=True)
    rivals = viable[:_MAX_RIVALS]
    best = [
        each
        for each in viable
        if not any(rival is not each and rival.beats(each, arguments, is_const) for rival in rivals)
    ]
    return tuple([each.entity for each in best or viable])
