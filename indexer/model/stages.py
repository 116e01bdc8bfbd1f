"""The stages of indexing as users see them, and how far a run has come."""

from enum import StrEnum

from msgspec import Struct


class Stage(StrEnum):
    """They are in the order in which a run finishes them."""

    TEXT = "text"
    SYMBOLS = "symbols"
    SHAPES = "shapes"
    FINDINGS = "findings"


class Activity(Struct, frozen=True):
    """What an indexer is doing now."""

    pending: tuple[Stage, ...] = tuple(Stage)
    task: str = ""
    """A word or two, such as "Linking"."""
    share: float = 0
    """How much of that task is done, from 0 to 1."""
