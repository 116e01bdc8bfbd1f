"""What the compiler says of a file."""

from dataclasses import dataclass

from msgspec import Struct

from indexer.model import Column, Kind

Position = tuple[int, int]
"""A file's id, and an offset in its text."""


class Declaration(Struct, frozen=True, gc=False):
    name: str
    qualifier: str
    kind: Kind
    positions: tuple[Position, ...]
    """Of its name: the definition first, then other declarations. None, if outside the tree.

    Where a macro's body supplies the name, that of the macro's use.
    """


@dataclass(frozen=True)
class Answers:
    """The name at each start refers to a declaration, provided that it has that one's name.

    A token that the compiler passed over is given the answer for the expression around it.
    """

    starts: Column
    chosen: Column
    """For each start, an index into `declarations`."""
    declarations: list[Declaration]
