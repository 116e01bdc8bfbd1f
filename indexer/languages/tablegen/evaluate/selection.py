"""What a file's records say about instruction selection. It is stored, and joined when asked.

Records stand here by their names, so that no other file's statements need to be run.

`PatFrag`s are expanded, and a pattern with `null_frag` is dropped. Every instruction of a result
counts, but a generic opcode such as `COPY` only if there is no other.
"""

from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct, msgpack

from indexer.languages.tablegen.evaluate.expansion import Expander, Made
from indexer.languages.tablegen.evaluate.records import bases_of
from indexer.languages.tablegen.evaluate.values import (
    ITEMS_PER_STEP,
    UNSET,
    Dag,
    LimitError,
    Record,
)

ANONYMOUS = ("Pattern", "Instruction", "Processor", "ProcessorAlias")
"""The records of these classes matter even where they have no name."""
MAX_STEPS = 20_000
"""The most steps that reading one record may take."""
MAX_FILE_STEPS = 12_000_000

Names = tuple[str, ...]


class Match(Struct, frozen=True, array_like=True, gc=False):
    """The nodes, intrinsics and fragments in what a pattern matches."""

    roots: Names
    inner: Names


class Pattern(Struct, frozen=True, array_like=True, gc=False):
    """All the patterns of one statement that differ only in their instructions."""

    start: int
    """The offset of the outermost `def` or `defm`."""
    match: Match
    predicates: Names
    instructions: Names
    """In both, an empty name stands for those that are unknown, or have no name."""


class Feature(Struct, frozen=True, array_like=True, gc=False):
    flag: str
    field: str
    start: int


class Processor(Struct, frozen=True, array_like=True, gc=False):
    name: str
    """What `-mcpu` calls it."""
    record: str
    start: int


class Selection(Struct, omit_defaults=True):
    """The keys are the names of records."""

    patterns: list[Pattern] = []
    unread: int = 0
    """How many patterns or statements could not be evaluated."""
    fragments: dict[str, Match] = {}
    opcodes: dict[str, str] = {}
    conditions: dict[str, str] = {}
    """The C++ of each predicate."""
    features: dict[str, Feature] = {}
    processors: list[Processor] = []
    intrinsic_names: dict[str, str] = {}
    """It has only the names that a record gives explicitly."""
    builtins: dict[str, Names] = {}
    has_target: bool = False


class _Key(NamedTuple):
    start: int
    match: Match
    predicates: Names


def encoded(expander: Expander, made: list[Made]) -> bytes:
    selection = _Reader(expander).read(made)
    return b"" if selection == Selection() else msgpack.encode(selection)


