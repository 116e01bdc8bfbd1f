"""A TableGen record, the records that its statement makes, and their names in C++."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from app.queries.joins.rule import IN_CPP, Join, cpp_token, regex
from app.queries.symbols.references import uses_of
from app.queries.symbols.resolve import meaning_of
from app.queries.symbols.subject import Subject
from app.queries.symbols.symbol import (
    RecordSymbol,
    SharedSymbol,
    Symbol,
    is_translation,
    nearest_first,
    symbol_from,
    symbol_with_key,
)
from app.queries.workspace.positions import TextRange
from app.queries.workspace.project import Project
from app.query_language.tokens import escaped
from indexer.languages.cpp.idioms.cases import qualifier_of
from indexer.model.records import Kind, Resolution, Role
from indexer.store.parts import File
from indexer.store.site_pages import Site

MADE_IN_CARD = 12
"""The most records of one `defm` that a card asks about."""

_SHORTEST_PREFIX = 3


def records_named(project: Project, name: str, near: File | None = None) -> list[RecordSymbol]:
    sites = [s for s in project.index.sites.named(name, Role.DEFINITION) if s.kind is Kind.RECORD]
    return [
        RecordSymbol(project, [site]) for site in (nearest_first(sites, near) if near else sites)
    ]


def records_behind(symbol: Symbol | None) -> list[SharedSymbol]:
    """Gives the records that a name in C++ is generated from. An operand's name has a class."""
    if not isinstance(symbol, SharedSymbol):
        return []
    index = symbol.project.index
    makers = (index.sites.maker_of(site) for site in symbol.sites if is_translation(site))
    return [symbol_from(symbol.project, [site]) for site in makers if site]


def _whole(project: Project, site: Site) -> Symbol:
    return symbol_with_key(project, site.symbol) or symbol_from(project, [site])


def generates(subject: Subject) -> Iterator[Join]:
    if isinstance(record := subject.symbol, RecordSymbol) and not subject.is_made:
        for site in record.generated:
            yield Join("generates", record.at(site), _whole(subject.project, site))


def generated_by(subject: Subject) -> Iterator[Join]:
    symbol, project = subject.symbol, subject.project
    yield from (Join.to("generated_by", record) for record in records_behind(symbol))
    if isinstance(symbol, RecordSymbol) and not subject.is_made:
        for site in (each for each in symbol.sites if each.is_generated):
            at = symbol.at(site)
            if (target := at.document.target_at(at.offset)) is not None:
                yield Join("generated_by", at, meaning_of(project, at.document, target).best)


def declared_by(subject: Subject) -> Iterator[Join]:
    if records := records_behind(subject.symbol):
        is_sure = subject.meaning.resolution is not Resolution.CANDIDATES
        resolution = Resolution.EXACT if is_sure else Resolution.CANDIDATES
        return (Join.to("declared_by", record, resolution) for record in records)
    guesses = _guessed_records(token) if (token := cpp_token(subject)) else []
    resolution = Resolution.CANDIDATES if guesses[1:] else Resolution.INFERRED
    return (Join.to("declared_by", record, resolution) for record in guesses)


def declares(subject: Subject) -> Iterator[Join]:
    """Leads to each use in C++. A record whose names have none is sought by its spelling."""
    record, project = subject.symbol, subject.project
    if not isinstance(record, RecordSymbol) or subject.is_made:
        return
    names = [
        s for s in record.generated if s.kind is not Kind.RECORD and s.symbol in record.used_keys
    ]
    for site in names:
        for use in uses_of(symbol_from(project, [site])):
            yield Join("declares", use.range.position, None, use.resolution, use.range.scope)
    if not names:
        for each in chain([record], _made(record)):
            yield from _spelled(subject, each)


def _guessed_records(token: TextRange) -> list[RecordSymbol]:
    """Serves the back ends that LLXR has no rule for, and an index that has no generated names.

    An unknown `Q::name` comes from the record `name`, or from `q_name` where `q` abbreviates `Q`.
    Where there are several, those whose path has `Q` in it win, as `X86` in `X86InstrInfo.td`.
    """
    document = token.document
    target = document.target_at(token.start)
    if target is None or not (qualifier := qualifier_of(document.analyzed, token.start)):
        return []
    if document.resolution_of(target) in (Resolution.EXACT, Resolution.INFERRED):
        return []
    scope = qualifier.lower()
    prefixes = [f"{scope[:size]}_" for size in range(_SHORTEST_PREFIX, len(scope) + 1)]
    for prefix in [*prefixes, ""]:
        records = records_named(token.project, prefix + token.text, document.file)
        if fitting := [each for each in records if prefix or scope in each.home.file.path.lower()]:
            return fitting
    return []


def _spelled(subject: Subject, record: Symbol) -> Iterator[Join]:
    for name in dict.fromkeys(filter(None, [record.name, record.name.partition("_")[2]])):
        for each in subject.find(regex(rf"::{escaped(name)}\b"), IN_CPP):
            use = replace(each, start=each.start + len("::"))
            if any(found.id == record.id for found in _guessed_records(use)[:1]):
                yield Join("declares", use.position, None, Resolution.INFERRED, use.scope)


def _made(record: RecordSymbol) -> Iterator[Symbol]:
    sites = (site for site in record.generated if site.kind is Kind.RECORD)
    return (symbol_from(record.project, [site]) for site in sites)


def with_records_made(subject: Subject) -> Iterator[Subject]:
    """At a `defm` or a pasted name, the records that it makes are subjects too."""
    yield subject
    if subject.at and isinstance(subject.symbol, RecordSymbol):
        for record in _made(subject.symbol):
            yield replace(Subject.of(record), deadline=subject.deadline, is_made=True)
