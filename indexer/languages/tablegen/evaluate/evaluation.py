"""Evaluates values, only as far as they are needed. None stands for what is unknown."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace

from indexer.languages.tablegen.evaluate.catalog import GENERATED, Catalog
from indexer.languages.tablegen.evaluate.operators import apply, sorted_by
from indexer.languages.tablegen.evaluate.records import LITERALS, RecordReader, constant, literal
from indexer.languages.tablegen.evaluate.values import (
    ITEMS_PER_STEP,
    MAX_BITS,
    UNSET,
    Bits,
    Dag,
    FieldBit,
    Layer,
    LimitError,
    Record,
    Scope,
    Sight,
    bits_of,
    cost_of,
    from_bits,
    width_of,
    width_of_type,
    with_width,
)
from indexer.languages.tablegen.read.unread import read_value
from indexer.languages.tablegen.tree import Definition, Node, Op
from indexer.model.records import Kind

MAX_DEPTH = 120

# Reading a member of an enum costs as much as a call, and these are read for every node.
_NAME, _WORD, _BANG, _PASTE, _MEMBER = Op.NAME, Op.WORD, Op.BANG, Op.PASTE, Op.MEMBER
_UNREAD, _INSTANCE, _LIST, _RANGE, _DAG = Op.UNREAD, Op.INSTANCE, Op.LIST, Op.RANGE, Op.DAG
_PLAIN_TYPES = {"string": str, "code": str, "int": int, "bit": int, "dag": Dag, "list": list}


class Evaluator(RecordReader):
    knows_all_records = False
    """Whether a record that it cannot find is sure not to exist."""
    assumes_records = False
    """Whether a name that it cannot find is taken for a record with no known class or field."""

    def __init__(self, catalog: Catalog) -> None:
        super().__init__(catalog)
        self.steps = self.depth = 0
        self.globals: Scope = {}

    def close(self) -> None:
        super().close()
        self.globals.clear()

    def allow(self, steps: int) -> None:
        """Starts a piece of work that may take this many steps."""
        self.steps, self.depth = steps, 0

    def descend(self) -> None:
        self.steps -= 1
        self.depth += 1
        if self.steps < 0 or self.depth > MAX_DEPTH:
            raise LimitError

    def spend(self, steps: int) -> None:
        """Work that is refused uses up what this piece was allowed, and no more."""
        if steps > max(self.steps, 0):
            self.steps = min(self.steps, 0)
            raise LimitError
        self.steps -= steps

    def operate(self, name: str, values: list[object]) -> object:
        if steps := cost_of(values) + len(values) // ITEMS_PER_STEP:
            self.spend(steps)
        result = apply(name, values)
        if steps := cost_of((result,)):
            self.spend(steps)
        return result

    def value(self, node: Node, scope: Scope) -> object:
        op, text = node.op, node.text
        if op in LITERALS:
            return literal(node)
        self.steps -= 1  # This is `descend`, inlined since it runs for every node.
        self.depth += 1
        if self.steps < 0 or self.depth > MAX_DEPTH:
            raise LimitError
        if op is _NAME or op is _WORD:
            value = scope[text]() if text in scope else self._outside(node, scope)
        elif op is _BANG:
            value = self._bang(text, node.parts, scope)
        elif op is _UNREAD:
            value = self.value(read_value(text), scope)
        else:
            value = self._compound(node, scope)
        self.depth -= 1
        return value

    def _compound(self, node: Node, scope: Scope) -> object:
        op, parts = node.op, node.parts
        if op is _MEMBER:
            owner = self.value(parts[0], scope)
            return self.field(owner, node.text) if isinstance(owner, Record) else None
        if op is _PASTE:
            if isinstance(first := self.value(parts[0], scope), list):
                rest = [Node(_NAME, p.text) if p.op is _WORD else p for p in parts[1:]]
                return self.operate(
                    "listconcat", [first, *[self.value(part, scope) for part in rest]]
                )
            return self.operate("paste", [first, *[self.value(part, scope) for part in parts[1:]]])
        if op is _INSTANCE:
            return Record("", "", (Layer(Definition(Kind.UNKNOWN, [node]), scope),))
        if op is _LIST:
            return self._list(parts, scope)
        if op is _DAG:
            if len(parts) >= ITEMS_PER_STEP:
                self.spend(len(parts) // ITEMS_PER_STEP)
            head, *arguments = [self.value(part.parts[0], scope) for part in parts]
            labels = tuple([part.text for part in parts[1:]])
            return Dag(head, tuple(arguments), labels, parts[0].text)
        return self._selection(node, scope)

    def _list(self, parts: Sequence[Node], scope: Scope) -> object:
        if len(parts) < ITEMS_PER_STEP and not [each for each in parts if each.op is _RANGE]:
            return [self.value(part, scope) for part in parts]
        pieces = [self.value(p, scope) if p.op is _RANGE else [self.value(p, scope)] for p in parts]
        return self.operate("listconcat", pieces)

    def positions(self, nodes: Sequence[Node], scope: Scope) -> list[int] | None:
        items = self._list(nodes, scope)
        if not isinstance(items := self.operate("listflatten", [items]), list):
            return None
        return items if all(isinstance(item, int) and item >= 0 for item in items) else None

    def _selection(self, node: Node, scope: Scope) -> object:
        """Evaluates what deals in positions: a range, bits, a slice or an index."""
        op, parts = node.op, node.parts
        if op is Op.BITS:
            values = [self.value(part, scope) for part in reversed(parts)]
            self.spend(sum(map(width_of, values)) // ITEMS_PER_STEP)
            return from_bits([bit for each in values for bit in bits_of(each, width_of(each))])
        whole = self.value(parts[0], scope) if parts else None
        if op is _RANGE:
            match whole, self.value(parts[1], scope):
                case int(first), int(last):
                    step = 1 if first <= last else -1
                    return self.operate("range", [first, last + step, step])
        elif whole is not None and (positions := self.positions(parts[1:], scope)):
            if op is Op.SLICE:
                if max(positions) >= MAX_BITS:
                    raise LimitError
                self.spend(max(positions) // ITEMS_PER_STEP)
                bits = bits_of(whole, max(positions) + 1)
                return from_bits([bits[position] for position in reversed(positions)])
            if isinstance(whole, list) and max(positions) < len(whole):
                is_one = len(positions) == 1 and not node.text and parts[1].op is not _RANGE
                return whole[positions[0]] if is_one else [whole[each] for each in positions]
        return None

    def _bang(self, name: str, parts: Sequence[Node], scope: Scope) -> object:
        if name == "if" and len(parts) == 3:
            holds = self.value(parts[0], scope)
            return self.value(parts[1 if holds else 2], scope) if isinstance(holds, int) else None
        match name, parts:
            case "cond", _:
                self.spend(len(parts) // ITEMS_PER_STEP)
                for condition, result in zip(parts[::2], parts[1::2], strict=False):
                    if not isinstance(holds := self.value(condition, scope), int):
                        break
                    if holds:
                        return self.value(result, scope)
            case "foreach", [variable, source, body]:
                return self._map(self.value(source, scope), variable.text, body, scope)
            case "filter", [variable, source, body]:
                if isinstance(items := self.value(source, scope), list):
                    scopes = (
                        self.with_variable(scope, variable.text, constant(item)) for item in items
                    )
                    made = [self._in_loop(body, each) for each in scopes]
                    kept = [item for item, keep in zip(items, made, strict=True) if keep]
                    return None if None in made else kept
            case "sort", [variable, source, key]:
                if isinstance(items := self.value(source, scope), list):
                    return sorted_by(items, self._map(items, variable.text, key, scope))
            case "foldl", [start, source, total, variable, body]:
                if isinstance(items := self.value(source, scope), list):
                    folded = self.value(start, scope)
                    for item in items:
                        inner = self.with_variable(scope, total.text, constant(folded))
                        inner[variable.text] = constant(item)
                        folded = self._in_loop(body, inner)
                    return folded
            case "cast" | "isa" | "exists", [type_, source]:
                return self._typed(name, type_.text, self.value(source, scope))
            case _:
                return self.operate(name, [self.value(part, scope) for part in parts])
        return None

    def _in_loop(self, body: Node, scope: Scope) -> object:
        """A turn costs a step even where the body is a literal, which by itself is free."""
        if body.op in LITERALS:
            self.descend()
            self.depth -= 1
        return self.value(body, scope)

    def _map(self, source: object, variable: str, body: Node, scope: Scope) -> object:
        def mapped(item: object) -> object:
            if isinstance(item, Dag) and isinstance(source, Dag):
                return self._map(item, variable, body, scope)
            return self._in_loop(body, self.with_variable(scope, variable, constant(item)))

        if isinstance(source, Dag):
            self.descend()
            arguments = tuple(map(mapped, source.arguments))
            self.depth -= 1
            return replace(source, operator=mapped(source.operator), arguments=arguments)
        return list(map(mapped, source)) if isinstance(source, list) else None

    def _typed(self, name: str, type_: str, value: object) -> object:
        if value is None:
            return None
        width, plain = width_of_type(type_), _PLAIN_TYPES.get(type_.partition("<")[0])
        if name == "cast" and (plain or width):
            if width:
                self.spend(width // ITEMS_PER_STEP)
                return with_width(value, width)
            return self.operate("paste", [value]) if plain is str and value is not UNSET else value
        if name == "cast":
            return self._assumed(value) if isinstance(value, str) else value
        if name == "exists" and isinstance(value, str) and (value := self.named(value)) is None:
            return False if self.knows_all_records else None
        if isinstance(value, Record) and not value.layers:
            return None
        if plain or width:
            return isinstance(value, plain or int)
        return isinstance(value, Record) and self.derives(value, type_)

    def _outside(self, name: Node, scope: Scope) -> object:
        """Reads a field of the current record, or else a global."""
        text = name.text
        if "" in scope and isinstance(sight := scope[""](), Sight) and self.sees(sight, text):
            value = self.field(sight.record, text)
            if isinstance(value, Bits):
                self.spend(len(value.bits) // ITEMS_PER_STEP)
                bits = enumerate(value.bits)
                return Bits(tuple([FieldBit(text, n) if b is UNSET else b for n, b in bits]))
            return value
        return self._assumed(text) if name.op is _NAME else text

    def _assumed(self, name: str) -> object:
        value = self.named(name)
        if value is None and self.assumes_records and name not in self.globals:
            return Record(name, "", ())
        return value

    def named(self, name: str) -> object:
        """Returns the record or the global variable."""
        if name not in self.globals:
            found = self.catalog.find(name, Kind.UNKNOWN)
            if not found:
                return None
            path, definition = found[0]
            if definition.kind is Kind.RECORD and definition != GENERATED:
                self.globals[name] = constant(Record(name, path, (Layer(definition, {}),)))
            elif definition.kind is Kind.GLOBAL and definition.body:
                self.globals[name] = self.lazy(definition.body[0], {})
            else:
                self.generate(path, name)
        return self.globals[name]() if name in self.globals else None

    @abstractmethod
    def generate(self, path: str, name: str) -> None:
        """Runs the statements that make a record or a `defset`, which adds it to the globals."""
