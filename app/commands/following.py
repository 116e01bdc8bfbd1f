"""Keeps an index up to date: `--watch` and `--every`."""

import logging
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from app.commands.index_summary import say_update
from app.commands.terminal import complain
from indexer.errors import UserError
from indexer.options.given import Options
from indexer.stages.following import Follower
from indexer.stages.pipeline import Indexer, indexing
from indexer.tree.watching import watching


class _Once(logging.Filter):
    """Each walk would warn of the same things again."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        is_new = record.getMessage() not in self._said
        self._said.add(record.getMessage())
        return is_new


def follow(
    source: Path,
    db: Path,
    options: Options,
    first_run: Callable[[Indexer], None],
    every: float | None,
) -> None:
    """Runs until it is stopped. A run that fails leaves the last index, and says why."""
    logging.getLogger("llxr").addFilter(_Once())
    with ExitStack() as stack:
        if not source.exists():
            raise UserError(f"cannot read {source}: there is no such folder or file")
        indexer = stack.enter_context(indexing(source, db, options, follows=True))
        follower = Follower(source, stack.enter_context(watching(source)), every)
        first_run(indexer)
        while True:
            edited = follower.next_change(indexer.plan)
            started = time.monotonic()
            try:
                say_update(indexer.run(edited=edited), time.monotonic() - started)
            except (UserError, OSError) as error:
                complain(str(error))
