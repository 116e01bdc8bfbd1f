"""Makes the index of one pasted file, or of the log of optimizing it, in child processes."""

import errno
import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from indexer.deadline import check_deadline, must_stop
from indexer.errors import UserError
from indexer.pastes.optimizing import Optimization, optimize
from indexer.processes.child import Child, Failure
from indexer.stages.judge import Judge
from indexer.stages.one_text import LooseText, index_alone, read_alone
from indexer.stages.tables import IndexAt
from indexer.store.full_disk import is_disk_full
from indexer.store.holding import sync
from indexer.verifier.choosing import choose_llvm

MEMORY_BYTES = 4 * 2**30
SECONDS = 120
MAX_LOG_BYTES = 128 * 2**20

_SECONDS_BETWEEN_CHECKS = 0.1
_DISK_FULL = Failure("the disk is full")

Work = Callable[[], Failure | None]


@dataclass(frozen=True)
class Paste:
    project: str
    name: str
    content: bytes
    llvm: str | None = None
    """What --llvm takes. That LLVM verifies, and optimizes if it has an `opt`."""
    level: int | None = None
    """With a level, the content is a module, and the paste is the log of that pipeline."""
    indexes: tuple[IndexAt, ...] = ()
    """Its names are looked up in these."""


def index_paste(paste: Paste, folder: Path) -> Path:
    """Works in the folder, and gives the index that it has made there.

    Raises UserError for a fault of the paste, OSError for a full disk, and StoppedError as soon as
    nobody waits for the result.
    """
    deadline = time.monotonic() + SECONDS
    source, db = folder / "in" / paste.name, folder / "paste.db"

    def run(step: str, work: Work) -> None:
        failure = _in_child(work, deadline)
        if failure == _DISK_FULL:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        if failure:  # The server's folders are nothing to whoever pasted.
            reason = failure.reason.replace(f"{source.parent}/", "").replace(f"{folder}/", "")
            raise UserError(f"it could not be {step}: {reason}")

    source.parent.mkdir()
    if paste.level is None:
        source.write_bytes(paste.content)
    else:
        run("optimized", partial(_optimize, paste, paste.level, source, MAX_LOG_BYTES))
    run("indexed", partial(_index, source, db, replace(paste, content=b"")))
    return db


def _in_child(work: Work, deadline: float) -> Failure | None:
    check_deadline()
    child = Child[Work, Failure | None](_reporting, MEMORY_BYTES)
    try:
        with ThreadPoolExecutor(1) as thread:
            call = thread.submit(child.call, work, max(deadline - time.monotonic(), 1))
            while wait([call], _SECONDS_BETWEEN_CHECKS).not_done:
                if must_stop():
                    child.stop()
    finally:
        child.stop()
    check_deadline()
    return call.result()


def _reporting(work: Work) -> Failure | None:
    """Runs in the child, and turns the errors that are no fault of LLXR into failures."""
    try:
        return work()
    except Exception as error:
        if is_disk_full(error):
            return _DISK_FULL
        if isinstance(error, UserError):
            return Failure(str(error))
        raise


def _optimize(paste: Paste, level: int, log: Path, max_bytes: int) -> Failure | None:
    llvm = choose_llvm(paste.llvm) if paste.llvm else None
    return optimize(paste.content, Optimization(level, llvm), log, max_bytes)


def _index(source: Path, db: Path, paste: Paste) -> None:
    judge = Judge(choose_llvm(paste.llvm))
    loose = LooseText(source.name, source.read_bytes(), paste.indexes, judge, verifies_fences=True)
    index = index_alone(read_alone(loose), paste.project, db.absolute().as_uri())
    index.snapshot.layers[0].connection.close()
    sync(db)
