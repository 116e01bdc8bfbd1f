"""Reads an index."""

import json
import sqlite3
from array import array
from collections.abc import Collection, Iterator
from functools import lru_cache, reduce
from threading import Lock
from typing import Any, TypeVar

import numpy as np
from msgspec import Raw, Struct, msgpack
from numpy.typing import NDArray
from pyroaring import BitMap

from indexer.caching import cached
from indexer.deadline import check_deadline, must_stop
from indexer.errors import DamagedIndexError
from indexer.model.dataflow import Dataflow
from indexer.model.findings import Finding, Verification, VerifierCheck
from indexer.model.records import Kind, Linkage, Relation, Repeat, Role, Scope, Side, Spans
from indexer.model.repeats import Repeats
from indexer.store.columns import KINDS, LINKAGES, Links, Targets
from indexer.store.encoding import SiteTrait, decode, decode_dataflow, decode_spans, decompress
from indexer.store.trigrams import blocks_in, trigrams_of
from indexer.tree.checkout import Checkout


class File(Struct, frozen=True, eq=False, gc=False):
    id: int
    path: str
    language: str
    size: int
    modified_ns: int
    changed_ns: int
    lines: int
    first_block: int
    blocks: int
    digest: bytes
    problem: str | None


class Site(Struct, frozen=True, gc=False):
    """A definition or declaration of a shared symbol."""

    file: File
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
    is_generated: bool
    """The definition at this place has another name, and makes this symbol too."""


class Builtin(Struct, frozen=True, gc=False):
    symbol: int
    name: str
    sigil: str
    language: str
    kind: Kind


class Mention(Struct, frozen=True, gc=False):
    file: File
    certain: int
    possible: int


Overview = TypeVar("Overview")
_ROLES = {role.value: role for role in Role}
_NO_REPEATS = Repeats()
_STEPS_BETWEEN_CHECKS = 100_000

HAS_DATAFLOWS = {"dataflows": "yes"}
"""An index that was migrated from format 1 lacks this property."""
MAX_TRIGRAMS = 12
"""The most trigrams that one search decodes. Commoner ones cost more and rule out little."""


def _bitmap(numbers: NDArray[np.uint32]) -> BitMap:
    return BitMap(array("I", numbers.tobytes()))


