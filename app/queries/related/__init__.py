"""What a symbol or a position is related to. Each rule has a module, and works both ways."""

from collections.abc import Iterator

from app.queries.related import hierarchy
from app.queries.related.subject import Related, Subject

_RULES = (hierarchy,)


def related(subject: Subject) -> Iterator[Related]:
    """Rule by rule, the likeliest first in each."""
    for rule in _RULES:
        yield from rule.related(subject)
