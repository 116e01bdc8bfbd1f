"""Tells an index from any other file."""

from pathlib import Path

APPLICATION_ID = int.from_bytes(b"LLXR")
REVISION = "2"
"""The newest migration. Readers compare it without the cost of importing Alembic."""


def is_index(path: Path) -> bool:
    with path.open("rb") as file:
        header = file.read(72)
    return header.startswith(b"SQLite format 3\0") and header[68:] == APPLICATION_ID.to_bytes(4)
