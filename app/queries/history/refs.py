"""A checkout's branches and tags."""

from app.queries.history.commits import read_date, text_of
from app.queries.history.repository import Repository
from app.values.history import Ref

_FORMAT = (
    "%(refname)%00%(symref)%00%(if)%(*objectname)%(then)"
    "%(*objecttype)%00%(*objectname)%00%(*committerdate:raw)%(else)"
    "%(objecttype)%00%(objectname)%00%(committerdate:raw)%(end)"
)


def refs_of(repository: Repository) -> list[Ref]:
    """The newest commit comes first. Stashes and notes are left out."""
    kinds = "refs/heads", "refs/remotes", "refs/tags"
    dated = []
    for line in repository.git.run("for-each-ref", f"--format={_FORMAT}", *kinds).splitlines():
        whole, leads_to, sort, hash, date = text_of(line).split("\0")
        _, kind, name = whole.split("/", 2)
        if sort == "tag" and (peeled := repository.clone.commit_named(hash)):
            sort, hash = "commit", peeled  # It is the tag of a tag.
            date = repository.git.line("log", "-1", "--date=raw", "--format=%cd", hash, "--")
        if sort == "commit" and not leads_to:
            ref = Ref(name, kind == "tags", hash, read_date(date))
            dated.append((int(date.partition(" ")[0] or 0), ref))
    return [ref for _, ref in sorted(dated, key=lambda each: -each[0])]
