"""One LLVM, in a child process: finding it, asking it, and hearing what it says as it dies."""

import shutil
import subprocess
import tempfile
from ctypes.util import find_library
from dataclasses import dataclass
from pathlib import Path

from indexer.errors import UserError
from indexer.processes.child import Child, Failure
from indexer.verifier.library import Answer, Library, Request

MEMORY_BYTES = 4 * 2**30
SECONDS = 10
SECONDS_PER_MEGABYTE = 2
MAX_STDERR_BYTES = 16 * 2**20

_FOLDERS = (
    "/usr/lib/llvm-{}/lib",
    "/usr/lib64/llvm{}/lib64",
    "/usr/lib/llvm{}/lib",
    "/opt/homebrew/opt/llvm@{}/lib",
    "/usr/local/opt/llvm@{}/lib",
)


@dataclass(frozen=True)
class Choice:
    """Which LLVM judges."""

    library: Library
    version: str


@dataclass(frozen=True)
class Reply:
    answer: Answer | Failure
    stderr: str
    """LLVM writes its warnings and its fatal errors here."""


class Llvm:
    def __init__(self, library: Library, seconds: float = SECONDS) -> None:
        self._seconds = seconds
        self._stderr = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115
        self._child = Child[Request, Answer | Failure](
            library, MEMORY_BYTES, self._stderr.fileno(), ("version", b"")
        )

    def ask(self, request: Request) -> Reply:
        seconds = self._seconds + SECONDS_PER_MEGABYTE * len(request[1]) / 2**20
        answer = self._child.call(request, seconds)
        stderr = b""
        if self._stderr.tell():
            self._stderr.seek(0)
            stderr = self._stderr.read(MAX_STDERR_BYTES)
            self._stderr.truncate(self._stderr.seek(0))
        return Reply(answer, stderr.decode(errors="replace"))

    def close(self) -> None:
        self._child.stop()
        self._stderr.close()


def choose_llvm(wanted: str | None) -> Choice:
    """`wanted` is a major version, the path of a libLLVM, or None for the one inside llvmlite."""
    library = Library(_find(wanted) if wanted else None)
    llvm = Llvm(library)
    try:
        answer = llvm.ask(("version", b"")).answer
    finally:
        llvm.close()
    if isinstance(answer, Failure):
        raise UserError(f"cannot use {library.path or 'llvmlite'} as LLVM: {answer.reason}")
    return Choice(library, answer.text)


def _find(wanted: str) -> str:
    if not wanted.isdecimal():
        if not Path(wanted).is_file():
            raise UserError(f"--llvm takes a major version or a libLLVM, and {wanted} is neither")
        return str(Path(wanted).resolve())
    folders = [folder.format(wanted) for folder in _FOLDERS]
    if config := shutil.which(f"llvm-config-{wanted}"):
        asked = subprocess.run([config, "--libdir"], capture_output=True, text=True, check=False)
        folders.insert(0, asked.stdout.strip())
    for folder in folders:
        for pattern in ("libLLVM.so*", "libLLVM-*.so*", "libLLVM.dylib"):
            for path in sorted(Path(folder).glob(pattern)):
                if path.is_file():
                    return str(path)
    if name := find_library(f"LLVM-{wanted}"):
        return name
    raise UserError(
        f"LLVM {wanted} was not found: install it (on Debian, llvm-{wanted}),"
        " or give --llvm the path of its libLLVM"
    )
