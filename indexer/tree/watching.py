"""Learns from the system which paths of a tree change."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Condition, Event, Thread

from watchfiles import Change, watch

from indexer.tree.sources import printable_name

POLL_SECONDS = 5
"""Where the system gives no events, the tree is looked at so often."""
_QUIET_MS = 20
"""Events are handed on once there has been none for so long. Saving a file makes several."""
_LONGEST_MS = 200

_log = logging.getLogger("llxr")


class Watch:
    """Gathers paths in the tree, spelled as in an index, while its owner is busy."""

    def __init__(self, root: Path) -> None:
        """A single file is watched through its folder, since editors replace it when they save."""
        self._only = root.resolve() if root.is_file() else None
        self._top = self._only.parent if self._only else root.resolve()
        self._paths: set[str] = set()
        self._arrival, self.is_ready, self.must_stop = Condition(), Event(), Event()

    def take(self, seconds: float) -> set[str]:
        """Gives the paths that have changed since the last call. It waits so long for a first."""
        with self._arrival:
            self._arrival.wait_for(lambda: self._paths, seconds)
            paths, self._paths = self._paths, set()
        return paths

    def run(self) -> None:
        """Starts again whenever the folder is replaced, since a watch stays with the old one."""
        is_polling = False
        while not self.must_stop.is_set():
            try:
                self._gather(is_polling=is_polling)
            except (OSError, RuntimeError) as error:
                if not (is_polling or isinstance(error, FileNotFoundError)) and self._top.is_dir():
                    _log.warning("looking at %s every %s s: %s", self._top, POLL_SECONDS, error)
                    is_polling = True
                if self._top.is_dir():  # A folder in it went as the watch began, with its events.
                    self._add({""})
                self.is_ready.set()
                self.must_stop.wait(_LONGEST_MS / 1000)

    def _gather(self, *, is_polling: bool) -> None:
        inode, has_missed_events = self._top.stat().st_ino, self.is_ready.is_set()
        for changes in watch(
            self._top,
            watch_filter=None,
            debounce=_LONGEST_MS,
            step=_QUIET_MS,
            stop_event=self.must_stop,
            rust_timeout=_LONGEST_MS,
            yield_on_timeout=True,
            recursive=not self._only,
            ignore_permission_denied=True,
            force_polling=is_polling or None,
            poll_delay_ms=1000 * POLL_SECONDS,
        ):
            self.is_ready.set()
            if has_missed_events:
                has_missed_events = False
                self._add({""})
            if (Change.deleted, str(self._top)) in changes or self._top.stat().st_ino != inode:
                return
            locations = {at for _, at in changes if not self._only or at == str(self._only)}
            locations -= {at for at in locations if _is_own_output(at)}
            self._add({printable_name(os.path.relpath(at, self._top)) for at in locations})

    def _add(self, paths: set[str]) -> None:
        if paths:
            with self._arrival:
                self._paths |= {"" if path == "." else path for path in paths}
                self._arrival.notify()


def _is_own_output(location: str) -> bool:
    """Under `nohup`, each line that reports an update would cause the next."""
    with suppress(OSError):
        status = os.stat(location)
        return any(os.path.samestat(status, os.fstat(descriptor)) for descriptor in (1, 2))
    return False


@contextmanager
def watching(root: Path) -> Iterator[Watch]:
    """Whatever changes once the block has begun is reported. "" stands for the root."""
    watch = Watch(root)
    thread = Thread(target=watch.run, daemon=True)
    thread.start()
    try:
        watch.is_ready.wait()
        yield watch
    finally:
        watch.must_stop.set()
        thread.join(1)
