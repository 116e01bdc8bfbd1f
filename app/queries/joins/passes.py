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

_REGISTRY = "PassRegistry.def"


@cached
def _registered(project: Project) -> dict[str, list[tuple[str, File]]]:
    """For each pass, the name of each class that is registered for it, and where."""
    passes: dict[str, list[tuple[str, File]]] = {}
    for file in project.files_ending(_REGISTRY):
        for name, cls in registered_passes(project.document(file).text):
            passes.setdefault(name, []).append((cls, file))
    return passes


def is_registry(file: File) -> bool:
    return file.path.endswith(_REGISTRY)


@cached
def pass_class(project: Project, name: str, near: File | None) -> list[Symbol]:
    """That in the file `near` comes first, then one in a header. A registry has only dummies."""
    sites = project.index.sites.named(name, Role.DEFINITION)
    sites = [e for e in sites if e.kind is Kind.CLASS and e.file.language in C_FAMILY]
    sites = [site for site in sites if not is_registry(site.file)]
    sites = nearest_first(sites, near) if near else sites
    standing = project.paths.standing
    sites.sort(key=lambda e: (e.file != near, standing(e.file), not e.file.path.endswith(".h")))
    return [each for site in sites[:1] if (each := symbol_with_key(project, site.symbol))]


def _classes(project: Project, name: str) -> list[Symbol]:
    entries = dict.fromkeys(_registered(project).get(name, ()))
    found = (each for cls, registry in entries for each in pass_class(project, cls, registry))
    return list({each.id: each for each in found}.values())


def _builders(project: Project, pipeline: str) -> list[Symbol]:
    sites = project.index.sites.named(tools.PIPELINE_BUILDERS.get(pipeline, ""), Role.DEFINITION)
    return [each for site in sites[:1] if (each := symbol_with_key(project, site.symbol))]


def joins_of(project: Project, name: str) -> list[Join]:
    """Takes the name of a pass, or of a whole pipeline such as `default`."""
    found = _classes(project, name) or (
        _builders(project, name) if name in tools.PIPELINE_BUILDERS else []
    )
    return [Join.to("tests", each) for each in found]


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
