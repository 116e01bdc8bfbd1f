"""Chooses the files of a tree that its index holds."""

import logging
import posixpath
from bisect import bisect_left
from collections.abc import Collection
from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path

from msgspec import structs

from indexer.errors import UserError
from indexer.options.given import Recorded
from indexer.registry import LANGUAGES
from indexer.stages.read import language_of, text_of
from indexer.store.header import AN_INDEX, HEADER_BYTES, starts_index
from indexer.store.working_files import prefix_of
from indexer.tree import sources
from indexer.tree.checkout import Checkout, after_edits, describe
from indexer.tree.exclusions import Exclusions
from indexer.tree.ignored import RULES_FILE, Ignored, KeptIgnored, ignore_rules
from indexer.tree.packed import is_packed
from indexer.tree.sources import Skip, Source
from indexer.tree.walk import HIDDEN, IGNORED, LINK, inspect, path_in, walk
from indexer.verifier.bitcode import is_bitcode

NOT_ANALYZED = "ignored by git, and not analyzed; --all-ignored would index it"
MUCH_IGNORED = 0.25
"""A share of the files or of the bytes."""

_PATH = attrgetter("path")
_HEAD_BYTES = 64 * 1024
_SMALLEST_PAGE_OF_SQLITE = 512
_ANALYZED_SUFFIXES = tuple(
    s for each in LANGUAGES if each.is_kept_if_ignored for s in each.suffixes
)

_log = logging.getLogger("llxr")


@dataclass(frozen=True)
class Selection:
    found: list[Source]
    """In order of path, and never empty."""
    skipped: list[Skip]
    checkout: Checkout
    ignored: Ignored
    edited: list[Source] | None = None
    """If only these can differ from the last run's files."""

    def after_edits(
        self, root: Path, paths: Collection[str], options: Recorded
    ) -> "Selection | None":
        """Gives None if a file has come or gone, or may have."""
        if options.follow_links:  # A file may be there under other paths too.
            return None
        found, edited, top = list(self.found), [], root.resolve()
        for path in paths:
            at = bisect_left(found, path, key=_PATH)
            was_there = at < len(found) and found[at].path == path
            location = top / sources.name_on_disk(path)
            if location.is_symlink() or location.is_dir() or self._has_folder(path):
                return None
            now = inspect(str(location), path)
            if isinstance(now, Skip) or _why_left_out(now, top, self.ignored, options):
                if was_there:
                    return None
            elif was_there:
                found[at] = now
                edited.append(now)
            else:
                return None
        checkout = after_edits(root, self.checkout, edited)
        return replace(self, found=found, checkout=checkout, edited=edited)

    def _has_folder(self, path: str) -> bool:
        at = bisect_left(self.found, f"{path}/", key=_PATH)
        return at < len(self.found) and self.found[at].path.startswith(f"{path}/")


def select(root: Path, db: Path, options: Recorded) -> Selection:
    """Raises UserError if nothing is left to index, and warns of what the user may not expect."""
    excluded, ignored = Exclusions(options.globs), Ignored()
    entries = walk(
        root,
        excluded,
        [db],
        ignored=ignored,
        skips_ignored=options.keeps_ignored is KeptIgnored.NONE,
        follows_links=options.follow_links,
    )
    found, skipped, top = [], [], root.resolve()
    working = prefix_of(db.resolve())
    for entry in sorted(entries, key=_PATH):
        if isinstance(entry, Skip):
            if not posixpath.basename(entry.path).startswith(working):
                skipped.append(entry)
        elif reason := _why_left_out(entry, top, ignored, options):
            skipped.append(Skip(entry.path, reason))
        else:
            found.append(entry)
    _report_on_git(root, ignored, options.keeps_ignored)
    for pattern, globs in options.excludes.items():
        if excluded.matched.isdisjoint(globs):
            _log.warning("--exclude %s matches nothing that would be indexed", pattern)
    _require_files(root, found, skipped)
    checkout = Checkout() if root.is_file() else _checkout(root, found, skipped, ignored, options)
    _warn_of_ignored(found, checkout)
    return Selection(found, skipped, checkout, ignored)


