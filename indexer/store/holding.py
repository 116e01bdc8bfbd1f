"""The one writer of an index: its lock, and how its drafts become layers.

A draft is synced and then renamed, so a reader or a crash meets a whole file or none.
"""

import os
import shutil
import sqlite3
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from glob import escape
from pathlib import Path

from indexer.errors import DamagedIndexError, UserError
from indexer.store.batch import Batch
from indexer.store.chain import LAYER_INFIX, Chain, Link, layer_after, stamp_of
from indexer.store.chores import DoChores, do_here
from indexer.store.folding import fold
from indexer.store.full_disk import is_disk_full
from indexer.store.header import is_index
from indexer.store.layer import new_layer
from indexer.store.open import convert, has_older_format, is_sound, open_chain
from indexer.store.snapshot import Snapshot
from indexer.store.working_files import Holder, WorkingFiles, locking, prefix_of

GROWTH = 2
"""Layers are folded into the one before them while that is at most so many times their size."""


class HeldIndex:
    """An index that no other indexer can write."""

    def __init__(self, path: Path, holder: Holder, earlier: Chain | None) -> None:
        self.path, self.holder = path, holder
        files = WorkingFiles.of(path)
        self._draft, self._options = files.draft, files.options
        self._copy, self._anew = files.copy, files.anew
        self._copying: tuple[Link, Future[None]] | None = None
        self.remove_drafts()  # They are of a run that was killed.
        self.chain: Chain | None = None
        self.was_damaged = False
        if path.exists() and path.stat().st_size:
            try:
                self.chain = self._checked_chain(earlier)
                self.was_damaged = self.chain.damaged_next is not None
            except DamagedIndexError:
                self.was_damaged = True
            except BaseException:
                self.remove_drafts()  # A conversion that has failed may have filled the disk.
                raise
        self._remove_strays()

    def remove_drafts(self) -> None:
        if self._copying:
            wait([self._copying[1]])
        self._copying = None
        of_anew = self.path.parent.glob(f"{escape(prefix_of(self._anew))}*")
        for draft in (self._draft, self._copy, self._anew, *of_anew):
            draft.unlink(missing_ok=True)

    def _checked_chain(self, earlier: Chain | None) -> Chain:
        """Only a file that something else has written to is read from end to end."""
        if has_older_format(self.path):
            convert(self.path, self._copy)
            return open_chain(self._copy)
        chain = open_chain(self.path, earlier=earlier)
        first = chain.links[0]
        is_known = bool(earlier and earlier.links[0] is first)
        is_sealed = first.layer.manifest.sealed_ns == self.path.stat().st_mtime_ns
        if not (is_known or is_sealed or is_sound(self.path)):
            raise DamagedIndexError("SQLite finds faults in it", self.path)
        return chain

    def begin_writing(self) -> None:
        """An index of an older format stays as it is until a run is sure to go ahead."""
        if self.chain and self.chain.path != self.path:
            self._take_over(self._copy)

    def _take_over(self, index: Path) -> None:
        index.replace(self._draft)
        self._put_in_place(self.path)
        self.chain = None
        self._read_again()

    @contextmanager
    def anew(self) -> Iterator["HeldIndex"]:
        """Gives an empty index, which replaces this one only if the block ends well."""
        self.remove_drafts()
        self._anew.touch(0o600)
        other = HeldIndex(self._anew, self.holder, None)
        try:
            yield other
            other.fold_whole()
        finally:
            other.remove_drafts()
        self._take_over(self._anew)

    def _remove_strays(self) -> None:
        own = {link.path for link in self.chain.links} if self.chain else set()
        for layer in self.path.parent.glob(f".{escape(self.path.name)}{LAYER_INFIX}*"):
            if layer not in own:
                layer.unlink(missing_ok=True)

    def copy_of_options(self) -> str:
        return self._options.read_text() if self._options.exists() else ""

    def copy_options(self, options: str) -> None:
        if options != self.copy_of_options():
            self._options.unlink(missing_ok=True)  # It may be another user's.
            if options:
                self._options.write_text(options)

    @property
    def head(self) -> Snapshot:
        return self.chain.head if self.chain else Snapshot.empty()

    @contextmanager
    def batch(self, content_bytes: int = 0, do_chores: DoChores = do_here) -> Iterator[Batch]:
        """Gives a batch to fill, which becomes the last layer unless the block raises.

        `content_bytes` is about how much this layer and those that are folded into it will hold.
        """
        head = self.head
        layer = new_layer(
            self._draft.as_uri(), head.layers[-1] if head.layers else None, content_bytes
        )
        try:
            if self.path.exists():
                shutil.copymode(self.path, self._draft)
            batch = Batch(head, layer, do_chores)
            yield batch
            batch.finish()
            self._put_in_place(
                layer_after(self.path, head.manifest.generation) if self.chain else self.path
            )
        finally:
            layer.connection.close()
            self._draft.unlink(missing_ok=True)
        self._read_again()

    def fold_small_layers(self) -> None:
        """Keeps the chain short, at a cost that follows what was written and not the index."""
        if not (chain := self.chain) or not chain.links[-1].is_complete:
            return
        start, total = len(chain.links), 0
        for link in reversed(chain.links):
            size = link.stamp[2] if link.stamp else 0
            if total and link.kept and size > GROWTH * total:
                break
            start, total = start - 1, total + size
        self._fold(chain, start, len(chain.links))

    def copy_ahead(self) -> None:
        """Begins the copy that `fold_whole` will need."""
        if self.chain and not self._copying:
            first = self.chain.links[0]
            self._copying = (
                first,
                ThreadPoolExecutor(1).submit(_copy_and_sync, first.path, self._copy),
            )

    def _draft_from(self, link: Link) -> None:
        if self._copying and self._copying[0].stamp == link.stamp:
            (_, copying), self._copying = self._copying, None
            copying.result()
            self._copy.replace(self._draft)
        else:
            _copy(link.path, self._draft)

    def fold_whole(self) -> None:
        """Makes the served index one file. Work on a later one stays beside it."""
        if chain := self.chain:
            last = chain.last_complete or chain.links[-1]
            self._fold(chain, 0, [link.path for link in chain.links].index(last.path) + 1)

    def _fold(self, chain: Chain, start: int, stop: int) -> None:
        if stop - start < 2:
            return
        links = chain.links[start:stop]
        below = chain.links[start - 1].snapshot if start else Snapshot.empty()
        try:
            self._draft_from(links[0])
            sealed_ns = time.time_ns()
            fold(below, links, self._draft, sealed_ns)
            os.utime(self._draft, ns=(sealed_ns, sealed_ns))
            self._put_in_place(links[0].path)
        except sqlite3.DatabaseError as error:
            if isinstance(error, sqlite3.OperationalError):
                raise
            raise DamagedIndexError(error, self.path) from error
        finally:
            self._draft.unlink(missing_ok=True)
        self.chain = chain.folded(start, stop)
        self._read_again()

    def _put_in_place(self, path: Path) -> None:
        if stamp_of(self.path):
            shutil.copymode(self.path, self._draft)
        sync(self._draft)
        self._draft.replace(path)
        sync(path.parent)

    def _read_again(self) -> None:
        self.chain = open_chain(self.path, earlier=self.chain)
        self._remove_strays()

    def remove_if_empty(self) -> None:
        """A first run that has come to nothing leaves nothing."""
        if self.chain and not self.chain.last_complete and not self.head.files.by_id:
            self.chain = None
            self.path.unlink()
            self._remove_strays()


