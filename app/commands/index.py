"""`llxr index`: the progress bars and the summary."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

from app.commands.terminal import say
from app.rendering.prose import counted, readable_size, tally
from indexer.pipeline import Options, Summary, build_index

PATHS_PER_REASON = 5
LANGUAGES_SHOWN = 6


def run(source: Path, db: Path, options: Options, *, verbose: bool = False) -> None:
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
    yield (
        f"Indexed {summary.project}: {counted(summary.files.total(), 'file')},"
        f" {readable_size(summary.size)}, in {seconds:.1f} s,"
        f" into {db} ({readable_size(db.stat().st_size)})"
    )
    common = summary.files.most_common(LANGUAGES_SHOWN)
    if others := summary.files.total() - sum(count for _, count in common):
        common.append(("other", others))
    yield "  " + ", ".join(f"{count:,} {language}" for language, count in common)
    if summary.findings:
        yield f"Findings: {tally(summary.findings)}"
    yield from _by_reason("Skipped", ((s.path, s.reason) for s in summary.skipped), verbose)
    yield from _by_reason("Partly understood", summary.problems, verbose)


def _by_reason(title: str, entries: Iterable[tuple[str, str]], verbose: bool) -> Iterator[str]:
    paths = defaultdict(list)
    for path, reason in entries:
        paths[reason].append(path)
    for reason, affected in paths.items():
        yield f"{title} ({reason}): {len(affected):,}"
        shown = affected if verbose else affected[:PATHS_PER_REASON]
        yield from (f"  {path}" for path in shown)
        if len(shown) < len(affected):
            yield f"  and {len(affected) - len(shown):,} more; --verbose lists them"
