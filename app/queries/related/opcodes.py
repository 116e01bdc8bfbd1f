"""An opcode, its instruction class, and the verifier's method for it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from app.queries.paging import Window
from app.queries.project import Project, once_per_project
from app.queries.references import Certainty, references
from app.queries.related.subject import Related, Subject
from app.queries.symbols import BuiltinSymbol, Location, Symbol, nearest_first, symbol_with_key
from app.queries.trees import along_edges
from indexer.languages.detection import C_FAMILY
from indexer.model import Kind, Relation, Role
from indexer.store.reader import File

_ENTRY = re.compile(r"^HANDLE_\w+_INST\s*\(\s*\d+\s*,\s*(\w+)\s*,\s*(\w+)\s*\)", re.MULTILINE)
_SPELLED = re.compile(r'\bcase (\w+):\s*return "(\w+)";')
_MAX_BASES = 5


@dataclass(frozen=True)
class _Opcode:
    enumerator: str
    cls: str
    table: File


@once_per_project
def _opcodes(project: Project) -> dict[str, _Opcode]:
    """By spelling: as `Instruction.cpp` prints it, or else the enumerator in lower case."""

    def named(name: str) -> list[File]:
        return [file for file in project.index.files if f"/{file.path}".endswith(f"/{name}")]

    printers = (project.document(file).text for file in named("Instruction.cpp"))
    spellings = dict(pair for text in printers for pair in _SPELLED.findall(text))
    return {
        spellings.get(enumerator, enumerator.lower()): _Opcode(enumerator, cls, table)
        for table in reversed(named("Instruction.def"))
        for enumerator, cls in _ENTRY.findall(project.document(table).text)
    }


def _defined(project: Project, name: str, kind: Kind, near: File, owner: str = "") -> Symbol | None:
    defining = project.index.sites_named(name, Role.DEFINITION)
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


def from_opcode(subject: Subject) -> Iterator[Related]:
    symbol, project = subject.ir_symbol, subject.project
    if symbol and symbol.kind is Kind.KEYWORD and (opcode := _opcodes(project).get(symbol.name)):
        if cls := _class_of(project, opcode):
            yield Related.to("declared_by", cls)
        if visitor := _visitor_of(project, opcode):
            yield Related.to("handled_by", visitor)


def to_opcodes(subject: Subject) -> Iterator[Related]:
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
                for use in references(keyword, Certainty.CERTAIN, Window("", 0, 1)).items:
                    location = Location(project, use.document.file, *use.position)
                    yield Related("declares" if is_class else "handles", location, keyword)
