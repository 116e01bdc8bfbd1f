"""A name in C++ that the tree does not define, and the TableGen record that it is made from."""

import re
from collections.abc import Iterator
from dataclasses import replace

from app.queries.project import Project
from app.queries.related.subject import IN_CPP, Found, Related, Subject, regex
from app.queries.resolving import meaning_of
from app.queries.symbols import SharedSymbol, Symbol, nearest_first, symbol_from
from indexer.languages.detection import C_FAMILY
from indexer.model import NOWHERE, Kind, Resolution, Role
from indexer.store.reader import File

MAX_MADE = 12

_QUALIFIER = re.compile(r"(\w+)::\s*$")
_SHORTEST_PREFIX = 3


def records_named(project: Project, name: str, near: File | None = None) -> list[Symbol]:
    sites = [s for s in project.index.sites_named(name, Role.DEFINITION) if s.kind is Kind.RECORD]
    return [
        symbol_from(project, [site]) for site in (nearest_first(sites, near) if near else sites)
    ]


def records_behind(token: Found) -> list[Symbol]:
    """`Q::name` comes from the record `name`, or from `q_name` where `q` abbreviates `Q`.

    Where there are several, those whose path has `Q` in it win, as `X86` in `X86InstrInfo.td`.
    """
    document, qualifier = token.document, _QUALIFIER.search(token.before(80))
    span = document.span_at(token.start)
    target = NOWHERE if span is None else int(document.spans.target[span])
    if not qualifier or target == NOWHERE:
        return []
    meaning = meaning_of(token.project, document, target)
    if meaning.resolution in (Resolution.EXACT, Resolution.INFERRED):
        return []
    scope = qualifier[1].lower()
    prefixes = [f"{scope[:size]}_" for size in range(_SHORTEST_PREFIX, len(scope) + 1)]
    for prefix in [*prefixes, ""]:
        records = records_named(token.project, prefix + token.text, document.file)
        if fitting := [each for each in records if prefix or scope in each.home.file.path.lower()]:
            return fitting
    return []


def declared_by(subject: Subject) -> Iterator[Related]:
    token = subject.token
    if token and token.document.file.language in C_FAMILY:
        records = records_behind(token)
        for record in records:
            sure = Resolution.CANDIDATES if records[1:] else Resolution.INFERRED
            yield Related.to("declared_by", record, sure)


def uses_of(subject: Subject, record: Symbol) -> Iterator[Found]:
    """The names in C++ that come from it."""
    for name in dict.fromkeys(filter(None, [record.name, record.name.partition("_")[2]])):
        if not re.fullmatch(r"\w+", name, re.ASCII):
            continue
        for each in subject.find(regex(rf"::{name}\b"), IN_CPP):
            token = Found(each.project, each.document, each.start + 2, each.end)
            if any(found.id == record.id for found in records_behind(token)[:1]):
                yield token


def declares(subject: Subject) -> Iterator[Related]:
    if subject.symbol and subject.symbol.kind is Kind.RECORD:
        for use in uses_of(subject, subject.symbol):
            yield Related("declares", use.location(), None, Resolution.INFERRED, use.scope)


def with_those_it_makes(subject: Subject) -> Iterator[Subject]:
    """At a `defm` or a pasted name, each record that it makes is a subject too."""
    yield subject
    record = subject.symbol
    if subject.at and isinstance(record, SharedSymbol) and record.kind is Kind.RECORD:
        for site in subject.project.index.sites_beside(record.sites[0], MAX_MADE):
            made = Subject.of(symbol_from(subject.project, [site]))
            yield replace(made, deadline=subject.deadline)
