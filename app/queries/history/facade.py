"""The part of the facade that knows revisions. A revision of None is the file as it is served."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from app.errors import NotFoundError
from app.queries.files.code.loose import LooseText
from app.queries.history import forges, landing
from app.queries.history.blame import blame, blame_edited
from app.queries.history.commit_files import changes
from app.queries.history.differences import TextSide, compare
from app.queries.history.gits_runs import gits_runs
from app.queries.history.log import log, nearest_shown
from app.queries.history.old_code import old_file, old_folder
from app.queries.history.refs import refs_of
from app.queries.history.renames import path_at
from app.queries.history.repository import Repository, repository_of
from app.queries.history.working_tree import differs_on_disk
from app.queries.workspace.catalog import Catalog
from app.queries.workspace.paging import Window
from app.queries.workspace.paths import is_test_path
from app.values.caveats import passing_on_caveats
from app.values.history import (
    ANY_COMMIT,
    BlameHunk,
    CommitPage,
    CommitSearch,
    Diff,
    Landing,
    LogEntry,
    OldFile,
    OldFolder,
    Provenance,
    Ref,
    Version,
)
from app.values.places import Page
from indexer.errors import UserError
from indexer.tree.sources import decode

SHALLOW_BLAME = "This is a shallow clone, so its first commit is blamed for all older lines."
CONTEXT = 3
MAX_COMPARED_CHARACTERS = 32 * 2**20
FILES_IN_COMMIT = 60
LINES_IN_COMMIT = 10_000
"""Past either of these, a commit's page only links to the differences of its other files."""
COLOURED_IN_COMMIT = 2**20
"""The most characters of whole files that are analyzed for one commit's page."""


