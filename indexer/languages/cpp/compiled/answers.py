"""The declaration that the compiler finds for each name in a file."""

from dataclasses import dataclass

from msgspec import Struct

from indexer.model.records import Column, Kind

Position = tuple[int, int]
"""A file's id, and an offset in its text."""


class Declaration(Struct, frozen=True, gc=False):
    name: str
    qualifier: str
    kind: Kind
    positions: tuple[Position, ...]
    """Where its name stands: the definition first, then other declarations.

    It is empty outside the tree. If a macro's body supplies the name, the macro's use stands in.
    """


@dataclass(frozen=True)
class Answers:
    """The token at each start refers to a declaration, provided that their names are equal.

    The check is needed because libclang gives a token that it skipped the cursor of the
    expression around it.
    """

    starts: Column
    referenced: Column
    """For each start, an index into `declarations`."""
    declarations: list[Declaration]
