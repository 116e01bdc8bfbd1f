"""The symbols that are meant by the code in a string, such as the C++ in TableGen's.

No compiler sees that code where it is written, so each answer is a guess. A name must fit its
qualifier or its class, and be within reach of the file: in its back end, or in a public header.
Where symbols of several scopes still fit, none is given.
"""

from dataclasses import dataclass

from app.queries.symbols.machine_records import back_end_folder
from app.queries.symbols.symbol import CALLABLE, TYPES, language_of
from app.queries.workspace.document import Document
from app.queries.workspace.project import Project
from indexer.caching import cached
from indexer.languages.syntax import QuotedName, Usage
from indexer.model.records import Kind, Relation, Role
from indexer.store.site_pages import Site

MAX_BASES = 50


def quoted_names(document: Document, start: int, end: int) -> list[QuotedName]:
    if not document.language.syntax.QUOTES_CODE or not document.is_analyzed:
        return []
    return list(document.syntax.quoted_names(start, end))


def keys_meant(project: Project, document: Document, name: QuotedName) -> list[int]:
    """Gives one symbol, or the overloads of one function, or none."""
    reach = _Reach(back_end_folder(document.file.path), document.language.generates)
    return _keys(project, reach, name.name, name.usage, name.owner)


@dataclass(frozen=True)
class _Reach:
    """What the files of one folder can see of a language."""

    folder: str
    language: str

    def is_own(self, site: Site) -> bool:
        return not self.folder or site.file.path.startswith(f"{self.folder}/")

    def named(self, project: Project, name: str) -> list[Site]:
        return [
            site
            for each in (project, *project.used)
            for role in (Role.DEFINITION, Role.DECLARATION)
            for site in each.index.sites.named(name, role)
            if "/include/" in f"/{site.file.path}" or (each is project and self.is_own(site))
            if language_of(site) == self.language
        ]


@cached
def _keys(project: Project, reach: _Reach, name: str, usage: Usage, owner: str) -> list[int]:
    sites = reach.named(project, name)
    own = [each for each in sites if reach.is_own(each)]
    match usage:
        case Usage.QUALIFIED:
            written = [e for e in sites if owner and f"::{e.qualifier}".endswith(f"::{owner}")]
            fitting = [e for e in written if e.qualifier.count("::") <= owner.count("::") + 1]
            fitting = fitting or written
        case Usage.MEMBER:
            fitting = _members(reach, project, owner, sites) if owner else []
        case Usage.CALLBACK:
            fitting = [e for e in own if e.kind in CALLABLE and owner in _class_of(e)]
        case Usage.CALL:
            fitting = [e for e in own if owner in _class_of(e)]
            fitting = fitting or _unqualified(sites, Kind.FUNCTION, Kind.MACRO, *TYPES)
        case Usage.TYPE:
            fitting = _unqualified(sites, *TYPES)
    fitting = [each for each in fitting if reach.is_own(each)] or fitting
    is_one = len({each.qualifier for each in fitting}) == 1
    return list(dict.fromkeys(each.symbol for each in fitting)) if is_one else []


def _class_of(site: Site) -> str:
    return site.qualifier.removesuffix("::").rpartition("::")[2]


def _unqualified(sites: list[Site], *kinds: Kind) -> list[Site]:
    """Generated code stands in its project's outermost namespace."""
    return [each for each in sites if each.kind in kinds and each.qualifier.count("::") <= 1]


def _members(reach: _Reach, project: Project, owner: str, sites: list[Site]) -> list[Site]:
    """Tries the class, and then its bases. The owner may be only a part of the class's name."""
    members = [each for each in sites if each.kind in (Kind.METHOD, Kind.FIELD)]
    alike = [each for each in members if owner in _class_of(each)]
    if own := [each for each in alike if reach.is_own(each)]:
        return own
    named = (site for site in reach.named(project, owner) if site.kind is Kind.CLASS)
    classes = list(dict.fromkeys(site.symbol for site in named))
    indexes = [each.index for each in (project, *project.used)]
    for place, key in enumerate(classes):  # It grows, so the nearest bases come first.
        for index in indexes if place < MAX_BASES else ():
            scopes = {f"{site.qualifier}{site.name}::" for site in index.sites.of_symbol(key)}
            if found := [each for each in members if each.qualifier in scopes]:
                return found
            classes += index.uses.edges_from(key, Relation.BASE)
    return alike
