"""The options that a run takes over from the last index of its tree."""

import glob
import logging
import os
from contextlib import suppress
from pathlib import Path

from indexer.errors import DamagedIndexError, UserError
from indexer.options import Options, Recorded, after_forgetting, in_force, still_kept
from indexer.selection import is_index_file
from indexer.sources import Source
from indexer.store.open import open_index
from indexer.store.reader import Index
from indexer.stored_options import OptionsCodec
from indexer.tree.exclusions import Exclusions
from indexer.tree.ignored import Ignored, KeptIgnored, folders_above
from indexer.tree.walk import walk

_log = logging.getLogger("llxr")


def options_in_force(
    given: Options, last: Index | None, copy: str, codec: OptionsCodec
) -> Recorded:
    """`copy` is what was kept beside an index that is too damaged to open."""
    stored, root = last.properties.get("options") if last else copy, codec.root
    if "all" in given.forget:
        kept = Recorded()
    elif stored:
        kept = codec.decode(stored)
    else:
        kept = Recorded()
        with suppress(DamagedIndexError):
            kept = _inferred(last, root, given) if last and root.is_dir() else kept
    kept = after_forgetting(kept, given.forget, root)
    silent = still_kept(given, kept, root)
    if silent.llvm and stored and codec.names_foreign_program(stored):
        raise UserError(
            f"{codec.db} was written elsewhere, and would run {silent.llvm}:"
            " pass --llvm, or --forget llvm"
        )
    for flag, path in silent.paths():
        if not Path(path).exists():
            raise UserError(
                f"{codec.db} was made with --{flag} {path}, which is gone:"
                f" pass another, or --forget {flag}"
            )
    if flags := silent.as_flags():
        _log.warning("keeping %s from the last run; --forget drops an option", flags)
    return in_force(given, kept, root)


def _inferred(last: Index, root: Path, given: Options) -> Recorded:
    """Formats 1 and 2 record few options. What such an index lacks of its tree was left out."""
    checkout, ignored = last.checkout(), Ignored()
    excludes: dict[str, tuple[str, ...]] = {each: (each,) for each in checkout.excludes}
    known = Exclusions(in_force(given, Recorded(excludes), root).globs)
    started_ns = int(last.properties["started_ns"])
    stamps = {(file.size, file.changed_ns) for file in last.files}  # They outlast a folder's name.
    lacking = [
        entry.path
        for entry in walk(root, known, ignored=ignored)
        if isinstance(entry, Source)
        and entry.path not in last.file_by_path
        and entry.changed_ns < started_ns
        and (entry.size, entry.changed_ns) not in stamps
        and not is_index_file(entry)
    ]
    keeps_ignored = KeptIgnored.ANALYZED
    if not checkout.ignored and any(path in ignored for path in lacking):
        keeps_ignored = KeptIgnored.NONE
        lacking = [path for path in lacking if path not in ignored]
    held = {folder for file in last.files for folder in folders_above(file.path)}
    for path in lacking:
        highest = next((each for each in folders_above(path) if each not in held), path)
        pattern = "/" + glob.escape(highest.rstrip("/"))
        excludes[pattern] = (pattern,)
    served = given.served if last.uses else ()
    uses = tuple(os.path.abspath(each) for each in served if _project_of(each) in last.uses)
    return Recorded(excludes, uses=uses, keeps_ignored=keeps_ignored)


def _project_of(db: Path) -> str | None:
    with suppress(UserError):
        return open_index(db).project
    return None
