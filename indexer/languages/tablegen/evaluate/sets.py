"""Evaluates the dags with which TableGen's back ends write ordered sets of registers."""

from itertools import zip_longest

from indexer.languages.tablegen.evaluate.evaluation import Evaluator
from indexer.languages.tablegen.evaluate.operators import MAX_LENGTH
from indexer.languages.tablegen.evaluate.values import (
    CHARACTERS_PER_STEP,
    Dag,
    LimitError,
    Record,
    cost_of,
)


class UnknownSetError(Exception):
    pass


def registers_in(reader: Evaluator, value: object) -> list[str]:
    """Returns their names. A register class or a tuple stands for its members."""
    reader.descend()
    if isinstance(value, list):
        names = [name for item in value for name in registers_in(reader, item)]
    elif isinstance(value, Dag) and isinstance(value.operator, Record):
        names = _operation(reader, value.operator.name, list(value.arguments))
    elif not isinstance(value, Record):
        raise UnknownSetError
    elif reader.derives(value, "RegisterClass"):
        names = registers_in(reader, reader.field(value, "MemberList"))
    elif reader.derives(value, "RegisterTuples"):
        if not isinstance(columns := reader.field(value, "SubRegs"), list):
            raise UnknownSetError
        rows = list(zip(*[registers_in(reader, each) for each in columns], strict=False))
        reader.spend(sum(len(name) for row in rows for name in row) // CHARACTERS_PER_STEP)
        names = ["_".join(row) for row in rows]
    else:
        names = [value.name]
    reader.depth -= 1
    reader.spend(cost_of([names]))
    if len(names := list(dict.fromkeys(names))) > MAX_LENGTH:
        raise LimitError
    return names


def _operation(reader: Evaluator, name: str, arguments: list[object]) -> list[str]:
    match name, arguments:
        case "add", _:
            return registers_in(reader, arguments)
        case "sub" | "and", [first, *rest]:
            others = set(registers_in(reader, rest))
            return [e for e in registers_in(reader, first) if (e in others) == (name == "and")]
        case "interleave", _:
            rows = zip_longest(*[registers_in(reader, each) for each in arguments])
            return [each for row in rows for each in row if each]
        case "sequence", [str(form), int(first), int(last), *rest]:
            stride = rest[0] if rest and isinstance(rest[0], int) and rest[0] > 0 else 1
            step = stride if first <= last else -stride
            numbers = range(first, last + step // stride, step)[: MAX_LENGTH + 1]
            reader.spend(len(numbers) * cost_of([form]))
            return [form.replace("%u", str(n)).replace("%d", str(n)) for n in numbers]
        case "shl" | "trunc" | "rotl" | "rotr" | "decimate", [source, int(count)] if count >= 0:
            return _moved(name, registers_in(reader, source), count)
    raise UnknownSetError


def _moved(name: str, names: list[str], count: int) -> list[str]:
    if name in ("rotl", "rotr"):
        count = (count if name == "rotl" else -count) % max(len(names), 1)
        return names[count:] + names[:count]
    if name == "decimate":
        return names[:: max(count, 1)]
    return names[count:] if name == "shl" else names[:count]
