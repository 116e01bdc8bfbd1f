"""`llxr index`: the progress bars and the summary."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

from app.commands.index_flags import IndexFlags
from app.commands.terminal import complain, exit_quietly_when_told, say
from app.rendering.prose import counted, readable_size, tally
from indexer.errors import UserError
from indexer.options.given import Options
from indexer.stages.pipeline import Summary, build_index
from indexer.tree.ignored import KeptIgnored

PATHS_PER_REASON = 5
LANGUAGES_SHOWN = 6


def run(source: Path, db: Path, flags: IndexFlags) -> None:
    with options_of(flags) as options:
        if flags.every:
            _keep_fresh(source, db, options, flags.every, verbose=flags.verbose)
        else:
            index_once(source, db, options, verbose=flags.verbose)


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


def index_once(source: Path, db: Path, options: Options, *, verbose: bool) -> None:
    started = time.monotonic()
    console = Console(stderr=True)
    columns = "{task.description:<10}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(*columns, console=console, refresh_per_second=4) as bars:

        @contextmanager
        def stage(name: str, total: int) -> Iterator[Callable[[int], None]]:
            task = bars.add_task(name, total=total or 1)
            yield partial(bars.advance, task)
            bars.update(task, completed=total or 1)

        summary = build_index(source, db, options, stage)
    for line in _summary_lines(summary, db, time.monotonic() - started, verbose):
        say(line)


def _summary_lines(summary: Summary, db: Path, seconds: float, verbose: bool) -> Iterator[str]:
    files = summary.languages.total()
    yield (
        f"Indexed {summary.project}: {counted(files, 'file')},"
        f" {readable_size(summary.size)}, in {seconds:.1f} s,"
        f" into {db} ({readable_size(db.stat().st_size)})"
    )
    common = summary.languages.most_common(LANGUAGES_SHOWN)
    if others := files - sum(count for _, count in common):
        common.append(("other", others))
    yield "  " + ", ".join(f"{count:,} {language}" for language, count in common)
    if not summary.analyzed and not summary.linked:
        yield "  Nothing had to be analyzed again"
    elif summary.analyzed < files:
        yield f"  Analyzed {counted(summary.analyzed, 'file')} again, and linked {summary.linked:,}"
    if summary.findings:
        new = sum(map(len, summary.verification.new.values()))
        yield f"Findings: {tally(summary.findings)}" + f"; {new:,} new at the last change" * bool(
            new
        )
    if mismatch := summary.findings and summary.verification.mismatch:
        yield f"  {mismatch}"
    yield from _by_reason("Skipped", ((s.path, s.reason) for s in summary.skipped), verbose)
    yield from _by_reason("Partly understood", summary.problems, verbose)
    yield from _build_lines(summary, verbose)


def _build_lines(summary: Summary, verbose: bool) -> Iterator[str]:
    if not (build := summary.build):
        return
    yield f"Exact answers from libclang {build.version}: {counted(build.exact_files, 'file')}"
    if build.failures:
        yield f"Failed to compile, and kept the build-free answers: {len(build.failures):,}"
        yield from _listed([f"{path}: {error}" for path, error in build.failures], verbose)


def _by_reason(title: str, entries: Iterable[tuple[str, str]], verbose: bool) -> Iterator[str]:
    paths = defaultdict(list)
    for path, reason in entries:
        paths[reason].append(path)
    for reason, affected in paths.items():
        yield f"{title} ({reason}): {len(affected):,}"
        yield from _listed(affected, verbose)


def _listed(entries: list[str], verbose: bool) -> Iterator[str]:
    shown = entries if verbose else entries[:PATHS_PER_REASON]
    yield from (f"  {entry}" for entry in shown)
    if len(shown) < len(entries):
        yield f"  and {len(entries) - len(shown):,} more; --verbose lists them"


def _keep_fresh(source: Path, db: Path, options: Options, seconds: float, *, verbose: bool) -> None:
    """Indexes after each pause, until it is stopped. A run that fails leaves the last index."""
    exit_quietly_when_told()
    while True:
        try:
            index_once(source, db, options, verbose=verbose)
        except UserError as error:
            complain(str(error))
        time.sleep(seconds)
