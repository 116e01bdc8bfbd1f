"""Runs the stages: walk, compare, scan, analyze, link, store, and compile if there is a build."""

import gc
import json
import logging
import os
import secrets
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from indexer.errors import DamagedIndexError, UserError
from indexer.model.findings import Finding, StatedVersion, Verification
from indexer.options.given import Options, Recorded
from indexer.options.stored import OptionsCodec
from indexer.processes.pool import LocalPool, usable_cores
from indexer.registry import language_named
from indexer.stages import tasks as stages
from indexer.stages.changes import Changes, compare
from indexer.stages.compiled.build import BuildReport, apply_build, open_build
from indexer.stages.kept_options import excludes_alone, options_in_force
from indexer.stages.same_tree import default_name, is_index_of
from indexer.stages.selection import AN_INDEX, select
from indexer.stages.summaries import compared, has_same_checks, verifier_checks
from indexer.stages.update import Progress, Update, Workers
from indexer.stages.used_projects import UsedIndexes
from indexer.stages.versions import recipes
from indexer.store.draft import Draft, HeldIndex, holding
from indexer.store.header import starts_index
from indexer.store.open import open_index
from indexer.store.pack import root_digest
from indexer.store.reader import Index
from indexer.store.relink import Relinker
from indexer.store.writer import Writer
from indexer.tree import sources
from indexer.tree.sources import Skip, Source
from indexer.verifier.choosing import choose_llvm
from indexer.verifier.stated import stated_version

_log = logging.getLogger("llxr")


@dataclass
class Summary:
    project: str
    languages: Counter[str] = field(default_factory=Counter)
    """The number of files in each."""
    size: int = 0
    analyzed: int = 0
    linked: int = 0
    skipped: list[Skip] = field(default_factory=list)
    problems: list[tuple[str, str]] = field(default_factory=list)
    """The path of each file that is only partly understood, and why."""
    findings: list[Finding] = field(default_factory=list)
    verification: Verification = field(default_factory=Verification)
    build: BuildReport | None = None


def _silent(stage: str, total: int) -> AbstractContextManager[Callable[[int], None]]:
    return nullcontext(lambda done: None)


def build_index(root: Path, db: Path, options: Options, progress: Progress = _silent) -> Summary:
    """Writes the index, or brings it up to date."""
    if not os.path.exists(root):
        raise UserError(f"cannot read {root}: there is no such folder or file")
    executor = options.executor or LocalPool(options.jobs or usable_cores())
    keeping = executor.keeping_workers() if isinstance(executor, LocalPool) else nullcontext()
    with _without_collector(), holding(db) as held, keeping:
        return _Run(root, db, replace(options, executor=executor), progress, held).run()


