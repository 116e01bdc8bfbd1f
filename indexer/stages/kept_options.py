"""The options that a run takes over from the last index of its tree."""

import glob
import logging
import os
from contextlib import suppress
from pathlib import Path

from indexer.errors import DamagedIndexError, UserError
from indexer.options.given import Options, Recorded, after_forgetting, in_force, still_kept
from indexer.options.stored import OptionsCodec
from indexer.stages.selection import is_index_file
from indexer.store.open import open_index
from indexer.store.reader import Index
from indexer.tree.exclusions import Exclusions
from indexer.tree.ignored import Ignored, KeptIgnored, folders_above
from indexer.tree.sources import Source
from indexer.tree.walk import walk

_log = logging.getLogger("llxr")


def options_in_force(
    given: Options, last: Index | None, copy: str, codec: OptionsCodec
) -> Recorded:
    """A `copy` outranks the `last` index: it is what is left of a damaged or a replaced one."""
    stored, root = copy or (last.settings.options if last else ""), codec.root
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
    if stored and silent != Recorded() and (flags := codec.untrusted(stored, silent).as_flags()):
        raise UserError(
            f"{codec.db} was written elsewhere, with {flags}: pass that yourself, or --forget it"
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


def excludes_alone(replaced: Index, codec: OptionsCodec) -> str:
    """Gives the stored options for an index of another tree. It may be the same tree after all."""
    stored = replaced.settings.options
    excludes = codec.decode(stored).excludes if stored else {}
    return codec.encode(Recorded(excludes))


def _inferred(last: Index, root: Path, given: Options) -> Recorded:
    """Formats 1 and 2 record few options. What such an index lacks of its tree was left out."""
    checkout, ignored = last.summaries.checkout, Ignored()
    excludes: dict[str, tuple[str, ...]] = {each: (each,) for each in checkout.excludes}
    known = Exclusions(in_force(given, Recorded(excludes), root).globs)
    started_ns = last.snapshot.manifest.walked_ns
    stamps = {(file.size, file.changed_ns) for file in last.files}  # They outlast a folder's name.
    absent = [
        entry
        for entry in walk(root, known, ignored=ignored)
        if isinstance(entry, Source)
        and entry.path not in last.file_by_path
        and (entry.size, entry.changed_ns) not in stamps
        and not is_index_file(entry)
    ]
    lacking = [each.path for each in absent if _existed_at(each, started_ns)]
    keeps_ignored = KeptIgnored.ANALYZED
    if not checkout.ignored and any(path in ignored for path in lacking):
        keeps_ignored = KeptIgnored.NONE
        lacking = [path for path in lacking if path not in ignored]
    held = {folder for file in last.files for folder in folders_above(file.path)}
    for path in lacking:
        highest = next((each for each in folders_above(path) if each not in held), path)
        pattern = "/" + glob.escape(highest.rstrip("/"))
        excludes[pattern] = (pattern,)
    served = given.served if last.settings.uses else ()
    uses = tuple(
        os.path.abspath(each) for each in served if _project_of(each) in last.settings.uses
    )
    return Recorded(excludes, uses=uses, keeps_ignored=keeps_ignored)


def _existed_at(file: Source, time_ns: int) -> bool:
    """A folder changes when a file comes into it, but not when one is edited in place."""
    with suppress(OSError):
        return min(file.changed_ns, Path(file.location).parent.stat().st_ctime_ns) < time_ns
    return False


def _project_of(db: Path) -> str | None:
    with suppress(UserError):
        return open_index(db).project
    return None