class _Reader:
    def __init__(self, expander: Expander) -> None:
        self._expander = expander
        self._selection = Selection()
        self._patterns: dict[_Key, dict[str, None]] = {}
        self._start = 0

    def read(self, made: list[Made]) -> Selection:
        expander, selection, steps_left = self._expander, self._selection, MAX_FILE_STEPS
        selection.unread = expander.cuts
        expander.assumes_records = True
        for statement, record in made:
            self._start = statement.start
            lines = map(expander.classes.ancestors, bases_of(record))
            for base in sorted({base for each in lines for base in _READERS.keys() & each}):
                expander.allow(allowed := min(MAX_STEPS, steps_left))
                try:
                    _READERS[base](self, record)
                except LimitError:
                    selection.unread += 1
                steps_left -= allowed - expander.steps
            record.scopes.clear()  # Most are never read again, and they are most of the memory.
        selection.patterns = [Pattern(*key, tuple(names)) for key, names in self._patterns.items()]
        return selection

    def _text(self, record: Record, field: str) -> str:
        value = self._expander.field(record, field)
        return value if isinstance(value, str) else ""

    def _instruction(self, record: Record) -> None:
        if dags := self._dags(record, "Pattern"):
            self._add(record, dags[:1], [record.name if record.has_name else ""])

    def _pattern(self, record: Record) -> None:
        if sources := self._dags(record, "PatternToMatch"):
            results = self._results(record, "ResultInstrs")
            self._add(record, sources, self._instructions_among(results))

    def _results(self, record: Record, field: str) -> list[object]:
        """Gives the operators in the dags, with those that a fragment among them stands for."""
        self._expander.descend()
        found = [each for dag in self._dags(record, field) for each in self._operators(dag)]
        for each in dict.fromkeys(e for e in found if isinstance(e, Record)):
            if self._expander.derives(each, "PatFrags"):
                found += self._results(each, "Fragments")
        self._expander.depth -= 1
        return found

    def _dags(self, record: Record, field: str) -> list[Dag]:
        value = self._expander.field(record, field, UNSET)
        items = value if isinstance(value, list) else [value]
        self._expander.spend(len(items) // ITEMS_PER_STEP)
        self._selection.unread += None in items
        return [each for each in items if isinstance(each, Dag) and not self._is_disabled(each)]

    def _instructions_among(self, operators: list[object]) -> list[str]:
        """The generic opcodes, which mostly move values about, count only if there is no other."""
        self._selection.unread += None in operators
        found = [
            each
            for each in operators
            if isinstance(each, Record)
            if not each.layers or self._expander.derives(each, "Instruction")
        ]
        own = [each for each in found if self._text(each, "Namespace") != "TargetOpcode"]
        names = [each.name if each.has_name else "" for each in own or found]
        return names + [""] * (None in operators)

    def _add(self, record: Record, dags: list[Dag], instructions: list[str]) -> None:
        match, given = self._match(dags), self._expander.field(record, "Predicates", [])
        predicates = given if isinstance(given, list) else [] if given is UNSET else [None]
        names = (e.name if isinstance(e, Record) and e.has_name else "" for e in predicates)
        key = _Key(self._start, match, tuple(dict.fromkeys(names)))
        self._patterns.setdefault(key, {}).update(dict.fromkeys(instructions))

    def _match(self, dags: list[Dag]) -> Match:
        roots: list[object] = []
        inner: list[object] = []
        for dag in dags:
            root: object = dag
            while isinstance(root, Dag) and root.arguments and self._is_wrapper(root.operator):
                root = root.arguments[-1]
            first, *rest = self._operators(root) if isinstance(root, Dag) else [root]
            roots.append(first)
            inner += rest
        self._selection.unread += None in roots or None in inner
        return Match(self._names(roots), self._names(inner))

    def _is_wrapper(self, operator: object) -> bool:
        """`set` and a type only say where a value goes, and what it is."""
        return isinstance(operator, Record) and (
            operator.name == "set" or self._expander.derives(operator, "ValueType")
        )

    def _names(self, operators: list[object]) -> Names:
        """An anonymous fragment or node is replaced by what it stands for."""
        names: set[str] = set()
        for each in dict.fromkeys(e for e in operators if isinstance(e, Record)):
            if each.name:
                names.update([] if self._is_wrapper(each) else [each.name])
            elif opcode := self._text(each, "Opcode"):
                names.add(opcode)
            else:
                self._expander.descend()
                names.update(self._match(self._dags(each, "Fragments")).roots)
                self._expander.depth -= 1
        return tuple(sorted(names))

    def _fragments(self, record: Record) -> None:
        if record.name:
            self._selection.fragments[record.name] = self._match(self._dags(record, "Fragments"))

    def _node(self, record: Record) -> None:
        if record.has_name and (opcode := self._text(record, "Opcode")):
            self._selection.opcodes[record.name] = opcode

    def _predicate(self, record: Record) -> None:
        if record.has_name:
            self._selection.conditions[record.name] = self._text(record, "CondString")

    def _feature(self, record: Record) -> None:
        if record.has_name:
            names = self._text(record, "Name"), self._text(record, "FieldName")
            self._selection.features[record.name] = Feature(*names, self._start)

    def _processor(self, record: Record) -> None:
        if name := self._text(record, "Name"):
            self._selection.processors.append(Processor(name, record.name, self._start))

    def _intrinsic(self, record: Record) -> None:
        if name := self._text(record, "LLVMName"):
            self._selection.intrinsic_names[record.name] = name
        builtins = (self._text(record, field) for field in ("ClangBuiltinName", "MSBuiltinName"))
        if names := tuple(filter(None, builtins)):
            self._selection.builtins[record.name] = names

    def _target(self, record: Record) -> None:
        self._selection.has_target = True

    def _within(self, dag: Dag) -> list[Dag]:
        """Gives it and the dags in it. Each costs a step, since one may stand in many places."""
        found, waiting, spend = [], [dag], self._expander.spend
        while waiting:
            found.append(each := waiting.pop())
            spend(1 + len(each.arguments) // ITEMS_PER_STEP)
            waiting += [inner for inner in each.arguments[::-1] if type(inner) is Dag]
        return found

    def _operators(self, dag: Dag) -> list[object]:
        return [each.operator for each in self._within(dag)]

    def _is_disabled(self, dag: Dag) -> bool:
        parts = [part for each in self._within(dag) for part in (each.operator, *each.arguments)]
        return "null_frag" in [part.name for part in parts if type(part) is Record]


_READERS: dict[str, Callable[[_Reader, Record], None]] = {
    "Instruction": _Reader._instruction,
    "Pattern": _Reader._pattern,
    "PatFrags": _Reader._fragments,
    "SDNode": _Reader._node,
    "Predicate": _Reader._predicate,
    "SubtargetFeature": _Reader._feature,
    "Processor": _Reader._processor,
    "ProcessorAlias": _Reader._processor,
    "Intrinsic": _Reader._intrinsic,
    "Target": _Reader._target,
}
