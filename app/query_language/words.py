"""The words that filters take."""

from typing import TypeVar

from app.errors import BadQueryError
from indexer.model.records import Kind, Labelled
from indexer.registry import language_called

Member = TypeVar("Member", bound=Labelled)


def member_named(members: type[Member], label: str) -> Member:
    if label.upper() not in members.__members__:
        known = ", ".join(sorted(member.label for member in members))
        raise BadQueryError(f"{label!r} is no {members.__name__.lower()}: use one of {known}")
    return members[label.upper()]


def kind_named(label: str) -> Kind:
    return member_named(Kind, label)


def canonical_language(word: str) -> str:
    return language_called(word).name
