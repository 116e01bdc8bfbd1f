"""Tells an index from any other file."""

from pathlib import Path

APPLICATION_ID = int.from_bytes(b"LLXR")
REVISION = "3"
"""The newest migration. Readers compare it without the cost of importing Alembic."""
AN_INDEX = "an LLXR index"
HEADER_BYTES = 72


def is_index(path: Path) -> bool:
    with path.open("rb") as file:
        return starts_index(file.read(HEADER_BYTES))


def starts_index(content: bytes) -> bool:
    is_sqlite = content.startswith(b"SQLite format 3\0")
    return is_sqlite and content[68:HEADER_BYTES] == APPLICATION_ID.to_bytes(4)
