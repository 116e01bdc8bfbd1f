"""Matching `refs:Q::name` where code spells it, though no symbol of that name is known there."""

import numpy as np
from pyroaring import BitMap

from app.queries.search.matches import Ranges, as_ranges, roles_of, spans_of
from app.queries.search.names import NamePattern
from app.queries.workspace.document import Document
from app.queries.workspace.project import Project
from indexer.model.records import Role
from indexer.registry import LANGUAGES


def files_that_may_spell(project: Project, pattern: NamePattern) -> BitMap:
    """Those with the name as it is typed, and those with each of its words, in any layout."""
    if not (pattern.qualifier and pattern.name):
        return BitMap()
    index, by_language = project.index, project.paths.ids_by_language
    having = (language.name for language in LANGUAGES if language.qualified_spellings)
    files = BitMap.union(BitMap(), *(by_language.get(name, BitMap()) for name in having))

    def holding(glob: str) -> BitMap:
        pieces = map(index.texts.blocks_holding, glob.replace("?", "*").split("*"))
        return files.intersection(
            files, *(index.texts.files_of(e) for e in pieces if e is not None)
        )

    words = [
        BitMap(index.names.files_naming(word)) if word.isidentifier() else holding(word)
        for word in pattern.written.split("::")
    ]
    return holding(pattern.written) | files.intersection(*words)


def spellings_in_code(pattern: NamePattern, document: Document) -> Ranges:
    read = document.language.qualified_spellings
    found = as_ranges(list(read(document.text, pattern.written.split("::"))) if read else [])
    if not len(found):
        return found
    return found[
        ~np.isin(roles_of(document, spans_of(document, found)), (Role.COMMENT, Role.STRING))
    ]
