"""Whether a checkout's file is still the one that was indexed. Its content never leaves here."""

import os
import stat
from pathlib import Path

from indexer.store.parts import File, digest_of
from indexer.tree import sources


def differs_on_disk(folder: Path, file: File) -> bool:
    """`folder` must be resolved. A file that is gone differs, and so does one behind a link."""
    location = folder / sources.name_on_disk(file.path)
    if Path(os.path.realpath(location)) != location:
        return True
    try:
        status = location.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return True
    except OSError:  # Nothing is known of it.
        return False
    if not stat.S_ISREG(status.st_mode) or status.st_size != file.size:
        return True
    if (status.st_mtime_ns, status.st_ctime_ns) == (file.modified_ns, file.changed_ns):
        return False
    content = sources.read(sources.Source(file.path, str(location), file.size, 0, 0), file.size + 1)
    return isinstance(content, bytes) and digest_of(content) != file.digest
