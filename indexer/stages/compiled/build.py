"""The stage that replaces the inferred answers with the compiler's."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from indexer.languages.cpp.compiled.compile import Compile, compile_all
from indexer.languages.cpp.compiled.database import Command, read_database
from indexer.languages.cpp.compiled.installed import Installed, find_libclang
from indexer.model.lines import Lines
from indexer.model.records import Analysis, Linked
from indexer.processes.pool import Executor
from indexer.registry import C_FAMILY
from indexer.stages.compiled.repoint import Repointed, repoint
from indexer.store.analyses import add_analysis
from indexer.store.batch import Batch
from indexer.store.links import add_links, unlinked_of
from indexer.store.parts import Packed, Step
from indexer.store.reader import Index
from indexer.store.site_pages import row_of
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
    batch: Batch,
    used: Sequence[Index],
    executor: Executor,
    advance: Callable[[int], None],
) -> BuildReport:
    """Calls `advance(1)` after each command."""
    index = Index(batch.earlier)
    files = index.file_by_path
    paths = {source.location: source.path for source in sources if source.path in files}
    tree = {at: files[path].id for at, path in paths.items() if files[path].language in C_FAMILY}
    compiled = compile_all(build.commands, Compile(build.libclang, tree), executor, advance)
    for repointed in repoint(index, used, compiled.answers):
        batch.add(repointed.file.id, _packed(index, repointed), 0)
    failures = [(paths.get(at, at), error) for at, error in compiled.failures.items()]
    return BuildReport(build.libclang.version, len(compiled.answers), failures)


def _packed(index: Index, new: Repointed) -> Packed:
    packed, file = Packed(Step.COMPILED), new.file
    add_analysis(packed, new.spans, new.targets, index.analyses.scopes(file))
    unlinked = unlinked_of(Analysis(new.spans, new.targets), Lines(index.texts.text(file)))
    kept = list(map(row_of, index.sites.in_file(file)))
    add_links(packed, new.targets, unlinked, Linked(new.links, new.added), kept)
    return packed