@contextmanager
def _without_collector() -> Iterator[None]:
    """A run makes millions of objects, and few cycles."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            # These two make what is left old. Young, it would all be scanned at once.
            gc.freeze()
            gc.unfreeze()
            gc.enable()


def workers_for(
    options: Options, progress: Progress = _silent, stated: StatedVersion | None = None
) -> Workers:
    executor = options.executor or LocalPool(options.jobs or usable_cores())
    major = stated.major if stated else None
    llvm = choose_llvm(options.llvm, major)
    if not (options.llvm or llvm.is_bundled):
        theirs = executor.ask_other_machines(choose_llvm, None, major)
        if any((each.backend, each.version) != (llvm.backend, llvm.version) for each in theirs):
            llvm = choose_llvm(None)
    return Workers(executor, stages.AnalyzeFile(llvm, options.verify is not False, major), progress)


class _Run:
    def __init__(
        self, root: Path, db: Path, given: Options, progress: Progress, held: HeldIndex
    ) -> None:
        self._started_ns = time.time_ns()
        self._progress, self._held = progress, held
        last, codec = held.last(), OptionsCodec(root, db)
        copy = held.copy_of_options() if held.is_unreadable else ""
        if last and not is_index_of(last, root):
            _require_leave_to_replace(db, last, given)
            copy = excludes_alone(last, codec)
            last = None
        self._last = last
        options = options_in_force(given, last, copy, codec)
        self._stored_options = codec.encode(options)
        self._has_options = options != Recorded()
        name = given.name
        if name is None and last and last.properties.get("named_by") != "folder":
            name = last.project
        self._is_named = name is not None
        self._root_digest = root_digest(root)
        commands = options.compile_commands
        self._build = open_build(Path(commands)) if commands else None
        self._used = _open_used([Path(each) for each in options.uses], db)
        selection = select(root, db, options)
        self._found, self._checkout = selection.found, selection.checkout
        self._summary = Summary(_project_name(root, name), skipped=selection.skipped)
        self._require_own_name()
        stated = None if root.is_file() else stated_version(root)
        judging = replace(given, llvm=options.llvm, verify=options.verify)
        self._workers = workers_for(judging, progress, stated)
        judge = self._workers.analyze_file.llvm.version if options.verify else ""
        self._verification = Verification(judge, stated)
        self._recipes = recipes(judge=repr(self._workers.analyze_file), build=repr(self._build))

    def run(self) -> Summary:
        try:
            self._build_on(self._last)
        except Exception as error:  # Damage may show as any error, before the check has ended.
            if not isinstance(error, DamagedIndexError) and self._held.is_sound():
                raise
            self._replace(Changes(added=self._found), None)
        self._held.copy_options(self._stored_options if self._has_options else "")
        return self._summary

    def _build_on(self, last: Index | None) -> None:
        changes = compare(last, self._found, self._recipes, has_build=bool(self._build))
        for name in last.uses.keys() - self._generations_used if last else ():
            _log.warning("without --uses, the links into %s are dropped", name)
        if last and not changes and self._is_described_by(last):
            self._describe(last)
            self._summary.verification = last.verification()
            self._held.require_sound()
        else:
            self._replace(changes, last)

    def _require_own_name(self) -> None:
        if self._summary.project in self._generations_used:
            raise UserError("it uses a project of its own name: pass another --name")

    @property
    def _generations_used(self) -> dict[str, str]:
        return {each.project: each.generation for each in self._used}

    @property
    def _settings(self) -> dict[str, str]:
        """The properties that change only with the run's arguments."""
        return {
            "project": self._summary.project,
            "named_by": "user" if self._is_named else "folder",
            "root": self._root_digest,
            "options": self._stored_options,
            "uses": json.dumps(self._generations_used),
        }

    def _is_described_by(self, last: Index) -> bool:
        is_set_alike = self._settings.items() <= last.properties.items()
        return is_set_alike and last.checkout() == self._checkout

    def _replace(self, changes: Changes, last: Index | None) -> None:
        with self._held.draft(from_last=bool(changes.kept)) as connection:
            self._write(connection, changes, last)

    def _write(self, connection: Draft, changes: Changes, last: Index | None) -> None:
        writer, summary = Writer(connection), self._summary
        found = {source.path: source for source in self._found}
        kept = [(file, found[file.path]) for file in changes.kept]
        used = UsedIndexes(self._used, found)
        digests = last.borrowed_digests() if last and kept else {}
        update = Update(writer, self._workers, self._load, kept, used, digests)
        if changes.kept:  # Otherwise the draft starts empty.
            writer.remove_files(changes.removed)
            writer.restamp(changes.touched)
        summary.analyzed = update.analyze(changes.added, changes.retried)
        if not changes.kept and not summary.analyzed:
            raise UserError("no file of the tree could be read, so nothing was written")
        linked = update.link()
        summary.linked = len(linked)
        with self._progress("Storing", 1):
            run = {"started_ns": str(self._started_ns), "recipes": json.dumps(self._recipes)}
            index = writer.finish(new_properties(summary.project) | run | self._settings)
            self._describe(index)
        if self._build and any(language_named(name).is_compiled for name in set(linked)):
            with self._progress("Compiling", len(self._build.commands)) as advance:
                draft = Relinker(connection, index, writer.vocabulary)
                executor = self._workers.executor
                summary.build = apply_build(
                    self._build, self._found, draft, self._used, executor, advance
                )
        summary.verification = compared(self._verification, index, last)
        is_alike = last and kept and not self._used and has_same_checks(index, last)
        writer.write_overviews(
            checks=last.checks() if last and is_alike else verifier_checks(index, self._used),
            verification=summary.verification,
            checkout=self._checkout,
            borrowed=update.digests,
        )

    def _load(self, source: Source) -> bytes | None:
        content = sources.read(source)
        if isinstance(content, bytes) and starts_index(content):
            content = Skip(source.path, AN_INDEX)
        if not isinstance(content, Skip):
            return content
        if content not in self._summary.skipped:
            self._summary.skipped.append(content)
        return None

    def _describe(self, index: Index) -> None:
        summary, files = self._summary, index.files
        summary.languages = Counter(file.language for file in files)
        summary.size = sum(file.size for file in files)
        summary.problems = [(file.path, file.problem) for file in files if file.problem]
        summary.findings = [each for found in index.findings().values() for each in found]


def _open_used(paths: Sequence[Path], db: Path) -> list[Index]:
    for path in paths:
        if not path.is_file():
            raise UserError(f"--uses takes an index, and there is none at {path}")
        if path.resolve() == db.resolve():
            raise UserError(f"{path} cannot use itself: give --db another file")
    return [open_index(path) for path in paths]


def _require_leave_to_replace(db: Path, last: Index, given: Options) -> None:
    if not given.replace:
        raise UserError(
            f"{db} is the index of another tree, {last.project}: give --db another file,"
            " or pass --replace"
        )


def _project_name(root: Path, given: str | None) -> str:
    name = default_name(root) if given is None else given
    if name in ("", ".", "..") or "/" in name:
        raise UserError(f"{name!r} cannot name a project: pass --name with a plain folder name")
    return sources.printable_name(name)


def new_properties(project: str) -> dict[str, str]:
    return {
        "project": project,
        "indexed": datetime.now(UTC).isoformat(timespec="seconds"),
        "generation": secrets.token_hex(6),
    }
