"""From a position or an id to the symbols that it means."""

import re
from dataclasses import dataclass, replace
from itertools import chain

from app.errors import NotFoundError
from app.queries.symbols.includes import included_first
from app.queries.symbols.machine_records import is_record_name, records_for
from app.queries.symbols.quoted_names import keys_meant, quoted_names
from app.queries.symbols.symbol import (
    LocalSymbol,
    Symbol,
    external_sites,
    symbol_from,
    symbol_with_key,
)
from app.queries.workspace.catalog import Catalog
from app.queries.workspace.document import Document
from app.queries.workspace.pastes import PASTE_NAME
from app.queries.workspace.positions import Position
from app.queries.workspace.previews import previewed, recent_previews
from app.queries.workspace.project import Project
from indexer.languages.syntax import QuotedName
from indexer.model.records import Linkage, Resolution, Role

MAX_CANDIDATES = 20
"""The most modules that are offered for an imported name. Its list of definitions has them all."""

_ID = re.compile(rf"((?:({PASTE_NAME})\.)?[0-7][0-9a-f]{{15}})(?:-([0-9a-f]+))?")


@dataclass(frozen=True)
class Meaning:
    resolution: Resolution
    symbols: list[Symbol]
    """The likeliest first."""
    definitions: list[Position]

    @property
    def best(self) -> Symbol | None:
        return self.symbols[0] if self.symbols else None


NOTHING = Meaning(Resolution.NONE, [], [])


def meaning_at(project: Project, document: Document, offset: int) -> Meaning:
    document = document.view_for(offset)
    target = document.target_at(offset)
    if target is not None:
        return meaning_of(project, document, target)
    quoted = quoted_names(document, offset, offset + 1)
    return meaning_of_quoted(project, document, quoted[0]) if quoted else NOTHING


def meaning_of_quoted(project: Project, document: Document, name: QuotedName) -> Meaning:
    project = project.owner_of(document.file)
    keys = keys_meant(project, document, name)
    symbols = [symbol for key in keys if (symbol := symbol_with_key(project, key))]
    return _among(Resolution.CANDIDATES if symbols[1:] else Resolution.INFERRED, symbols)


def meaning_of(project: Project, document: Document, target: int) -> Meaning:
    project = project.owner_of(document.file)
    about, resolution = document.targets[target], document.resolution_of(target)
    if resolution is Resolution.NONE:
        return NOTHING
    if about.linkage is Linkage.LOCAL:
        return _among(resolution, [LocalSymbol(project, document, target)])
    if is_record_name(about):
        sureness, records = records_for(project, document, target)
        if records:
            return _among(sureness, [symbol_from(owner, [site]) for owner, site in records])
    link = document.links[target]
    is_import = about.linkage is Linkage.EXTERNAL and link.open
    if is_import and (found := _exports(project, document, target)):
        return found
    symbols = (symbol_with_key(project, key) for key in link.symbols)
    meaning = _among(resolution, [symbol for symbol in symbols if symbol])
    if resolution is Resolution.CANDIDATES or not meaning.best:
        return meaning
    return replace(meaning, definitions=included_first(project, document, meaning.definitions))


def _exports(project: Project, document: Document, target: int) -> Meaning | None:
    sites = external_sites(project, document.targets[target].name, Role.DEFINITION, document.file)
    if not sites:
        return None
    return Meaning(
        Resolution.EXACT if len(sites) == 1 else Resolution.CANDIDATES,
        [symbol_from(project, [site]) for site in sites[:MAX_CANDIDATES]],
        [Position(project, site.file, site.line, site.column) for site in sites],
    )


def _among(resolution: Resolution, symbols: list[Symbol]) -> Meaning:
    definitions = [position for symbol in symbols for position in symbol.definitions]
    return Meaning(resolution, symbols, definitions) if symbols else NOTHING


def symbol_with_id(catalog: Catalog, id: str) -> Symbol:
    if parsed := _ID.fullmatch(id):
        listed = [*catalog.guests.values(), *catalog.projects.values()]
        for project in [catalog.project(parsed[2])] if parsed[2] else listed:
            if symbol := _in_project(project, parsed[1], parsed[3]):
                return symbol
    raise NotFoundError(f"no symbol has the id {id}")


def _in_project(project: Project, head: str, local_id: str | None) -> Symbol | None:
    if local_id is None:
        projects = chain([project], recent_previews(project))
        return next(
            filter(None, (symbol_with_key(e, project.key_of(head)) for e in projects)), None
        )
    if not (file := project.file_with_id(head)):
        return None
    project, file = previewed(project, file)
    found = project.document(file).local_with_id(local_id)
    return LocalSymbol(project, *found) if found else None
