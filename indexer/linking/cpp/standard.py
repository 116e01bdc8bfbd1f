"""What the standard library's pointers and containers hold. Its headers are not in the tree."""

from msgspec.structs import replace

from indexer.linking.cpp.entities import BUILTIN, CALLABLE, STANDARD, Type

NUMBERS = {
    "int8_t": "signed char",
    "int16_t": "short",
    "int32_t": "int",
    "int64_t": "long",
    "ptrdiff_t": "long",
    "uint8_t": "unsigned char",
    "uint16_t": "unsigned short",
    "uint32_t": "unsigned",
    "uint64_t": "unsigned long",
    "size_t": "unsigned long",
}
"""The usual aliases, as on a 64-bit Unix."""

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


def _pointer_to(type_: Type | None) -> Type | None:
    return type_ and replace(type_, pointers=type_.pointers + 1)


def member_type(owner: Type, name: str) -> Type | None:
    """Returns the type of a field, a nested type, or the result of a method."""
    if name in ("size", "length", "count"):
        return Type(name="unsigned long", origin=BUILTIN)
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
    if callee.name in _GIVE_FIRST_ARGUMENT:
        return arguments[0] if arguments else None
    is_class = callee.name in _POINTERS | _SEQUENCES | _MAPS | {"pair", "string"}
    return callee if is_class else None
