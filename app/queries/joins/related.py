"""Applies the rules to a subject: for a list, a page or a card."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from app.queries.files.code.rows import position_rows
from app.queries.joins import generated
from app.queries.joins.rule import Join, ir_symbol, is_test
from app.queries.joins.rules import RULES, Rule
from app.queries.search.evaluation import OutOfTimeError
from app.queries.symbols.subject import Subject
from app.queries.workspace.paging import Window
from app.values.places import Page
from app.values.symbols import RelatedGroup, RelatedPage


def _applied(rule: Rule, subject: Subject) -> Iterator[Join]:
    if rule.is_costly and subject.is_made:
        return
    yield from rule.find(subject)
    if rule.crosses_projects and _is_of_test(subject):
        for used in subject.project.used:
            yield from rule.find(replace(subject, project=used))


def _is_of_test(subject: Subject) -> bool:
    return bool(ir_symbol(subject) or (subject.at and is_test(subject.at.document)))


def joins(subject: Subject, window: Window, relation: str = "") -> Page[Join]:
    """Rule by rule, the likeliest first in each."""
    chosen = [rule for rule in RULES if not relation or relation in rule.relations]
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
    for rule in (each for each in RULES if each.is_in_card):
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
