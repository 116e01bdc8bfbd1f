"""What a symbol or a position is related to. Each rule has a module, and works both ways."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from app.queries.paging import Page, Window
from app.queries.related import (
    checks,
    debug_info,
    generated,
    hierarchy,
    intrinsics,
    opcodes,
    origins,
    passes,
    spellings,
    triples,
)
from app.queries.related.subject import Related, Subject
from app.queries.search.evaluation import OutOfTimeError

Rule = Callable[[Subject], Iterator[Related]]

_ACROSS_LANGUAGES: tuple[Rule, ...] = (
    *(intrinsics.declared_by, generated.declared_by, opcodes.from_opcode, opcodes.to_opcodes),
    *(intrinsics.compiled_to, intrinsics.source_of_node, intrinsics.handled_by, intrinsics.in_ir),
    *(origins.source, origins.compiled_to, generated.declares),
    *(passes.tests, passes.tested_by, triples.tests, triples.tested_by),
    *(spellings.emitted_by, spellings.emits, checks.triggers, checks.triggered_by),
    debug_info.related,
)


@dataclass(frozen=True)
class Group:
    relation: str
    first: list[Related]
    has_more: bool


def related(subject: Subject, window: Window, relation: str = "") -> tuple[Page[Related], bool]:
    """Rule by rule, the likeliest first in each; and whether time ran out."""
    subjects, rules = (
        generated.with_those_it_makes(subject),
        (hierarchy.related, *_ACROSS_LANGUAGES),
    )
    found = chain.from_iterable(rule(each) for each in subjects for rule in rules)
    wanted = (each for each in found if relation in ("", each.relation))
    taken, is_cut = _take(wanted, window.stop + 1)
    return window.cut(taken), is_cut


def overview(subject: Subject, count: int) -> list[Group]:
    """The first few lines of each relation across languages."""
    groups: dict[str, dict[object, Related]] = {}
    subjects = list(generated.with_those_it_makes(subject))
    for rule in _ACROSS_LANGUAGES:
        for each in _take(chain.from_iterable(map(rule, subjects)), count + 1)[0]:
            line = each.folder or (each.location.file, each.location.line)
            groups.setdefault(each.relation, {}).setdefault(line, each)
    return [
        Group(name, list(found.values())[:count], len(found) > count)
        for name, found in groups.items()
    ]


def _take(found: Iterator[Related], count: int) -> tuple[list[Related], bool]:
    taken: list[Related] = []
    try:
        taken.extend(islice(found, count))
    except OutOfTimeError:
        return taken, True
    return taken, False
