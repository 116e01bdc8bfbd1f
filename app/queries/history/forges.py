"""Addresses on the forge that a checkout was cloned from."""

from typing import NamedTuple
from urllib.parse import quote

from indexer.tree.checkout import Checkout


class Forge(NamedTuple):
    file: str
    commit: str
    line_anchor: str = "L"


_FORGES = {
    "github": Forge("blob", "commit"),
    "gitlab": Forge("-/blob", "-/commit"),
    "codeberg": Forge("src/commit", "commit"),
    "gitea": Forge("src/commit", "commit"),
    "bitbucket": Forge("src", "commits", "lines-"),
}
"""By the first label of the host's name, so that `gitlab.example.org` counts."""


def forge_of(checkout: Checkout) -> Forge | None:
    name, dot, _ = checkout.remote.partition("/")[0].partition(".")
    return _FORGES.get(name) if dot else None


def file_address(checkout: Checkout, commit: str, inner: str) -> str | None:
    forge, path = forge_of(checkout), quote(checkout.prefix + inner, errors="replace")
    return forge and f"https://{checkout.remote}/{forge.file}/{commit}/{path}"


def commit_address(checkout: Checkout, commit: str) -> str | None:
    forge = forge_of(checkout)
    return forge and f"https://{checkout.remote}/{forge.commit}/{commit}"
