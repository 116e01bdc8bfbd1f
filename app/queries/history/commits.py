"""Reads what `git log` says of commits and of the files that they change."""

import os
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from app.values.history import Commit
from indexer.tree.git import Git
from indexer.tree.sources import decoded

REGULAR_MODES = ("100644", "100755")
FOLDER_MODE = "040000"
ABSENT = "000000"

_FIELDS = "%H", "%P", "%ct", "%ad", "%aE", "%aN", "%s", "%b"
_FLAGS = "-z", "--no-notes", "--date=raw", "--no-ext-diff", "--no-textconv"


@dataclass(frozen=True)
class Change:
    """Its names are git's."""

    name: str
    modes_before: tuple[str, ...]
    """One for each parent that it is compared with."""
    mode: str
    name_before: str

    @property
    def is_of_a_file(self) -> bool:
        """No page shows a link or a submodule."""
        return self.mode in REGULAR_MODES or self.modes_before[0] in REGULAR_MODES


@dataclass(frozen=True)
class Logged:
    commit: Commit
    time: int
    """The committer's, by which git orders a log."""
    address: str
    """The author's. It is searched, and never shown."""
    changes: list[Change]


def text_of(said: bytes) -> str:
    """Old tools wrote commits in any encoding, so they are read as files are."""
    return decoded(said).characters


def read_date(raw: str) -> str:
    """Takes seconds and a zone. Old commits have impossible ones, which count as 0 and as UTC."""
    seconds, _, zone = raw.partition(" ")
    moment = datetime.fromtimestamp(0, UTC)
    with suppress(ValueError, OverflowError, OSError):
        moment = datetime.fromtimestamp(int(seconds), UTC)
        moment = moment.astimezone(datetime.strptime(f"{int(zone):+05}", "%z").tzinfo)
    return moment.isoformat()


def read_log(git: Git, *arguments: str) -> list[Logged]:
    """The changes are listed if the arguments have `--raw`."""
    said = git.run("log", *_FLAGS, f"--format={'%x00'.join(_FIELDS)}", *arguments)
    fields, found = deque(said.split(b"\0")), []
    while len(fields) >= len(_FIELDS):
        head = [fields.popleft() for _ in _FIELDS]
        hash, parents, time, date, address = (each.decode(errors="replace") for each in head[:5])
        summary, _, body = text_of(b"\n".join(head[6:])).partition("\n")
        about = text_of(head[5]), read_date(date), summary, body.strip(), tuple(parents.split())
        changes = list(read_changes(fields))
        seconds = int(time) if time.isdecimal() else 0
        found.append(Logged(Commit(hash, *about), seconds, address, changes))
    return found


def read_changes(fields: deque[bytes]) -> Iterator[Change]:
    """Takes git's raw form off the fields, up to the hash that starts the next commit."""
    while fields and fields[0].strip()[:1] in (b":", b""):
        if record := fields.popleft().decode().strip():
            words, parents = record.lstrip(":").split(), record.count(":")
            before = name = os.fsdecode(fields.popleft())
            if parents == 1 and words[-1][0] in "RC":
                name = os.fsdecode(fields.popleft())
            yield Change(name, tuple(words[:parents]), words[parents], before)
