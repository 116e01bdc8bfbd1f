"""Reads what is typed into the form that compares two files."""

import re
from collections.abc import Callable
from posixpath import dirname
from urllib.parse import parse_qs, unquote, urlsplit

from app.errors import BadQueryError
from app.values.history import Version

_OF_FORGE_FILE = re.compile(
    r"/[^/]+/[^/]+(?:/.+/-|/-)?/(?:blob|blame|src/(?:commit|branch|tag))/(.+)"
)
_OF_OWN_FILE = re.compile(r"/(?:xref|raw|history)/(.+)")
_OF_COMMIT = re.compile(r"/(?:commits?|tree|tags?)/(.+)")

OnForge = Callable[[str], Version]
"""It tells the revision from the file's name, which a forge writes with only a slash between."""


def sides_of(
    path: str, r1: str, other: str, r2: str, on_forge: OnForge
) -> tuple[Version | None, Version | None]:
    """Each field takes a pasted link too."""
    if linked := _linked(other, path, on_forge):
        other, r2 = linked.path, r2 or linked.revision or ""
    elif other and "/" not in other:
        other = f"{dirname(path)}/{other}"
    return _version(path, r1.strip(), on_forge), _version(other or path, r2.strip(), on_forge)


def _version(path: str, revision: str, on_forge: OnForge) -> Version | None:
    if linked := _linked(revision, path, on_forge):
        return linked
    if revision.startswith("/") and "@" in revision:  # OpenGrok writes `/PATH@REVISION`.
        path, _, revision = revision.rpartition("@")
    return None if revision == "none" else Version(path.strip("/"), revision or None)


def _linked(typed: str, path: str, on_forge: OnForge) -> Version | None:
    """A link that names only a revision stands for the path in that."""
    if not typed.startswith(("http://", "https://", "/xref/")):
        return None
    try:
        address = urlsplit(typed)
    except ValueError as error:
        raise BadQueryError(f"{typed} is no link") from error
    route = unquote(address.path).rstrip("/")
    if (file := _OF_FORGE_FILE.match(route)) and not _OF_OWN_FILE.match(route):
        return on_forge(file[1])
    if file := _OF_OWN_FILE.search(route):
        return Version(file[1], parse_qs(address.query).get("r", [""])[0] or None)
    if commit := _OF_COMMIT.search(route):
        return Version(
            path, on_forge(commit[1].removeprefix(f"{path.partition('/')[0]}/")).revision
        )
    raise BadQueryError(f"{typed} leads to no file and to no revision")
