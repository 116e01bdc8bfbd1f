"""`llxr index`: its options and its progress bars."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

from app.commands.index_flags import IndexFlags
from app.commands.index_summary import say_summary
from app.commands.terminal import complain, exit_quietly_when_told
from indexer.errors import UserError
from indexer.options.given import Options
from indexer.stages.pipeline import Indexer, indexing
from indexer.tree.ignored import KeptIgnored


def run(source: Path, db: Path, flags: IndexFlags) -> None:
    with options_of(flags) as options:
        run_once = partial(run_with_bars, db=db, verbose=flags.verbose)
        if flags.watch or flags.every:
            exit_quietly_when_told()
            keep_fresh(
                source, db, options, flags, _forgiving(run_once) if flags.every else run_once
            )
        else:
            with indexing(source, db, options) as indexer:
                run_once(indexer)


@contextmanager
def options_of(flags: IndexFlags) -> Iterator[Options]:
    """Within it, a cluster that the flags name is connected."""
    options = Options(
        name=flags.name,
        jobs=flags.jobs,
        excludes=flags.exclude,
        verify=flags.verify,
        llvm=flags.llvm,
        compile_commands=Path(flags.compile_commands) if flags.compile_commands else None,
        uses=[Path(each) for each in flags.uses],
        keeps_ignored=_kept_ignored(flags),
        follow_links=flags.follow_links or None,
        forget=flags.forget,
        replace=flags.replace,
    )
    if flags.scheduler:
        from indexer.processes.cluster import connect

        with connect(flags.scheduler) as cluster:
            yield replace(options, executor=cluster)
    else:
        yield options


def _kept_ignored(flags: IndexFlags) -> KeptIgnored | None:
    if flags.gitignore and flags.all_ignored:
        raise UserError("--gitignore and --all-ignored contradict each other")
    if flags.gitignore:
        return KeptIgnored.NONE
    return KeptIgnored.ALL if flags.all_ignored else None


def run_with_bars(indexer: Indexer, db: Path, *, verbose: bool) -> None:
    started = time.monotonic()
    console = Console(stderr=True)
    columns = "{task.description:<19}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(
        *columns, console=console, auto_refresh=console.is_terminal, refresh_per_second=4
    ) as bars:

        @contextmanager
        def bar(name: str, total: int) -> Iterator[Callable[[int], None]]:
            task = bars.add_task(name, total=total or 1)
            yield partial(bars.advance, task)
            bars.update(task, completed=total or 1)

        summary = indexer.run(bar)
    say_summary(summary, db, time.monotonic() - started, verbose=verbose)


def keep_fresh(
    source: Path, db: Path, options: Options, flags: IndexFlags, run_once: Callable[[Indexer], None]
) -> None:
    """Runs until it is stopped. With `--watch`, only the first run is made by `run_once`."""
    if flags.watch:
        from app.commands.following import follow

        follow(source, db, options, run_once, flags.every)
    while flags.every:
        with indexing(source, db, options) as indexer:
            run_once(indexer)
        options = replace(options, replace=False)
        time.sleep(flags.every)


def _forgiving(run_once: Callable[[Indexer], None]) -> Callable[[Indexer], None]:
    """A run that fails leaves the last index, and the next is tried."""

    def run(indexer: Indexer) -> None:
        try:
            run_once(indexer)
        except UserError as error:
            complain(str(error))

    return run
