"""One project's view of a checkout: its folder, without what the index's rules leave out."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from app.errors import BadQueryError, NotFoundError
from app.queries.history.clone import SECONDS, Clone
from app.queries.history.commits import FOLDER_MODE, REGULAR_MODES
from app.queries.history.departures import Departures
from app.queries.workspace.project import Project
from app.values.history import Version
from indexer.caching import cached
from indexer.registry import recognize
from indexer.store.header import starts_index
from indexer.tree.exclusions import Exclusions
from indexer.tree.git import Git, GitError, GitUnavailableError
from indexer.tree.ignored import IgnoreMatcher, KeptIgnored
from indexer.tree.sources import MAX_FILE_BYTES, name_on_disk, printable_name
from indexer.tree.walk import admits

_REVISION = re.compile(r"[^\s:\0^-][^\0\n:]{0,199}")


class Repository:
    """Its paths are those of the API, unless they are said to be git's."""

    def __init__(self, project: Project, clone: Clone) -> None:
        self.clone, self.git, self.commit = clone, clone.git, clone.commit
        self.name, self.checkout = project.name, project.checkout
        self._project = project
        self._excluded = Exclusions(self.checkout.excludes)
        self._ignored = IgnoreMatcher(self.checkout.ignore_rules)

    def to_git(self, path: str) -> str:
        inner = "/".join([step for step in path.split("/") if step][1:])
        name = name_on_disk(inner)
        if "\0" in name or printable_name(name) != inner or not self._admits(inner):
            raise NotFoundError(f"there is no file or folder {path}")
        if f"{inner}/".startswith(self.checkout.submodules):
            raise NotFoundError(
                f"{path} is in a submodule: index that by itself for its history", awaits=()
            )
        return (self.checkout.prefix + name).rstrip("/")

    def from_git(self, name: str) -> str | None:
        """Gives None for what the index would not hold."""
        inner = printable_name(name.removeprefix(self.checkout.prefix))
        is_admitted = name.startswith(self.checkout.prefix) and self._admits(inner)
        return f"{self.name}/{inner}" if is_admitted else None

    def _admits(self, inner: str) -> bool:
        if not inner or self._project.has(inner):
            return True
        return admits(inner, self._excluded) and not self._is_left_out_as_ignored(inner)

    def _is_left_out_as_ignored(self, inner: str) -> bool:
        """Only its name can tell whether a file that is not in the index would be analyzed."""
        keeps = self.checkout.keeps_ignored
        if keeps is KeptIgnored.ALL:
            return False
        if keeps is KeptIgnored.ANALYZED and recognize(inner, "").is_kept_if_ignored:
            return False
        return self._ignored.match(printable_name(self.checkout.prefix) + inner)

    def moved_out(self, paths: Iterable[str], hash: str) -> set[str]:
        """Gives those of a commit's paths whose files have since got names that are left out."""
        names = {self.to_git(path): path for path in paths if hash != self.checkout.commit}
        later = Departures(self.clone, names, self.checkout.commit, f"^{hash}").later_names
        return {path for name, path in names.items() if any(map(self.leaves_out, later(name)))}

    def leaves_out(self, name: str) -> bool:
        """Takes git's name. One outside the project's folder is not for the project to judge."""
        return bool(name) and name.startswith(self.checkout.prefix) and not self.from_git(name)

    def resolve(self, revision: str | None) -> str:
        """Gives a commit's whole hash. Without a revision, it is the one that was indexed."""
        if not (revision := (revision or "").strip()):
            return self.checkout.commit
        if not _REVISION.fullmatch(revision):
            raise BadQueryError(f"{revision} is no revision: give a hash, a branch or a tag")
        hash = self.clone.commit_named(revision) or self.clone.commit_named(f"origin/{revision}")
        if not hash or not self._is_reached(hash):
            note = ", which is a shallow clone" if self.clone.is_shallow else ""
            raise NotFoundError(
                f"there is no revision {revision} on a branch or a tag of the checkout{note}",
                awaits=(),
            )
        return hash

    def version_named(self, words: str) -> Version:
        """Reads `REVISION/NAME`, as a forge's link has it. Both may hold slashes."""
        steps = words.split("/")
        for count in range(1, len(steps) + 1):
            revision, name = "/".join(steps[:count]), "/".join(steps[count:])
            with suppress(BadQueryError, NotFoundError):
                return Version(self.from_git(name) or name, self.resolve(revision))
        raise NotFoundError(f"{words} starts with no revision of the checkout", awaits=())

    def _is_reached(self, hash: str) -> bool:
        """A stash, an amended commit and a deleted branch were never meant to be seen."""
        if hash == self.checkout.commit or self.clone.precedes(hash, self.checkout.commit):
            return True
        others = "--not", "--branches", "--tags", "--remotes"
        return not self.git.line("rev-list", "--max-count=1", hash, *others, "--")

    @cached
    def working_folder(self) -> Path | None:
        """Where the project's files are. A bare repository has none."""
        if self.clone.answer("rev-parse", "--is-inside-work-tree") != "true":
            return None
        return self.git.folder.resolve() / self.checkout.prefix

    def entry(self, path: str, hash: str) -> tuple[str, str, int] | None:
        """Gives the mode, the object and the size of a file or folder in a commit."""
        if not (name := self.to_git(path)):
            return FOLDER_MODE, "", 0
        return self.entries(hash, name).get(name)

    def entries(self, hash: str, name: str) -> dict[str, tuple[str, str, int]]:
        """Takes git's name of a file, or that of a folder with a final slash for what is in it."""
        found = {}
        for record in self.git.records("ls-tree", "-zl", hash, "--", *filter(None, [name])):
            about, _, own = record.partition("\t")
            mode, _, blob, size = about.split()
            found[own] = mode, blob, int(size) if size.isdecimal() else 0
        return found

    def has_file(self, path: str, hash: str) -> bool:
        entry = self.entry(path, hash)
        return bool(entry and entry[0] in REGULAR_MODES and not self.moved_out([path], hash))

    def has_folder(self, path: str, hash: str) -> bool:
        """The project's own folder is in every commit, if only as an empty one."""
        entry = self.entry(path, hash)
        return entry[0] == FOLDER_MODE if entry else "/" not in path

    def serves(self, path: str) -> bool:
        inner = path.strip("/").partition("/")[2]
        return not inner or self._project.has(inner)

    def content(self, path: str, hash: str) -> bytes:
        mode, blob, size = self.entry(path, hash) or ("", "", 0)
        if mode == FOLDER_MODE:
            raise NotFoundError(f"{path} is a folder in commit {hash[:12]}", awaits=())
        if mode not in REGULAR_MODES or self.moved_out([path], hash):
            raise NotFoundError(f"there is no file {path} in commit {hash[:12]}", awaits=())
        if size > MAX_FILE_BYTES:
            raise NotFoundError(
                f"{path} is larger than {MAX_FILE_BYTES >> 20} MiB in that commit", awaits=()
            )
        content = self.git.run("cat-file", "blob", blob)
        if starts_index(content):
            raise NotFoundError(
                f"{path} is an LLXR index in that commit, which is never served", awaits=()
            )
        return content


