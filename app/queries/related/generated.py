"""A name in C++ that the tree does not define, and the TableGen record that it is made from."""

from collections.abc import Iterator
from dataclasses import replace

from app.queries.positions import TextRange
from app.queries.project import Project
from app.queries.related.rule import IN_CPP, Join, cpp_token, regex
from app.queries.resolve import meaning_of
from app.queries.subject import Subject
from app.queries.symbols import SharedSymbol, Symbol, nearest_first, symbol_from
from app.query_language.tokens import escaped
from indexer.languages.cpp.cases import qualifier_of
from indexer.model import Kind, Resolution, Role
from indexer.store.reader import File

MAX_MADE = 12
"""The most records of one `defm` that are asked about."""

_SHORTEST_PREFIX = 3


def records_named(project: Project, name: str, near: File | None = None) -> list[Symbol]:
    sites = [s for s in project.index.sites_named(name, Role.DEFINITION) if s.kind is Kind.RECORD]
    return [
        symbol_from(project, [site]) for site in (nearest_first(sites, near) if near else sites)
    ]


def _records_behind(token: TextRange) -> list[Symbol]:
    """`Q::name` comes from the record `name`, or from `q_name` where `q` abbreviates `Q`.

    Where there are several, those whose path has `Q` in it win, as `X86` in `X86InstrInfo.td`.
    """
    document = token.document
    target = document.target_at(token.start)
    if target is None or not (qualifier := qualifier_of(document.analyzed, token.start)):
        return []
    meaning = meaning_of(token.project, document, target)
    if meaning.resolution in (Resolution.EXACT, Resolution.INFERRED):
        return []
    scope = qualifier.lower()
    prefixes = [f"{scope[:size]}_" for size in range(_SHORTEST_PREFIX, len(scope) + 1)]
    for prefix in [*prefixes, ""]:
        records = records_named(token.project, prefix + token.text, document.file)
        if fitting := [each for each in records if prefix or scope in each.home.file.path.lower()]:
            return fitting
    return []


def declared_by(subject: Subject) -> Iterator[Join]:
    records = _records_behind(token) if (token := cpp_token(subject)) else []
    resolution = Resolution.CANDIDATES if records[1:] else Resolution.INFERRED
    return (Join.to("declared_by", record, resolution) for record in records)


def declares(subject: Subject) -> Iterator[Join]:
    record = subject.symbol
    if not record or record.kind is not Kind.RECORD:
        return
    for name in dict.fromkeys(filter(None, [record.name, record.name.partition("_")[2]])):
        for each in subject.find(regex(rf"::{escaped(name)}\b"), IN_CPP):
            use = replace(each, start=each.start + len("::"))
            if any(found.id == record.id for found in _records_behind(use)[:1]):
                yield Join("declares", use.position, None, Resolution.INFERRED, use.scope)


def with_records_made(subject: Subject) -> Iterator[Subject]:
    """At a `defm` or a pasted name, each record that it makes is a subject too."""
    yield subject
    record = subject.symbol
    if subject.at and isinstance(record, SharedSymbol) and record.kind is Kind.RECORD:
        for site in subject.project.index.sites_beside(record.sites[0], MAX_MADE):
            made = Subject.of(symbol_from(subject.project, [site]))
            yield replace(made, deadline=subject.deadline)
