"""Runs `foreach`, `if` and `defm`, to learn the names of the records that they make."""

from collections.abc import Sequence
from functools import partial

from indexer.languages.tablegen.tree import Definition, Node, Op
from indexer.linking.tablegen.evaluation import Evaluator, LimitError, Record, Scope, constant
from indexer.linking.tablegen.operators import apply
from indexer.model import NOWHERE, Kind

MAX_STEPS = 200_000
"""The most steps that one top-level statement may take."""
MAX_FILE_STEPS = 600_000


def _mentions_name(node: Node) -> bool:
    return (node.text == "NAME" and node.op is Op.NAME) or any(map(_mentions_name, node.parts))


class Expander(Evaluator):
    def expand(self, statements: Sequence[Node]) -> dict[int, list[str]]:
        """Returns the records' names, by the target of the `def` or `defm` that makes them."""
        self._names: dict[int, list[str]] = {}
        self._made: list[str] = []
        self._cuts = 0
        self._left = MAX_FILE_STEPS
        self._run_bounded(statements, {})
        self.close()
        return self._names

    def _run_bounded(self, statements: Sequence[Node], scope: Scope) -> None:
        for node in statements:
            if node.op is Op.BLOCK:
                self._run_bounded(node.parts, scope)
            elif node.op is Op.DEFSET:
                first, cuts = len(self._made), self._cuts
                self._run_bounded(node.parts, scope)
                if cuts == self._cuts:
                    members = tuple(Node(Op.NAME, name) for name in self._made[first:])
                    self.globals[node.text] = self.lazy(Node(Op.LIST, "", members), {})
            elif node.op is Op.BIND:
                scope = scope | {node.text: self.lazy(node.parts[0], scope)}
            else:
                allowed = min(MAX_STEPS, self._left)
                self.steps, self.depth = allowed, 0
                try:
                    self._run([node], scope, NOWHERE)
                except LimitError:
                    self._cuts += 1
                self._left -= allowed - self.steps

    def _run(self, statements: Sequence[Node], scope: Scope, target: int) -> None:
        self.descend()
        for node in statements:
            op, parts = node.op, node.parts
            if op in (Op.BLOCK, Op.DEFSET):
                self._run(parts, scope, target)
            elif op is Op.BIND:
                scope = scope | {node.text: self.lazy(parts[0], scope)}
            elif op is Op.IF:
                if (holds := self.value(parts[0], scope)) is not None:
                    self._run(parts[1 if holds else 2].parts, scope, target)
            elif op is Op.FOREACH:
                items = self.value(parts[0], scope)
                for item in items if isinstance(items, list) else ():
                    self._run(parts[1].parts, scope | {node.text: constant(item)}, target)
            elif (name := self._name(parts[0], scope)) is not None:
                maker = node.target if target == NOWHERE else target
                if op is Op.DEF:
                    self._names.setdefault(maker, []).append(name)
                    self._made.append(name)
                    if target != NOWHERE or parts[0].op is not Op.STRING:
                        self.globals[name] = partial(self._generated, name, parts[1:], scope)
                else:
                    self._instantiate(parts[1:], scope, name, maker)
        self.depth -= 1

    def _generated(self, name: str, parts: Sequence[Node], scope: Scope) -> object:
        """Makes a record with the fields of its classes. What its own body sets is unknown."""
        bases = [part for part in parts if part.op is Op.INSTANCE]
        unknown = {part.text: Node(Op.UNKNOWN) for part in parts if part.op is Op.BIND}
        return Record(name, Definition(Kind.RECORD, bases, unknown), scope)

    def _name(self, node: Node, scope: Scope) -> str | None:
        """In a multiclass, a name that does not mention NAME starts with it."""
        prefix = scope["NAME"]() if "NAME" in scope and not _mentions_name(node) else ""
        name = apply("paste", [prefix, self.value(node, scope)])
        return name if isinstance(name, str) else None

    def _instantiate(self, bases: Sequence[Node], scope: Scope, name: str, target: int) -> None:
        self.descend()
        for base in bases:
            for _, multiclass in self.catalog.find(base.text, Kind.MULTICLASS)[:1]:
                inner = self.bind(multiclass, base, scope, name)
                self._instantiate(multiclass.bases, inner, name, target)
                self._run(multiclass.body, inner, target)
        self.depth -= 1
