"""The files of an index on disk, and which generation of them is served.

A layer is named after the generation that it builds on, so a reader needs no list: it opens the
index's own file, and goes on for as long as there is a next one. A file that is copied over the
index thus takes no layer of the old one along.
"""

import os
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from indexer.caching import cached
from indexer.errors import DamagedIndexError
from indexer.store.layer import Layer
from indexer.store.snapshot import Snapshot

Stamp = tuple[int, int, int] | None
"""A file's inode, time and size, or None if there is no such file."""

LAYER_INFIX = ".llxr-after-"
_LAYER_CACHE_KB = 2048
"""A first index has dozens of layers, and each process opens them all."""


def layer_after(index: Path, generation: str) -> Path:
    return index.with_name(f".{index.name}{LAYER_INFIX}{generation}")


def stamp_of(path: Path) -> Stamp:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size


def connect(path: Path, cache_kb: int = 32768) -> sqlite3.Connection:
    connection = sqlite3.connect(
        f"{path.as_uri()}?mode=ro&immutable=1", uri=True, check_same_thread=False
    )
    connection.execute(f"PRAGMA cache_size = -{cache_kb}")
    return connection


@dataclass(frozen=True)
class Link:
    path: Path
    stamp: Stamp
    layer: Layer
    kept: Snapshot | None
    """The index up to this layer. To save memory, it is dropped once a partial one has a next."""

    @property
    def snapshot(self) -> Snapshot:
        assert self.kept
        return self.kept

    @property
    def is_complete(self) -> bool:
        return not self.layer.manifest.pending


@dataclass(frozen=True)
class Chain:
    links: tuple[Link, ...]
    """There is at least one: the index's own file."""
    damaged_next: Stamp = None
    """A next layer that cannot be read ends the chain. Its work is done again."""

    @property
    def path(self) -> Path:
        return self.links[0].path

    @property
    def head(self) -> Snapshot:
        """The index with all the work that has been saved."""
        return self.links[-1].snapshot

    @cached
    def last_complete(self) -> Link | None:
        return next((e for e in reversed(self.links) if e.is_complete), None)

    @cached
    def served(self) -> Snapshot:
        """A partial index is served only where there is no complete one."""
        if not self.last_complete:
            return self.head
        return self.last_complete.snapshot.without(self.head.manifest.withdrawn)

    @property
    def stored_bytes(self) -> int:
        return sum(link.stamp[2] for link in self.links if link.stamp)

    @property
    def is_of_another_tree(self) -> bool:
        """Tells whether the served index is being replaced by that of another tree."""
        return self.served.manifest.settings.tree != self.head.manifest.settings.tree

    @property
    def is_intact(self) -> bool:
        """Tells whether no file has been replaced or removed since it was opened."""
        return all(stamp_of(link.path) == link.stamp for link in self.links)

    @cached
    def _next_path(self) -> Path:
        return layer_after(self.path, self.head.manifest.generation)

    @property
    def stamps(self) -> tuple[Stamp, ...]:
        """What `look` gives for as long as this is the latest state."""
        return self.damaged_next, *(link.stamp for link in self.links)

    def look(self) -> tuple[Stamp, ...]:
        """The next layer comes first, so that a fold between two looks cannot hide one."""
        return stamp_of(self._next_path), *(stamp_of(link.path) for link in self.links)

    def folded(self, start: int, stop: int) -> "Chain":
        """Takes the links that one file has just replaced. What they held is not read again."""
        path, top, below = self.links[start].path, self.links[stop - 1].snapshot, self.links[:start]
        layer = Layer.of_finished(connect(path, _LAYER_CACHE_KB) if below else connect(path))
        layers = (*(each.layer for each in below), layer)
        snapshot = Snapshot(layers, layer.manifest, top.ledger, top.files)
        return Chain((*below, Link(path, stamp_of(path), layer, snapshot)))

    def extended(self) -> "Chain":
        chain = self
        while (stamp := stamp_of(path := chain._next_path)) is not None:
            try:
                chain = chain._with_layer(path, stamp)
            except DamagedIndexError:
                return Chain(chain.links, stamp)
            except sqlite3.OperationalError:
                if stamp_of(path) is not None:  # Otherwise a fold has just removed it.
                    raise
        return chain

    def _with_layer(self, path: Path, stamp: Stamp) -> "Chain":
        layer, (*before, last) = Layer.of_finished(connect(path, _LAYER_CACHE_KB)), self.links
        new = Link(path, stamp, layer, self.head.with_layers([layer]))
        if before and not last.is_complete:
            last = replace(last, kept=None)
        return Chain((*before, last, new))


def read_chain(
    path: Path, open_first: Callable[[Path], sqlite3.Connection], earlier: Chain | None = None
) -> Chain:
    """`path` must be resolved. What is unchanged of an `earlier` chain is not read again."""
    while True:
        kept = []
        for link in earlier.links if earlier else ():
            if stamp_of(link.path) != link.stamp:
                break
            kept.append(link)
        while kept and not kept[-1].kept:
            kept.pop()
        if not kept:
            stamp, layer = stamp_of(path), Layer.of_finished(open_first(path))
            kept = [Link(path, stamp, layer, Snapshot.empty().with_layers([layer]))]
        earlier = Chain(tuple(kept)).extended()
        # A fold replaces one file before it removes the later ones, so this notices a lost one.
        if earlier.is_intact:
            return earlier