@passing_on_caveats
class History:
    def __init__(self, catalog: Catalog, checkouts: Sequence[Path]) -> None:
        self._catalog, self._checkouts = catalog, checkouts

    def _repository(self, path: str) -> Repository:
        return repository_of(self._catalog.split(path)[0], self._checkouts)

    def provenance(self, path: str) -> Provenance:
        """It takes a folder too."""
        project, inner = self._catalog.split(path)
        checkout = project.checkout
        is_ignored, differs = inner in checkout.ignored, inner in checkout.differing
        if is_ignored or not checkout.commit or f"{inner}/".startswith(checkout.submodules):
            return Provenance(is_ignored=is_ignored)
        try:
            has_history = bool(self._repository(path))
        except UserError:
            has_history = False
        forge = forges.forge_of(checkout)
        upstream = None if differs else forges.file_address(checkout, checkout.commit, inner)
        anchor = forge.line_anchor if forge else ""
        return Provenance(checkout.commit, differs, False, has_history, upstream, anchor)

    def differs_in_checkout(self, path: str) -> bool:
        """Tells whether the working file is no longer the indexed one, if a checkout has it."""
        try:
            folder = self._repository(path).working_folder
        except UserError:
            return False
        return folder is not None and differs_on_disk(folder, self._catalog.stored(path)[1].file)

    def is_as_served(self, path: str, revision: str) -> bool:
        """A permalink to the indexed commit needs no git."""
        project, inner = self._catalog.split(path)
        known = self.provenance(path)
        return revision == known.commit and not known.differs and (not inner or project.has(inner))

    def content(self, version: Version) -> bytes:
        if self._is_served(version):
            project, document = self._catalog.stored(version.path)
            return project.index.texts.content(document.file)
        pinned = self._pinned(version)
        return self._repository(pinned.path).content(pinned.path, pinned.revision or "")

    def old_page(self, path: str, revision: str) -> OldFile | OldFolder:
        """If a file had another path then, the answer has that one."""
        repository = self._repository(path)
        hash = repository.resolve(revision)
        if repository.has_folder(path, hash):
            return old_folder(repository, path, hash)
        project = self._catalog.split(path)[0]
        return old_file(project, repository, path_at(repository, path, hash), hash)

    def version_named(self, project: str, words: str) -> Version:
        return self._repository(project).version_named(words)

    def refs(self, project: str, cursor: str | None, limit: int) -> Page[Ref]:
        return self._window(cursor, limit).cut(refs_of(self._repository(project)))

    def blame(
        self, path: str, revision: str | None, cursor: str | None, limit: int
    ) -> Page[BlameHunk]:
        repository = self._repository(path)
        hash = repository.resolve(revision)
        if revision or self.is_as_served(path, hash):
            path = path_at(repository, path, hash)
            hunks = blame(repository, path, hash, self.content(Version(path, hash)))
        else:
            hunks = blame_edited(repository, path, self._text(Version(path)) or "")
        page = self._window(cursor, limit).cut(hunks, repository.clone.is_shallow)
        return replace(page, remarks=[SHALLOW_BLAME]) if page.truncated else page

    def log(
        self,
        path: str,
        revision: str | None,
        cursor: str | None,
        limit: int,
        search: CommitSearch = ANY_COMMIT,
    ) -> Page[LogEntry]:
        repository, window = self._repository(path), self._window(cursor, limit)
        hash = repository.resolve(revision)
        then = path_at(repository, path, hash) if revision else path
        return log(repository, then, hash, window, search)

    def diff(self, old: Version | None, new: Version | None, *, whole: bool = False) -> Diff:
        """A file that one of two revisions lacks counts as added or deleted."""
        is_one_file = old and new and old.path == new.path
        sides = [each and self._pinned(each) for each in (old, new)]
        having = [each if each and self._has(each) else None for each in sides]
        old, new = having if is_one_file and any(having) else sides
        return self._diff(old, new, None if whole else CONTEXT, MAX_COMPARED_CHARACTERS)[0]

    def same_line(self, line: int, of: Version, other: Version) -> Landing:
        other = self._pinned(other)
        own, theirs = (self._text(each) or "" for each in (of, other))
        return landing.same_line(line, own, theirs, other)

    def line_before(self, path: str, revision: str, line: int) -> Landing:
        """Finds where a line that blame gives to the commit stood before it."""
        repository = self._repository(path)
        return landing.line_before(repository, path, repository.resolve(revision), line)

    def commit_page(self, project: str, revision: str) -> CommitPage:
        repository = self._repository(project)
        commit = repository.commit(repository.resolve(revision))
        every = list(changes(repository, commit))
        if not (changed := list(filter(any, every))):
            raise NotFoundError(f"commit {commit.hash[:12]} changes no file that {project} shows")
        diffs: list[Diff] = []
        lines, colourable = 0, COLOURED_IN_COMMIT
        for old, new in sorted(changed, key=lambda pair: is_test_path(Diff(*pair).path)):
            if len(diffs) >= FILES_IN_COMMIT or lines >= LINES_IN_COMMIT:
                diffs.append(Diff(old, new, problem="This page is full"))
                continue
            diff, coloured = self._diff(old, new, CONTEXT, colourable)
            diffs.append(diff)
            lines, colourable = lines + diff.added + diff.removed, colourable - coloured
        code, tests = ([e for e in diffs if is_test_path(e.path) == are] for are in (False, True))
        upstream = forges.commit_address(repository.checkout, commit.hash)
        earlier = [e for parent in commit.parents if (e := nearest_shown(repository, parent))]
        lacks_parents = not commit.parents and repository.clone.is_shallow
        return CommitPage(
            project,
            commit,
            code,
            tests,
            upstream,
            earlier,
            lacks_parents,
            len(every) - len(changed),
        )

    def _pinned(self, version: Version) -> Version:
        """Links from the page then lead to the same commit, wherever a branch moves."""
        if self._is_served(version) and (self._has(version) or not self._checkouts):
            return version
        repository = self._repository(version.path)
        hash = repository.resolve(version.revision)
        return Version(path_at(repository, version.path, hash), version.revision and hash)

    def _is_served(self, version: Version) -> bool:
        return not version.revision or self.is_as_served(version.path, version.revision)

    def _has(self, version: Version) -> bool:
        if self._is_served(version):
            project, inner = self._catalog.split(version.path)
            return inner in project.index.file_by_path
        return self._repository(version.path).has_file(version.path, version.revision or "")

    def _text(self, version: Version) -> str | None:
        if version.revision:
            return decode(self.content(version))
        document = self._catalog.stored(version.path)[1]
        return None if document.file.size and not document.file.lines else document.text

    def _diff(
        self, old: Version | None, new: Version | None, context: int | None, colourable: int
    ) -> tuple[Diff, int]:
        """Also gives the number of characters that were coloured."""
        diff = Diff(old, new)
        before, after = (self._text(each) if each else "" for each in (old, new))
        if before is None or after is None:
            return replace(diff, problem="A binary file is not compared"), 0
        if (size := len(before) + len(after)) > MAX_COMPARED_CHARACTERS:
            return replace(diff, problem="The files are too large to compare"), 0
        left, right = (
            LooseText(version.path if version else "", text, is_coloured=size <= colourable)
            for version, text in ((old, before), (new, after))
        )
        asks_git = old and new and not (self._is_served(old) and self._is_served(new))
        runs = gits_runs(before, after) if asks_git else None
        diff = compare(diff, TextSide(left), TextSide(right), context, runs)
        if (
            old
            and new
            and not (diff.added or diff.removed)
            and self.content(old) != self.content(new)
        ):
            diff = replace(diff, problem="Only the line ends or the encoding differ")
        return diff, size * (size <= colourable)

    def _window(self, cursor: str | None, limit: int) -> Window:
        return Window.at(self._catalog.generation, cursor, limit)
