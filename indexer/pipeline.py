"""Runs the stages: walk, analyze, link, store, and compile if there is a build."""

import os
import secrets
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from indexer import sources, stages
from indexer.compiled.stage import BuildReport, apply_build, open_build
from indexer.errors import UserError
from indexer.findings import Check, Finding, Severity, Stage
from indexer.linking.checks import find_checks, may_hold_messages
from indexer.linking.table import build_table
from indexer.processes.child import Failure
from indexer.processes.pool import Executor, LocalPool, usable_cores
from indexer.sources import Skip, Source
from indexer.store.reader import Index
from indexer.store.relinking import Relinker
from indexer.store.replacing import replacing, working_files
from indexer.store.writer import Writer
from indexer.verifier.llvm import choose_llvm

Progress = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]
"""Given a stage's name and its amount of work, gives a function to call with each amount done."""


@dataclass(frozen=True)
class Options:
    name: str | None = None
    jobs: int | None = None
    excludes: Sequence[str] = ()
    verify: bool = True
    llvm: str | None = None
    compile_commands: Path | None = None


@dataclass
class Summary:
    project: str
    files: Counter[str] = field(default_factory=Counter)
    """By language."""
    size: int = 0
    skipped: list[Skip] = field(default_factory=list)
    problems: list[tuple[str, str]] = field(default_factory=list)
    """The path of each file that is only partly understood, and why."""
    findings: list[Finding] = field(default_factory=list)
    build: BuildReport | None = None


def _silent(stage: str, total: int) -> AbstractContextManager[Callable[[int], None]]:
    return nullcontext(lambda done: None)


def build_index(root: Path, db: Path, options: Options, progress: Progress = _silent) -> Summary:
    summary = Summary(_project_name(root, options.name))
    build = open_build(options.compile_commands) if options.compile_commands else None
    found = _find_sources(root, db, options, summary)
    executor = LocalPool(options.jobs or usable_cores())
    task = stages.AnalyzeFile(choose_llvm(options.llvm), options.verify)
    with replacing(db) as connection:
        writer = Writer(connection)
        _analyze(found, task, executor, writer, summary, progress)
        _link(executor, writer, progress)
        with progress("Storing", 1) as advance:
            now = datetime.now(UTC).isoformat(timespec="seconds")
            generation = secrets.token_hex(6)
            index = writer.finish(
                {"project": summary.project, "indexed": now, "generation": generation}
            )
            summary.findings = [each for found in index.findings().values() for each in found]
            summary.problems = [(file.path, file.problem) for file in index.files if file.problem]
            writer.set_checks(_checks(index, summary.findings))
            advance(1)
        if build:
            with progress("Compiling", len(build.commands)) as advance:
                draft = Relinker(connection, index)
                summary.build = apply_build(build, found, draft, executor, advance)
        writer.write_vocabulary()
    return summary


def _project_name(root: Path, given: str | None) -> str:
    name = Path(os.path.abspath(root)).name if given is None else given
    if name in ("", ".", "..") or "/" in name:
        raise UserError(f"{name!r} cannot name a project: pass --name with a plain folder name")
    return sources.printable_name(name)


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
    found: list[Source],
    task: stages.AnalyzeFile,
    executor: Executor,
    writer: Writer,
    summary: Summary,
    progress: Progress,
) -> None:
    def load() -> Iterator[stages.Loaded]:
        for source in found:
            content = sources.read(source)
            if isinstance(content, Skip):
                summary.skipped.append(content)
            else:
                yield stages.Loaded(source, content)

    with progress("Analyzing", sum(source.size for source in found)) as advance:
        for loaded, packed in executor.map(task, load()):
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


def _checks(index: Index, findings: list[Finding]) -> list[Check]:
    from_llvm = (
        f for f in findings if f.severity is not Severity.NOTE and f.stage is not Stage.CRASH
    )
    files = (file for file in index.files if may_hold_messages(file.path))
    return find_checks(
        ((file.path, index.text(file), index.spans(file), index.scopes(file)) for file in files),
        {finding.message for finding in from_llvm},
    )
