"""Temporary folders that do not outlast their process, however it ends.

A process that is killed cannot clean up, so each folder has a janitor: a shell that waits for a
pipe from the process to close. Where the janitor dies too, as when a container is killed, the
folder is left unlocked, and the next LLXR that needs one removes it.
"""

import fcntl
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from indexer.errors import NoTemporaryFolderError

_PREFIX, _SUFFIX = "llxr-", ".scratch"
# An orphaned child may add a file while the folder is being removed, hence the second try.
_JANITOR = 'trap \'\' HUP INT TERM; read _; command -p rm -rf "$1" || command -p rm -rf "$1"'


def temporary_folder() -> Path:
    """Python's own error for this is an OSError, which callers would blame on their own file."""
    try:
        return Path(tempfile.gettempdir())
    except FileNotFoundError as error:
        raise NoTemporaryFolderError(
            "the temporary folder is full or cannot be written: free some room, or set TMPDIR"
        ) from error


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Gives an empty folder that only this user can enter."""
    remove_abandoned_folders()
    with ExitStack() as cleanup:
        made = tempfile.TemporaryDirectory(prefix=_PREFIX, dir=temporary_folder())
        new = Path(cleanup.enter_context(made))
        folder = new.with_suffix(_SUFFIX)
        cleanup.enter_context(_janitor_of(folder))
        cleanup.enter_context(locked(new))
        new.rename(folder)  # Under this name, an unlocked folder counts as abandoned.
        cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
        yield folder


def remove_abandoned_folders() -> None:
    with suppress(NoTemporaryFolderError):
        for folder in temporary_folder().glob(f"{_PREFIX}*{_SUFFIX}"):
            with suppress(OSError), locked(folder, wait=False):
                if folder.lstat().st_uid == os.geteuid():
                    shutil.rmtree(folder)


@contextmanager
def locked(folder: Path, *, wait: bool = True) -> Iterator[int]:
    """Holds a lock on the folder itself, which needs no file, and gives the folder's descriptor."""
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield descriptor
    finally:
        os.close(descriptor)


def _janitor_of(folder: Path) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        ["/bin/sh", "-c", _JANITOR, "llxr-janitor", folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # A signal for the whole process group must spare it.
    )
