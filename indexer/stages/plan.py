"""What a run is to make: from its flags, the last index and the tree."""

import secrets
import time
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from indexer.errors import UserError
from indexer.model.findings import StatedVersion, Verification
from indexer.model.stages import Stage
from indexer.options.given import Options, Recorded
from indexer.options.stored import OptionsCodec
from indexer.stages.compiled.build import Build, open_build
from indexer.stages.judge import Judge
from indexer.stages.kept_options import excludes_alone, options_in_force
from indexer.stages.same_tree import default_name, is_index_of
from indexer.stages.selection import Selection, select
from indexer.stages.versions import Versions
from indexer.store.chain import Stamp, stamp_of
from indexer.store.holding import HeldIndex
from indexer.store.manifest import Settings
from indexer.store.open import open_index
from indexer.store.parts import root_digest
from indexer.store.reader import Index
from indexer.tree.sources import printable_name
from indexer.verifier.stated import stated_version

ChooseJudge = Callable[[str | None, int | None], Judge]
"""It takes what --llvm was given, and the major version that the tree states."""


@dataclass(frozen=True)
class Plan:
    root: Path
    settings: Settings
    options: Recorded
    selection: Selection
    walked_ns: int
    used: list[Index]
    inputs: dict[Path, Stamp]
    """The used indexes and the compilation database, as they were before they were read."""
    build: Build | None
    stated: StatedVersion | None
    judge: Callable[[], Judge]
    """The first call may start LLVM."""
    versions: Versions

    @property
    def verification(self) -> Verification:
        return Verification(self.judge().llvm.version if self.options.verify else "", self.stated)

    def after_edits(self, paths: Collection[str]) -> "Plan | None":
        """Spares the walk if only known files were written to. Otherwise it gives None."""
        if stated_version(self.root) != self.stated:
            return None
        selection = self.selection.after_edits(self.root, paths, self.options)
        return replace(self, selection=selection) if selection else None


def make_plan(
    root: Path, db: Path, given: Options, held: HeldIndex, choose: ChooseJudge, copy: str = ""
) -> Plan:
    """`copy` has the stored options to keep if there is no index."""
    walked_ns, codec = time.time_ns(), OptionsCodec(root, db)
    last = Index(held.head) if held.chain else None
    if held.was_damaged:
        copy = held.copy_of_options()
    elif last:
        copy = ""
    if last and not _is_own(last, held, root):
        if not given.replace:
            raise UserError(
                f"{db} is the index of another tree, {last.project}: give --db another file,"
                " or pass --replace"
            )
        copy = excludes_alone(last, codec)
        last = None
    options = options_in_force(given, last, copy, codec)
    stated = None if root.is_file() else stated_version(root)
    judge: Callable[[], Judge] = cache(
        partial(choose, options.llvm, stated.major if stated else None)
    )
    if options.verify or options.llvm:  # LLVM starts while the tree is walked.
        judge = ThreadPoolExecutor(1).submit(judge).result
    inputs = {Path(path): stamp_of(Path(path)) for flag, path in options.paths() if flag != "llvm"}
    build = open_build(Path(options.compile_commands)) if options.compile_commands else None
    used = _open_used([Path(each) for each in options.uses], db)
    selection = select(root, db, options)
    if options.llvm:
        judge()  # A judge that cannot be used is reported before anything is written.
    name = given.name
    if name is None and last and last.settings.is_named_by_user:
        name = last.project
    settings = Settings(
        project=_project_name(root, name),
        is_named_by_user=name is not None,
        root=root_digest(root),
        options=codec.encode(options),
        uses={each.project: each.generation for each in used},
        tree=last.settings.tree if last else secrets.token_hex(6),
    )
    if settings.project in settings.uses:
        raise UserError("it uses a project of its own name: pass another --name")
    versions = Versions(judge, verifies=options.verify, build=build)
    return Plan(
        root, settings, options, selection, walked_ns, used, inputs, build, stated, judge, versions
    )


def _is_own(last: Index, held: HeldIndex, root: Path) -> bool:
    """A first run that was killed early has left nothing that could be lost."""
    is_empty = not last.file_by_id and not (held.chain and held.chain.last_complete)
    return is_empty or is_index_of(last, root)


def _open_used(paths: Sequence[Path], db: Path) -> list[Index]:
    for path in paths:
        if not path.is_file():
            raise UserError(f"--uses takes an index, and there is none at {path}")
        if path.resolve() == db.resolve():
            raise UserError(f"{path} cannot use itself: give --db another file")
    used = [open_index(path) for path in paths]
    for path, index in zip(paths, used, strict=True):
        if Stage.SYMBOLS in index.pending:
            raise UserError(f"{path} has no symbols yet: let its `llxr index` finish first")
    return used


def _project_name(root: Path, given: str | None) -> str:
    name = default_name(root) if given is None else given
    if name in ("", ".", "..") or "/" in name:
        raise UserError(f"{name!r} cannot name a project: pass --name with a plain folder name")
    return printable_name(name)