def _why_left_out(file: Source, root: Path, ignored: Ignored, options: Recorded) -> str | None:
    if is_index_file(file):
        return AN_INDEX
    if options.keeps_ignored is KeptIgnored.ALL:
        return None
    names = [file.path]
    if options.follow_links and (target := path_in(root, Path(file.location))):
        names.append(target)
    if options.keeps_ignored is KeptIgnored.NONE and any(name in ignored for name in names):
        return IGNORED
    is_ignored = any(map(ignored.may_hold_secrets, names))
    if not is_ignored and not file.path.endswith(_ANALYZED_SUFFIXES):  # Rules are slow to apply.
        is_ignored = any(map(ignored.is_named_by_loose_rules, names))
    return NOT_ANALYZED if is_ignored and not _is_analyzed(file) else None


def is_index_file(file: Source) -> bool:
    """Only a file of whole pages is opened. A cut one is noticed when it is read."""
    if not file.size or file.size % _SMALLEST_PAGE_OF_SQLITE:
        return False
    header = sources.read(file, HEADER_BYTES)
    return isinstance(header, bytes) and starts_index(header)


def _is_analyzed(file: Source) -> bool:
    """A build folder is mostly binaries, so text alone is read whole: any may hold a pass log."""
    content = sources.read(file, _HEAD_BYTES)
    if isinstance(content, Skip):
        return False
    if text_of(content) is None:
        may_be_ir = is_bitcode(content) or is_packed(content)
        return may_be_ir and language_of(file.path, content).is_kept_if_ignored
    if language_of(file.path, content).is_kept_if_ignored:
        return True
    whole = sources.read(file) if file.size > _HEAD_BYTES else None
    return isinstance(whole, bytes) and language_of(file.path, whole).is_kept_if_ignored


def _report_on_git(root: Path, ignored: Ignored, keeps: KeptIgnored) -> None:
    for folder, error in ignored.failures.items():
        if keeps is KeptIgnored.NONE:
            raise UserError(f"--gitignore needs git to read {root / folder}: {error}")
        if keeps is KeptIgnored.ANALYZED:
            message = "all in %s counts as ignored by git, which cannot be asked: %s"
            _log.warning(message, root / folder, error)
    if keeps is KeptIgnored.NONE and root.is_dir() and not ignored.has_met_checkout:
        raise UserError(f"--gitignore needs git and a checkout, and {root} is in none")


def _require_files(root: Path, found: list[Source], skipped: list[Skip]) -> None:
    links = sum(each.reason == LINK for each in skipped)
    if found:
        if links > len(found):
            _log.warning("most of the tree is symbolic links, which --follow-links would index")
        return
    if root.is_file():
        raise UserError(f"{root} is {skipped[0].reason}, so nothing was written")
    if links:
        what = "only symbolic links, which need --follow-links"
    elif any(each.reason == NOT_ANALYZED for each in skipped):
        what = "only files that git ignores, which need --all-ignored"
    else:
        what = "no file to index"
    raise UserError(f"{root} holds {what}, so nothing was written")


def _checkout(
    root: Path, found: list[Source], skipped: list[Skip], ignored: Ignored, options: Recorded
) -> Checkout:
    labelled = frozenset(each.path for each in found if each.path in ignored)
    checkout = describe(root, found, labelled, options.globs)
    if not checkout.commit:
        return checkout
    hidden = (each.path for each in skipped if each.reason == HIDDEN)
    with_rules = [
        path.removesuffix(RULES_FILE) for path in hidden if posixpath.basename(path) == RULES_FILE
    ]
    rules = ignore_rules(root, checkout.prefix, with_rules, ignored)
    return structs.replace(checkout, ignore_rules=rules, keeps_ignored=options.keeps_ignored)


def _warn_of_ignored(found: list[Source], checkout: Checkout) -> None:
    ignored = [each.size for each in found if each.path in checkout.ignored]
    share = max(len(ignored) / len(found), sum(ignored) / (sum(each.size for each in found) or 1))
    if share >= MUCH_IGNORED:
        message = (
            "git ignores %s of the files, %.0f%% of the tree; --gitignore would leave them out"
        )
        _log.warning(message, f"{len(ignored):,}", 100 * share)
