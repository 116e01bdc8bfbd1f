"""An intrinsic: its TableGen record, the C++ that handles it, and the nodes that it becomes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from app.queries.project import Project
from app.queries.related.generated import records_named
from app.queries.related.subject import IN_CPP, Found, Related, Subject, regex
from app.queries.resolving import meaning_of
from app.queries.symbols import Symbol, symbol_from
from indexer.languages.detection import C_FAMILY
from indexer.model import NOWHERE, Kind, Linkage, Resolution, Role
from indexer.store.reader import Site

MAX_OVERLOADS = 5000
MAX_CASE = 3000
"""Characters of a case's body that are read."""

_NAME = re.compile(r"llvm(\.\w+)+", re.ASCII)
_TYPE_SUFFIX = re.compile(r"(?:\.(?:(?:nx)?v\d+|[pa]\d+|i\d+|b?f\d+|ppcf\d+|sl?_)\w*)+$")
_IS_CASE = re.compile(r"\bcase\s+(?:\w+::)*$")
_LABELS = re.compile(r"(?:\s*(?://.*|:?\s*case\s+[\w:]+))*\s*:")
_NEXT_CASE = re.compile(r"\bcase\s+(?:\w+::)*Intrinsic::|\bdefault:|\n\}")
_NODE = re.compile(r"(?:\bget\w*Node\(\s*|(?:\breturn|[^=!]=)\s*)(?:\w+::)?\w*ISD::(\w+)")


@dataclass(frozen=True)
class Intrinsic:
    project: Project
    id: str
    """As in C++: `init_trampoline`."""

    @staticmethod
    def named(project: Project, name: str) -> "Intrinsic | None":
        """From a name in IR: its longest part that has a record, or else all but its types."""
        if not _NAME.fullmatch(name):
            return None
        words = name.split(".")[1:]
        ids = ("_".join(words[:count]) for count in range(len(words), 0, -1))
        plain = _TYPE_SUFFIX.sub("", name).partition(".")[2].replace(".", "_")
        # A record's name is followed by types alone, unless one of them is a named struct.
        fitting = (id for id in ids if len(id) >= len(plain) or ".s_" in name or ".p0s_" in name)
        return Intrinsic(
            project, next((i for i in fitting if Intrinsic(project, i).records), plain)
        )

    @cached_property
    def records(self) -> list[Symbol]:
        return records_named(self.project, f"int_{self.id}")

    @property
    def name(self) -> str:
        """As in IR, without types. Only a declaration tells a dot from an underscore."""
        dotted = f"llvm.{self.id.replace('_', '.')}"
        return next(iter(self.overloads), dotted)[: len(dotted)]

    @cached_property
    def overloads(self) -> dict[str, list[Site]]:
        """The declarations of each of its names in IR."""
        index = self.project.index
        names = index.names_matching(f"llvm.{self.id.replace('_', '?')}*", MAX_OVERLOADS)
        own = (name for name in names if Intrinsic.named(self.project, name) == self)
        declared = {name: index.sites_named(name, Role.DECLARATION) for name in own}
        return {
            name: sorted(sites, key=lambda site: (site.file.path, site.line))
            for name, sites in declared.items()
            if sites and sites[0].linkage is Linkage.EXTERNAL
        }

    def handlers(self, subject: Subject) -> list[Found]:
        """Each `Intrinsic::name` in C++, the labels of cases first."""
        if not re.fullmatch(r"\w+", self.id, re.ASCII):
            return []
        found = subject.find(regex(rf"\bIntrinsic::{self.id}\b"), IN_CPP)
        names = [
            Found(each.project, each.document, each.end - len(self.id), each.end)
            for each in found
            if each.role < Role.COMMENT
        ]
        return sorted(names, key=lambda name: not _IS_CASE.search(name.before(80)))


def intrinsic_of(subject: Subject) -> Intrinsic | None:
    """The one that a name in IR, a record or a name in C++ stands for."""
    symbol, token = subject.symbol, subject.token
    if symbol and symbol.language == "llvm" and symbol.kind is Kind.FUNCTION:
        return Intrinsic.named(subject.project, symbol.name)
    if symbol and symbol.kind is Kind.RECORD and symbol.name.startswith("int_"):
        return Intrinsic(subject.project, symbol.name.removeprefix("int_"))
    if token and token.document.file.language in C_FAMILY and token.before(11) == "Intrinsic::":
        intrinsic = Intrinsic(subject.project, token.text)
        return intrinsic if intrinsic.records or intrinsic.overloads else None
    return None


