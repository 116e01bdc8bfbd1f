"""Finding the user's libclang."""

import os
import re
from dataclasses import dataclass
from glob import glob
from pathlib import Path

from indexer.errors import UserError
from indexer.languages.cpp.compiled.libclang import version_of
from indexer.processes.child import Child, Failure

_FOLDERS = (
    "/usr/lib/llvm-*/lib",
    "/usr/lib*/llvm*/lib*",
    "/usr/lib/llvm/*/lib*",
    "/usr/lib/*-linux-*",
    "/usr/lib*",
    "/usr/local/lib",
    "/usr/local/opt/llvm*/lib",
    "/opt/homebrew/opt/llvm*/lib",
    "/Library/Developer/CommandLineTools/usr/lib",
)
_LIBRARY = re.compile(r"libclang(-[\d.]+)?\.(so[\d.]*|dylib)")
_MAJOR_VERSION = re.compile(r"(?:llvm[-@/]?|libclang-|\.so\.)(\d\d)")
_ADVICE = (
    "install it (Debian and Ubuntu: apt install libclang-dev; Fedora: dnf install clang-devel;"
    " macOS: brew install llvm), or set LLXR_LIBCLANG to the library's path"
)


@dataclass(frozen=True)
class Installed:
    path: str
    version: str

    @property
    def flags(self) -> tuple[str, ...]:
        major = re.search(r"\d+", self.version)
        folder = major and resource_folder(self.path, major[0])
        return ("-resource-dir", folder) if folder else ()


def find_libclang() -> Installed:
    """Finds the library that LLXR_LIBCLANG names, or else the newest, and checks that it loads."""
    path = os.environ.get("LLXR_LIBCLANG") or _newest()
    if not path:
        raise UserError(f"--compile-commands needs libclang: {_ADVICE}")
    child = Child[str, str | Failure](version_of)
    try:
        version = child.call(path, seconds=60)
    finally:
        child.stop()
    if isinstance(version, Failure):
        raise UserError(f"cannot load libclang from {path} ({version.reason}): {_ADVICE}")
    return Installed(path, version)


def resource_folder(library: str, major: str) -> str | None:
    """Finds Clang's own headers, such as stddef.h. Only Debian's libclang knows where they are."""
    real = Path(os.path.realpath(library)).parent
    folders = (real, Path(library).parent, real.parent / "lib", real.parent / f"llvm-{major}/lib")
    found = (each for folder in folders for each in sorted(folder.glob(f"clang/{major}*/include")))
    return next((str(each.parent) for each in found), None)


def _newest() -> str | None:
    found = [
        path
        for folder in _FOLDERS
        for path in sorted(glob(f"{folder}/libclang*"))
        if _LIBRARY.fullmatch(os.path.basename(path)) and os.path.exists(path)
    ]
    return max(found, key=_major_version, default=None)


def _major_version(path: str) -> int:
    return max(map(int, _MAJOR_VERSION.findall(os.path.realpath(path))), default=0)
