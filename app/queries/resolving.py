"""From a position or an id to the symbols that it means."""

import re
from dataclasses import dataclass

from app.queries.catalog import Catalog
from app.queries.document import Document
from app.queries.errors import NotFoundError
from app.queries.ir.checks import CheckVariable, DocumentChecks
from app.queries.project import Project
from app.queries.symbols import (
    LocalSymbol,
    Location,
    Symbol,
    external_sites,
    symbol_from,
    symbol_with_key,
)
from indexer.languages.filecheck import Part
from indexer.model import Linkage, Resolution, Role

MAX_CANDIDATES = 20
"""Of the modules that define an imported name. Its list of definitions has them all."""

_ID = re.compile(r"([0-7][0-9a-f]{15})(?:-([0-9a-f]+))?")


@dataclass(frozen=True)
class Meaning:
    resolution: Resolution
    symbols: list[Symbol]
    """Best first."""
    definitions: list[Location]


NOTHING = Meaning(Resolution.NONE, [], [])


def meaning_at(catalog: Catalog, path: str, line: int, column: int) -> Meaning:
    project, document = catalog.locate(path)
    target = document.target_at(line, column)
    if target is not None:
        return meaning_of(project, document, target)
    offset = document.lines.offset(line, column)
    return NOTHING if offset is None else _meaning_in_check(project, document, offset)


def _meaning_in_check(project: Project, document: Document, offset: int) -> Meaning:
    checks = document.derived(DocumentChecks)
    start, end, part = checks.piece_at(offset) or (0, 0, None)
    if part is Part.VARIABLE and (variable := checks.variables.get(start)):
        return _among(Resolution.EXACT, [CheckVariable(project, document, variable)])
    target = checks.function_labelled(document.text[start:end]) if part is Part.FUNCTION else None
    return NOTHING if target is None else meaning_of(project, document, target)


def meaning_of(project: Project, document: Document, target: int) -> Meaning:
    about, resolution = document.targets[target], document.resolution_of(target)
    if resolution is Resolution.NONE:
        return NOTHING
    if about.linkage is Linkage.LOCAL:
        return _among(resolution, [LocalSymbol(project, document, target)])
    link = document.links[target]
    if (
        about.linkage is Linkage.EXTERNAL
        and link.open
        and (found := _exports(project, document, target))
    ):
        return found
    symbols = (symbol_with_key(project, key) for key in link.symbols)
    return _among(resolution, [symbol for symbol in symbols if symbol])


def _exports(project: Project, document: Document, target: int) -> Meaning | None:
    sites = external_sites(project, document.targets[target].name, Role.DEFINITION, document.file)
    if not sites:
        return None
    return Meaning(
        Resolution.EXACT if len(sites) == 1 else Resolution.CANDIDATES,
        [symbol_from(project, [site]) for site in sites[:MAX_CANDIDATES]],
        [Location(project, site.file, site.line, site.column) for site in sites],
    )


def _among(resolution: Resolution, symbols: list[Symbol]) -> Meaning:
    definitions = [location for symbol in symbols for location in symbol.definitions]
    return Meaning(resolution, symbols, definitions) if symbols else NOTHING


def symbol_with_id(catalog: Catalog, id: str) -> Symbol:
    if parsed := _ID.fullmatch(id):
        for project in catalog.projects.values():
            if symbol := _in_project(project, parsed[1], parsed[2]):
                return symbol
    raise NotFoundError(f"no symbol has the id {id}")


def _in_project(project: Project, head: str, local_id: str | None) -> Symbol | None:
    if local_id is None:
        return symbol_with_key(project, project.key_of(head))
    if file := project.files_by_id.get(head):
        document = project.document(file)
        if (target := document.local_with_id(local_id)) is not None:
            return LocalSymbol(project, document, target)
        for variable, id in document.derived(DocumentChecks).ids.items():
            if id == local_id:
                return CheckVariable(project, document, variable)
    return None
