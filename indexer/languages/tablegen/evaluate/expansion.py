"""Runs `foreach`, `if` and `defm`, to learn which records they make."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from msgspec import msgpack

from indexer.languages.tablegen.evaluate.catalog import STATEMENTS, Catalog
from indexer.languages.tablegen.evaluate.evaluation import Evaluator
from indexer.languages.tablegen.evaluate.records import constant
from indexer.languages.tablegen.evaluate.values import (
    ANONYMOUS,
    ITEMS_PER_STEP,
    Layer,
    LimitError,
    Record,
    Scope,
)
from indexer.languages.tablegen.tree import Definition, Node, Op
from indexer.model.records import Kind

MAX_STEPS = 600_000
"""The most steps that one top-level statement may take."""
MAX_FILE_STEPS = 2_000_000

_decode = msgpack.Decoder(list[Node]).decode
_DEF, _UNKNOWN = Op.DEF, Op.UNKNOWN
_ALWAYS_RUN = frozenset({Op.BIND, Op.BLOCK, Op.DEFSET})


class Made(NamedTuple):
    statement: Node
    """The outermost `def` or `defm`."""
    record: Record


class _Within(NamedTuple):
    """The `defm` statements that are being run."""

    outermost: Node | None = None
    layers: tuple[Layer, ...] = ()


class Expander(Evaluator):
    def __init__(self, catalog: Catalog, anonymous: Collection[str] = ()) -> None:
        """Anonymous records are made only if they may derive from the `anonymous` classes."""
        super().__init__(catalog)
        self._wanted = anonymous
        self._makes_wanted: dict[tuple[Op, str], bool] = {}
        self._needed: dict[tuple[int, bool], tuple[Sequence[Node], list[Node]]] = {}
        """By the id of a body, which it keeps alive."""
        self.cuts = 0
        """How many statements have been left unfinished."""
        self.steps_left = MAX_FILE_STEPS
        self._started: set[str] = set()
        self._anonymous = 0
        self._in_defset = False
        self._made: list[Made] = []
        self._path = catalog.path

    def expand(self, path: str, statements: Sequence[Node]) -> list[Made]:
        """Runs statements of that file. It may be called in the middle of an evaluation."""
        suspended = self._made, self._path, self.steps, self.depth
        made = self._made = []
        self._path = path
        try:
            self._run_bounded(statements, {}, self.depth)
        finally:
            self._made, self._path, self.steps, self.depth = suspended
        return made

    def expand_file(self, statements: Sequence[Node]) -> list[Made]:
        """Runs all the statements of the catalog's own file."""
        self._started.add(self.catalog.path)
        return self.expand(self.catalog.path, statements)

    def generate(self, path: str, name: str) -> None:
        if path not in self._started:
            self._started.add(path)
            for _, statements in self.catalog.exported(STATEMENTS + path):
                self.expand(path, _decode(statements))

    def _run_bounded(self, statements: Sequence[Node], scope: Scope, depth: int) -> None:
        for node in statements:
            if node.op is Op.BLOCK:
                self._run_bounded(node.parts, scope, depth)
            elif node.op is Op.DEFSET:
                self._gather(node, scope, depth)
            else:
                allowed = min(MAX_STEPS, self.steps_left)
                self.steps, self.depth = allowed, depth
                try:
                    scope = self._run([node], scope, _Within())
                except LimitError:
                    self.cuts += 1
                    if node.op is Op.BIND:  # What follows would be run without the variable.
                        return
                finally:
                    self.steps_left -= allowed - self.steps

    def _gather(self, defset: Node, scope: Scope, depth: int) -> None:
        """The members of a set may be anonymous, and still give other records their names."""
        first, cuts, outer = len(self._made), self.cuts, self._in_defset
        self._in_defset = True
        self._run_bounded(defset.parts, scope, depth)
        self._in_defset = outer
        if cuts == self.cuts:
            self.globals[defset.text] = constant([each.record for each in self._made[first:]])

    def _run(self, statements: Sequence[Node], scope: Scope, within: _Within) -> Scope:
        """Returns the scope that holds after them."""
        self.descend()
        for node in self._needed_among(statements):
            op, parts = node.op, node.parts
            if op is _DEF or op is Op.DEFM:
                self._define(node, scope, within)
            elif op in (Op.BLOCK, Op.DEFSET):
                self._run(parts, scope, within)
            elif op is Op.BIND:
                scope = self.with_variable(scope, node.text, self.lazy(parts[0], scope))
            elif op is Op.IF:
                if isinstance(holds := self.value(parts[0], scope), int):
                    self._run(parts[1 if holds else 2].parts, scope, within)
            else:
                items = self.value(parts[0], scope)
                for item in items if isinstance(items, list) else ():
                    inner = self.with_variable(scope, node.text, constant(item))
                    self._run(parts[1].parts, inner, within)
        self.depth -= 1
        return scope

    def _needed_among(self, statements: Sequence[Node]) -> list[Node]:
        """A body may be run many times, and is sifted once."""
        key = id(statements), self._in_defset
        if key not in self._needed:
            needed = [
                each for each in statements if each.op in _ALWAYS_RUN or self._is_needed(each)
            ]
            self._needed[key] = statements, needed
        needed = self._needed[key][1]
        if len(needed) >= ITEMS_PER_STEP:
            self.spend(len(needed) // ITEMS_PER_STEP)
        return needed

    def _is_needed(self, node: Node) -> bool:
        if node.op is not _DEF and node.op is not Op.DEFM:
            return any(map(self._is_needed, node.parts))
        return node.parts[0].op is not _UNKNOWN or self._in_defset or self._makes_any_wanted(node)

    def _makes_any_wanted(self, node: Node) -> bool:
        if not node.definition:
            return any(map(self._makes_any_wanted, node.parts))
        bases = node.definition.bases if self._wanted else ()
        return any(self._is_wanted(node.op, base.text) for base in bases)

    def _is_wanted(self, op: Op, base: str) -> bool:
        if (op, base) not in self._makes_wanted:
            self.descend()
            is_wanted = not self.classes.ancestors(base).isdisjoint(self._wanted)
            self._makes_wanted[op, base] = is_wanted  # This ends a cycle.
            for _, each in self.catalog.find(base, Kind.MULTICLASS)[:1] if op is Op.DEFM else ():
                statements = [Node(op, definition=each), *each.body]
                self._makes_wanted[op, base] = any(map(self._makes_any_wanted, statements))
            self.depth -= 1
        return self._makes_wanted[op, base]

    def _define(self, node: Node, scope: Scope, within: _Within) -> None:
        self.steps -= 1
        name, outermost = self._name(node, scope), within.outermost or node
        if name is None or not (definition := node.definition or self._plain(name)):
            return
        self.spend((len(definition.bases) + len(within.layers)) // ITEMS_PER_STEP)
        if node.op is _DEF:
            record = Record(name, self._path, (Layer(definition, scope), *within.layers))
            self._made.append(Made(outermost, record))
            if name:
                self.globals[name] = constant(record)
            return
        multiclasses = [b for b in definition.bases if self.catalog.find(b.text, Kind.MULTICLASS)]
        layers = within.layers
        if definition.values or len(multiclasses) < len(definition.bases):
            classes = [
                b for b in definition.bases if not self.catalog.find(b.text, Kind.MULTICLASS)
            ]
            layers = Layer(Definition(Kind.RECORD, classes, definition.values), scope), *layers
        self._instantiate(multiclasses, scope, name, _Within(outermost, layers))

    def _plain(self, name: str) -> Definition | None:
        found = self.catalog.defined_in(self._path, name)
        return next((each for each in found if each.kind is Kind.RECORD), None)

    def _name(self, node: Node, scope: Scope) -> str | None:
        written = node.parts[0]
        if written.op is _UNKNOWN:
            self._anonymous += node.op is not _DEF
            return "" if node.op is _DEF else f"{ANONYMOUS}{self._anonymous}"
        name = self.operate("paste", [self.value(written, scope)])
        return name if isinstance(name, str) else None

    def _instantiate(self, bases: Sequence[Node], scope: Scope, name: str, within: _Within) -> None:
        self.descend()
        for base in bases:
            for _, multiclass in self.catalog.find(base.text, Kind.MULTICLASS)[:1]:
                inner = self.bind(multiclass, base, scope, {"NAME": constant(name)})
                self._instantiate(multiclass.bases, inner, name, within)
                self._run(multiclass.body, inner, within)
        self.depth -= 1
