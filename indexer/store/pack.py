"""Turns one file's records into rows. Workers do this, because there is only one writer."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path

import numpy as np
from msgspec import Struct

from indexer.model.findings import Finding
from indexer.model.lines import Lines
from indexer.model.records import (
    NOWHERE,
    Analysis,
    Declared,
    Heading,
    Link,
    Linkage,
    Linked,
    Resolution,
    Role,
    Side,
    Target,
)
from indexer.model.repeats import Repeats
from indexer.store.columns import Targets, encode_links, encode_targets
from indexer.store.encoding import (
    SiteTrait,
    compress,
    decode,
    encode,
    encode_dataflow,
    encode_spans,
    hash_names,
    namesake_key,
)
from indexer.store.trigrams import trigrams_of

BLOCK_CHARACTERS = 32 * 1024

_ROLES = max(Role) + 1


class Block(Struct, frozen=True, gc=False):
    start: int
    text: bytes
    trigrams: bytes


class Place(Struct, frozen=True, array_like=True, gc=False):
    """A span that defines or declares a shared symbol."""

    target: int
    role: int
    line: int
    column: int
    heading: Heading


class Unlinked(Struct, frozen=True, array_like=True):
    """Together with the targets, this is enough to link a file and to make rows of the answer."""

    questions: bytes
    places: list[Place]
    uses: tuple[list[int], list[int], list[int]]
    """Targets, roles, and how often each target is used in that role."""


@dataclass(frozen=True)
class PackedLinks:
    links: bytes
    looked_up: bytes
    sites: list[tuple[int | str, ...]]
    builtins: list[tuple[int, str, str, int]]
    mentions: bytes
    """Rows of symbol, role, certain and possible, in 64-bit numbers."""
    edges: list[tuple[int, int, int]]
    outputs: tuple[str | None, bytes] | None
    """The problem and the exports, if there are any."""


@dataclass(frozen=True)
class PackedFile:
    language: str
    digest: bytes
    lines: int
    problem: str | None
    original: bytes | None
    blocks: list[Block]
    analysis: tuple[bytes, bytes, bytes]
    defined_names: list[str]
    used_names: list[str]
    readable: list[tuple[str, str, str]]
    findings: bytes | None
    links: PackedLinks | tuple[bytes, bytes]
    """The links if the file settles them alone; else its exports and questions."""
    surroundings: tuple[bytes, bytes] | None = None
    """Its offers, and what it has asked."""
    repeats: bytes | None = None
    dataflows: dict[Side, tuple[bytes, list[str]]] = field(default_factory=dict)
    """Each comes with its keys."""


def digest_of(content: bytes) -> bytes:
    return blake2b(content, digest_size=16).digest()


def root_digest(root: Path) -> str:
    """An index can tell its own tree by this, and gives away no path of the machine."""
    return digest_of(bytes(root.resolve())).hex()


def pack_file(
    language: str,
    content: bytes,
    text: str,
    analysis: Analysis,
    linked: Linked | None,
    findings: list[Finding],
) -> PackedFile:
    lines = Lines(text)
    spans, targets = analysis.spans, analysis.targets
    defining = spans.target[(spans.role == Role.DEFINITION) & (spans.target != NOWHERE)]
    defined = {targets[number].name for number in defining.tolist()}
    unlinked = unlinked_of(analysis, lines)
    return PackedFile(
        language=language,
        digest=digest_of(content),
        lines=lines.count,
        problem=analysis.problem,
        original=None if _is_plain(text, content) else compress(content),
        blocks=list(_blocks(Repeats(analysis.repeats).to_store(text))),
        repeats=encode(analysis.repeats) if analysis.repeats else None,
        analysis=(encode_spans(spans), encode_targets(targets), encode(analysis.scopes)),
        dataflows={side: (encode_dataflow(e), e.keys()) for side, e in analysis.dataflows.items()},
        defined_names=list(defined),
        used_names=list({target.name for target in targets} - defined),
        readable=[(name, *forms) for name, forms in analysis.readable.items()],
        findings=encode(findings) if findings else None,
        links=(
            pack_links(targets, unlinked, linked)
            if linked
            else (encode(analysis.exports), encode(unlinked))
        ),
    )


def _is_plain(text: str, content: bytes) -> bool:
    """Tells whether the content is the text in UTF-8, without a copy of a large text."""
    position = 0
    for start in range(0, len(text), BLOCK_CHARACTERS):
        piece = text[start : start + BLOCK_CHARACTERS].encode()
        if not content.startswith(piece, position):
            return False
        position += len(piece)
    return position == len(content)


def _blocks(text: str) -> Iterator[Block]:
    start = 0
    while start < len(text):
        end = text.find("\n", start + BLOCK_CHARACTERS) + 1 or len(text)
        encoded = text[start:end].encode()
        yield Block(start, compress(encoded), trigrams_of(encoded).tobytes())
        start = end


def unlinked_of(analysis: Analysis, lines: Lines) -> Unlinked:
    spans, targets = analysis.spans, analysis.targets
    # The extra last entry is what NOWHERE indexes.
    shared = np.array([target.linkage is not Linkage.LOCAL for target in targets] + [False])
    is_shared, is_site = shared[spans.target], spans.role <= Role.DECLARATION
    used = is_shared & spans.is_use
    pairs, counts = np.unique(spans.target[used] * _ROLES + spans.role[used], return_counts=True)
    uses = (pairs // _ROLES).tolist(), (pairs % _ROLES).tolist(), counts.tolist()
    sites = np.flatnonzero(is_shared & is_site)
    starts = spans.start[sites]
    columns = spans.target[sites], spans.role[sites], starts, lines.lines_of(starts)
    places = []
    for target, role, start, line in zip(*(column.tolist() for column in columns), strict=True):
        line_start, line_end = lines.extent(line)
        heading = analysis.headings.get(start) or Heading(line_start, line_end)
        places.append(Place(target, role, line, start - line_start + 1, heading))
    return Unlinked(analysis.questions, places, uses)


def unpack_link_input(targets: bytes, questions: bytes) -> tuple[list[Target], Unlinked]:
    return Targets(targets).as_list(), decode(questions, Unlinked)


def pack_links(targets: list[Target], unlinked: Unlinked, linked: Linked) -> PackedLinks:
    has_outputs = linked.problem or linked.exports
    return PackedLinks(
        links=encode_links(linked.links),
        looked_up=hash_names(linked.looked_up),
        sites=list(dict.fromkeys(_sites(targets, unlinked.places, linked))),
        builtins=[
            (link.symbols[0], target.name, target.sigil, target.kind.value)
            for number, link in linked.links.items()
            if (target := targets[number]).linkage is Linkage.BUILTIN
        ],
        mentions=_mentions(targets, unlinked, linked),
        edges=[(source, relation.value, target) for source, relation, target in linked.edges],
        outputs=(linked.problem, encode(linked.exports)) if has_outputs else None,
    )


def _sites(
    targets: list[Target], places: list[Place], linked: Linked
) -> Iterator[tuple[int | str, ...]]:
    for place in places:
        if not (declared := linked.declared.get(place.target)):
            continue
        target, heading = targets[place.target], place.heading
        where = (
            target.linkage.value,
            place.role,
            place.line,
            place.column,
            heading.start,
            heading.end - heading.start,
            heading.doc_start,
            heading.doc_end - heading.doc_start,
        )
        key, traits = linked.links[place.target].symbols[0], _traits(declared)
        yield key, target.name, declared.qualifier, declared.kind.value, *where, traits
        for each in linked.generated.get(place.target, ()):
            what = each.key, each.name, each.declared.qualifier, each.declared.kind.value
            yield *what, *where, _traits(each.declared) | SiteTrait.GENERATED


def _traits(declared: Declared) -> int:
    return SiteTrait.C_LINKAGE if declared.has_c_linkage else 0


def _mentions(targets: list[Target], unlinked: Unlinked, linked: Linked) -> bytes:
    rows: dict[tuple[int, int], list[int]] = {}
    for number, role, count in zip(*unlinked.uses, strict=True):
        if link := linked.links.get(number):
            column = 3 if link.open or link.resolution is Resolution.CANDIDATES else 2
            for key in mentioned_keys(targets[number], link):
                rows.setdefault((key, role), [key, role, 0, 0])[column] += count
    return np.array(list(rows.values()), dtype=np.int64).tobytes()


def mentioned_keys(target: Target, link: Link) -> tuple[int, ...]:
    return (namesake_key(target.sigil + target.name),) if link.open else link.symbols
