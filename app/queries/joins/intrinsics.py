"""An intrinsic: its TableGen record, the C++ that handles it, and the nodes that it becomes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import ClassVar

from app.queries.joins import nodes
from app.queries.joins.back_ends import back_ends
from app.queries.joins.generated import records_behind, records_named
from app.queries.joins.nodes import Made, is_alike, is_generic, made_at
from app.queries.joins.rule import IN_CPP, Join, cpp_token, ir_symbol, regex
from app.queries.symbols.references import uses_of
from app.queries.symbols.resolve import meaning_of
from app.queries.symbols.subject import Subject
from app.queries.symbols.symbol import RecordSymbol, Symbol, symbol_from
from app.queries.workspace.positions import TextRange
from app.queries.workspace.project import Project
from app.query_language.tokens import escaped
from indexer.caching import cached
from indexer.languages.cpp.idioms import cases
from indexer.languages.ir.intrinsics import plain_id, possible_ids, possible_names
from indexer.model.records import Kind, Linkage, Resolution, Role
from indexer.registry import C_FAMILY
from indexer.store.site_pages import Site

MAX_OVERLOADS = 5000


@dataclass(frozen=True)
class Intrinsic:
    PREFIX: ClassVar = "int_"

    project: Project
    id: str
    """Its name in C++, such as `init_trampoline`."""

    @staticmethod
    def named(project: Project, name: str) -> "Intrinsic | None":
        """The id is the longest start of the name that has a record, or else all but its types."""
        if (plain := plain_id(name)) is None:
            return None
        explicit = back_ends(project).intrinsics_by_name
        records = (explicit[each] for each in possible_names(name) if each in explicit)
        possible = chain(
            (Intrinsic.of_record(project, each) for each in records),
            (Intrinsic(project, id) for id in possible_ids(name)),
        )
        return next((each for each in possible if each.records), Intrinsic(project, plain))

    @staticmethod
    def of_record(project: Project, name: str) -> "Intrinsic":
        return Intrinsic(project, name.removeprefix(Intrinsic.PREFIX))

    @property
    def record_name(self) -> str:
        return self.PREFIX + self.id

    @cached
    def records(self) -> list[RecordSymbol]:
        return records_named(self.project, self.record_name)

    @property
    def _explicit_name(self) -> str | None:
        return back_ends(self.project).intrinsic_names.get(self.record_name)

    @property
    def name(self) -> str:
        """Its name in IR, without types."""
        dotted = f"llvm.{self.id.replace('_', '.')}"
        if self.records and not back_ends(self.project).is_empty:
            return self._explicit_name or dotted
        # Only a declaration then tells a dot from an underscore.
        return next(iter(self.overloads), dotted)[: len(dotted)]

    @cached
    def overloads(self) -> dict[str, list[Site]]:
        """The declarations of each of its names in IR."""
        index = self.project.index
        stem = self._explicit_name or f"llvm.{self.id.replace('_', '?')}"
        names = index.names.matching(f"{stem}*", MAX_OVERLOADS)
        own = (name for name in names if Intrinsic.named(self.project, name) == self)
        declared = {name: index.sites.named(name, Role.DECLARATION) for name in own}
        return {
            name: sorted(sites, key=lambda site: (site.file.path, site.line))
            for name, sites in declared.items()
            if sites and sites[0].linkage is Linkage.EXTERNAL
        }

    def handlers(self, subject: Subject) -> list[TextRange]:
        """Each `Intrinsic::name` in C++, spelled or pasted, the labels of cases first."""
        if not self.id:
            return []
        found = subject.find(regex(rf"\bIntrinsic::{escaped(self.id)}\b"), IN_CPP)
        names = [replace(e, start=e.end - len(self.id)) for e in found if e.role < Role.COMMENT]
        sites = (site for record in self.records for site in record.generated)
        names += (use.range for site in sites for use in uses_of(symbol_from(self.project, [site])))
        names = list({(each.document.file, each.start): each for each in names}.values())
        return sorted(names, key=lambda e: not cases.is_case_label(e.document.analyzed, e.start))

    def nodes(self, handlers: list[TextRange]) -> list[Made]:
        """One that is named after it comes first, and leaves no other generic one principal."""
        made = [each for handler in handlers for each in made_at(handler, self.id)]
        alike = [each for each in made if each.is_principal and is_alike(self.id, each.node)]
        others = [
            replace(each, is_principal=False) if alike and is_generic(each.node) else each
            for each in made
            if each not in alike
        ]
        return [
            e
            for some in (alike, others)
            for e in sorted(some, key=lambda e: len(e.node.qualified_name))
        ]


def intrinsic_of(subject: Subject) -> Intrinsic | None:
    """The one that a name in IR, a record or a name in C++ stands for."""
    symbol, token = subject.symbol, cpp_token(subject)
    if symbol and ir_symbol(subject) and symbol.kind is Kind.FUNCTION:
        return Intrinsic.named(subject.project, symbol.name)
    if intrinsic := _intrinsic_behind(symbol):
        return intrinsic
    if token and cases.qualifier_of(token.document.analyzed, token.start) == "Intrinsic":
        intrinsic = Intrinsic(subject.project, token.text)
        return intrinsic if intrinsic.records or intrinsic.overloads else None
    return None


@cached
def handlers_of(subject: Subject) -> list[TextRange]:
    """Several rules need those of the subject's intrinsic."""
    intrinsic = intrinsic_of(subject)
    return intrinsic.handlers(subject) if intrinsic else []


