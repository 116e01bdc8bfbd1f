"""A pass that a RUN line names, and its class, through the tree's pass registries."""

from collections.abc import Iterator

from app.queries.joins.rule import Join, is_test, lit_test, regex
from app.queries.symbols.subject import Subject
from app.queries.symbols.symbol import Symbol, nearest_first, symbol_with_key
from app.queries.workspace.positions import Position
from app.queries.workspace.project import Project
from indexer.caching import cached
from indexer.languages.cpp.idioms.tables import registered_passes
from indexer.languages.lit import tools
from indexer.model.records import Kind, Role
from indexer.registry import C_FAMILY
from indexer.store.parts import File


@cached
def _registered(project: Project) -> dict[str, list[tuple[str, File]]]:
    """For each pass, the name of each class that is registered for it, and where."""
    passes: dict[str, list[tuple[str, File]]] = {}
    for file in project.files_ending("PassRegistry.def"):
        for name, cls in registered_passes(project.document(file).text):
            passes.setdefault(name, []).append((cls, file))
    return passes


def _classes(project: Project, name: str) -> list[Symbol]:
    found = []
    for cls, registry in dict.fromkeys(_registered(project).get(name, ())):
        sites = [
            s
            for s in project.index.sites.named(cls, Role.DEFINITION)
            if s.kind is Kind.CLASS and s.file.language in C_FAMILY
        ]
        in_headers = [site for site in sites if site.file.path.endswith(".h")] or sites
        found += [
            symbol_with_key(project, site.symbol)
            for site in nearest_first(in_headers, registry)[:1]
        ]
    return list({each.id: each for each in found if each}.values())


def joins_of(project: Project, name: str) -> list[Join]:
    return [Join.to("tests", each) for each in _classes(project, name)]


def tests(subject: Subject) -> Iterator[Join]:
    if (at := subject.at) and is_test(at.document):
        offset = at.offset
        named = (e.name for e in tools.passes(lit_test(at.document)) if e.start <= offset < e.end)
        for name in dict.fromkeys(named):
            yield from joins_of(subject.project, name)


def tested_by(subject: Subject) -> Iterator[Join]:
    """The first mention in each test."""
    symbol, project = subject.symbol, subject.project
    if not symbol or symbol.kind is not Kind.CLASS:
        return
    for name, entries in _registered(project).items():
        if all(cls != symbol.name for cls, _ in entries):
            continue
        if all(each.id != symbol.id for each in _classes(project, name)):
            continue
        for test in subject.documents(regex(tools.may_name_pass(name))):
            if first := next((e for e in tools.passes(lit_test(test)) if e.name == name), None):
                position = Position.of_offset(project, test, first.start)
                yield Join("tested_by", position, label=name, length=first.end - first.start)
