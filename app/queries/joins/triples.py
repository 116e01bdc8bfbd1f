"""A target triple, and the folder of the back end that registers its architecture."""

from collections.abc import Iterator
from dataclasses import dataclass
from posixpath import dirname

from app.queries.joins.rule import Join, is_test, lit_test, regex
from app.queries.symbols.subject import Subject
from app.queries.workspace.document import Document
from app.queries.workspace.positions import Position
from app.queries.workspace.project import Project
from indexer.caching import cached
from indexer.languages.cpp.idioms.tables import architecture_spellings, registered_targets
from indexer.languages.ir.directives import target_triples
from indexer.languages.lit import tools
from indexer.languages.syntax import NamedRange
from indexer.languages.triples import architecture, without_version
from indexer.store.parts import File


@dataclass(frozen=True)
class _BackEnd:
    folder: str
    file: File
    line: int
    column: int
    """Where it is registered."""


@cached
def _back_ends(project: Project) -> dict[str, _BackEnd]:
    """Maps each spelling of an architecture to its back end."""
    found: dict[str, _BackEnd] = {}
    for file in project.files_ending("TargetInfo.cpp"):
        if dirname(file.path).endswith("/TargetInfo"):
            document = project.document(file)
            for each in registered_targets(document.text):
                folder, position = dirname(dirname(file.path)), document.lines.position(each.start)
                for name in (each.architecture, each.name):
                    found.setdefault(name, _BackEnd(folder, file, *position))
    for file in project.files_named("Triple.cpp"):
        for spelling, enumerator in architecture_spellings(project.document(file).analyzed):
            if enumerator in found:
                found.setdefault(spelling, found[enumerator])
    return found


def _back_end_of(project: Project, triple: str) -> _BackEnd | None:
    known, name = _back_ends(project), architecture(triple)
    return known.get(name) or known.get(without_version(name))


def back_end_folder(project: Project, triple: str) -> str | None:
    return found.folder if (found := _back_end_of(project, triple)) else None


@cached
def back_end_folders(project: Project) -> list[str]:
    return sorted({each.folder for each in _back_ends(project).values()})


def back_end_holding(project: Project, file: File) -> str | None:
    return next(
        (each for each in back_end_folders(project) if file.path.startswith(f"{each}/")), None
    )


@cached
def triples_in(test: Document) -> list[NamedRange]:
    found = (*tools.triples(lit_test(test)), *target_triples(test.text)) if is_test(test) else ()
    return sorted(found, key=lambda each: each.name_start)


def joins_of(project: Project, triple: str) -> list[Join]:
    if not (found := _back_end_of(project, triple)):
        return []
    registration = Position(project, found.file, found.line, found.column)
    return [
        Join("tests", registration, label="back end", folder=f"{project.name}/{found.folder}"),
        Join("tests", registration, label="its registration"),
    ]


def tests(subject: Subject) -> Iterator[Join]:
    if at := subject.at:
        for triple in triples_in(at.document):
            if triple.start <= at.offset <= triple.end:
                yield from joins_of(subject.project, triple.name)


def tested_by(subject: Subject) -> Iterator[Join]:
    """Leads from a back end's folder, or its registration, to the first mention in each test."""
    project, at = subject.project, subject.at
    meant = {
        name: each
        for name, each in _back_ends(project).items()
        if each.folder == subject.folder or (at and (at.file, at.line) == (each.file, each.line))
    }
    if not meant:
        return
    for test in subject.documents(regex(tools.may_name_triple(sorted(meant)))):
        fitting = (e for e in triples_in(test) if _back_end_of(project, e.name) in meant.values())
        if first := next(fitting, None):
            position = Position.of_offset(project, test, first.name_start)
            label = architecture(first.name)
            yield Join("tested_by", position, label=label, length=len(first.name))
