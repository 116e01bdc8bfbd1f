"""Where a line stands in another version of its file."""

from app.errors import NotFoundError
from app.queries.history.blame import Attribution, attributions, numbers_in_git
from app.queries.history.repository import Repository
from app.values.history import Arrival, Landing, Version
from indexer.languages.output.sequences import runs_of
from indexer.tree.sources import decode


def same_line(line: int, text: str, other_text: str, other: Version) -> Landing:
    """Spaces do not count. A line that the other lacks leads to the place where it would be."""
    own, theirs = (["".join(e.split()) for e in each.split("\n")] for each in (text, other_text))
    for is_same, here, there in runs_of(own, theirs):
        if line - 1 in here:
            number = max(min(there.start + line - here.start, there.stop), 1)
            return Landing(other, number, None if is_same else Arrival.NEAR)
    return Landing(other, 1, Arrival.NEAR)


def line_before(repository: Repository, path: str, hash: str, line: int) -> Landing:
    """Takes a line of a file in a commit, as git counts them, and finds it in the parents."""
    content, own = repository.content(path, hash), Version(path, hash)
    flags = "-w", "-M", "-C", "--root", f"{hash}^!"
    said = attributions(repository.clone, repository.to_git(path), flags)
    if line not in said:
        raise NotFoundError(f"{path} has no line {line} in commit {hash[:12]}", awaits=())
    found, number = said[line], _own_number(content, line)
    if found.commit.hash != hash:
        return _in_parent(repository, found) or Landing(own, number, Arrival.FROM_OUTSIDE)
    if not found.previous:
        is_cut = repository.clone.is_shallow and not repository.commit(hash).parents
        return Landing(own, number, Arrival.SHALLOW if is_cut else Arrival.FIRST)
    parent, name = found.previous
    if not (earlier := _shown(repository, name, parent)):
        return Landing(own, number, Arrival.FROM_OUTSIDE)
    text, old_text = decode(content) or "", decode(repository.content(earlier.path, parent)) or ""
    return Landing(earlier, same_line(number, text, old_text, earlier).line, Arrival.NEW)


def _in_parent(repository: Repository, found: Attribution) -> Landing | None:
    if not (version := _shown(repository, found.name, found.commit.hash)):
        return None
    content = repository.content(version.path, found.commit.hash)
    return Landing(version, _own_number(content, found.line))


def _shown(repository: Repository, name: str, hash: str) -> Version | None:
    path = repository.from_git(name)
    return Version(path, hash) if path and repository.has_file(path, hash) else None


def _own_number(content: bytes, in_git: int) -> int:
    numbers = numbers_in_git(content, decode(content) or "")
    return max(sum(each < in_git for each in numbers) + (in_git in numbers), 1)
