"""Evaluates all the fields of one record, and runs only the statements that they need."""

from collections.abc import Callable, Iterator, Sequence
from time import monotonic
from typing import NamedTuple

from indexer.languages.tablegen.evaluate.catalog import Catalog
from indexer.languages.tablegen.evaluate.expansion import Expander
from indexer.languages.tablegen.evaluate.records import bases_of
from indexer.languages.tablegen.evaluate.values import (
    UNSET,
    Bit,
    Bits,
    Dag,
    FieldBit,
    LimitError,
    Record,
)
from indexer.languages.tablegen.read.unread import arguments_of
from indexer.languages.tablegen.tree import Node, Op
from indexer.model.records import Kind

MAX_STEPS = 50_000
"""The most steps that one field may take, and MAX_RECORD_STEPS those of all together."""
MAX_RECORD_STEPS = 400_000
MAX_SECONDS = 5
"""One step can be slow, where it works on long lists."""
MAX_WORDS = 2000
"""The most parts that are written of one value."""

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\t": "\\t", "\n": "\\n"})

Word = str | Record | None
"""Plain text, the name of a record, or a part that is unknown."""


class Field(NamedTuple):
    name: str
    type: str
    words: list[Word]


class Inspector(Expander):
    knows_all_records = True

    def __init__(
        self,
        catalog: Catalog,
        homes: Callable[[str], list[str]],
        statements: Callable[[str, str], Sequence[Node]],
    ) -> None:
        """`homes` gives the files that make a record, and `statements` those that do so in one."""
        super().__init__(catalog)
        self._homes, self._statements = homes, statements
        self._sought: set[str] = set()
        self._deadline = monotonic() + MAX_SECONDS

    @property
    def is_late(self) -> bool:
        return monotonic() > self._deadline

    def descend(self) -> None:
        if self.is_late:
            raise LimitError
        super().descend()

    def named(self, name: str) -> object:
        if name not in self.globals and not self.catalog.find(name, Kind.UNKNOWN):
            homes = [(path, None) for path in self._homes(name) if self.catalog.is_shared(path)]
            for path, _ in self.catalog.nearest(homes)[:1]:
                self.record(path, name)
        return super().named(name)

    def generate(self, path: str, name: str) -> None:
        if not self.record(path, name):
            super().generate(path, name)

    def record(self, path: str, name: str) -> Record | None:
        if name in self._sought:
            return None
        self._sought.add(name)
        made = self.expand(path, self._statements(path, name))
        return next((each.record for each in made if each.record.name == name), None)

    def missing_classes(self, record: Record) -> list[str]:
        names = {name for base in bases_of(record) for name in self.classes.ancestors(base)}
        return sorted(name for name in names if not self.classes.named(name))

    def fields(self, record: Record) -> Iterator[Field]:
        steps_left = MAX_RECORD_STEPS
        for name, type_ in self.field_types(record).items():
            words: list[Word] = []
            self.allow(allowed := min(MAX_STEPS, steps_left))
            try:
                self.descend()  # It minds the deadline, which finding a literal does not.
                self._write(self.field(record, name), words)
            except LimitError:
                words.append(None)
            steps_left -= allowed - self.steps
            yield Field(name, type_, words)

    def _write(self, value: object, words: list[Word]) -> None:
        """Writes it as TableGen does. An anonymous record is written as its class and arguments."""
        self.descend()
        if len(words) > MAX_WORDS:
            raise LimitError
        match value:
            case str():
                is_code = "\n " in value
                words.append(f"[{{{value}}}]" if is_code else f'"{value.translate(_ESCAPES)}"')
            case int():
                words.append(str(int(value)))
            case list():
                self._write_all("[", value, "]", words)
            case Bits():
                self._write_all("{ ", [_bit(each) for each in reversed(value.bits)], " }", words)
            case _Verbatim():
                words.append(value.text)
            case Dag():
                self._write_dag(value, words)
            case Record(name=""):
                self._write_anonymous(value, words)
            case Record():
                words.append(value)
            case _:
                words.append("?" if value is UNSET else None)
        self.depth -= 1

    def _write_all(self, opener: str, items: list[object], closer: str, words: list[Word]) -> None:
        words.append(opener)
        for place, item in enumerate(items):
            words += [", "] * bool(place)
            self._write(item, words)
        words.append(closer)

    def _write_dag(self, dag: Dag, words: list[Word]) -> None:
        words.append("(")
        parts = zip((dag.operator, *dag.arguments), (dag.label, *dag.labels), strict=True)
        for place, (part, label) in enumerate(parts):
            words.append(("", " ", ", ")[min(place, 2)])
            self._write(part, words)
            words.append(label and f":${label}")
        words.append(")")

    def _write_anonymous(self, record: Record, words: list[Word]) -> None:
        definition, scope = record.layers[0]
        for base in definition.bases[:1]:
            given = (e.parts[0] if e.op is Op.BIND else e for e in arguments_of(base))
            self._write_all(f"{base.text}<", [self.value(e, scope) for e in given], ">", words)


class _Verbatim(NamedTuple):
    text: str


def _bit(bit: Bit) -> object:
    if not isinstance(bit, FieldBit):
        return bit
    return _Verbatim(bit.field if bit.position is None else f"{bit.field}{{{bit.position}}}")


def leading_to(target: int, statements: Sequence[Node]) -> list[Node]:
    """Keeps the `def` or `defm` that declares the target, and the loops and variables around it."""
    kept = []
    for node in statements:
        if node.op is Op.BIND or node.target == target:
            kept.append(node)
        elif node.op in (Op.BLOCK, Op.DEFSET):
            if inner := leading_to(target, node.parts):
                return [*kept, Node(Op.BLOCK, "", tuple(inner))]
        elif node.op in (Op.FOREACH, Op.IF):
            head, *blocks = node.parts
            bodies = [Node(Op.BLOCK, "", tuple(leading_to(target, b.parts))) for b in blocks]
            if any(body.parts for body in bodies):
                return [*kept, Node(node.op, node.text, (head, *bodies))]
        if node.target == target:
            return kept
    return []
