"""An opcode, its instruction class, and the verifier's method for it."""

from collections.abc import Iterator
from dataclasses import dataclass

from app.queries.joins.rule import Join, ir_symbol
from app.queries.symbols.edges import along_edges
from app.queries.symbols.references import Certainty, references
from app.queries.symbols.subject import Subject
from app.queries.symbols.symbol import BuiltinSymbol, Symbol, nearest_first, symbol_with_key
from app.queries.workspace.paging import Window
from app.queries.workspace.project import Project
from indexer.caching import cached
from indexer.languages.cpp.idioms.tables import instruction_classes, opcode_spellings
from indexer.model.records import Kind, Relation, Role
from indexer.registry import C_FAMILY
from indexer.store.parts import File

_MAX_BASES = 5


@dataclass(frozen=True)
class _Opcode:
    enumerator: str
    cls: str
    table: File


@cached
def _opcodes(project: Project) -> dict[str, _Opcode]:
    """A key is as `Instruction.cpp` prints the opcode, or else its enumerator in lower case."""
    spellings: dict[str, str] = {}
    for file in project.files_named("Instruction.cpp"):
        spellings |= opcode_spellings(project.document(file).text)
    return {
        spellings.get(enumerator, enumerator.lower()): _Opcode(enumerator, cls, table)
        for table in reversed(project.files_named("Instruction.def"))
        for enumerator, cls in instruction_classes(project.document(table).text)
    }


def _defined(project: Project, name: str, kind: Kind, near: File, owner: str = "") -> Symbol | None:
    defining = project.index.sites.named(name, Role.DEFINITION)
    named = (site for site in defining if site.file.language in C_FAMILY)
    sites = [s for s in named if s.kind is kind and f"::{s.qualifier}".endswith(f"::{owner}")]
    best = min(nearest_first(sites, near), key=lambda s: s.qualifier.count("::"), default=None)
    return symbol_with_key(project, best.symbol) if best else None


def _class_of(project: Project, opcode: _Opcode) -> Symbol | None:
    return _defined(project, opcode.cls, Kind.CLASS, opcode.table)


def _visitor_of(project: Project, opcode: _Opcode) -> Symbol | None:
    """The most specific, as a visitor would choose it."""
    names, cls = [opcode.enumerator, opcode.cls], _class_of(project, opcode)
    for _ in range(_MAX_BASES):
        cls = cls and next(iter(along_edges(cls, Relation.BASE, forward=True)), None)
        names += [cls.name] if cls else []
    methods = (
        _defined(project, f"visit{n}", Kind.METHOD, opcode.table, "Verifier::") for n in names
    )
    return next(filter(None, methods), None)


def from_opcode(subject: Subject) -> Iterator[Join]:
    symbol, project = ir_symbol(subject), subject.project
    if symbol and symbol.kind is Kind.KEYWORD and (opcode := _opcodes(project).get(symbol.name)):
        if cls := _class_of(project, opcode):
            yield Join.to("declared_by", cls)
        if visitor := _visitor_of(project, opcode):
            yield Join.to("handled_by", visitor)


def to_opcodes(subject: Subject) -> Iterator[Join]:
    """Each opcode stands at its first use in the tree."""
    symbol, project = subject.symbol, subject.project
    if (
        not symbol
        or symbol.language not in C_FAMILY
        or not (symbol.kind is Kind.CLASS or "Verifier::visit" in symbol.qualified_name)
    ):
        return
    is_class = symbol.kind is Kind.CLASS
    for spelling, opcode in _opcodes(project).items():
        if is_class and opcode.cls != symbol.name:
            continue
        found = (_class_of if is_class else _visitor_of)(project, opcode)
        for builtin in project.builtins_by_name.get(spelling, ()):
            if found and found.id == symbol.id and builtin.kind is Kind.KEYWORD:
                keyword = BuiltinSymbol(project, builtin)
                for use in references(keyword, Certainty.CERTAIN, Window.first(1))[0]:
                    yield Join("declares" if is_class else "handles", use.range.position, keyword)
