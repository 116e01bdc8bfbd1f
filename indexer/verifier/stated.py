"""Finds the version of LLVM that a tree says it is, or is built with."""

import re
from collections.abc import Iterator
from contextlib import suppress
from os.path import abspath
from pathlib import Path

from indexer.model.findings import StatedVersion
from indexer.tree.sources import decode, printable_name

_FILES = (
    "cmake/Modules/LLVMVersion.cmake",
    "CMakeLists.txt",
    "include/llvm/Config/llvm-config.h",
)
_STATEMENT = re.compile(
    r"^[ \t]*(?:set\s*\(\s*(?:BASE_LLVM_VERSION|LLVM_VERSION_MAJOR)|find_package\s*\(\s*LLVM"
    r'|#define LLVM_VERSION_MAJOR)\s+"?([1-9]\d?)\b(?![\d.]*\.\.\.)',
    re.MULTILINE | re.IGNORECASE,
)


def stated_version(path: Path, *, looks_inside: bool = True) -> StatedVersion | None:
    """It looks in the folder, perhaps in its own folders, and upwards to the checkout's root."""
    for base, folder in _folders(Path(abspath(path)), looks_inside):
        for file in (folder / name for name in _FILES):
            with suppress(OSError):
                if file.is_file() and (found := _STATEMENT.search(decode(file.read_bytes()) or "")):
                    return StatedVersion(int(found[1]), printable_name(str(file.relative_to(base))))
    return None


def _folders(path: Path, looks_inside: bool) -> Iterator[tuple[Path, Path]]:
    """Yields each after the folder from which its files are named."""
    for folder in (path, *path.parents):
        yield folder, folder
        with suppress(OSError):
            if folder == path and looks_inside:
                yield from ((path, inner) for inner in sorted(path.glob("*/")))
            if (folder / ".git").exists():
                return
