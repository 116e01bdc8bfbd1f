"""The folder of pastes.

| File | Holds |
|---|---|
| `.paste-ID` | a paste, as an index of its own |
| `.optimized.paste-ID.paste-LOG` | the path of a log that Optimize made from the paste |
| `.RANDOM.unfinished` | a file that is being written |

The files are hidden, so that indexing a tree that holds the folder does not publish them. Every
change is made under a lock on the folder. A log's note comes before the log and goes after it, so
a crash never leaves a log that deleting its paste would miss.
"""

import os
import re
import secrets
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from posixpath import splitext
from tempfile import NamedTemporaryFile, TemporaryFile
from typing import BinaryIO

from app.errors import BadQueryError, NoRoomError, NotFoundError, NotReadyError
from indexer.errors import UserError
from indexer.model.stages import Stage
from indexer.pastes.pasting import Paste, index_paste
from indexer.processes.scratch import locked, remove_abandoned_folders, scratch_folder
from indexer.registry import recognize, recognize_pasted
from indexer.stages.tables import linkable
from indexer.store.full_disk import is_disk_full
from indexer.store.reader import Index
from indexer.tree.sources import decode
from indexer.verifier.choosing import choose_llvm

MAX_NAME_BYTES = 200
PASTE_NAME = "paste-[0-9a-f]{32}"

_UNFIT_FOR_NAME = re.compile(r".*[/\\]|^\.+|[\x00-\x1f\x7f]", re.DOTALL)
_SECRET = re.compile(r"(paste(?:-|%2D)[0-9a-f]{6})[0-9a-f]+", re.IGNORECASE)
_UNFINISHED = ".unfinished"


def is_paste(project: str) -> bool:
    return bool(re.fullmatch(PASTE_NAME, project))


def predates_notes(index: Index) -> bool:
    """Tells a paste whose logs may lack notes. The LLXR that wrote none recorded no options either.

    Such a log cannot be traced by its name or its text, since two people may paste the same module.
    """
    was_indexed_as_tree = bool(index.snapshot.manifest.walked_ns)
    return is_paste(index.project) and was_indexed_as_tree and not index.settings.options


def require_llvm(llvm: str) -> None:
    """Takes what --llvm was given, and raises UserError unless that can be used."""
    choose_llvm(llvm)


def without_paste_links(text: str) -> str:
    """Cuts each paste's name to six digits: enough to find its file, and too few to open it."""
    return _SECRET.sub(r"\1...", text)


