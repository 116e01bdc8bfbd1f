"""What the standard library's pointers and containers hold. Its headers are not in the tree."""

from msgspec.structs import replace

from indexer.languages.cpp.link.entities import BUILTIN, CALLABLE, STANDARD, VALUE, Type

_POINTERS = {"unique_ptr", "shared_ptr", "weak_ptr", "optional", "reverse_iterator", "iterator"}
_SEQUENCES = {
    *("vector", "array", "deque", "list", "forward_list", "span", "initializer_list"),
    *("set", "multiset", "unordered_set", "queue", "stack", "priority_queue"),
}
_MAPS = {"map", "multimap", "unordered_map"}
_GIVE_ELEMENT = {"front", "back", "top", "at", "operator[]", "emplace_back"}
_GIVE_ITERATOR = {
    *("begin", "end", "cbegin", "cend", "rbegin", "rend", "data", "erase"),
    *("find", "lower_bound", "upper_bound"),
    *("iterator", "const_iterator", "reverse_iterator", "const_reverse_iterator"),
}
_GIVE_FIRST_ARGUMENT = {
    *("move", "forward", "min", "max", "next", "prev", "exchange", "as_const"),
    *("find", "find_if", "lower_bound", "upper_bound"),
}
GIVE_REFERENCE = frozenset({"forward", "min", "max", "as_const", "get"})
RANGE_ALGORITHMS = frozenset({
    "find", "find_if", "find_if_not", "lower_bound", "upper_bound", "partition_point",
    "min_element", "max_element", "remove_if", "partition",
})  # fmt: skip
"""A template with such a name is taken to give an iterator of its first argument, if need be."""
RANGE_ADAPTORS = frozenset(
    {"reverse", "drop_begin", "drop_end", "make_early_inc_range", "make_filter_range"}
)
"""One of these is taken to give a range of the same elements."""


def range_of(element: Type | None) -> Type:
    return Type(name="span", arguments=(element,), origin=STANDARD)


def _pointer_to(type_: Type | None) -> Type | None:
    return type_ and replace(type_, pointers=type_.pointers + 1)


def member_type(owner: Type, name: str) -> Type | None:
    """Returns the type of a field, a nested type, or the result of a method."""
    if name in ("size", "length", "count"):
        return Type(name="unsigned long", origin=BUILTIN)
    if owner.name == "string":
        if name in ("c_str", "data"):
            return Type(name="char", pointers=1, is_const=True, origin=BUILTIN)
        return replace(owner, is_const=False) if name == "substr" else None
    first, second, *_ = (*owner.arguments, None, None)
    if owner.name in _POINTERS:
        if name in ("operator->", "get", "release", "lock"):
            return _pointer_to(first)
        return first if name in ("operator*", "value", "value_or", "operator[]") else None
    if owner.name == "reference_wrapper":
        return first if name == "get" else None
    if owner.name == "pair":
        return {"first": first, "second": second}.get(name)
    if owner.name == "function" and name == "operator()" and first and first.origin == CALLABLE:
        return first.arguments[0] if first.arguments else None
    if owner.name in _MAPS:
        if name in _GIVE_ELEMENT:
            return second
        first = Type(name="pair", arguments=(first, second), origin=STANDARD)
    elif owner.name not in _SEQUENCES:
        return None
    if name in _GIVE_ITERATOR:
        return _pointer_to(first)
    return first if name in _GIVE_ELEMENT or name == "value_type" else None


def call_type(callee: Type, arguments: list[Type | None]) -> Type | None:
    """Returns the type of `std::callee(arguments)`."""
    if callee.name in ("make_unique", "make_shared"):
        return replace(callee, name="unique_ptr")
    if callee.name == "make_pair":
        return replace(callee, name="pair", arguments=tuple(arguments))
    if callee.name in ("make_tuple", "tie"):
        return replace(callee, name="tuple", arguments=tuple(arguments))
    if callee.name == "to_string":
        return Type(name="string", origin=STANDARD)
    if callee.name == "get" and callee.arguments and (position := callee.arguments[0]):
        elements = arguments[0].arguments if arguments and arguments[0] else ()
        by_position = {str(i): element for i, element in enumerate(elements)}
        return by_position.get(position.name) if position.origin == VALUE else position
    if callee.name in _GIVE_FIRST_ARGUMENT:
        return arguments[0] if arguments else None
    is_class = callee.name in _POINTERS | _SEQUENCES | _MAPS | {"pair", "string", "tuple"}
    return callee if is_class else None
