"""The tables. A change here needs a migration; a test compares the two."""

from typing import Any

from sqlalchemy import Column, Index, Integer, LargeBinary, MetaData, Table, Text

metadata = MetaData()


def _integers(*names: str, primary_key: bool = False) -> list[Column[Any]]:
    return [Column(name, Integer, nullable=False, primary_key=primary_key) for name in names]


def _texts(*names: str) -> list[Column[Any]]:
    return [Column(name, Text, nullable=False) for name in names]


def _blobs(*names: str) -> list[Column[Any]]:
    return [Column(name, LargeBinary, nullable=False) for name in names]


def _per_file(name: str, *blobs: str) -> Table:
    return Table(name, metadata, *_integers("file", primary_key=True), *_blobs(*blobs))


properties = Table("properties", metadata, Column("name", Text, primary_key=True), *_texts("value"))

files = Table(
    "files",
    metadata,
    *_integers("id", primary_key=True),
    *_texts("path", "language"),
    *_integers("size", "modified_ns", "changed_ns", "lines", "first_block", "blocks"),
    *_blobs("digest"),
    Column("problem", Text),
)

# A file's text, cut at line ends into consecutive blocks. `start` is an offset in it.
blocks = Table(
    "blocks",
    metadata,
    *_integers("id", primary_key=True),
    *_integers("start"),
    *_blobs("text"),
)

# For each trigram, the blocks of a segment that hold it; see `trigrams`.
postings = Table(
    "postings",
    metadata,
    # segment * 2**24 + trigram: a rowid table wastes less room on large rows.
    *_integers("id", primary_key=True),
    *_blobs("blocks"),
)

# Only for files whose bytes are not just their text in UTF-8.
originals = _per_file("originals", "content")

# Only for files that have some; see `model.repeats`. Their blocks hold the rest of the text.
repeats = _per_file("repeats", "repeats")

analyses = _per_file("analyses", "spans", "targets", "scopes")

# Only for files that have instructions; see `indexer.model.dataflow`. A side without any is empty.
dataflows = _per_file("dataflows", "code", "checks")

# Only for files that have some.
findings = _per_file("findings", "findings")

# What is worked out from the whole tree at the end of each run, by name.
overviews = Table("overviews", metadata, Column("name", Text, primary_key=True), *_blobs("content"))

# What the link stage reads, kept so that a file can be linked again without being analyzed.
link_inputs = _per_file("link_inputs", "exports", "questions")

links = _per_file("links", "links", "looked_up")

# Only for files whose linking has made exports for a later turn, or has met a problem.
link_outputs = Table(
    "link_outputs",
    metadata,
    *_integers("file", primary_key=True),
    Column("problem", Text),
    *_blobs("exports"),
)

# What a file offers to the analyses of others, and what its own has asked; see `surroundings`.
surroundings = _per_file("surroundings", "offers", "asked")

# Each definition and declaration of a shared symbol. There is no other table of symbols, so that
# every row belongs to one file.
sites = Table(
    "sites",
    metadata,
    *_integers("id", primary_key=True),
    *_integers("file", "symbol"),
    *_texts("name", "qualifier"),
    *_integers("kind", "linkage", "role", "line", "column"),
    *_integers("heading_start", "heading_length", "doc_start", "doc_length"),
    Column("traits", Integer, nullable=False, server_default="0"),  # see `encoding.SiteTrait`
    Index("sites_by_symbol", "symbol", "role"),
    Index("sites_by_name", "name", "role"),
)

# The symbols that a language itself provides, which have no site.
builtins = Table(
    "builtins",
    metadata,
    *_integers("symbol", primary_key=True),
    *_texts("name", "sigil", "language"),
    *_integers("kind"),
)

# Mangled names as people read them. `short` is the last name in that. It depends on no file.
readable = Table(
    "readable",
    metadata,
    Column("name", Text, primary_key=True),
    *_texts("short", "text"),
    Index("readable_by_short", "short"),
    sqlite_with_rowid=False,
)

# How often a file uses a shared symbol in a role. Open links count under their `namesake_key`.
mentions = Table(
    "mentions",
    metadata,
    *_integers("symbol", "file", "role", primary_key=True),
    *_integers("certain", "possible"),
    sqlite_with_rowid=False,
)

edges = Table(
    "edges",
    metadata,
    *_integers("source", "relation", "target", "file", primary_key=True),
    Index("edges_by_target", "target"),
    sqlite_with_rowid=False,
)


def _files_by_name(name: str) -> Table:
    key = Column("name", Text, primary_key=True)
    return Table(name, metadata, key, *_blobs("files"), sqlite_with_rowid=False)


# The files in which a name occurs, locals included: 32 bits each, 2 * file + whether it defines it.
names = _files_by_name("names")

# The files whose dataflows have an opcode, or a pair of opcodes: 2 * file + the side.
opcodes = _files_by_name("opcodes")