def _nodes_made(handler: Found) -> Iterator[Found]:
    """The `ISD::` opcodes that a case builds a node from, returns or assigns."""
    text = handler.document.text
    if _IS_CASE.search(handler.before(80)) and (labels := _LABELS.match(text, handler.end)):
        end = _NEXT_CASE.search(text, labels.end(), labels.end() + MAX_CASE)
        if not text[labels.end() : labels.end() + 400].lstrip(" {\n").startswith("switch"):
            for node in _NODE.finditer(text, labels.end(), end.start() if end else labels.end()):
                yield Found(handler.project, handler.document, *node.span(1))


def _symbol_at(found: Found) -> Symbol | None:
    span = found.document.span_at(found.start)
    target = NOWHERE if span is None else int(found.document.spans.target[span])
    symbols = [] if target == NOWHERE else meaning_of(found.project, found.document, target).symbols
    return symbols[0] if symbols else None


def declared_by(subject: Subject) -> Iterator[Related]:
    if subject.ir_symbol and (intrinsic := intrinsic_of(subject)):
        yield from (Related.to("declared_by", record) for record in intrinsic.records)


def handled_by(subject: Subject) -> Iterator[Related]:
    is_cpp = subject.at and subject.at.file.language in C_FAMILY
    if not is_cpp and (intrinsic := intrinsic_of(subject)):
        for handler in intrinsic.handlers(subject):
            yield Related("handled_by", handler.location(), label=handler.scope)


def nodes_of(subject: Subject, intrinsic: Intrinsic) -> list[Symbol]:
    """The one that is named after it first."""
    made = (node for handler in intrinsic.handlers(subject) for node in _nodes_made(handler))
    nodes = {each.id: each for each in map(_symbol_at, made) if each}

    def unlikeliness(node: Symbol) -> tuple[bool, int]:
        alike = intrinsic.id.rpartition("_")[2] in node.name.lower()
        return not alike, len(node.qualified_name)

    return sorted(nodes.values(), key=unlikeliness)


def compiled_to(subject: Subject) -> Iterator[Related]:
    if intrinsic := intrinsic_of(subject):
        for node in nodes_of(subject, intrinsic):
            yield Related.to("compiled_to", node, Resolution.INFERRED)


def in_ir(subject: Subject) -> Iterator[Related]:
    """From its record or a handler to its declarations."""
    if not subject.ir_symbol and (intrinsic := intrinsic_of(subject)):
        is_record = subject.symbol and subject.symbol.kind is Kind.RECORD
        yield from _declarations(intrinsic, "declares" if is_record else "handles")


def _declarations(intrinsic: Intrinsic, relation: str) -> Iterator[Related]:
    project = intrinsic.project
    for site in (site for sites in intrinsic.overloads.values() for site in sites):
        symbol = symbol_from(project, [site])
        yield Related(relation, symbol.at(site), symbol)


def source_of_node(subject: Subject) -> Iterator[Related]:
    """From an `ISD::` opcode to the intrinsics whose cases make it."""
    node = subject.symbol
    if not node or node.kind is not Kind.ENUMERATOR or "ISD::" not in node.qualified_name:
        return
    seen = set()
    for use in subject.find(regex(rf"ISD::{re.escape(node.name)}\b"), IN_CPP):
        for handler in _cases_above(use):
            made = (each for each in _nodes_made(handler) if each.end == use.end)
            if handler.text not in seen and any(
                (s := _symbol_at(m)) and s.id == node.id for m in made
            ):
                seen.add(handler.text)
                intrinsic = Intrinsic(subject.project, handler.text)
                for record in intrinsic.records:
                    yield Related.to("source", record, Resolution.INFERRED)
                yield Related("source", handler.location(), None, Resolution.INFERRED, handler.text)
                yield from islice(_declarations(intrinsic, "source"), 1)


def _cases_above(use: Found) -> Iterator[Found]:
    pattern = re.compile(r"\bcase\s+(?:\w+::)*Intrinsic::(\w+)")
    for label in pattern.finditer(use.document.text, max(use.start - MAX_CASE, 0), use.start):
        yield Found(use.project, use.document, *label.span(1))
