"""What a layer says of the whole index, as of its last batch."""

import secrets

from msgspec import Struct

from indexer.model.stages import Stage
from indexer.store.parts import Part


class Segment(Struct, frozen=True, array_like=True):
    """A piece of a lookup or of the list of names, made at one time. Later pieces amend it."""

    record: int
    pages: int
    size: int
    """Its number of entries."""
    files: int
    """How many files had entries in it when it was made."""
    token: int
    """No other segment of any index has it, so what is decoded can be kept under it."""


class TextSegment(Struct, frozen=True, array_like=True):
    """The trigrams of the blocks from `first_block` on. Each trigram is a page of the record."""

    record: int
    first_block: int


class Settings(Struct, frozen=True):
    """What changes only with a run's arguments."""

    project: str = ""
    is_named_by_user: bool = True
    root: str = ""
    """See `root_digest`."""
    options: str = ""
    """See `indexer.options.stored`. Formats 1 and 2 recorded none."""
    uses: dict[str, str] = {}
    """The name of each project that this one uses, and the generation that it was linked to."""
    tree: str = ""
    """It changes when the index is replaced by that of another tree."""


class Manifest(Struct):
    settings: Settings = Settings()
    generation: str = ""
    indexed: str = ""
    """When its last batch was written."""
    walked_ns: int = 0
    """When the last walk of the whole tree began."""
    pending: tuple[Stage, ...] = ()
    """The stages that some file still waits for. Without any, the index is *complete*."""
    withdrawn: tuple[int, ...] = ()
    """Files of the last complete index that the options now leave out. They are hidden at once."""
    has_traces: bool = False
    """Until all are folded, a layer holds files that were left out on purpose, or another tree."""
    sealed_ns: int = 0
    """The time that the file was given when it was folded. If it has another, it may be damaged."""

    next_record: int = 1
    next_block: int = 1
    dead_blocks: int = 0
    text_segments: list[TextSegment] = []
    lookups: dict[Part, list[Segment]] = {}
    names: list[Segment] = []
    summaries: dict[str, int] = {}
    """The record of each thing that is worked out from the whole tree."""


class Changes(Struct):
    """What a layer changes in those below it, beside the rows that it adds."""

    parent: str = ""
    """The generation that it builds on. It is empty for the first layer."""
    first_record: int = 1
    ledger: bytes = b""
    """See `Ledger.changes_since`."""
    removed_files: list[int] = []
    dead_records: list[int] = []
    dead_names: list[str] = []
    """The rows of `readable` to drop."""


def new_token() -> int:
    return secrets.randbits(63)


def new_generation() -> str:
    return secrets.token_hex(6)
