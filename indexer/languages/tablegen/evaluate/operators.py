"""The bang operators that need nothing but their arguments' values."""

import operator
from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from typing import Any

from indexer.languages.tablegen.evaluate.values import UNSET, Dag, LimitError, Record, signed

MAX_LENGTH = 4096
"""The most items in a list, a dag or a string that an operator makes."""
_SIZED = str, list
_COMPARABLE = int, str, Record


def text_of(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, int):
        return str(int(value))
    if isinstance(value, Record) and value.name:  # Only tblgen can number an anonymous one.
        return value.name
    raise TypeError(value)


def _check_length(length: int) -> None:
    if length > MAX_LENGTH:
        raise LimitError


def _flatten(lists: list[Any]) -> list[Any]:
    pieces = [each if type(each) is list else [each] for each in lists]
    _check_length(sum(map(len, pieces)))
    return [item for piece in pieces for item in piece]


def _interleave(items: list[Any], joiner: str) -> str:
    texts = list(map(text_of, items))
    _check_length(sum(map(len, texts)) + len(joiner) * (len(texts) - 1))
    return joiner.join(texts)


def _substring(text: str, start: int, size: int | None = None) -> str:
    return text[start:] if size is None else text[start : start + size]


def _range(*bounds: Any) -> list[int]:
    numbers = range(len(bounds[0])) if isinstance(bounds[0], list) else range(*bounds)
    return list(numbers[: MAX_LENGTH + 1])


def _size(value: Any) -> int:
    return len(value.arguments if isinstance(value, Dag) else value)


def _substitute(old: Any, new: Any, value: Any) -> object:
    if isinstance(value, str):
        if not isinstance(old, str):
            return value
        _check_length(value.count(old) * len(new))
        return value.replace(old, new)
    return new if isinstance(value, _COMPARABLE) and value == old else value


def _concatenate(*dags: Dag) -> Dag:
    _check_length(sum(len(dag.arguments) for dag in dags))
    arguments = tuple(argument for dag in dags for argument in dag.arguments)
    labels = tuple(label for dag in dags for label in dag.labels)
    first = next((dag.operator for dag in dags if dag.operator is not UNSET), UNSET)
    return Dag(first, arguments, labels)


def _dag(head: object, arguments: Any, labels: Any) -> Dag | None:
    arguments = [UNSET] * len(labels) if arguments is UNSET else arguments
    labels = [UNSET] * len(arguments) if labels is UNSET else labels
    named = tuple("" if label is UNSET else text_of(label) for label in labels)
    return Dag(head, tuple(arguments), named) if len(arguments) == len(named) else None


def _remove(items: list[Any], unwanted: list[Any]) -> list[Any] | None:
    """As in tblgen, the items must be of a type that `!eq` takes."""
    if not all(isinstance(item, _COMPARABLE) for item in (*items, *unwanted)):
        return None
    gone = set(unwanted)
    return [item for item in items if item not in gone]


def sorted_by(items: list[Any], keys: Any) -> list[Any] | None:
    """As in tblgen, the sort is stable, and the keys must be all strings or all numbers."""
    if isinstance(keys, list) and any(
        all(isinstance(key, sort) for key in keys) for sort in (str, int)
    ):
        return [items[place] for place in sorted(range(len(items)), key=keys.__getitem__)]
    return None


def _divide(a: int, b: int) -> int:
    return abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)


def _place(dag: Dag, key: int | str) -> int:
    return dag.labels.index(key) if isinstance(key, str) else key


def _changed(items: tuple[Any, ...], place: int, item: object) -> tuple[Any, ...]:
    changed = list(items)
    changed[place] = item
    return tuple(changed)


def _compare(name: str) -> Callable[[object, object], object]:
    def compare(a: object, b: object) -> object:
        is_settled = isinstance(a, _COMPARABLE) and isinstance(b, _COMPARABLE)
        return getattr(operator, name)(a, b) if is_settled else None

    return compare


OPERATORS: dict[str, Callable[..., object]] = {
    "paste": lambda *parts: "".join(map(text_of, parts)),
    "strconcat": lambda *parts: "".join(parts),
    "interleave": _interleave,
    "subst": _substitute,
    "substr": _substring,
    "find": str.find,
    "tolower": str.lower,
    "toupper": str.upper,
    "listconcat": lambda *lists: [item for items in lists for item in items],
    "listflatten": _flatten,
    "listsplat": lambda item, count: [item] * min(count, MAX_LENGTH + 1),
    "listremove": _remove,
    "range": _range,
    "head": lambda items: items[0],
    "tail": lambda items: items[1:],
    "size": _size,
    "empty": lambda items: not _size(items),
    "initialized": lambda value: value is not UNSET,
    "con": _concatenate,
    "dag": _dag,
    "getdagop": lambda *typed: typed[-1].operator,
    "setdagop": lambda dag, head: replace(dag, operator=head),
    "getdagarg": lambda _, dag, key: dag.arguments[_place(dag, key)],
    "getdagname": lambda dag, place: dag.labels[place] or UNSET,
    "setdagarg": lambda d, k, new: replace(d, arguments=_changed(d.arguments, _place(d, k), new)),
    "setdagname": lambda d, k, new: replace(d, labels=_changed(d.labels, _place(d, k), new + "")),
    "add": lambda *terms: sum(terms),
    "sub": operator.sub,
    "mul": lambda *factors: reduce(lambda a, b: signed(a * b), map(operator.index, factors), 1),
    "div": _divide,
    "logtwo": lambda a: a.bit_length() - 1,
    "shl": lambda a, b: a << min(b, 64),
    "srl": lambda a, b: a % 2**64 >> b,
    "sra": operator.rshift,
    "and": lambda *terms: reduce(operator.and_, terms),
    "or": lambda *terms: reduce(operator.or_, terms),
    "xor": lambda *terms: reduce(operator.xor, terms),
    "not": lambda a: not operator.index(a),
    **{name: _compare(name) for name in ("eq", "ne", "lt", "le", "gt", "ge")},
}


def apply(name: str, values: list[Any]) -> object:
    """Returns None if the operator or an argument is unknown, or if the types do not fit."""
    if name not in OPERATORS or None in values:
        return None
    try:
        result = OPERATORS[name](*values)
    except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError):
        return None
    if isinstance(result, _SIZED) and len(result) > MAX_LENGTH:
        raise LimitError
    return signed(result) if type(result) is int else result
