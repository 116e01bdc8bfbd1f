"""A pass that a log's banner names, and its class."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from app.queries.joins.passes import is_registry, pass_class
from app.queries.joins.rule import IN_CPP, Join, exactly
from app.queries.search.evaluation import OutOfTimeError
from app.queries.symbols.resolve import NOTHING
from app.queries.symbols.subject import Subject
from app.queries.timelines.ir_files import log_in
from app.queries.workspace.positions import TextRange
from app.queries.workspace.project import Project
from indexer.caching import cached
from indexer.languages.cpp.idioms.tables import described_pass, only_pass
from indexer.languages.output.pass_logs.passes import class_of, description_of, id_of
from indexer.model.records import Resolution

MAX_LITERALS = 20


def declared_by(subject: Subject) -> Iterator[Join]:
    if (at := subject.at) and (log := log_in(at.document)):
        for each in log.passes_within(at.offset, at.offset):
            yield from sources_of_pass(subject.project, each.name)


def sources_of_pass(project: Project, name: str, *, may_search: bool = True) -> list[Join]:
    """The new manager prints a pass's class. The legacy one prints a description, to search for."""
    for each in (project, *project.used):
        if description := description_of(name):
            found = _described(each, description, id_of(name)) if may_search else []
        else:
            found = [Join.to("declared_by", cls) for cls in pass_class(each, class_of(name), None)]
        if found:
            return found
    return []


@cached
def _described(project: Project, description: str, id: str | None) -> list[Join]:
    """A description may be put together, or be that of several passes. The id may be a macro's."""
    with suppress(OutOfTimeError):
        for literal in filter(None, (description, id)):
            found = Subject(project, NOTHING).find(exactly(f'"{literal}"'), IN_CPP)
            places = [
                each for each in islice(found, MAX_LITERALS) if not is_registry(each.document.file)
            ]
            if joins := sorted(map(_class_around, places), key=lambda each: each[0]):
                return [joins[0][1]]
    return []


def _class_around(literal: TextRange) -> tuple[int, Join]:
    """Gives a rank too. Where no class can be told, the literal itself is the pass's place."""
    text, scope = literal.document.text, literal.scope or ""
    named = (
        scope.removesuffix("::getPassName").rpartition("::")[2] if "getPassName" in scope else None
    )
    names = described_pass(text, literal.text.strip('"')), named, only_pass(text)
    for rank, name in enumerate(names):
        for cls in pass_class(literal.project, name, literal.document.file) if name else ():
            return rank, Join.to("declared_by", cls, Resolution.INFERRED)
    return len(names), Join("declared_by", literal.position, None, Resolution.INFERRED)
