"""From what a linker says of one file to all that is stored of that."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct

from indexer.model.lines import Lines
from indexer.model.records import (
    Analysis,
    Generated,
    Heading,
    Linkage,
    Linked,
    Resolution,
    Role,
    Target,
)
from indexer.store.columns import encode_links
from indexer.store.link_state import add_generated, add_looked_up
from indexer.store.parts import Packed, Part, Problem, Step
from indexer.store.site_pages import SiteRow, add_sites
from indexer.store.uses import add_edges, add_mentions, namesake_key

_ROLES = max(Role) + 1


class Place(Struct, frozen=True, array_like=True, gc=False):
    """A span that defines or declares a shared symbol."""

    target: int
    role: int
    line: int
    column: int
    heading: Heading


class Unlinked(Struct, frozen=True, array_like=True):
    """Together with the targets, this is enough to link a file and to store the answer."""

    questions: bytes
    places: list[Place]
    uses: tuple[list[int], list[int], list[int]]
    """Targets, roles, and how often each target is used in that role."""


def unlinked_of(analysis: Analysis, lines: Lines) -> Unlinked:
    spans, targets, local = analysis.spans, analysis.targets, Linkage.LOCAL
    # The extra last entry is what NOWHERE indexes.
    shared = np.array([target.linkage is not local for target in targets] + [False])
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


def pack_links(language: str, targets: list[Target], unlinked: Unlinked, linked: Linked) -> Packed:
    packed = Packed(Step.LINKS)
    if linked.problem:
        packed.problem = Problem(Step.LINKS, linked.problem)
    add_links(packed, targets, unlinked, linked)
    add_edges(packed, linked.edges)
    add_generated(packed, linked.exports)
    add_looked_up(packed, linked.looked_up)
    builtin = Linkage.BUILTIN
    packed.builtins = [
        (link.symbols[0], target.name, target.sigil, language, int(target.kind))
        for number, link in linked.links.items()
        if (target := targets[number]).linkage is builtin
    ]
    return packed


def add_links(
    packed: Packed,
    targets: list[Target],
    unlinked: Unlinked,
    linked: Linked,
    kept_sites: Sequence[SiteRow] = (),
) -> None:
    """Adds the links, and the sites and mentions that follow from them."""
    if linked.links:
        packed.records[Part.LINKS] = [encode_links(linked.links)]
    add_sites(packed, [*kept_sites, *_site_rows(targets, unlinked.places, linked)])
    add_mentions(packed, _mention_rows(targets, unlinked, linked))


def _site_rows(targets: list[Target], places: list[Place], linked: Linked) -> Iterator[SiteRow]:
    seen = set()
    for place in places:
        if not (declared := linked.declared.get(place.target)):
            continue
        target, heading = targets[place.target], place.heading
        row = SiteRow(
            linked.links[place.target].symbols[0],
            target.name,
            declared.qualifier,
            declared.kind,
            target.linkage,
            place.role,
            declared.has_c_linkage,
            place.line,
            place.column,
            heading.start,
            heading.end - heading.start,
            heading.doc_start,
            heading.doc_end - heading.doc_start,
        )
        if row not in seen:
            seen.add(row)
            made = linked.generated.get(place.target)
            yield from _with_generated(row, made) if made else (row,)


def _with_generated(maker: SiteRow, generated: Sequence[Generated]) -> list[SiteRow]:
    """What is generated stands at its maker's place."""
    rows: list[SiteRow] = []
    for each in generated:
        what = each.key, each.name, each.declared.qualifier, each.declared.kind
        is_c, after_maker = each.declared.has_c_linkage, len(rows) + 1
        row = SiteRow(*what, maker.linkage, maker.role, is_c, *maker[7:13], after_maker)
        rows += _with_generated(row, each.makes) if each.makes else (row,)
    return [maker._replace(makes=len(rows)), *rows]


def _mention_rows(targets: list[Target], unlinked: Unlinked, linked: Linked) -> list[list[int]]:
    rows: dict[tuple[int, int], list[int]] = {}
    candidates = Resolution.CANDIDATES
    for number, role, count in zip(*unlinked.uses, strict=True):
        if link := linked.links.get(number):
            column = 3 if link.open or link.resolution is candidates else 2
            target = targets[number]
            for key in (namesake_key(target.sigil + target.name),) if link.open else link.symbols:
                rows.setdefault((key, role), [key, role, 0, 0])[column] += count
    return list(rows.values())
