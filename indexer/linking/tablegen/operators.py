"""The bang operators that need nothing but their arguments' values."""

import math
import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

MAX_LENGTH = 4096
"""The most items in a list or a string."""
_SIZED = str, list


def text_of(value: object) -> str:
    if isinstance(value, str):
        return value
    if value is None or isinstance(value, list):
        raise TypeError(value)
    return str(int(value) if isinstance(value, int) else value)


def _range(*bounds: Any) -> list[int]:
    numbers = range(len(bounds[0])) if isinstance(bounds[0], list) else range(*bounds)
    return list(numbers[: MAX_LENGTH + 1])


OPERATORS: dict[str, Callable[..., object]] = {
    "str": text_of,
    "paste": lambda *parts: "".join(map(text_of, parts)),
    "strconcat": lambda *parts: "".join(parts),
    "interleave": lambda items, joiner: joiner.join(map(text_of, items)),
    "subst": lambda old, new, text: text.replace(old, new),
    "substr": lambda text, start, size=MAX_LENGTH: text[start : start + size],
    "find": str.find,
    "tolower": str.lower,
    "toupper": str.upper,
    "listconcat": lambda *lists: [item for items in lists for item in items],
    "listsplat": lambda item, count: [item] * min(count, MAX_LENGTH + 1),
    "listremove": lambda items, unwanted: [item for item in items if item not in unwanted],
    "range": _range,
    "head": lambda items: items[0],
    "tail": lambda items: items[1:],
    "size": len,
    "empty": lambda items: not len(items),
    "add": lambda *terms: sum(terms),
    "mul": lambda *factors: math.prod(map(operator.index, factors)),
    "div": lambda a, b: int(a / b),
    "shl": lambda a, b: a << min(b, 64),
    "srl": lambda a, b: a % 2**64 >> b,
    "sra": operator.rshift,
    "and": lambda *terms: reduce(operator.and_, terms),
    "or": lambda *terms: reduce(operator.or_, terms),
    "xor": lambda *terms: reduce(operator.xor, terms),
    "not": operator.not_,
    **{name: getattr(operator, name) for name in ("sub", "eq", "ne", "lt", "le", "gt", "ge")},
}


def apply(name: str, values: list[Any]) -> object:
    """Returns None if the operator or an argument is unknown, or if the types do not fit."""
    if name not in OPERATORS or None in values:
        return None
    try:
        result = OPERATORS[name](*values)
    except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError):
        return None
    if isinstance(result, int):
        return result if result.bit_length() <= 64 else None
    return None if isinstance(result, _SIZED) and len(result) > MAX_LENGTH else result