@dataclass(frozen=True)
class Pastes:
    folder: Path
    max_bytes: int
    """The most that all of them may take."""
    llvm: str | None = None
    """What --llvm was given."""

    def prepare(self) -> None:
        """Makes the folder, and clears what a server that was killed has left."""
        remove_abandoned_folders()
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with locked(self.folder):
                self._clear_leftovers()
                TemporaryFile(dir=self.folder).close()
        except OSError as error:
            raise UserError(f"cannot keep pastes in {self.folder}: {error.strerror}") from error

    def index_of(self, project: str) -> Path | None:
        path = self.folder / f".{project}"
        return path if is_paste(project) and path.is_file() else None

    def logs_of(self, path: str) -> list[str]:
        """Gives the paths of the logs that Optimize made from a paste, the oldest first."""
        project, logs = _project_of(path), []
        if not is_paste(project):
            return []
        for note in self.folder.glob(_note_name(project, "*")):
            with suppress(FileNotFoundError):
                logs.append((note.stat().st_mtime_ns, note.read_bytes().decode()))
        return [log for _, log in sorted(logs) if self.index_of(_project_of(log))]

    def add(self, name: str, content: bytes, used: Sequence[Index] = ()) -> str:
        """Gives the paste's path. Its names lead into the `used` indexes."""
        if not content.strip():
            raise BadQueryError("the paste is empty")
        name = _file_name(name, content)
        _require_symbols(name, content, used)
        return self._store(Paste(_new_project(), name, content, self.llvm, indexes=linkable(used)))

    def add_optimized(self, path: str, module: bytes, level: int) -> str:
        """Gives the log's path. If the module is a paste, the log is deleted with it.

        The same request gives the same log, whose name is as hard to guess as the module and path.
        """
        stem, project = splitext(_file_name(path.rstrip("/"), b""))[0], _project_of(path)
        llvm = choose_llvm(self.llvm) if self.llvm else version("llvmlite")
        digest = sha256(
            repr((path.strip("/"), level, llvm, version("llxr"))).encode() + module
        ).hexdigest()
        log = Paste(f"paste-{digest[:32]}", f"{stem}.O{level}.log", module, self.llvm, level)
        if self.index_of(log.project):
            return f"{log.project}/{log.name}"
        return self._store(log, made_from=project if is_paste(project) else None)

    def delete(self, path: str) -> None:
        """Deletes a paste, and the logs that were made from it."""
        with locked(self.folder) as folder:
            self._require(_project_of(path))
            self._remove(_project_of(path))
            self._clear_leftovers()
            os.fsync(folder)

    def require_room(self, size: int = 1) -> None:
        used = 0
        for each in self.folder.glob(".paste-*"):
            with suppress(FileNotFoundError):
                used += each.stat().st_size
        if used + size > self.max_bytes:
            raise NoRoomError(
                f"the pastes may take {self.max_bytes >> 20} MiB together: delete some"
            )

    def _require(self, project: str) -> None:
        if not self.index_of(project):
            raise NotFoundError(f"there is no paste {project}")

    def _store(self, paste: Paste, made_from: str | None = None) -> str:
        path = f"{paste.project}/{paste.name}"
        self.require_room()
        try:
            with scratch_folder() as scratch:
                self._keep(index_paste(paste, scratch), path, made_from)
        except (OSError, UserError) as error:
            if not is_disk_full(error):
                raise
            raise NoRoomError("the server's disk is full") from error
        return path

    def _keep(self, index: Path, path: str, made_from: str | None) -> None:
        project = _project_of(path)
        with locked(self.folder) as folder, index.open("rb") as content:
            if self.index_of(project):  # A second click on Optimize has been quicker.
                return
            self.require_room(index.stat().st_size)
            try:
                if made_from:
                    self._require(made_from)  # It may have been deleted while LLVM was at work.
                    self._write(_note_name(made_from, project), BytesIO(path.encode()))
                self._write(f".{project}", content)
                os.fsync(folder)
            except BaseException:
                self._remove(project)
                raise
            finally:
                self._clear_leftovers()

    def _write(self, name: str, content: BinaryIO) -> None:
        """The file gets its name only once it is whole on the disk."""
        with NamedTemporaryFile(
            dir=self.folder, prefix=".", suffix=_UNFINISHED, delete=False
        ) as file:
            shutil.copyfileobj(content, file)
            file.flush()
            os.fsync(file.fileno())
        os.replace(file.name, self.folder / name)

    def _remove(self, project: str) -> None:
        for log in self.logs_of(project):
            self._remove(_project_of(log))
        (self.folder / f".{project}").unlink(missing_ok=True)

    def _clear_leftovers(self) -> None:
        """Removes unfinished files, and the notes of logs that are gone. The lock must be held."""
        for file in self.folder.glob(f".*{_UNFINISHED}"):
            file.unlink()
        for note in self.folder.glob(_note_name("paste-*", "paste-*")):
            if not self.index_of(note.name.rpartition(".")[2]):
                note.unlink()


def _require_symbols(name: str, content: bytes, used: Sequence[Index]) -> None:
    """A paste is linked only once, so it must not be linked against a part of the symbols."""
    unready = [each.project for each in used if Stage.SYMBOLS in each.pending]
    if unready and recognize(name, decode(content)).linking:
        raise NotReadyError(
            f"its names cannot be linked until the symbols of {unready[0]} are indexed:"
            " send it again then"
        )


def _new_project() -> str:
    return f"paste-{secrets.token_hex(16)}"


def _project_of(path: str) -> str:
    return path.strip("/").partition("/")[0]


def _note_name(paste: str, log: str) -> str:
    return f".optimized.{paste}.{log}"


def _file_name(given: str, content: bytes) -> str:
    """Text without a name gets the suffix of its language."""
    name = _UNFIT_FOR_NAME.sub("", _UNFIT_FOR_NAME.sub("", given)).strip().lstrip(".")
    if len(name.encode()) > MAX_NAME_BYTES:
        raise BadQueryError(f"the name is longer than {MAX_NAME_BYTES} bytes")
    return name or f"paste{recognize_pasted(decode(content) or '').suffixes[0]}"
