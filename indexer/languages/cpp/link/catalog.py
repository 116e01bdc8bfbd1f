"""Decodes the exported declarations of a name, the first time that it is looked up."""

from functools import lru_cache

from msgspec import Struct, msgpack
from msgspec.structs import replace

from indexer.languages.cpp.link.entities import MACRO, EntitiesByScope, Site
from indexer.languages.cpp.link.memo import Memo
from indexer.languages.cpp.records import Declaration, Frame
from indexer.languages.linking.table import Table
from indexer.model.records import Kind

MACROS = "#define"
"""Stands in for the name of a macro's owner, since macros belong to no scope."""

_decode_export = msgpack.Decoder(list[Declaration]).decode


class SiteGroup(Struct, gc=False):
    """The declarations of one name, in all the scopes that share one name."""

    sites: list[Site]
    entities: EntitiesByScope | None = None
    """They are kept here if they need no lookup, which spares the memo most entries."""
    names_behind_entities: tuple[str, ...] = ()
    rivals: dict[tuple[str, Kind | str], frozenset[str]] | None = None
    """The files that define the name for themselves, by the scope's prefix and the family."""
    names_behind_rivals: tuple[str, ...] = ()


def _owner_name(context: str) -> str:
    """Returns the last name in a context, which is known without any lookup."""
    while context:
        context, _, frame = context.rpartition(Frame.SEPARATOR)
        if len(frame) > 1:
            return frame[1:].partition("#")[0]
    return ""


@lru_cache(1 << 14)
def _read_context(context: str) -> tuple[str, str]:
    """Returns one shared string for all equal contexts, and the owner's name."""
    return context, _owner_name(context)


@lru_cache(1 << 12)
def _read_export(export: bytes) -> tuple[tuple[str, Declaration], ...]:
    """Pairs each declaration with its owner's name. Many files export the very same bytes."""
    read = []
    for declaration in _decode_export(export):
        context, owner = _read_context(declaration.context)
        shared = replace(declaration, context=context)
        read.append((MACROS if declaration.kind == MACRO else owner, shared))
    return tuple(read)


class Catalog:
    """Tells the memo of every name that it is asked for, whether or not the table has it."""

    def __init__(self, table: Table, memo: Memo) -> None:
        self._table, self._memo = table, memo
        self._sites: dict[str, dict[str, SiteGroup]] = {}

    def declarations(self, name: str) -> list[Declaration]:
        """Decodes the declarations of a name without keeping them."""
        self._memo.names_read.add(name)
        return [each for _, export in self._table.get(name, ()) for each in _decode_export(export)]

    def sites(self, name: str) -> dict[str, SiteGroup]:
        """Returns every declaration of the name, grouped by its owner's name."""
        self._memo.names_read.add(name)
        if (sites := self._sites.get(name)) is not None:
            return sites
        if not (exports := self._table.get(name, ())):
            return {}
        sites = self._sites[name] = {}
        for path, export in exports:
            for owner, declaration in _read_export(export):
                site = declaration.includer or path, declaration
                if owner in sites:
                    sites[owner].sites.append(site)
                else:
                    sites[owner] = SiteGroup([site])
        return sites