@contextmanager
def holding(
    path: Path, *, follows: bool = False, earlier: Chain | None = None
) -> Iterator[HeldIndex]:
    """One that `follows` a tree waits for the lock, and others wait for it.

    What is unchanged of an `earlier` chain is not read again.
    """
    target = path.resolve()
    try:
        if not target.parent.is_dir():
            raise UserError(f"cannot write {path}: there is no folder {path.parent}")
        if target.exists() and not _is_replaceable(target):
            raise UserError(f"{path} is not an LLXR index, so it was left alone")
        with locking(target, follows=follows) as holder:
            held = HeldIndex(target, holder, earlier)
            try:
                yield held
            finally:
                held.remove_drafts()
    except (OSError, sqlite3.OperationalError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        if is_disk_full(error):
            reason = f"{target.parent} has no room for its draft"
        raise UserError(f"cannot write {path}: {reason}") from error


def _is_replaceable(path: Path) -> bool:
    return path.is_file() and (path.stat().st_size == 0 or is_index(path))


def _copy(index: Path, draft: Path) -> None:
    """Nobody can read the draft who could not read the index."""
    draft.touch(0o600)
    shutil.copyfile(index, draft)


def _copy_and_sync(index: Path, draft: Path) -> None:
    _copy(index, draft)
    sync(draft)


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
