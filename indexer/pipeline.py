"""Runs the stages: walk, analyze, link, store."""

import os
import secrets
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from indexer import sources, stages
from indexer.errors import UserError
from indexer.linking.table import build_table
from indexer.processes.child import Failure
from indexer.processes.pool import Executor, LocalPool
from indexer.sources import Skip, Source
from indexer.store.replacing import replacing, working_files
from indexer.store.writer import Writer

Progress = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]
"""Given a stage's name and its amount of work, gives a function to call with each amount done."""


@dataclass(frozen=True)
class Options:
    name: str | None = None
    jobs: int | None = None
    excludes: Sequence[str] = ()


@dataclass
class Summary:
    project: str
    files: Counter[str] = field(default_factory=Counter)
    """By language."""
    size: int = 0
    skipped: list[Skip] = field(default_factory=list)
    problems: list[tuple[str, str]] = field(default_factory=list)
    """The path of each file that is only partly understood, and why."""


def _silent(stage: str, total: int) -> AbstractContextManager[Callable[[int], None]]:
    return nullcontext(lambda done: None)


def build_index(root: Path, db: Path, options: Options, progress: Progress = _silent) -> Summary:
    summary = Summary(_project_name(root, options.name))
    found = _find_sources(root, db, options, summary)
    executor = LocalPool(options.jobs or _usable_cores())
    with replacing(db) as connection:
        writer = Writer(connection)
        _analyze(found, executor, writer, summary, progress)
        _link(executor, writer, progress)
        with progress("Storing", 1) as advance:
            now = datetime.now(UTC).isoformat(timespec="seconds")
            generation = secrets.token_hex(6)
            writer.finish({"project": summary.project, "indexed": now, "generation": generation})
            advance(1)
        summary.problems = writer.problems()
    return summary


def _project_name(root: Path, given: str | None) -> str:
    name = Path(os.path.abspath(root)).name if given is None else given
    if name in ("", ".", "..") or "/" in name:
        raise UserError(f"{name!r} cannot name a project: pass --name with a plain folder name")
    return sources.printable_name(name)


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _find_sources(root: Path, db: Path, options: Options, summary: Summary) -> list[Source]:
    found = []
    entries = sources.walk(root, options.excludes, (db, *working_files(db.resolve())))
    for entry in sorted(entries, key=lambda entry: entry.path):
        if isinstance(entry, Skip):
            summary.skipped.append(entry)
        else:
            found.append(entry)
    if not found:
        raise UserError(f"{root} holds no file to index")
    return found


def _analyze(
    found: list[Source], executor: Executor, writer: Writer, summary: Summary, progress: Progress
) -> None:
    def load() -> Iterator[stages.Loaded]:
        for source in found:
            content = sources.read(source)
            if isinstance(content, Skip):
                summary.skipped.append(content)
            else:
                yield stages.Loaded(source, content)

    with progress("Analyzing", sum(source.size for source in found)) as advance:
        for loaded, packed in executor.map(stages.analyze_file, load()):
            if isinstance(packed, Failure):
                packed = stages.keep_text_only(loaded, f"not analyzed: {packed.reason}")
            writer.add_file(loaded.source, packed)
            summary.files[packed.language] += 1
            summary.size += loaded.size
            advance(loaded.size)


def _link(executor: Executor, writer: Writer, progress: Progress) -> None:
    files = writer.unlinked()
    with progress("Linking", len(files)) as advance:
        task = stages.LinkFile(build_table(writer.exports()))
        work = (stages.Waiting(*file, *writer.link_input(file[0])) for file in files)
        for waiting, packed in executor.map(task, work):
            if isinstance(packed, Failure):
                writer.set_problem(waiting.file, f"not linked: {packed.reason}")
                packed = stages.leave_unlinked(waiting)
            writer.add_links(waiting.file, packed, waiting.language)
            advance(1)
