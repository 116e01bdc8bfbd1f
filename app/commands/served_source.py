"""The indexing that `llxr serve SOURCE` does, in a process beside the server."""

import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from multiprocessing import get_context
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from threading import Event, Lock, Thread

from app.commands.index_flags import IndexFlags
from app.commands.terminal import complain, log_to_stderr, repeat_lost_exits, say
from app.commands.workers import end_with_supervisor
from app.queries.workspace.watcher import projects_in
from app.settings import Settings
from indexer.errors import UserError
from indexer.stages.same_tree import default_name, index_among
from indexer.tree.sources import printable_name

SECONDS_TO_STOP = 30
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 1, 300


@dataclass(frozen=True)
class Job:
    source: Path
    db: Path
    flags: IndexFlags
    served: tuple[Path, ...] = ()
    page: str = ""
    """The path in the API of a single file. It is indexed before anything is served."""


@dataclass(frozen=True)
class ServedSource:
    path: Path
    flags: IndexFlags

    def job_for_tree(self, served: list[Path]) -> Job:
        db = served[0]
        others = projects_in([each for each in served if each != db or db.is_dir()])
        indexes = tuple(others.values())
        if db.is_dir():
            own = index_among([each for each in indexes if each.parent == db], self.path)
            db = own or db / f"{self.flags.name or self.path.resolve().name}.db"
        return Job(self.path, db, self.flags, indexes)

    def job_for_file(self, settings: Settings, scratch: Path) -> Job:
        """The file uses the given indexes, and replaces none. Its own joins the settings."""
        given = settings.db if "db" in settings.model_fields_set else []
        db = scratch / "file.db"
        if given and (not given[0].exists() or index_among(given[:1], self.path)):
            db, given = given[0], given[1:]
        served = projects_in(given)
        name = self.flags.name or default_name(self.path) or "file"
        if name in served:
            name += "-file"
        uses = self.flags.uses or list(map(str, served.values()))
        flags = replace(self.flags, name=name, uses=uses, forget=["uses", *self.flags.forget])
        settings.db = [db, *given]
        page = f"{printable_name(name)}/{printable_name(self.path.name)}"
        return Job(self.path, db, flags, page=page)


@contextmanager
def indexing_beside(job: Job) -> Iterator[None]:
    """The block begins once the index may be served. Until then, an error is raised here."""
    os.environ["PYTHONSAFEPATH"] = "1"  # The working directory may have an `app` too.
    indexer = _IndexerProcess()
    try:
        if error := indexer.start(job):
            raise UserError(error)
        again = replace(job, flags=replace(job.flags, replace=False))
        Thread(target=indexer.keep_alive, args=[again], daemon=True).start()
        yield
    finally:
        indexer.stop()


class _IndexerProcess:
    def __init__(self) -> None:
        self._process: BaseProcess | None = None
        self._is_stopped, self._lock = Event(), Lock()

    def start(self, job: Job) -> str:
        """Waits until the index may be served, or gives the reason why it may not."""
        spawning = get_context("spawn")
        ours, theirs = spawning.Pipe(duplex=False)
        with ours:
            with self._lock, theirs:
                if self._is_stopped.is_set():
                    return ""
                self._process = spawning.Process(target=_index, args=(job, theirs))
                self._process.start()
            try:
                return str(ours.recv())
            except EOFError:
                return "the indexer has failed"

    def keep_alive(self, job: Job) -> None:
        """One that was killed, as for lack of memory, is started again and goes on."""
        pause = FIRST_PAUSE_SECONDS
        while self._process:
            wait([self._process.sentinel])
            with self._lock:
                self._process.join()
                status = self._process.exitcode
            if self._is_stopped.is_set() or not (status or job.flags.watch or job.flags.every):
                return
            complain(f"the indexer has ended with status {status}, and starts again in {pause} s")
            if not self._is_stopped.wait(pause) and (error := self.start(job)):
                complain(error)
            pause = min(2 * pause, LONGEST_PAUSE_SECONDS)

    def stop(self) -> None:
        with self._lock:
            self._is_stopped.set()
            if self._process:
                self._process.terminate()
                self._process.join(SECONDS_TO_STOP)
                self._process.kill()


def _index(job: Job, channel: Connection) -> None:
    from app.commands.index import keep_fresh, options_of
    from app.commands.index_summary import say_summary
    from indexer.stages.pipeline import Indexer, indexing

    def tell_server(error: str = "") -> None:
        if not channel.closed:
            channel.send(error)
            channel.close()
        elif error:
            complain(error)

    def announce() -> None:
        if not (job.page or channel.closed):
            say(f"Indexing {job.source}: the pages fill in as it goes")
            tell_server()

    def run_once(indexer: Indexer) -> None:
        started = time.monotonic()
        try:
            summary = indexer.run(on_start=announce)
        except UserError as error:
            if not channel.closed:
                raise
            complain(str(error))
        else:
            say_summary(summary, job.db, time.monotonic() - started, verbose=job.flags.verbose)
            tell_server()

    _stop_only_with_server()
    log_to_stderr()
    try:
        with options_of(job.flags) as given:
            options = replace(given, served=job.served)
            if job.flags.watch or job.flags.every:
                keep_fresh(job.source, job.db, options, job.flags, run_once)
            else:
                with indexing(job.source, job.db, options) as indexer:
                    run_once(indexer)
    except (UserError, OSError) as error:
        tell_server(str(error))


def _stop_only_with_server() -> None:
    """Ctrl-C reaches the server too. A second signal would cut the last fold short."""

    def stop(*_: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        sys.exit(0)

    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGHUP, stop)
    signal.signal(signal.SIGTERM, stop)
    repeat_lost_exits()
    end_with_supervisor()
