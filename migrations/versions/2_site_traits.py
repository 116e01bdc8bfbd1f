"""Gives each site its traits, and adds the tables for macros, TableGen, pass logs and shapes.

C linkage is read from the stored text, by a small reader that is this file's own: a migration must
give the same answer whatever becomes of the analyzers. The next `llxr index` replaces its answers.
"""

import json
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator

import sqlalchemy as sa
from alembic import context, op

from indexer.store.encoding import decompress

revision = "2"
down_revision = "1"

# These are the stored numbers of three kinds and of two traits.
FUNCTION, GLOBAL, RECORD = 6, 9, 24
C_LINKAGE, GENERATED = 1, 2

_COMMENT = r"//(?:\\\n|[^\n])*+|/\*.*?(?:\*/|\Z)"
_QUOTED = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.){1,16}+'"""
_TOKEN = re.compile(
    rf""" {_COMMENT} | \#(?:{_COMMENT}|{_QUOTED}|\\\n|[^\n])*+
       | extern\s*"(?P<language>[^"\n]*)"\s*(?P<block>\{{)?
       | (?:u8|[uUL])?R"(?P<mark>[^\s()]{{0,16}})\(.*?(?:\)(?P=mark)"|\Z)
       | {_QUOTED} | \w+ | [{{}};(=]""",
    re.VERBOSE | re.DOTALL,
)
_BEGIN_MACRO = re.compile(r"\w*(?:EXTERN_C_BEGIN|BEGIN_(?:EXTERN_C|(?:C_)?DECLS))")
_END_MACRO = re.compile(r"\w*(?:EXTERN_C_END|END_(?:EXTERN_C|(?:C_)?DECLS))")


def upgrade() -> None:
    # SQLite does both without rewriting a row.
    op.alter_column("sites", "reach", new_column_name="linkage")
    op.add_column("sites", sa.Column("traits", sa.Integer(), nullable=False, server_default="0"))
    db = op.get_bind()
    db.exec_driver_sql(
        "UPDATE sites SET traits = ? WHERE id IN (SELECT value FROM json_each(?))",
        (C_LINKAGE, json.dumps(list(_sites_with_c_linkage(db)))),
    )
    # A generated record's row follows that of its `def` or `defm`, and has the same position.
    db.exec_driver_sql(
        """
        UPDATE sites SET traits = ? WHERE kind = ? AND (file, line, "column") =
            (SELECT file, line, "column" FROM sites AS earlier WHERE earlier.id = sites.id - 1)
        """,
        (GENERATED, RECORD),
    )
    # These kept too few values to show a record's fields. The next run makes them again.
    db.exec_driver_sql(
        "UPDATE link_inputs SET questions = x''"
        " WHERE file IN (SELECT id FROM files WHERE language = 'tablegen')"
    )
    op.create_table("link_outputs", _file(), sa.Column("problem", sa.Text()), _blob("exports"))
    op.create_table("surroundings", _file(), _blob("offers"), _blob("asked"))
    op.create_table("repeats", _file(), _blob("repeats"))
    op.create_table("dataflows", _file(), _blob("code"), _blob("checks"))
    name = sa.Column("name", sa.Text(), primary_key=True)
    op.create_table("opcodes", name, _blob("files"), sqlite_with_rowid=False)


def _file() -> sa.Column[int]:
    return sa.Column("file", sa.Integer(), nullable=False, primary_key=True)


def _blob(name: str) -> sa.Column[bytes]:
    return sa.Column(name, sa.LargeBinary(), nullable=False)


def _sites_with_c_linkage(db: sa.Connection) -> Iterator[int]:
    rows = db.exec_driver_sql(
        """
        SELECT language, first_block, blocks, sites.id, line, "column"
        FROM sites JOIN files ON files.id = file
        WHERE kind IN (?, ?) AND language IN ('c', 'cpp', 'objc')
        """,
        (FUNCTION, GLOBAL),
    )
    sites_by_file = defaultdict(list)
    for language, first_block, blocks, *site in rows:
        sites_by_file[language, first_block, blocks].append(site)
    for done, ((language, first_block, blocks), sites) in enumerate(sites_by_file.items()):
        context.config.attributes["progress"](done / len(sites_by_file))
        text = _text(db, first_block, blocks)
        if language != "cpp":
            yield from (site for site, _, _ in sites)
        elif any(hint in text for hint in ('"C"', "EXTERN_C", "_DECLS")):
            offsets, is_c = zip((0, False), *_changes_of_linkage(text), strict=True)
            line_starts = [0, *(line_end.end() for line_end in re.finditer("\n", text))]
            for site, line, column in sites:
                if is_c[bisect_right(offsets, line_starts[line - 1] + column - 1) - 1]:
                    yield site


def _changes_of_linkage(text: str) -> Iterator[tuple[int, bool]]:
    """Yields offsets in C++ text, each with whether C linkage holds from there on."""
    blocks = [False]  # For the file, and for each open brace or pair of macros.
    single: bool | None = None  # It is set within an `extern "..."` that has no braces.
    depth, punctuation = 0, set[str]()  # Of that declaration.
    for token in _TOKEN.finditer(text):
        word = token[0]
        if token["block"]:
            blocks.append(token["language"] == "C")
        elif token["language"]:
            single, depth, punctuation = token["language"] == "C", len(blocks), set()
        elif word == "{":
            blocks.append(blocks[-1])
        elif _BEGIN_MACRO.fullmatch(word):
            blocks.append(True)
        elif (word == "}" or _END_MACRO.fullmatch(word)) and len(blocks) > 1:
            blocks.pop()
        elif word in ("(", "=") and len(blocks) == depth:
            punctuation.add(word)
        ends_function = word == "}" and punctuation == {"("}
        if len(blocks) <= depth and (word == ";" or ends_function):
            single = None
        yield token.end(), blocks[-1] if single is None else single


def _text(db: sa.Connection, first_block: int, blocks: int) -> str:
    query = "SELECT text FROM blocks WHERE id >= ? AND id < ? ORDER BY id"
    blobs = db.exec_driver_sql(query, (first_block, first_block + blocks)).scalars()
    return b"".join(map(decompress, blobs)).decode()