class Index:
    """One generation of an index. It keeps its answers after the file has been replaced."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._lock = Lock()
        self._db = connection
        connection.set_progress_handler(must_stop, _STEPS_BETWEEN_CHECKS)
        self.properties: dict[str, str] = dict(self._rows("SELECT name, value FROM properties"))
        rows = self._rows(
            f"""
            SELECT {", ".join(File.__struct_fields__[:-1])}, coalesce(files.problem, o.problem)
            FROM files LEFT JOIN link_outputs AS o ON file = id
            """
        )
        try:
            self.project: str = self.properties["project"]
            self.generation: str = self.properties["generation"]
            self.indexed: str = self.properties["indexed"]
            self._segments: list[int] = json.loads(self.properties["segments"])
        except (KeyError, ValueError) as error:
            raise DamagedIndexError(error) from error
        self.files = sorted((File(*row) for row in rows), key=lambda file: file.path)
        self.file_by_id = {file.id: file for file in self.files}
        self.file_by_path = {file.path: file for file in self.files}
        # A list of namesakes asks for the same rows again and again. Callers change no list.
        self.sites_named = lru_cache(maxsize=16)(self._sites_named)
        self.mentions = lru_cache(maxsize=16)(self._mentions)

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._lock:
            check_deadline()
            try:
                return self._db.execute(query, values).fetchall()
            except sqlite3.DatabaseError as error:
                check_deadline()
                raise DamagedIndexError(error) from error

    def _blob(self, table: str, column: str, file: File) -> bytes:
        blob: bytes = self._rows(f"SELECT {column} FROM {table} WHERE file = ?", file.id)[0][0]
        return blob

    def text(self, file: File) -> str:
        query = "SELECT text FROM blocks WHERE id >= ? AND id < ? ORDER BY id"
        rows = self._rows(query, file.first_block, file.first_block + file.blocks)
        stored = b"".join(decompress(blob) for (blob,) in rows).decode()
        return repeats.restored(stored) if (repeats := self.repeats(file)) else stored

    @cached
    def _repeats(self) -> dict[int, Repeats]:
        rows = self._rows("SELECT file, repeats FROM repeats")
        return {file: Repeats(decode(blob, list[Repeat])) for file, blob in rows}

    def repeats(self, file: File) -> Repeats:
        return self._repeats.get(file.id, _NO_REPEATS)

    def excerpt(self, file: File, start: int, end: int) -> str:
        """Returns a part of the text that starts in no repeat. Only its blocks are decoded."""
        left_out = start - self.repeats(file).stored_offset(start)
        start, end = start - left_out, end - left_out
        rows = self._rows(
            """
            SELECT start, text FROM blocks WHERE id < ?2 AND start < ?4 AND id >=
                (SELECT max(id) FROM blocks WHERE id >= ?1 AND id < ?2 AND start <= ?3)
            ORDER BY id
            """,
            *(file.first_block, file.first_block + file.blocks, start, end),
        )
        origin = rows[0][0] if rows else 0
        text = b"".join(decompress(blob) for _, blob in rows).decode()
        return text[start - origin : end - origin]

    def pieces(self, file: File, among: BitMap | None) -> Iterator[tuple[int, str]]:
        """Yields the file's blocks that are in `among`, with their offsets in the stored text."""
        for block in range(file.first_block, file.first_block + file.blocks):
            if among is None or block in among:
                ((start, blob),) = self._rows("SELECT start, text FROM blocks WHERE id = ?", block)
                yield start, decompress(blob).decode()

    def blocks_holding(self, text: str) -> BitMap | None:
        """Returns the blocks that may hold the text, ignoring case, or None if it is too short."""
        # Only ASCII is indexed without its case.
        wanted = [each for each in trigrams_of(text.encode()).tolist() if not each & 0x808080]
        if not wanted:
            return None
        found = BitMap()
        query = "SELECT blocks FROM json_each(?) JOIN postings ON postings.id = value"
        for segment, first_block in enumerate(self._segments):
            rows = self._rows(query, json.dumps([segment << 24 | trigram for trigram in wanted]))
            if len(rows) == len(wanted):
                rarest = sorted((posting for (posting,) in rows), key=len)[:MAX_TRIGRAMS]
                blocks = (_bitmap(blocks_in(posting)) for posting in rarest)
                found |= reduce(BitMap.__and__, blocks).shift(first_block)
        return found

    @cached
    def _file_of_block(self) -> NDArray[np.uint32]:
        """A removed block has 0. The last entry stands for all blocks that come after it."""
        owners = np.zeros(max(file.first_block + file.blocks for file in self.files) + 1, np.uint32)
        for file in self.files:
            owners[file.first_block : file.first_block + file.blocks] = file.id
        return owners

    def files_of(self, blocks: BitMap) -> BitMap:
        """Returns the ids of the files that these blocks belong to."""
        owners = self._file_of_block.take(np.frombuffer(blocks.to_array(), np.uint32), mode="clip")
        return _bitmap(owners[owners > 0])

    def vocabulary(self) -> bytes:
        """Returns the name of every shared symbol, one on each line, the most widespread first."""
        return decompress(self._overview("vocabulary"))

    def content(self, file: File) -> bytes:
        rows = self._rows("SELECT content FROM originals WHERE file = ?", file.id)
        return decompress(rows[0][0]) if rows else self.text(file).encode()

    def spans(self, file: File) -> Spans:
        return decode_spans(self._blob("analyses", "spans", file))

    def targets(self, file: File) -> Targets:
        return Targets(self._blob("analyses", "targets", file))

    def scopes(self, file: File) -> list[Scope]:
        return decode(self._blob("analyses", "scopes", file), list[Scope])

    def links(self, file: File) -> Links:
        return Links(self._blob("links", "links", file))

    @property
    def has_dataflows(self) -> bool:
        return HAS_DATAFLOWS.items() <= self.properties.items()

    def dataflow(self, file: File, side: Side) -> Dataflow | None:
        rows = self._rows(f"SELECT {side.label} FROM dataflows WHERE file = ?", file.id)
        return decode_dataflow(rows[0][0]) if rows and rows[0][0] else None

    def files_with_opcodes(self, key: str, side: Side) -> BitMap:
        """Takes one of `Dataflow.keys`."""
        rows = self._rows("SELECT files FROM opcodes WHERE name = ?", key)
        entries = np.frombuffer(rows[0][0] if rows else b"", dtype="<u4")
        return _bitmap(entries[entries & 1 == side] >> 1)

    def findings(self) -> dict[File, list[Finding]]:
        """Returns the findings of each file that has some, in order of path."""
        return self._findings

    @cached
    def _findings(self) -> dict[File, list[Finding]]:
        rows = self._rows(
            "SELECT file, findings FROM findings JOIN files ON id = file ORDER BY path"
        )
        return {self.file_by_id[file]: decode(blob, list[Finding]) for file, blob in rows}

    def checks(self) -> list[VerifierCheck]:
        return decode(self._overview("checks"), list[VerifierCheck])

    def verification(self) -> Verification:
        return self._optional("verification", Verification)

    def checkout(self) -> Checkout:
        return self._optional("checkout", Checkout)

    def borrowed_digests(self) -> dict[str, dict[str, int]]:
        return self._optional("borrowed", dict[str, dict[str, int]])

    @property
    def uses(self) -> dict[str, str]:
        """The name of each project that this one uses, and the generation that it was linked to."""
        uses: dict[str, str] = json.loads(self.properties.get("uses", "{}"))
        return uses

    def _optional(self, name: str, kind: type[Overview]) -> Overview:
        """Format 1 lacks these overviews."""
        rows = self._rows("SELECT content FROM overviews WHERE name = ?", name)
        return decode(rows[0][0], kind) if rows else kind()

    def _overview(self, name: str) -> bytes:
        blob: bytes = self._rows("SELECT content FROM overviews WHERE name = ?", name)[0][0]
        return blob

    def _sites(self, query: str, *values: object) -> list[Site]:
        return [self._site(*row[1:]) for row in self._rows(query, *values)]

    def _site(self, file: int, symbol: int, name: str, qualifier: str, *numbers: int) -> Site:
        kind, linkage, role, line, column, start, length, doc, doc_length, traits = numbers
        what = symbol, name, qualifier, KINDS[kind], LINKAGES[linkage], _ROLES[role]
        where = line, column, (start, start + length), (doc, doc + doc_length)
        flags = traits & SiteTrait.C_LINKAGE != 0, traits & SiteTrait.GENERATED != 0
        return Site(self.file_by_id[file], *what, *where, *flags)

    def sites_of(self, symbol: int) -> list[Site]:
        return self._sites("SELECT * FROM sites WHERE symbol = ?", symbol)

    def sites_in(self, file: File, symbols: Collection[int]) -> list[Site]:
        query = "SELECT sites.* FROM json_each(?) JOIN sites ON symbol = value WHERE file = ?"
        return self._sites(query, json.dumps(list(symbols)), file.id)

    def sites_beside(self, site: Site, limit: int) -> list[Site]:
        """Returns the sites that the same definition generates. Their rows follow its row."""
        query = """
            SELECT other.* FROM sites AS own JOIN sites AS other
            ON other.id > own.id AND other.id <= own.id + ?
            AND (other.file, other.line, other."column") = (own.file, own.line, own."column")
            WHERE own.symbol = ? AND own.file = ? AND own.line = ? ORDER BY other.id
        """
        return self._sites(query, limit, site.symbol, site.file.id, site.line)

    def origin(self, site: Site) -> list[Site]:
        """Returns the site of the record, or else the definition, that a generated one follows."""
        query = f"""
            SELECT other.* FROM sites AS own JOIN sites AS other ON other.id = (
                SELECT id FROM sites WHERE id < own.id
                AND (kind = {Kind.RECORD} OR NOT traits & {SiteTrait.GENERATED})
                ORDER BY id DESC LIMIT 1
            ) WHERE own.symbol = ? AND own.file = ? AND own.line = ?
        """
        return self._sites(query, site.symbol, site.file.id, site.line)

    def exports(self, file: File) -> dict[str, bytes]:
        """Returns what the file's analysis exports. One that was not analyzed has nothing."""
        rows = self._rows("SELECT exports FROM link_inputs WHERE file = ?", file.id)
        return decode(rows[0][0], dict[str, bytes]) if rows else {}

    def questions(self, file: File) -> bytes:
        """Returns those of a file that was linked."""
        parts = decode(self._blob("link_inputs", "questions", file), list[Raw])
        return msgpack.decode(parts[0], type=bytes)

    def link_exports(self, file: File) -> dict[str, bytes]:
        """Returns the exports that linking the file has made."""
        rows = self._rows("SELECT exports FROM link_outputs WHERE file = ?", file.id)
        return decode(rows[0][0], dict[str, bytes]) if rows else {}

    def link_export(self, file: File, name: str) -> bytes | None:
        return self.link_exports(file).get(name)

    def offers(self, file: File) -> dict[str, bytes]:
        rows = self._rows("SELECT offers FROM surroundings WHERE file = ?", file.id)
        return decode(rows[0][0], dict[str, bytes]) if rows else {}

    def _sites_named(self, name: str, role: Role) -> list[Site]:
        return self._sites("SELECT * FROM sites WHERE name = ? AND role = ?", name, role)

    def generating_places(self, name: str, qualifier: str) -> list[tuple[int, int, int, int, str]]:
        """Takes two globs, and gives each distinct file, line, column, kind and qualifier."""
        query = f"""
            SELECT DISTINCT file, line, "column", kind, qualifier FROM sites
            WHERE name GLOB ? AND qualifier GLOB ?
                AND role = {Role.DEFINITION} AND traits & {SiteTrait.GENERATED}
        """
        return self._rows(query, *(glob.replace("[", "[[]") for glob in (name, qualifier)))

    def leading_sites(self, symbols: Collection[int], count: int) -> list[Site]:
        """Returns up to `count` sites for each symbol, definitions before declarations."""
        query = """
            SELECT sites.* FROM json_each(?) AS wanted JOIN sites ON sites.id IN
                (SELECT id FROM sites WHERE symbol = wanted.value ORDER BY role LIMIT ?)
        """
        return sorted(self._sites(query, json.dumps(list(symbols)), count), key=lambda s: s.role)

    def leading_exports(self, names: Collection[str], count: int) -> list[Site]:
        """Returns up to `count` EXTERNAL definitions for each name."""
        query = f"""
            SELECT sites.* FROM json_each(?) AS wanted JOIN sites ON sites.id IN
                (SELECT id FROM sites WHERE name = wanted.value AND role = {Role.DEFINITION}
                 AND linkage = {Linkage.EXTERNAL} LIMIT ?)
        """
        return self._sites(query, json.dumps(list(names)), count)

    def builtins(self) -> list[Builtin]:
        query = "SELECT * FROM builtins"
        return [
            Builtin(symbol, name, sigil, language, KINDS[kind])
            for symbol, name, sigil, language, kind in self._rows(query)
        ]

    def _mentions(self, symbol: int, role: Role | None = None) -> list[Mention]:
        """Returns one entry for each file that uses the symbol, in that role if one is given."""
        query = """
            SELECT file, sum(certain), sum(possible) FROM mentions
            WHERE symbol = ?1 AND (?2 IS NULL OR role = ?2) GROUP BY file
        """
        rows = self._rows(query, symbol, role)
        return [Mention(self.file_by_id[file], certain, maybe) for file, certain, maybe in rows]

    def use_counts(self, symbols: Collection[int]) -> dict[int, int]:
        """Counts the certain uses of each symbol."""
        query = """
            SELECT value, (SELECT coalesce(sum(certain), 0) FROM mentions WHERE symbol = value)
            FROM json_each(?)
        """
        return dict(self._rows(query, json.dumps(list(symbols))))

    def in_use(self, symbols: Collection[int]) -> set[int]:
        """Keeps the symbols that may be referred to, are used implicitly, or override another."""
        query = f"""
            SELECT value FROM json_each(?)
            WHERE EXISTS (SELECT 1 FROM mentions WHERE symbol = value)
            OR EXISTS (SELECT 1 FROM edges WHERE source = value AND relation != {Relation.BASE})
        """
        return {symbol for (symbol,) in self._rows(query, json.dumps(list(symbols)))}

    def edges_from(self, symbol: int, relation: Relation) -> list[int]:
        query = "SELECT DISTINCT target FROM edges WHERE source = ? AND relation = ?"
        return [target for (target,) in self._rows(query, symbol, relation)]

    def edges_to(self, symbol: int, relation: Relation) -> list[int]:
        query = "SELECT DISTINCT source FROM edges WHERE target = ? AND relation = ?"
        return [source for (source,) in self._rows(query, symbol, relation)]

    def files_naming(self, name: str, *, defining: bool = False) -> list[int]:
        """Returns the ids of the files in which the name occurs, or in which it is defined."""
        rows = self._rows("SELECT files FROM names WHERE name = ?", name)
        entries = np.frombuffer(rows[0][0] if rows else b"", dtype="<u4")
        ids: list[int] = ((entries[entries & 1 == 1] if defining else entries) >> 1).tolist()
        return ids

    def names_numbered(self, stem: str, limit: int) -> list[str]:
        """Returns the stem, and the names in which a digit or a dot follows it."""
        query = "SELECT name FROM names WHERE name = ?1 OR name >= ?1 || '.' AND name < ?1 || ':'"
        return [name for (name,) in self._rows(f"{query} LIMIT ?2", stem, limit)]

    def members(self, qualifier: str, prefix: str, limit: int) -> list[str]:
        """Gives the names with that prefix whose qualifiers end so, in order."""
        # With no prefix, one pass over the table is quicker than a walk of the index.
        name = "name" if prefix else "+name"
        query = f"""
            SELECT DISTINCT {name} FROM sites WHERE {name} >= ?1 AND {name} < ?1 || x'f8'
            AND (qualifier = ?2 OR substr(qualifier, -length(?2) - 2) = '::' || ?2)
            ORDER BY 1 LIMIT ?3
            """
        return [name for (name,) in self._rows(query, prefix, qualifier, limit)]

    def readable_names(self, names: Collection[str]) -> dict[str, str]:
        """Returns the demangled form of each of these names that is mangled."""
        query = "SELECT name, text FROM json_each(?) JOIN readable ON name = value"
        return dict(self._rows(query, json.dumps(list(names))))

    def mangled_names(self, short: str) -> dict[str, str]:
        """Returns the mangled names whose demangled form ends in this name, with that form."""
        return dict(self._rows("SELECT name, text FROM readable WHERE short = ?", short))

    def names_matching(self, glob: str, limit: int) -> list[str]:
        """`*` and `?` are the wildcards."""
        query = "SELECT name FROM names WHERE name GLOB ? LIMIT ?"
        return [name for (name,) in self._rows(query, glob.replace("[", "[[]"), limit)]
