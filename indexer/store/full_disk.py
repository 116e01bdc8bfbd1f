"""Tells a full disk from other failures, whether Python or SQLite met it."""

import errno
import sqlite3

from indexer.errors import NoTemporaryFolderError

_ERRNOS = errno.ENOSPC, errno.EDQUOT, errno.EFBIG
# SQLite knows only ENOSPC as "full". A quota or a limit on file size is a failed write to it.
_SQLITE_CODES = sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE


def is_disk_full(error: BaseException | None) -> bool:
    """Looks at the error, and at those that it was raised from."""
    seen = set()  # Raising the original of a wrapped error makes the chain a circle.
    while error and error not in seen:
        seen.add(error)
        if isinstance(error, NoTemporaryFolderError):
            return True
        if isinstance(error, OSError) and error.errno in _ERRNOS:
            return True
        if getattr(error, "sqlite_errorcode", None) in _SQLITE_CODES:
            return True
        error = error.__cause__ or error.__context__
    return False


def is_trouble_of_the_system(error: sqlite3.Error) -> bool:
    """Such an error says nothing about the content of a file."""
    codes = sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_NOMEM
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in codes
