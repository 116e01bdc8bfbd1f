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
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from indexer import sources, stages
from indexer.borrowing import UsedIndexes
from indexer.changes import Changes, compare
from indexer.checkout import Checkout, describe, ignored_entries
from indexer.compiled.stage import BuildReport, apply_build, open_build
from indexer.errors import DamagedIndexError, UserError
from indexer.findings import Finding, StatedVersion, Verification
from indexer.git import GitError
from indexer.languages.registry import language_named
from indexer.overviews import compared, has_same_checks, verifier_checks
from indexer.processes.pool import Executor, LocalPool, usable_cores
from indexer.recipes import recipes
from indexer.sources import Skip, Source
from indexer.store.draft import Draft, HeldIndex, holding, working_files
from indexer.store.open import open_index
from indexer.store.pack import root_digest
from indexer.store.reader import Index
from indexer.store.relink import Relinker
from indexer.store.writer import Writer
from indexer.update import Progress, Update, Workers
from indexer.verifier.choosing import choose_llvm
from indexer.verifier.stated import stated_version

MUCH_IGNORED = 0.25
"""A share of the files or of the bytes."""

_log = logging.getLogger("llxr")


@dataclass(frozen=True)
class Options:
    name: str | None = None
    jobs: int | None = None
    excludes: Sequence[str] = ()
    verify: bool = True
    llvm: str | None = None
    compile_commands: Path | None = None
    uses: Sequence[Path] = ()
    gitignore: bool = False
    follow_links: bool = False
    executor: Executor | None = None
    """By default, `jobs` processes on this machine."""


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
    with _without_collector():
        return _Run(root, db, options, progress).run()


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
    return Workers(
        executor, stages.AnalyzeFile(choose_llvm(options.llvm), options.verify, major), progress
    )


class _Run:
    def __init__(self, root: Path, db: Path, options: Options, progress: Progress) -> None:
        self._started_ns = time.time_ns()
        self._db, self._is_one_file = db, root.is_file()
        self._progress = progress
        self._summary = Summary(_project_name(root, options.name))
        self._root_digest = root_digest(root)
        self._is_named = options.name is not None
        commands = options.compile_commands
        self._build = open_build(commands) if commands else None
        self._used = _open_used(options.uses, db)
        self._found = self._find_sources(root, options)
        self._checkout = (
            Checkout() if root.is_file() else describe(root, self._found, options.excludes)
        )
        _warn_of_ignored(self._found, self._checkout)
        stated = None if root.is_file() else stated_version(root)
        self._workers = workers_for(options, progress, stated)
        judge = self._workers.analyze_file.llvm.version if options.verify else ""
        self._verification = Verification(judge, stated)
        self._recipes = recipes(judge=repr(self._workers.analyze_file), build=repr(self._build))

    def run(self) -> Summary:
        pool = self._workers.executor
        keeping = pool.keeping_workers() if isinstance(pool, LocalPool) else nullcontext()
        with holding(self._db) as held, keeping:
            try:
                self._build_on(held, held.last())
            except Exception as error:  # Damage may show as any error, before the check has ended.
                if not isinstance(error, DamagedIndexError) and held.is_sound():
                    raise
                self._require_own_name()
                self._replace(held, Changes(added=self._found), None)
        return self._summary

    def _build_on(self, held: HeldIndex, last: Index | None) -> None:
        if last and self._is_one_file and len(last.files) > 1:
            raise UserError(f"{self._db} is the index of a tree: give --db another file")
        if last and not self._is_named and _keeps_its_name(last, self._root_digest, self._found):
            self._summary.project, self._is_named = last.project, True
        changes = compare(last, self._found, self._recipes, has_build=bool(self._build))
        self._require_own_name()
        for name in last.uses.keys() - self._generations_used if last else ():
            _log.warning("without --uses, the links into %s are dropped", name)
        if last and not changes and self._is_described_by(last):
            self._describe(last)
            self._summary.verification = last.verification()
            held.require_sound()
        else:
            self._replace(held, changes, last)

    def _require_own_name(self) -> None:
        if self._summary.project in self._generations_used:
            raise UserError("it uses a project of its own name: pass another --name")

    @property
    def _generations_used(self) -> dict[str, str]:
        return {each.project: each.generation for each in self._used}

    def _is_described_by(self, last: Index) -> bool:
        now = self._summary.project, self._generations_used, self._checkout
        return (last.project, last.uses, last.checkout()) == now

    def _find_sources(self, root: Path, options: Options) -> list[Source]:
        entries = sources.walk(
            root,
            options.excludes,
            (self._db, *working_files(self._db.resolve())),
            ignored=_ignored(root) if options.gitignore else (),
            follows_links=options.follow_links,
        )
        found = []
        for entry in sorted(entries, key=lambda entry: entry.path):
            if isinstance(entry, Skip):
                self._summary.skipped.append(entry)
            else:
                found.append(entry)
        links = sum(each.reason == sources.LINK for each in self._summary.skipped)
        if not found:
            if root.is_file():
                raise UserError(
                    f"{root} is {self._summary.skipped[0].reason}, so nothing was written"
                )
            why = "only symbolic links, which need --follow-links" if links else "no file to index"
            raise UserError(f"{root} holds {why}, so nothing was written")
        if links > len(found):
            _log.warning("most of the tree is symbolic links, which --follow-links would index")
        return found

    def _replace(self, held: HeldIndex, changes: Changes, last: Index | None) -> None:
        with held.draft(from_last=bool(changes.kept)) as connection:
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
            run["uses"] = json.dumps(self._generations_used)
            run["root"] = self._root_digest
            run["named_by"] = "user" if self._is_named else "folder"
            index = writer.finish(new_properties(summary.project) | run)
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


def _ignored(root: Path) -> set[str]:
    try:
        return set(ignored_entries(root))
    except GitError as error:
        raise UserError(f"--gitignore needs git and a checkout: {error}") from error


def _warn_of_ignored(found: list[Source], checkout: Checkout) -> None:
    ignored = [each.size for each in found if each.path in checkout.ignored]
    share = max(len(ignored) / len(found), sum(ignored) / (sum(each.size for each in found) or 1))
    if share >= MUCH_IGNORED:
        message = (
            "git ignores %s of the files, %.0f%% of the tree; --gitignore would leave them out"
        )
        _log.warning(message, f"{len(ignored):,}", 100 * share)


def _keeps_its_name(last: Index, root: str, found: list[Source]) -> bool:
    """A name that was given stays with its tree. No copy of a file has the same time of change."""
    earlier = {(file.path, file.changed_ns) for file in last.files}
    is_same = last.properties.get("root") == root or any(
        (source.path, source.changed_ns) in earlier for source in found
    )
    return is_same and last.properties.get("named_by") != "folder"


def default_name(root: Path) -> str:
    """A single file gives its name up to the first dot."""
    name = Path(os.path.abspath(root)).name
    return name.lstrip(".").partition(".")[0] if root.is_file() else name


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
