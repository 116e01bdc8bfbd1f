"""Bases and derived classes; methods and their overrides."""

from collections.abc import Iterator

from app.queries.joins.rule import Join
from app.queries.symbols.subject import Subject
from app.queries.symbols.trees import along_edges
from indexer.model.records import Relation

_NAMES = {Relation.BASE: ("base", "derived"), Relation.OVERRIDES: ("overrides", "overridden_by")}


def related(subject: Subject) -> Iterator[Join]:
    if subject.symbol:
        for relation, names in _NAMES.items():
            for name, forward in zip(names, (True, False), strict=True):
                for symbol in along_edges(subject.symbol, relation, forward=forward):
                    yield Join.to(name, symbol)
