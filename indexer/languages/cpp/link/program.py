"""The state that the linker's queries share."""

from collections.abc import Callable
from functools import cache

from indexer.languages.cpp.link.catalog import Catalog
from indexer.languages.cpp.link.entities import Place, Scope
from indexer.languages.cpp.link.files import Files
from indexer.languages.cpp.link.memo import Memo
from indexer.languages.linking.table import Table


class Program:
    """The declarations of all files, and what has been worked out from them so far."""

    def __init__(self, table: Table) -> None:
        self.memo = Memo()
        self.files = Files(table, self.memo)
        self.catalog = Catalog(table, self.memo)
        self.root = Scope()
        """The global namespace."""
        self.common_places: dict[str, tuple[Place, Scope | None]] = {}
        """The place of each context that files share, and its outermost class."""
        self.only: Callable[[str], frozenset[str]] = cache(lambda path: frozenset([path]))
        """The set of one path. Most entities have one declaration, and a file's share the set."""