@cached
def nodes_of(subject: Subject) -> list[Made]:
    intrinsic = intrinsic_of(subject)
    return intrinsic.nodes(handlers_of(subject)) if intrinsic else []


def _intrinsic_behind(symbol: Symbol | None) -> Intrinsic | None:
    record = next(iter(records_behind(symbol)), symbol)
    if record and record.kind is Kind.RECORD and record.name.startswith(Intrinsic.PREFIX):
        return Intrinsic.of_record(record.project, record.name)
    return None


def intrinsics_in(near: TextRange, targets: Iterable[int]) -> Iterator[Intrinsic]:
    """The targets are of the same file as `near`."""
    meant = (meaning_of(near.project, near.document, target).best for target in targets)
    return filter(None, map(_intrinsic_behind, meant))


def sources_of(subject: Subject, node: Symbol) -> Iterator[tuple[Intrinsic, Made]]:
    """Yields the intrinsics whose cases or rows make the node."""
    seen = set()
    for origin in subject.in_time(nodes.possible_origins(subject, node, "Intrinsic")):
        if (origin.document.file, origin.start) in seen:
            continue
        seen.add((origin.document.file, origin.start))
        is_label = cases.is_case_label(origin.document.analyzed, origin.start)
        in_row = intrinsics_in(origin, nodes.names_in_row(origin))
        for intrinsic in [Intrinsic(subject.project, origin.text)] if is_label else in_row:
            made = made_at(origin, intrinsic.id)
            yield from ((intrinsic, each) for each in made if each.node.id == node.id)


def declared_by(subject: Subject) -> Iterator[Join]:
    if ir_symbol(subject) and (intrinsic := intrinsic_of(subject)):
        yield from (Join.to("declared_by", record) for record in intrinsic.records)


def handled_by(subject: Subject) -> Iterator[Join]:
    is_cpp = subject.at and subject.at.file.language in C_FAMILY
    for handler in () if is_cpp else handlers_of(subject):
        yield Join("handled_by", handler.position, label=handler.scope)


def compiled_to(subject: Subject) -> Iterator[Join]:
    for node in {each.node.id: each.node for each in nodes_of(subject)}.values():
        yield Join.to("compiled_to", node, Resolution.INFERRED)


def in_ir(subject: Subject) -> Iterator[Join]:
    """Leads from an intrinsic's record, or from a handler, to its declarations in IR."""
    if not ir_symbol(subject) and (intrinsic := intrinsic_of(subject)):
        is_record = subject.symbol and subject.symbol.kind is Kind.RECORD
        yield from _declarations(intrinsic, "declares" if is_record else "handles")


def _declarations(intrinsic: Intrinsic, relation: str) -> Iterator[Join]:
    for site in (site for sites in intrinsic.overloads.values() for site in sites):
        symbol = symbol_from(intrinsic.project, [site])
        yield Join(relation, symbol.at(site), symbol)


def source_of_node(subject: Subject) -> Iterator[Join]:
    """Leads from an `ISD::` opcode to the intrinsics that become it."""
    node, seen = subject.symbol, set()
    for intrinsic, made in sources_of(subject, node) if node and nodes.opcode_of(node) else ():
        if intrinsic not in seen:
            seen.add(intrinsic)
            yield from (Join.to("source", each, Resolution.INFERRED) for each in intrinsic.records)
            yield Join("source", made.origin.position, None, Resolution.INFERRED, intrinsic.id)
            yield from islice(_declarations(intrinsic, "source"), 1)


def tested_by(subject: Subject) -> Iterator[Join]:
    """Leads to one declaration in each other module."""
    if (intrinsic := intrinsic_of(subject)) and intrinsic.records:
        seen = {subject.at.file} if subject.at else set()
        for each in _declarations(intrinsic, "tested_by"):
            if each.position.file not in seen:
                seen.add(each.position.file)
                yield each


def tests(subject: Subject) -> Iterator[Join]:
    if ir_symbol(subject) and (intrinsic := intrinsic_of(subject)):
        yield from (Join.to("tests", record) for record in intrinsic.records)
