"""The TableGen records that the opcodes, registers and classes of machine code stand for."""

from collections import Counter
from itertools import islice
from posixpath import dirname

from app.queries.workspace.document import Document
from app.queries.workspace.project import Project
from indexer.caching import cached
from indexer.model.records import Kind, Linkage, Resolution, Role, Target
from indexer.store.site_pages import Site

VOTERS = 60
"""The most names of a file that are asked which back end it is for."""

Found = list[tuple[Project, Site]]


def is_record_name(target: Target) -> bool:
    return target.linkage is Linkage.BUILTIN and target.kind is Kind.RECORD


def records_for(project: Project, document: Document, target: int) -> tuple[Resolution, Found]:
    """Many back ends have an `R0`, so the one that has most of the file's names wins."""
    found = _named(project, document.targets[target].name)
    folder = _back_end(document, project)
    fitting = [each for each in found if _folder(each[1]) == folder]
    fitting = fitting or [each for each in found if _is_generic(each[1])]
    if not fitting:
        return Resolution.CANDIDATES, [] if folder else found
    return Resolution.CANDIDATES if fitting[1:] else Resolution.INFERRED, fitting


@cached
def _named(project: Project, name: str) -> Found:
    """MIR spells registers and classes in lower case."""
    return [
        (each, site)
        for each in (project, *project.used)
        for spelling in (each.vocabulary.in_any_case(name) if name.islower() else [name])
        for site in each.index.sites.named(spelling, Role.DEFINITION)
        if site.kind is Kind.RECORD
    ]


@cached
def _back_end(document: Document, project: Project) -> str | None:
    """It is None if no folder has half of the names, as when the back end is not served."""
    records = (document.targets[each] for each in document.stored_targets.of_kind(Kind.RECORD))
    named = ([site for _, site in _named(project, each.name)] for each in records)
    voters = list(islice((e for e in named if not any(map(_is_generic, e))), VOTERS))
    votes = Counter(folder for sites in voters for folder in set(map(_folder, sites)))
    return next((name for name, count in votes.most_common(1) if 2 * count > len(voters)), None)


def _folder(site: Site) -> str:
    return back_end_folder(site.file.path)


def back_end_folder(path: str) -> str:
    """A back end's folder may have others in it. A file in no back end gives its own folder."""
    above, mark, rest = path.rpartition("lib/Target/")
    return above + mark + rest.partition("/")[0] if mark else dirname(path)


def _is_generic(site: Site) -> bool:
    return site.file.path.endswith(("Target/Target.td", "/GenericOpcodes.td"))
