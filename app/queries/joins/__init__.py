"""What a symbol or a position is related to. Each rule has a module, and works both ways.

These are the only queries that know particular languages. They join what `indexer.languages` reads.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from app.queries.files.code.rows import position_rows
from app.queries.joins import (
    banners,
    builtins,
    checks,
    debug_info,
    flags,
    generated,
    hierarchy,
    intrinsics,
    lowerings,
    opcodes,
    origins,
    passes,
    patterns,
    spellings,
    triples,
)
from app.queries.joins.rule import Join, Rule, ir_symbol, is_test
from app.queries.search.evaluation import OutOfTimeError
from app.queries.symbols.subject import Subject
from app.queries.workspace.paging import Window
from app.values.places import Page
from app.values.symbols import RelatedGroup, RelatedPage

_ACROSS_LANGUAGES: tuple[Rule, ...] = (
    *(intrinsics.declared_by, generated.declared_by, opcodes.from_opcode, opcodes.to_opcodes),
    *(intrinsics.compiled_to, intrinsics.source_of_node, intrinsics.handled_by, intrinsics.in_ir),
    *(origins.source, origins.compiled_to, generated.declares),
    *(passes.tests, passes.tested_by, triples.tests, triples.tested_by),
    *(flags.tests, flags.tested_by),
    *(spellings.emitted_by, spellings.emits, checks.triggers, checks.triggered_by),
    *(debug_info.related, banners.declared_by),
    *(builtins.emitted_by, builtins.emits, patterns.declared_by, patterns.declares),
    *(patterns.selected_by, patterns.selects, patterns.of_statement, patterns.emitted_by),
    *(patterns.requires, patterns.required_by),
)
_ONLY_LISTED: tuple[Rule, ...] = (
    *(lowerings.handles, lowerings.handled_by, lowerings.compiled_to, lowerings.source),
    *(patterns.matched_by, patterns.folded_into, patterns.folds, patterns.selects_through_nodes),
    *(intrinsics.tests, intrinsics.tested_by),
)
"""These would crowd a card, which leads to the chain's page instead."""
_COSTLY: dict[Rule, str] = {
    intrinsics.source_of_node: "source",
    patterns.selects_through_nodes: "selects",
}
"""These read every use of a node, so they do not run where another relation is wanted."""
_RELATIONS = {
    *("declares", "declared_by", "emits", "emitted_by", "handles", "handled_by", "compiled_to"),
    *("source", "tests", "tested_by", "triggers", "triggered_by", "selects", "selected_by"),
    *("matched_by", "folds", "folded_into", "requires", "required_by"),
}
_INTO_USED: tuple[Rule, ...] = (
    *(intrinsics.declared_by, intrinsics.compiled_to, intrinsics.handled_by, opcodes.from_opcode),
    *(passes.tests, triples.tests, flags.tests),
)
"""These lead from IR or a test to LLVM's sources, which may be in a project that is only used."""


def _applied(rule: Rule, subject: Subject) -> Iterator[Join]:
    yield from rule(subject)
    is_of_test = bool(ir_symbol(subject)) or (subject.at and is_test(subject.at.document))
    for used in subject.project.used if rule in _INTO_USED and is_of_test else ():
        yield from rule(replace(subject, project=used))


def _may_give(rule: Rule, relation: str) -> bool:
    """A rule that is named after a relation gives no other."""
    own = _COSTLY.get(rule) or (rule.__name__ if rule.__name__ in _RELATIONS else relation)
    return relation in ("", own)


def joins(subject: Subject, window: Window, relation: str = "") -> Page[Join]:
    """Rule by rule, the likeliest first in each."""
    rules = hierarchy.related, generated.generated_by, generated.generates, *_ACROSS_LANGUAGES
    chosen = [r for r in (*rules, *_ONLY_LISTED) if _may_give(r, relation)]
    found: list[Join] = []
    is_cut = False
    try:
        for each in subject.in_time(generated.with_records_made(subject)):
            for rule in chosen:
                if len(found) > window.stop:
                    return window.cut(found, is_cut)
                wanted = (join for join in _applied(rule, each) if relation in ("", join.relation))
                taken, is_late = _take(wanted, window.stop + 1 - len(found))
                found, is_cut = found + taken, is_cut or is_late
    except OutOfTimeError:
        is_cut = True
    return window.cut(found, is_cut)


def related_page(subject: Subject, window: Window, relation: str) -> RelatedPage:
    page = joins(subject, window, relation)
    rows = position_rows((each.position, each.length) for each in page.items)
    return RelatedPage(subject.symbol.as_ref() if subject.symbol else None, page.holding(rows))


def overview(subject: Subject, count: int) -> list[RelatedGroup]:
    """The first few lines of each relation across languages."""
    groups: dict[str, dict[object, Join]] = {}
    unfinished: set[str] = set()
    subjects = list(islice(generated.with_records_made(subject), 1 + generated.MADE_IN_CARD))
    for rule in _ACROSS_LANGUAGES:
        taken, is_late = _take(chain.from_iterable(_applied(rule, e) for e in subjects), count + 1)
        if is_late or len(taken) > count:  # Several may share a line, and be shown as one.
            unfinished.update(each.relation for each in taken)
        for each in taken:
            line = each.folder or (each.position.file, each.position.line)
            groups.setdefault(each.relation, {}).setdefault(line, each)
    unfinished.update(name for name, found in groups.items() if len(found) > count)
    return [
        RelatedGroup(name, [each.as_value() for each in found.values()][:count], name in unfinished)
        for name, found in groups.items()
    ]


def _take(found: Iterator[Join], count: int) -> tuple[list[Join], bool]:
    """Gives up to `count` joins, and whether time ran out first."""
    taken: list[Join] = []
    try:
        taken.extend(islice(found, count))
    except OutOfTimeError:
        return taken, True
    return taken, False
