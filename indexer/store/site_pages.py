"""How a file's sites are stored: numbered in order, and cut into pages.

A page has its numbers as planes of bytes, which compress as columns do. A slice with a stride
still takes one site out of it, so a list of namesakes decodes little of each file.
"""

from collections.abc import Sequence
from enum import IntFlag
from struct import Struct as Layout
from typing import NamedTuple

import numpy as np
from msgspec import Struct, msgpack

from indexer.model.records import Kind, Linkage, Role
from indexer.store.buckets import name_keys, pack_entries, symbol_keys
from indexer.store.columns import KINDS, LINKAGES
from indexer.store.encoding import compress, decompress
from indexer.store.parts import File, Packed, Part

PAGE_SITES = 256

_SYMBOL = Layout("<q")
_NUMBERS = Layout("<4B8I")
_ROLES = {role.value: role for role in Role}
_decode_page = msgpack.Decoder(tuple[list[str], list[str], bytes]).decode


class Site(Struct, frozen=True, gc=False):
    """A definition or declaration of a shared symbol."""

    file: File
    number: int
    """Its place among the file's sites."""
    symbol: int
    name: str
    qualifier: str
    kind: Kind
    linkage: Linkage
    role: Role
    line: int
    column: int
    heading: tuple[int, int]
    doc: tuple[int, int]
    has_c_linkage: bool
    """This site gives a function or a variable C linkage. Its other sites need not repeat it."""
    made_by: int | None
    """The number of the site that generates this symbol, under a name that is not written."""
    makes: int
    """How many sites it generates, directly or not. They are numbered next."""

    @property
    def is_generated(self) -> bool:
        return self.made_by is not None


class SiteRow(NamedTuple):
    """A site as it is packed. Those after `qualifier` are the fields of `_NUMBERS`."""

    symbol: int
    name: str
    qualifier: str
    kind: int
    linkage: int
    role: int
    has_c_linkage: bool
    line: int
    column: int
    heading_start: int
    heading_length: int
    doc_start: int
    doc_length: int
    after_maker: int = 0
    """How far its number is from `Site.made_by`, or 0."""
    makes: int = 0


class Trait(IntFlag):
    """What an entry of a lookup tells of its site. The site's number is in the bits above."""

    DECLARATION = 1
    EXTERNAL = 2
    GENERATED = 4


TRAIT_BITS = 3


def row_of(site: Site) -> SiteRow:
    (start, end), (doc_start, doc_end) = site.heading, site.doc
    return SiteRow(
        *(site.symbol, site.name, site.qualifier, site.kind, site.linkage, site.role),
        *(site.has_c_linkage, site.line, site.column, start, end - start),
        doc_start,
        doc_end - doc_start,
        0 if site.made_by is None else site.number - site.made_by,
        site.makes,
    )


def owner_in(qualifier: str) -> str:
    """`llvm::Value::` has `Value`."""
    return qualifier.removesuffix("::").rpartition("::")[2]


def add_sites(packed: Packed, rows: Sequence[SiteRow]) -> None:
    if not rows:
        return
    pages = [rows[first : first + PAGE_SITES] for first in range(0, len(rows), PAGE_SITES)]
    packed.records[Part.SITES] = list(map(_encode_page, pages))
    values = [number << TRAIT_BITS | _traits(row) for number, row in enumerate(rows)]
    entries = packed.entries
    entries[Part.SITES_BY_SYMBOL] = pack_entries(symbol_keys([e.symbol for e in rows]), values)
    entries[Part.SITES_BY_NAME] = pack_entries(name_keys([e.name for e in rows]), values)
    owners = {
        (owner_in(qualifier), number)
        for number, page in enumerate(pages)
        for qualifier in {row.qualifier for row in page}
        if qualifier.endswith("::")
    }
    if owners:
        names, numbers = zip(*sorted(owners), strict=True)
        entries[Part.SITES_BY_OWNER] = pack_entries(name_keys(names), numbers)


_DECLARATION, _EXTERNAL = int(Role.DECLARATION), int(Linkage.EXTERNAL)  # Enums are slow to read.


def _traits(row: SiteRow) -> int:
    """Gives the bits of `Trait`."""
    return (row.role == _DECLARATION) | (row.linkage == _EXTERNAL) << 1 | bool(row.after_maker) << 2


def _encode_page(rows: Sequence[SiteRow]) -> bytes:
    """The symbols' keys stand apart, since no compression shortens a hash."""
    numbers = b"".join([_NUMBERS.pack(*row[3:]) for row in rows])
    planes = np.frombuffer(numbers, np.uint8).reshape(len(rows), -1).T.tobytes()
    rest = msgpack.encode(([row.name for row in rows], [row.qualifier for row in rows], planes))
    symbols = b"".join([_SYMBOL.pack(row.symbol) for row in rows])
    return bytes([len(rows) - 1]) + symbols + compress(rest)


def _unpacked(page: bytes) -> tuple[list[str], list[str], bytes]:
    return _decode_page(decompress(page[1 + (page[0] + 1) * _SYMBOL.size :]))


def names_on(page: bytes) -> list[str]:
    return _unpacked(page)[0]


class SitePage:
    __slots__ = ("_blob", "_file", "_first", "_planes", "names", "qualifiers")

    def __init__(self, file: File, page: int, blob: bytes) -> None:
        self._file, self._first, self._blob = file, page * PAGE_SITES, blob
        self.names, self.qualifiers, self._planes = _unpacked(blob)

    def __len__(self) -> int:
        return len(self.names)

    def site(self, at: int) -> Site:
        """`at` counts from the start of the page."""
        numbers = _NUMBERS.unpack(self._planes[at :: len(self.names)])
        kind, linkage, role, is_c, line, column, start, length, doc, doc_length, after, makes = (
            numbers
        )
        number = self._first + at
        return Site(
            self._file,
            number,
            _SYMBOL.unpack_from(self._blob, 1 + at * _SYMBOL.size)[0],
            self.names[at],
            self.qualifiers[at],
            KINDS[kind],
            LINKAGES[linkage],
            _ROLES[role],
            line,
            column,
            (start, start + length),
            (doc, doc + doc_length),
            is_c == 1,
            number - after if after else None,
            makes,
        )

    def sites(self) -> list[Site]:
        return list(map(self.site, range(len(self))))
