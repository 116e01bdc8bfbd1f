"""Binds templates and reads records' fields. Nothing is worked out before it is asked for."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial

from indexer.languages.tablegen.evaluate.catalog import Catalog
from indexer.languages.tablegen.evaluate.classes import AMENDING, Classes, Step
from indexer.languages.tablegen.evaluate.values import (
    ITEMS_PER_STEP,
    MAX_BITS,
    UNSET,
    Bits,
    FieldBit,
    Record,
    Scope,
    Sight,
    bits_of,
    from_bits,
    signed,
    sized,
    width_of,
    width_of_type,
    with_width,
)
from indexer.languages.tablegen.read.unread import arguments_of
from indexer.languages.tablegen.tree import Definition, Node, Op
from indexer.model.records import Kind

# Reading a member of an enum costs as much as a call, and these are read for every node.
_STRING, _NUMBER, _NAME, _BIND, _UNSET = Op.STRING, Op.NUMBER, Op.NAME, Op.BIND, Op.UNSET
LITERALS = frozenset({Op.STRING, Op.NUMBER, Op.UNKNOWN, Op.UNSET})
_MAX_DIGITS = 140
_JOINERS: dict[type, str] = {str: "strconcat", list: "listconcat"}


def constant(value: object) -> Callable[[], object]:
    return lambda: value


def literal(node: Node) -> object:
    op, text = node.op, node.text
    if op is _STRING:
        return text
    if op is not _NUMBER or not 0 < len(text) < _MAX_DIGITS:
        return UNSET if op is _UNSET else None
    if text.startswith("0b"):
        return sized(int(text, 0), len(text) - 2)
    return signed(int(text, 0 if "x" in text or "b" in text else 10))


class RecordReader(ABC):
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.classes = Classes(catalog)
        self._opened: list[Record] = []

    @abstractmethod
    def value(self, node: Node, scope: Scope) -> object: ...

    @abstractmethod
    def positions(self, nodes: Sequence[Node], scope: Scope) -> list[int] | None:
        """Evaluates a list of numbers and ranges."""

    @abstractmethod
    def spend(self, steps: int) -> None: ...

    @abstractmethod
    def operate(self, name: str, values: list[object]) -> object: ...

    def close(self) -> None:
        """Breaks the cycles through records, which the collector is slow to free."""
        for record in self._opened:
            record.scopes.clear()
            record.fields.clear()
        self._opened.clear()

    def lazy(self, node: Node, scope: Scope, width: int = 0) -> Callable[[], object]:
        """Returns a function that evaluates the node the first time that it is called."""
        if not width:
            if node.op is _NAME and node.text in scope:
                return scope[node.text]
            if node.op in LITERALS:
                return partial(literal, node)
        known: list[object] = []

        def force() -> object:
            if not known:
                value = self.value(node, scope)
                known.append(with_width(value, width) if width else value)
            return known[0]

        return force

    def with_variable(self, scope: Scope, name: str, value: Callable[[], object]) -> Scope:
        if len(scope) >= ITEMS_PER_STEP:
            self.spend(len(scope) // ITEMS_PER_STEP)
        return scope | {name: value}

    def bind(self, template: Definition, use: Node, caller: Scope, scope: Scope) -> Scope:
        """Takes over `scope`, and returns it with the parameters of a class or a multiclass."""
        arguments = arguments_of(use)
        if steps := (len(arguments) + len(template.parameters)) // ITEMS_PER_STEP:
            self.spend(steps)
        named = {each.text: each.parts[0] for each in arguments if each.op is _BIND}
        count = len(arguments) - len(named)
        for place, parameter in enumerate(template.parameters):
            default, type_ = parameter.parts
            width = width_of_type(type_.text) if type_.text[:4] == "bits" else 0
            given = arguments[place] if place < count else named.get(parameter.text)
            if given:
                scope[parameter.text] = self.lazy(given, caller, width)
            elif default.op in LITERALS:
                scope[parameter.text] = self.lazy(default, {}, width)
            else:
                scope = self.with_variable(scope, parameter.text, self.lazy(default, scope, width))
        return scope

    def derives(self, record: Record, name: str) -> bool:
        return any(name in self.classes.ancestors(base) for base in bases_of(record))

    def sees(self, sight: Sight, field: str) -> bool:
        for base in sight.definition.bases:
            if base is sight.before:
                return False
            if self.classes.type_in(base.text, field) is not None:
                return True
        return field in self.classes.own_types(sight.definition)

    def field_types(self, record: Record) -> dict[str, str]:
        types: dict[str, str] = {}
        for layer in record.layers:
            types |= self.classes.types(layer.definition)
        return types

    def assignments(self, record: Record, name: str) -> list[tuple[int, Step]]:
        """Returns the steps that make the field's value, each with the number of its layer."""
        found: list[tuple[int, Step]] = []
        for number in range(len(record.layers) - 1, -1, -1):
            if steps := self.classes.steps(record.layers[number].definition, name):
                found[:0] = [(number, step) for step in steps]
                if steps[0].value.op not in AMENDING:
                    break
        return found

    def field(self, record: Record, name: str, missing: object = None) -> object:
        if name in record.fields:
            return record.fields[name]
        if not (assignments := self.assignments(record, name)):
            return missing
        value: object = None
        for layer, (way, node) in assignments:
            if node.op in LITERALS:
                value = literal(node)
            elif node.op in AMENDING:
                value = self._amended(value, node, self._scope(record, layer, way))
            else:
                value = self.value(node, self._scope(record, layer, way))
            if (value is UNSET or isinstance(value, int)) and (width := self._width(record, name)):
                self.spend(width // ITEMS_PER_STEP)
                value = with_width(value, width)
        record.fields[name] = value
        return value

    def _width(self, record: Record, name: str) -> int:
        for definition, _ in record.layers:
            if type_ := self.classes.own_types(definition).get(name):
                return width_of_type(type_)
            for base in definition.bases:
                if type_ := self.classes.type_in(base.text, name):
                    return width_of_type(type_)
        return 0

    def _amended(self, value: object, step: Node, scope: Scope) -> object:
        new = self.value(step.parts[0], scope)
        if step.op is Op.AMEND:
            if value is UNSET:
                return new
            joiner = _JOINERS.get(type(value), "con")
            return self.operate(joiner, [value, new] if step.text == "append" else [new, value])
        if new is UNSET and step.parts[0].op is _NAME and step.parts[0].text not in scope:
            new = Bits((FieldBit(step.parts[0].text, None),))
        positions = self.positions(step.parts[1:], scope)
        bits = bits_of(value, min(width_of(value), MAX_BITS))
        self.spend(len(bits) // ITEMS_PER_STEP)
        if value is None or positions is None or max(positions, default=0) >= len(bits):
            return None
        for position, bit in zip(reversed(positions), bits_of(new, len(positions)), strict=True):
            bits[position] = bit
        return from_bits(bits)

    def _scope(self, record: Record, layer: int, way: Sequence[tuple[Node, Definition]]) -> Scope:
        """Returns the scope within the class at the end of the way, and binds only those on it."""
        key: tuple[int, ...] = (layer,)
        if (scope := record.scopes.get(key)) is None:
            self._opened.append(record)
            definition, outer = record.layers[layer]
            # The arguments of `Class<...>` in a value read the fields of the record around it.
            if definition.kind is not Kind.UNKNOWN:
                outer = self.with_variable(outer, "", constant(Sight(record, definition)))
            scope = record.scopes[key] = self._inside(definition, outer)
        child = record.layers[layer].definition
        for base, parent in way:
            key += (id(base),)
            if (inner := record.scopes.get(key)) is None:
                if child.kind is not Kind.UNKNOWN:
                    scope = self.with_variable(scope, "", constant(Sight(record, child, base)))
                name = constant(record.name or None)
                implicit = {"": constant(Sight(record, parent)), "NAME": name}
                inner = self._inside(parent, self.bind(parent, base, scope, implicit))
                record.scopes[key] = inner
            scope, child = inner, parent
        return scope

    def _inside(self, definition: Definition, scope: Scope) -> Scope:
        for variable in definition.body:
            scope = self.with_variable(scope, variable.text, self.lazy(variable.parts[0], scope))
        return scope


def bases_of(record: Record) -> list[str]:
    return [base.text for layer in record.layers for base in layer.definition.bases]
