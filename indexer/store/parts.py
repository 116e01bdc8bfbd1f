"""What an index keeps of each file, and which step of the work makes it.

The numbers of the enums and the order of the structs' fields are stored: add at the end only.
"""

from dataclasses import dataclass
from enum import auto
from hashlib import blake2b
from pathlib import Path

from msgspec import Struct

from indexer.model.records import Kind, Labelled
from indexer.model.stages import Stage


class Part(Labelled):
    """Either a record of one file, or that file's entries in a lookup. See `LOOKUPS`."""

    TEXT = auto()
    BLOCK_STARTS = auto()
    ORIGINAL = auto()
    REPEATS = auto()

    OFFERS = auto()
    OFFERED_BY = auto()

    SPANS = auto()
    TARGETS = auto()
    SCOPES = auto()
    NAMED_IN = auto()
    EXPORTS = auto()
    EXPORTED_BY = auto()
    QUESTIONS = auto()
    FRAGMENT_OFFERS = auto()
    FRAGMENT_OFFERED_BY = auto()
    ASKED = auto()
    ASKED_BY = auto()

    LINKS = auto()
    MENTIONS = auto()
    SITES = auto()
    SITES_BY_SYMBOL = auto()
    SITES_BY_NAME = auto()
    SITES_BY_OWNER = auto()
    EDGES_FROM = auto()
    EDGES_TO = auto()
    GENERATED = auto()
    GENERATED_BY = auto()
    LOOKED_UP_BY = auto()

    CODE_FLOW = auto()
    CHECKS_FLOW = auto()
    OPCODES = auto()

    FINDINGS = auto()

    PATTERNS = auto()
    PATTERNS_LOOKED_UP_BY = auto()


@dataclass(frozen=True)
class LookupLayout:
    key_bits: int
    values: int = 0
    """How many numbers an entry has, beside its key and its file."""


_EXACT = 56
"""Among ten million keys of so many bits, two agree once in a thousand indexes."""
_CHECKED = 32
"""It is enough where a hit is checked against the record, or only causes some more work."""

LOOKUPS = {
    Part.OFFERED_BY: LookupLayout(_CHECKED),
    Part.NAMED_IN: LookupLayout(_EXACT, 1),
    Part.EXPORTED_BY: LookupLayout(_CHECKED),
    Part.FRAGMENT_OFFERED_BY: LookupLayout(_CHECKED),
    Part.ASKED_BY: LookupLayout(_CHECKED),
    Part.MENTIONS: LookupLayout(_EXACT, 3),
    Part.SITES_BY_SYMBOL: LookupLayout(_CHECKED, 1),
    Part.SITES_BY_NAME: LookupLayout(_EXACT, 1),
    Part.SITES_BY_OWNER: LookupLayout(_CHECKED, 1),
    Part.EDGES_FROM: LookupLayout(_EXACT, 3),
    Part.EDGES_TO: LookupLayout(_EXACT, 3),
    Part.GENERATED_BY: LookupLayout(_CHECKED),
    Part.LOOKED_UP_BY: LookupLayout(_CHECKED),
    Part.OPCODES: LookupLayout(_EXACT, 1),
    Part.PATTERNS_LOOKED_UP_BY: LookupLayout(_CHECKED),
}


class Step(Labelled):
    """A piece of work on one file. The index records at which version each was done."""

    TEXT = auto()
    OFFERS = auto()
    ANALYSIS = auto()
    SURROUNDINGS = auto()
    """It has no parts. While it is done, what the analysis asked of other files still holds."""
    LINKS = auto()
    COMPILED = auto()
    SHAPES = auto()
    FINDINGS = auto()
    PATTERNS = auto()

    @property
    def stage(self) -> Stage:
        own = {Step.TEXT: Stage.TEXT, Step.SHAPES: Stage.SHAPES, Step.FINDINGS: Stage.FINDINGS}
        return own.get(self, Stage.SYMBOLS)


def _between(first: Part, last: Part) -> frozenset[Part]:
    return frozenset(part for part in Part if first <= part <= last)


PARTS_OF = {
    Step.TEXT: _between(Part.TEXT, Part.REPEATS),
    Step.OFFERS: _between(Part.OFFERS, Part.OFFERED_BY),
    Step.ANALYSIS: _between(Part.SPANS, Part.ASKED_BY),
    Step.SURROUNDINGS: frozenset[Part](),
    Step.LINKS: _between(Part.LINKS, Part.LOOKED_UP_BY),
    Step.COMPILED: _between(Part.SPANS, Part.NAMED_IN) | _between(Part.LINKS, Part.SITES_BY_OWNER),
    Step.SHAPES: _between(Part.CODE_FLOW, Part.OPCODES),
    Step.FINDINGS: frozenset({Part.FINDINGS}),
    Step.PATTERNS: _between(Part.PATTERNS, Part.PATTERNS_LOOKED_UP_BY),
}

BUILT_ON = {
    Step.TEXT: tuple(step for step in Step if step is not Step.TEXT),
    Step.ANALYSIS: (Step.LINKS, Step.COMPILED, Step.SHAPES, Step.FINDINGS, Step.PATTERNS),
    Step.LINKS: (Step.COMPILED,),
}
"""The steps that must be done again after each."""

TOLD_TO_OTHERS = frozenset(
    {
        *(Part.OFFERS, Part.OFFERED_BY, Part.FRAGMENT_OFFERS, Part.FRAGMENT_OFFERED_BY),
        *(Part.EXPORTS, Part.EXPORTED_BY, Part.GENERATED, Part.GENERATED_BY),
    }
)
"""These stay until their step is done again, so that only a true change outdates other files."""


class Problem(Struct, frozen=True, array_like=True):
    """Why a file is only partly understood."""

    step: Step
    reason: str
    may_pass: bool = False
    """A worker has failed, which may not be the file's fault. The next run tries once more."""


class File(Struct, frozen=True, eq=False, gc=False):
    id: int
    """It stays with the path, whatever becomes of the content."""
    path: str
    language: str
    size: int
    modified_ns: int
    changed_ns: int
    lines: int
    first_block: int
    blocks: int
    digest: bytes
    is_disassembled: bool = False
    """Its text is what LLVM has made of its bytes."""
    problems: tuple[Problem, ...] = ()

    @property
    def problem(self) -> str | None:
        if not self.problems:
            return None
        first = self.problems[0]
        return f"{first.reason}; the next run tries again" if first.may_pass else first.reason


class Builtin(Struct, frozen=True, array_like=True, gc=False):
    """A symbol that a language itself provides, and that has no site."""

    symbol: int
    name: str
    sigil: str
    language: str
    kind: Kind


class Packed(Struct, gc=False):
    """What one step has made of one file, ready to be stored. Workers pack: there is one writer."""

    step: Step
    records: dict[Part, list[bytes]] = {}
    """The pages of each."""
    entries: dict[Part, bytes] = {}
    """See `lookups.pack_entries`."""
    problem: Problem | None = None
    readable: list[tuple[str, str, str]] = []
    builtins: list[tuple[int, str, str, str, int]] = []
    """The fields of each `Builtin`, since tuples travel quicker."""

    def blob(self, part: Part) -> bytes | None:
        """Gives a record that has one page."""
        return self.records[part][0] if part in self.records else None


def digest_of(content: bytes) -> bytes:
    return blake2b(content, digest_size=16).digest()


def root_digest(root: Path) -> str:
    """An index can tell its own tree by this, and gives away no path of the machine."""
    return digest_of(bytes(root.resolve())).hex()
