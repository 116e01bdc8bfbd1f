"""Bases and derived classes; methods and their overrides."""

from collections.abc import Iterator

from app.queries.joins.rule import Join
from app.queries.symbols.subject import Subject
from app.queries.symbols.trees import HIERARCHIES, relatives


def related(subject: Subject) -> Iterator[Join]:
    if subject.symbol:
        for name in HIERARCHIES:
            for each in relatives(subject.symbol, name):
                label = "in an instance of the mixin" if each.is_in_instance else None
                yield Join(name, each.symbol.home, each.symbol, label=label)
