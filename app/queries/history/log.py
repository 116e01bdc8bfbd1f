"""The commits that changed a file or a folder, and the search of those."""

from dataclasses import replace

from app.errors import BadQueryError, NotFoundError
from app.queries.history.commits import ABSENT, FOLDER_MODE, Change, Logged
from app.queries.history.departures import Departures
from app.queries.history.renames import EVERY_COMMIT, lineage_of
from app.queries.history.repository import Repository
from app.queries.workspace.paging import Window
from app.values.history import ANY_COMMIT, CommitSearch, LogEntry
from app.values.places import Page

MAX_SOUGHT = 1000
"""The most characters of each field of a search."""

_Found = tuple[list[LogEntry], list[str]]
"""Some entries, and why older ones are missing."""


def log(
    repository: Repository, path: str, hash: str, window: Window, search: CommitSearch = ANY_COMMIT
) -> Page[LogEntry]:
    """A file is followed through renames, until it comes from where the index does not look.

    The page is `truncated` if older commits are missing for that reason, or from a shallow clone.
    """
    _require_text(search)
    name = repository.to_git(path)
    last = repository.clone.log_of_file(name, 1, hash)
    if not last and not repository.serves(path):
        raise NotFoundError(f"no commit up to {hash[:12]} has {path}", awaits=())
    if not last:
        return replace(window.cut([]), remarks=[f"No commit up to {hash[:12]} has {path}."])
    of_kind = _of_folder if _is_folder(repository, path, hash, last[0]) else _of_file
    entries, cuts = of_kind(repository, name, hash, window.stop + 1, search)
    page = window.cut(entries)
    if repository.clone.is_shallow:
        cuts = [*cuts, "the clone is shallow"]
    if page.next or not cuts:
        return page
    return replace(page, truncated=True, remarks=[f"Older commits are not shown: {cuts[0]}."])


def nearest_shown(repository: Repository, hash: str) -> str | None:
    """Gives the commit, or the latest before it, that changes a file of the project."""
    entries, _ = _of_folder(repository, repository.to_git(repository.name), hash, 1, ANY_COMMIT)
    return entries[0].commit.hash if entries else None


def paths_changed(repository: Repository, search: CommitSearch) -> set[str]:
    """Gives the present paths of the files that the commits have changed."""
    _require_text(search)
    name, hash = repository.to_git(repository.name), repository.checkout.commit
    read = _folders_log(repository, name, hash, EVERY_COMMIT, search)
    changed = [(e.name, each) for each in read if _fits(each, search) for e in each.changes]
    departures = Departures(repository.clone, {name for name, _ in changed}, hash)
    names = {[name, *departures.names_since(name, logged)][-1] for name, logged in changed}
    return {path for name in names if name and (path := repository.from_git(name))}


def _require_text(search: CommitSearch) -> None:
    if any("\0" in each or len(each) > MAX_SOUGHT for each in vars(search).values()):
        raise BadQueryError(f"a search of commits takes up to {MAX_SOUGHT:,} characters of text")


def _is_folder(repository: Repository, path: str, hash: str, last: Logged) -> bool:
    """What the commit lacks is what it was when it was deleted."""
    if entry := repository.entry(path, hash):
        return entry[0] == FOLDER_MODE
    return repository.to_git(path) not in (each.name for each in last.changes)


def _of_file(
    repository: Repository, name: str, hash: str, wanted: int, search: CommitSearch
) -> _Found:
    """Some of git's commits may not be shown, so it may be asked for more."""
    count = wanted if search == ANY_COMMIT else EVERY_COMMIT
    while True:
        lineage = lineage_of(repository, name, hash, count)
        commits = [each for each in lineage.commits[:count] if _fits(each[0], search)]
        if search.code and commits:
            names = dict.fromkeys(then for _, then in lineage.commits)
            read = repository.clone.log(
                "--full-history", "-M", f"-S{search.code}", hash, "--", *names
            )
            having = {(each.commit.hash, e.name) for each in read for e in each.changes}
            commits = [each for each in commits if (each[0].commit.hash, each[1]) in having]
        own = (replace(e, changes=[c for c in e.changes if c.name == then]) for e, then in commits)
        entries = _entries(repository, list(own))
        if len(entries) >= wanted or (lineage.is_whole and len(lineage.commits) <= count):
            return entries, lineage.cuts
        count = min(4 * count, EVERY_COMMIT)


def _of_folder(
    repository: Repository, name: str, hash: str, wanted: int, search: CommitSearch
) -> _Found:
    """Git also lists commits that change only what is left out, so it may be asked for more."""
    count = wanted
    while True:
        read = _folders_log(repository, name, hash, count, search)
        entries = _entries(repository, [each for each in read if _fits(each, search)])
        if len(read) < count or len(entries) >= wanted:
            return entries, []
        count = min(4 * count, EVERY_COMMIT)


def _folders_log(
    repository: Repository, name: str, hash: str, count: int, search: CommitSearch
) -> list[Logged]:
    """A merge has changed only what differs from all its parents."""
    flags = ["-M", f"-S{search.code}"] if search.code else ["--no-renames", "-c"]
    names = filter(None, [name])
    return repository.clone.log(f"-n{count}", *_narrowing(search), *flags, hash, "--", *names)


def _entries(repository: Repository, commits: list[Logged]) -> list[LogEntry]:
    """Leaves out the files that a commit's page would, and each commit that has no others."""
    if not commits:
        return []
    names = {change.name for each in commits for change in each.changes}
    before = (f"^{parent}" for parent in commits[-1].commit.parents[:1])
    departures = Departures(repository.clone, names, repository.checkout.commit, *before)

    def is_shown(change: Change, logged: Logged) -> bool:
        if not (change.is_of_a_file and repository.from_git(change.name_before)):
            return False
        return not any(map(repository.leaves_out, departures.names_since(change.name, logged)))

    entries = []
    for logged in commits:
        shown = [each for each in logged.changes if is_shown(each, logged)]
        if paths := [path for each in shown if (path := repository.from_git(each.name))]:
            is_deletion = all(each.mode == ABSENT for each in shown)
            entries.append(LogEntry(logged.commit, paths, is_deletion))
    return entries


def _fits(logged: Logged, search: CommitSearch) -> bool:
    commit = logged.commit
    message, author = f"{commit.summary}\n{commit.body}", f"{commit.author} <{logged.address}>"
    has_message = search.message.casefold() in message.casefold()
    return has_message and search.author.casefold() in author.casefold()


def _narrowing(search: CommitSearch) -> list[str]:
    """Git spares most of the reading, but knows only ASCII's cases, and no phrase across lines."""
    flags = ["--fixed-strings", "--regexp-ignore-case"] if search.message or search.author else []
    for option, text in ("--grep", search.message), ("--author", search.author):
        if words := [each for each in text.split() if each.isascii()]:
            flags.append(f"{option}={max(words, key=len)}")
    return flags
