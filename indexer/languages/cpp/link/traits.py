"""The standard library's type traits, as far as they choose types and specializations."""

from msgspec.structs import replace

from indexer.languages.cpp.link import classes, conversions, members, overloads, templates
from indexer.languages.cpp.link.entities import DEPENDENT, FUNCTION_KINDS, STANDARD, VALUE, Type
from indexer.languages.cpp.link.memo import memoized
from indexer.languages.cpp.link.program import Program
from indexer.languages.cpp.records import Trait, constructor_name

BOTH = "&&"
"""The name of a dependent type that stands for the conjunction of its arguments."""

_TRUTH = {True: Type(name="true", origin=VALUE), False: Type(name="false", origin=VALUE)}
_KEEP_TYPE = {"remove_reference", "add_lvalue_reference", "add_rvalue_reference", "type_identity"}
_DROP_CONST = {"remove_const", "remove_cv", "remove_cvref", "decay"}
_TRIVIAL = {
    *("is_trivially_copyable", "is_trivially_destructible"),
    *("is_trivially_copy_constructible", "is_trivially_move_constructible"),
}
_AS_TRIVIAL_AS_THEIR_ARGUMENTS = {"pair", "optional", "array", "bitset", "string_view"}
_CATEGORIES = {"is_class", "is_enum", "is_pointer", "is_const", "is_arithmetic", "is_void"}
_CONSTANTS = {"true_type", "false_type", "bool_constant", "integral_constant"}
NAMES = _KEEP_TYPE | _DROP_CONST | _TRIVIAL | _CATEGORIES | _CONSTANTS | {"is_base_of"}
NAMES |= {"enable_if", "conditional", "remove_pointer", "add_pointer", "add_const", "is_same"}


def both(conditions: tuple[Type | None, ...]) -> Type | None:
    if _TRUTH[False] in conditions:
        return _TRUTH[False]
    if any(map(templates.is_dependent, conditions)):
        return Type(name=BOTH, arguments=conditions, origin=DEPENDENT)
    return _TRUTH[True] if set(conditions) == {_TRUTH[True]} else None


def result_of(program: Program, trait: Type) -> Type | None:
    """Returns the `type` or the `value` of a trait that is among NAMES."""
    name, (first, second, third, *_) = trait.name, (*trait.arguments, None, None, None)
    if name == "enable_if":
        return second
    if name in _KEEP_TYPE:
        return first
    if name in _CONSTANTS:
        return trait.arguments[-1] if trait.arguments else _TRUTH[name == "true_type"]
    if name == "conditional" and first in _TRUTH.values():
        return second if first == _TRUTH[True] else third
    if templates.is_dependent(trait):
        return Type(name="type", arguments=(trait,), origin=DEPENDENT)
    if name == "conditional":
        return second if second and third and second.is_like(third) else None
    return first and _of_known_type(program, name, first, second)


def _of_known_type(program: Program, name: str, type_: Type, other: Type | None) -> Type | None:
    if name == "is_same":
        return other and _TRUTH[type_ == other]
    if name == "is_base_of":
        return other and _is_base_of(program, type_, other)
    if name in _CATEGORIES:
        return _TRUTH[name in _categories(program, type_)]
    if name in _TRIVIAL:
        is_trivial = _is_trivial(program, type_)
        return None if is_trivial is None else _TRUTH[is_trivial]
    if name in ("remove_pointer", "add_pointer"):
        return replace(type_, pointers=max(type_.pointers + (1 if name[0] == "a" else -1), 0))
    return type_ if type_.pointers else replace(type_, is_const=name == "add_const")


def _is_base_of(program: Program, base: Type, derived: Type) -> Type | None:
    if not (base.scope and derived.scope) or base.pointers or derived.pointers:
        return None
    if base.scope in classes.ancestors_of(program, derived.scope):
        return _TRUTH[True]
    return None if classes.has_unknown_base(program, derived.scope) else _TRUTH[False]


def _categories(program: Program, type_: Type) -> set[str]:
    if type_.pointers:
        return {"is_pointer"}
    if not conversions.is_number(program, type_):
        category = "is_class"
    elif type_.scope:
        category = "is_enum"
    else:
        category = "is_void" if type_.name == "void" else "is_arithmetic"
    return {category, "is_const"} if type_.is_const else {category}


def _is_trivial(program: Program, type_: Type | None) -> bool | None:
    """Tells whether copying, moving and destroying it run no code. None means unknown."""
    if type_ is None:
        return None
    if type_.pointers or not (type_.scope or type_.origin == STANDARD):
        return True
    return _is_trivial_class(program, replace(type_, is_const=False))


@memoized(None)
def _is_trivial_class(program: Program, type_: Type) -> bool | None:
    parts = type_.arguments
    if type_.scope:
        body = templates.variants_of(program, type_)[0]
        if _manages_itself(program, body):
            return False
        parts = (*classes.direct_bases(program, body), *classes.field_types(program, body))
    elif type_.name not in _AS_TRIVIAL_AS_THEIR_ARGUMENTS:
        return False
    answers = {_is_trivial(program, part) for part in parts}
    return False if False in answers else None if None in answers else True


def _manages_itself(program: Program, type_: Type) -> bool:
    scope = type_.scope
    assert scope
    constructors = members.declared_in(program, scope, constructor_name(scope.name))
    special = [
        each
        for each in constructors
        if each.kind in FUNCTION_KINDS and overloads.is_copy(each, scope)
    ]
    special += members.declared_in(program, scope, "~" + scope.name)
    return any(
        not each.declaration.traits & Trait.DEFAULTED or each.declaration.traits & Trait.VIRTUAL
        for each in special
    )
