"""Reads what is typed into the form that compares two files."""

import re
from posixpath import dirname
from urllib.parse import parse_qs, unquote, urlsplit

from app.errors import BadQueryError
from app.values.history import Version

_OF_FILE = re.compile(r"/(?:xref|raw|history)/(.+)")
_OF_REVISION = re.compile(
    r"/(?:commits?|blob|tree|blame|tags?)/(?:[^/]+/(?=[0-9a-f]{7,}$))?([^/]+)"
)
"""It reads our own address of a commit, and those of the forges."""


def sides_of(path: str, r1: str, other: str, r2: str) -> tuple[Version | None, Version | None]:
    """Each field takes a pasted link too."""
    if linked := _linked(other, path):
        other, r2 = linked.path, r2 or linked.revision or ""
    elif other and "/" not in other:
        other = f"{dirname(path)}/{other}"
    return _version(path, r1.strip()), _version(other or path, r2.strip())


def _version(path: str, revision: str) -> Version | None:
    if linked := _linked(revision, path):
        return linked
    if revision.startswith("/") and "@" in revision:  # OpenGrok writes `/PATH@REVISION`.
        path, _, revision = revision.rpartition("@")
    return None if revision == "none" else Version(path.strip("/"), revision or None)


def _linked(typed: str, path: str) -> Version | None:
    """A link that names only a revision stands for the path in that."""
    if not typed.startswith(("http://", "https://", "/xref/")):
        return None
    try:
        address = urlsplit(typed)
    except ValueError as error:
        raise BadQueryError(f"{typed} is no link") from error
    if file := _OF_FILE.search(unquote(address.path)):
        return Version(file[1].strip("/"), parse_qs(address.query).get("r", [""])[0] or None)
    if revision := _OF_REVISION.search(unquote(address.path)):
        return Version(path, revision[1])
    raise BadQueryError(f"{typed} leads to no file and to no revision")
