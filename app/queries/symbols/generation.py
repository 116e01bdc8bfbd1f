"""The symbols that a record's definition generates, and the way back from one to its record."""

from itertools import takewhile

from indexer.model.records import Kind
from indexer.store.reader import Index, Site

MAX_GENERATED = 100_000
"""The most symbols that are read for one definition."""


def generated_by(index: Index, site: Site) -> list[Site]:
    """Gives each record that the statement makes, followed by its names in other languages.

    A record that is itself generated gives only its own names.
    """
    limit = 8
    while True:
        found = index.sites_beside(site, limit)
        if site.is_generated:
            found = list(takewhile(lambda each: each.kind is not Kind.RECORD, found))
        if len(found) < limit or limit >= MAX_GENERATED:
            return [each for each in found if each.kind is not Kind.NAMESPACE]
        limit = min(limit * 16, MAX_GENERATED)
