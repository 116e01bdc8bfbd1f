"""The order of the files that may match."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from pyroaring import BitMap

from app.queries.search import names
from app.queries.search.names import NamePattern
from app.queries.symbols.lookup import ranked_sites
from app.queries.workspace.project import Project
from app.query_language import tree
from indexer.model.records import Role
from indexer.registry import SIGILS

LEADING_SYMBOLS = 200

_BARE_NAME = re.compile(rf"[{re.escape(SIGILS)}]?(?:::)?[\w.$~-]+(?:::[\w~]+)*")


def sought_name(query: tree.Node) -> str | None:
    """The name, if the query asks for one name and otherwise only filters."""
    terms = tree.wanted_terms(query)
    if len(terms) != 1:
        return None
    if isinstance(terms[0], tree.Name):
        return terms[0].written
    if isinstance(terms[0], tree.Shape):
        return None
    is_name = not terms[0].is_regex and _BARE_NAME.fullmatch(terms[0].pattern)
    return terms[0].pattern if is_name else None


def ranked(
    project: Project, ids: BitMap, name: str | None
) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
    """The ids, and a rank for each: definitions of the name, then references, then the rest.

    In each of those, sources come before tests, and otherwise files are in order of path.
    """
    files = np.frombuffer(ids.to_array(), dtype=np.uint32)
    tiers = np.full(len(project.paths.file_order), LEADING_SYMBOLS + 2, dtype=np.int64)
    if name:
        pattern = NamePattern(name)
        if not pattern.is_wild:
            spellings = [*pattern.names_in(project), *project.vocabulary.in_any_case(pattern.name)]
            for tier, defining in (LEADING_SYMBOLS + 1, False), (LEADING_SYMBOLS, True):
                tiers[names.files_naming(project, spellings, defining=defining).to_array()] = tier
            leading = list(dict.fromkeys(_defining_files(project, pattern)))[:LEADING_SYMBOLS]
            tiers[leading] = range(len(leading))
    tiers[project.paths.ignored_ids.to_array()] += LEADING_SYMBOLS + 3
    return files, tiers[files] << 32 | project.paths.file_order[files]


def _defining_files(project: Project, pattern: NamePattern) -> Iterator[int]:
    for name in dict.fromkeys([pattern.name, *project.vocabulary.in_any_case(pattern.name)]):
        for sites in ranked_sites(project, name):
            if pattern.fits(sites[0].qualifier, pattern.name):
                yield from (site.file.id for site in sites if site.role is Role.DEFINITION)