def repository_of(project: Project, checkouts: Sequence[Path]) -> Repository:
    """Finds the checkout that has the project's commit. Raises an error that says why none does."""
    if not project.checkout.commit:
        raise NotFoundError(
            f"the index of {project.name} records no commit, so it has no history:"
            " index it again in a git checkout, with git installed",
            awaits=(),
        )
    if not checkouts:
        raise NotFoundError(
            "history is off: it takes a server with --repository CHECKOUT", awaits=()
        )
    return _found(project, tuple(checkouts))


@cached
def _found(project: Project, checkouts: tuple[Path, ...]) -> Repository:
    inputs = project.checkout.commit, checkouts
    clone = project.kept.value(Clone, inputs, lambda: _clone_of(project, checkouts))
    if clone.is_shallow:  # A fetch may deepen it, which changes what git says about its commits.
        project.kept.forget(Clone)
    return Repository(project, clone)


def _clone_of(project: Project, checkouts: tuple[Path, ...]) -> Clone:
    commit = project.checkout.commit
    for git in (Git(each, SECONDS) for each in checkouts):
        try:
            git.run("cat-file", "-e", f"{commit}^{{commit}}")
        except GitUnavailableError:
            raise
        except GitError:
            continue
        with suppress(GitError):  # A bare repository has no top.
            return Clone(git.folder / git.line("rev-parse", "--show-cdup"))
        return Clone(git.folder)
    raise NotFoundError(
        f"no --repository has commit {commit[:12]}, at which {project.name} was indexed", awaits=()
    )
