"""The symbols that a record's definition generates."""

from indexer.model.records import Kind
from indexer.store.reader import Index
from indexer.store.site_pages import Site

MAX_GENERATED = 100_000
"""The most symbols that are read for one definition."""


def generated_by(index: Index, site: Site) -> list[Site]:
    """Gives each record that the statement makes, followed by its names in other languages."""
    made = index.sites.made_by(site, MAX_GENERATED)
    return [each for each in made if each.kind is not Kind.NAMESPACE]
