"""The words that filters take."""

from typing import TypeVar

from app.queries.errors import BadQueryError
from indexer.model import Kind, Labelled

Member = TypeVar("Member", bound=Labelled)

_LANGUAGE_ALIASES = {
    "cxx": "cpp",
    "c++": "cpp",
    "ir": "llvm",
    "ll": "llvm",
    "td": "tablegen",
    "plain": "text",
}


def member_named(members: type[Member], label: str) -> Member:
    if label.upper() not in members.__members__:
        known = ", ".join(sorted(member.label for member in members))
        raise BadQueryError(f"{label!r} is no {members.__name__.lower()}: use one of {known}")
    return members[label.upper()]


def kind_named(label: str) -> Kind:
    return member_named(Kind, label)


def language_named(name: str) -> str:
    return _LANGUAGE_ALIASES.get(name.lower(), name.lower())
