"""Evaluates values, only as far as a name needs them. None stands for what is unknown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from indexer.languages.tablegen.tree import Definition, Node, Op
from indexer.linking.tablegen.catalog import Catalog
from indexer.linking.tablegen.operators import apply
from indexer.model import Kind

MAX_DEPTH = 100

# Reading a member of an enum costs as much as a call, and these are read for every node.
_STRING, _NAME, _BANG, _BIND, _PASTE = Op.STRING, Op.NAME, Op.BANG, Op.BIND, Op.PASTE
_LITERALS = frozenset({Op.STRING, Op.NUMBER, Op.UNKNOWN})

Scope = dict[str, Callable[[], object]]


class LimitError(Exception):
    """The evaluation has taken too many steps, or has nested too deeply."""


@dataclass(frozen=True)
class Record:
    name: str
    definition: Definition = field(compare=False)
    scope: Scope = field(compare=False)
    layers: list[tuple[dict[str, Node], Scope]] = field(compare=False, default_factory=list)
    """Its classes' values and then its own. Later ones override. It is filled on first use."""
    fields: Scope = field(compare=False, default_factory=dict)
    """The fields that have been read so far."""

    def __str__(self) -> str:
        if not self.name:
            raise ValueError("only tblgen can number an anonymous record")
        return self.name


def constant(value: object) -> Callable[[], object]:
    return lambda: value


def _literal(node: Node) -> object:
    text = node.text
    if node.op is _STRING:
        return text
    return int(text, 0 if "x" in text or "b" in text else 10) if 0 < len(text) < 70 else None


class Evaluator:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.steps = self.depth = 0
        self.globals: Scope = {}
        self._opened: list[Record] = []

    def close(self) -> None:
        """Breaks the cycles through records and globals, which the collector is slow to free."""
        self.globals.clear()
        for record in self._opened:
            record.layers.clear()
            record.fields.clear()

    def descend(self) -> None:
        self.steps -= 1
        self.depth += 1
        if self.steps < 0 or self.depth > MAX_DEPTH:
            raise LimitError

    def lazy(self, node: Node, scope: Scope) -> Callable[[], object]:
        """Returns a function that evaluates the node the first time that it is called."""
        if node.op is _NAME and node.text in scope:
            return scope[node.text]
        if node.op in _LITERALS:
            return partial(_literal, node)
        known: list[object] = []

        def force() -> object:
            if not known:
                known.append(self.value(node, scope))
            return known[0]

        return force

    def bind(self, template: Definition, use: Node, caller: Scope, name: object) -> Scope:
        """Returns the scope inside a class or multiclass, with its parameters bound."""
        scope = {"NAME": constant(name)}
        named = {each.text: each.parts[0] for each in use.parts if each.op is _BIND}
        for place, parameter in enumerate(template.parameters):
            is_given = place < len(use.parts) - len(named)
            given = use.parts[place] if is_given else named.get(parameter.text)
            scope[parameter.text] = (
                self.lazy(given, caller) if given else self.lazy(parameter.parts[0], {**scope})
            )
        return scope

    def value(self, node: Node, scope: Scope) -> object:
        self.descend()
        value = self._value(node, scope)
        self.depth -= 1
        return value

    def _value(self, node: Node, scope: Scope) -> object:
        op, text = node.op, node.text
        if op in _LITERALS:
            return _literal(node)
        if op is _NAME:
            return scope[text]() if text in scope else self._inherited(text, scope)
        if op is _BANG:
            return self._bang(text, node.parts, scope)
        if op is Op.INSTANCE:
            return Record("", Definition(Kind.RECORD, bases=[node]), scope)
        values = [self.value(part, scope) for part in node.parts]
        if op is _PASTE:
            return apply("listconcat" if isinstance(values[0], list) else "paste", values)
        match op, values:
            case Op.LIST, _:
                pieces = zip(node.parts, values, strict=True)
                return apply("listconcat", [v if p.op is Op.RANGE else [v] for p, v in pieces])
            case Op.RANGE, [int(first), int(last)]:
                step = 1 if first <= last else -1
                return apply("range", [first, last + step, step])
            case Op.MEMBER, [Record() as record] if found := self._field(record, text):
                return found()
            case Op.INDEX, [list(items), int(index)] if 0 <= index < len(items):
                return items[index]
        return None

    def _bang(self, name: str, parts: Sequence[Node], scope: Scope) -> object:
        match name, parts:
            case "if", [condition, then, otherwise]:
                holds = self.value(condition, scope)
                return None if holds is None else self.value(then if holds else otherwise, scope)
            case "cond", _:
                for condition, result in zip(parts[::2], parts[1::2], strict=False):
                    if (holds := self.value(condition, scope)) != 0:
                        return holds and self.value(result, scope)
            case "foreach" | "filter", [variable, source, body]:
                if isinstance(items := self.value(source, scope), list):
                    made = [self.value(body, scope | {variable.text: constant(i)}) for i in items]
                    if name == "foreach":
                        return made
                    kept = [item for item, keep in zip(items, made, strict=True) if keep]
                    return None if None in made else kept
            case "foldl", [start, source, total, variable, body]:
                if isinstance(items := self.value(source, scope), list):
                    folded = self.value(start, scope)
                    for item in items:
                        bound = {total.text: constant(folded), variable.text: constant(item)}
                        folded = self.value(body, scope | bound)
                    return folded
            case "cast", [source]:
                value = self.value(source, scope)
                return self._global(value) if isinstance(value, str) else value
            case _:
                return apply(name, [self.value(part, scope) for part in parts])
        return None

    def _inherited(self, name: str, scope: Scope) -> object:
        """Reads a field of the current record, which the scope holds under "", or else a global."""
        record = scope[""]() if "" in scope else None
        if isinstance(record, Record) and (found := self._field(record, name)):
            return found()
        return self._global(name)

    def _global(self, name: str) -> object:
        if name not in self.globals:
            found = self.catalog.find(name, Kind.UNKNOWN)
            if not found:
                return None
            definition = found[0][1]
            if definition.kind is Kind.RECORD:
                self.globals[name] = constant(Record(name, definition, {}))
            else:
                self.globals[name] = self.lazy([*definition.body, Node(Op.UNKNOWN)][0], {})
        return self.globals[name]()

    def _field(self, record: Record, name: str) -> Callable[[], object] | None:
        if name not in record.fields:
            if not record.layers:
                self._opened.append(record)
                own = record.scope | {"": constant(record)}
                record.layers.extend(self._layers(record, record.definition, record.scope, own))
            for values, scope in reversed(record.layers):
                if name in values:
                    record.fields[name] = self.lazy(values[name], scope)
                    break
        return record.fields.get(name)

    def _layers(
        self, record: Record, definition: Definition, scope: Scope, own: Scope
    ) -> list[tuple[dict[str, Node], Scope]]:
        """The bases' arguments are read in `scope`, and the definition's values in `own`."""
        self.descend()
        layers = []
        for base in definition.bases:
            for _, parent in self.catalog.find(base.text, Kind.CLASS)[:1]:
                inner = self.bind(parent, base, scope, record.name or None)
                inner[""] = own[""]
                layers += self._layers(record, parent, inner, inner)
        self.depth -= 1
        return [*layers, (definition.values, own)]
