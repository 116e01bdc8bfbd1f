"""The type that two operands are brought to, as in `c ? a : b` and `a + b`."""

from msgspec.structs import replace

from indexer.languages.cpp.link import conversions
from indexer.languages.cpp.link.entities import BUILTIN, UNSURE, Type
from indexer.languages.cpp.link.program import Program

_PROMOTED_TO_INT = {"enum", *conversions.SMALL_NUMBERS}
_BY_RANK = (
    "int", "unsigned", "long", "unsigned long", "long long", "unsigned long long",
    "float", "double", "long double",
)  # fmt: skip


def of_numbers(*operands: Type) -> Type | None:
    """The usual arithmetic conversions, on a 64-bit Unix."""
    if any(each.scope for each in operands):
        return None  # What underlies a named enum is not recorded.
    names = {"int" if each.name in _PROMOTED_TO_INT else each.name for each in operands}
    if len(names) == 1:
        return Type(name=names.pop(), origin=BUILTIN)
    if names == {"unsigned long", "long long"}:  # Neither holds all values of the other.
        return Type(name="unsigned long long", origin=BUILTIN)
    if not names.issubset(_BY_RANK):
        return None
    return Type(name=max(names, key=_BY_RANK.index), origin=BUILTIN)


def of_branches(program: Program, left: Type | None, right: Type | None) -> Type | None:
    """Returns the type to which the other converts. A right one that is unknown is taken to fit."""
    if left is None or right is None:
        return left
    is_const = left.is_const or right.is_const
    if left.is_like(right) and left.pointers == right.pointers:
        return replace(left, is_const=is_const)
    if all(not each.pointers and conversions.is_number(program, each) for each in (left, right)):
        return of_numbers(left, right)
    to_left = conversions.rank(program, right, left)
    to_right = conversions.rank(program, left, right)
    if to_left == to_right or UNSURE in (to_left, to_right):
        return None
    common = left if to_left > to_right else right
    return replace(common, is_const=is_const) if left.pointers == right.pointers else common
