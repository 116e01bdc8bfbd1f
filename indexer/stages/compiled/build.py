"""The stage that replaces a draft's inferred answers with the compiler's."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from indexer.languages.cpp.compiled.compile import Compile, compile_all
from indexer.languages.cpp.compiled.database import Command, read_database
from indexer.languages.cpp.compiled.installed import Installed, find_libclang
from indexer.processes.pool import Executor
from indexer.registry import C_FAMILY
from indexer.stages.compiled.repoint import repoint
from indexer.store.reader import Index
from indexer.store.relink import Relinker
from indexer.tree.sources import Source


@dataclass(frozen=True)
class Build:
    commands: list[Command]
    libclang: Installed


@dataclass(frozen=True)
class BuildReport:
    version: str
    """libclang's version."""
    exact_files: int
    failures: list[tuple[str, str]]
    """The path of each file that does not compile, and its first error."""


def open_build(database: Path) -> Build:
    """Raises UserError for a bad database or a missing libclang, so call it before any work."""
    return Build(read_database(database), find_libclang())


def apply_build(
    build: Build,
    sources: Iterable[Source],
    draft: Relinker,
    used: Sequence[Index],
    executor: Executor,
    advance: Callable[[int], None],
) -> BuildReport:
    """Calls `advance(1)` after each command."""
    files = draft.index.file_by_path
    paths = {source.location: source.path for source in sources if source.path in files}
    tree = {at: files[path].id for at, path in paths.items() if files[path].language in C_FAMILY}
    compiled = compile_all(build.commands, Compile(build.libclang, tree), executor, advance)
    for relinked in repoint(draft.index, used, compiled.answers):
        draft.replace(relinked)
    failures = [(paths.get(at, at), error) for at, error in compiled.failures.items()]
    return BuildReport(build.libclang.version, len(compiled.answers), failures)
