"""A pass that a log's banner names, and its class."""

from collections.abc import Iterator
from contextlib import suppress

from app.queries.joins.rule import IN_CPP, Join, exactly
from app.queries.search.evaluation import OutOfTimeError
from app.queries.symbols.resolve import NOTHING
from app.queries.symbols.subject import Subject
from app.queries.symbols.symbol import Symbol, symbol_with_key
from app.queries.timelines.ir_files import log_in
from app.queries.workspace.positions import TextRange
from app.queries.workspace.project import Project
from indexer.caching import cached
from indexer.languages.cpp.idioms.tables import described_pass
from indexer.languages.output.pass_logs.passes import class_of, description_of
from indexer.model.records import Kind, Resolution, Role
from indexer.registry import C_FAMILY


def declared_by(subject: Subject) -> Iterator[Join]:
    if (at := subject.at) and (log := log_in(at.document)):
        place = log.place_of_dump(at.offset)
        if place is not None and at.offset < (banner := log.dumps[place].banner).end:
            yield from sources_of_pass(subject.project, banner.pass_name)


def sources_of_pass(project: Project, name: str, *, may_search: bool = True) -> list[Join]:
    """The new manager prints a pass's class. The legacy one prints a description, to search for."""
    for each in (project, *project.used):
        if description := description_of(name):
            found = _described(each, description) if may_search else []
        else:
            found = [Join.to("declared_by", cls) for cls in _classes(each, class_of(name))]
        if found:
            return found
    return []


@cached
def _classes(project: Project, name: str) -> list[Symbol]:
    """One in a header comes first."""
    sites = project.index.sites.named(name, Role.DEFINITION)
    sites = [e for e in sites if e.kind is Kind.CLASS and e.file.language in C_FAMILY]
    sites.sort(
        key=lambda site: (project.paths.standing(site.file), not site.file.path.endswith(".h"))
    )
    return [each for site in sites[:1] if (each := symbol_with_key(project, site.symbol))]


@cached
def _described(project: Project, description: str) -> list[Join]:
    with suppress(OutOfTimeError):
        for literal in Subject(project, NOTHING).find(exactly(f'"{description}"'), IN_CPP):
            return [_class_around(literal)]
    return []


def _class_around(literal: TextRange) -> Join:
    """Where no class can be told, the description itself is the pass's place."""
    registered = described_pass(literal.document.text, literal.text)
    name = registered or (literal.scope or "").removesuffix("::getPassName").rpartition("::")[2]
    for cls in _classes(literal.project, name):
        return Join.to("declared_by", cls, Resolution.INFERRED)
    return Join("declared_by", literal.position, None, Resolution.INFERRED)
