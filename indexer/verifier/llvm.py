"""One LLVM library, in a child process: asking it, and hearing what it says as it dies."""

import tempfile
from dataclasses import dataclass
from typing import Protocol

from indexer.processes.child import Child, Failure
from indexer.processes.scratch import temporary_folder
from indexer.verifier.library import Answer, Library, Request

MEMORY_BYTES = 4 * 2**30
SECONDS = 10
SECONDS_PER_MEGABYTE = 2
MAX_STDERR_BYTES = 16 * 2**20


@dataclass(frozen=True)
class Reply:
    answer: Answer | Failure
    stderr: str
    """LLVM writes its warnings and its fatal errors here."""


class Judge(Protocol):
    @property
    def reads_summaries(self) -> bool:
        """Only `llvm-as` can parse entries such as `^0 = module: ...`."""

    def ask(self, request: Request) -> Reply: ...

    def close(self) -> None: ...


def seconds_for(request: Request) -> float:
    return SECONDS + SECONDS_PER_MEGABYTE * len(request[1]) / 2**20


class Llvm:
    reads_summaries = False

    def __init__(self, library: Library) -> None:
        self._stderr = tempfile.TemporaryFile("a+b", buffering=0, dir=temporary_folder())  # noqa: SIM115
        self._child = Child[Request, Answer | Failure](
            library, MEMORY_BYTES, self._stderr.fileno(), ("version", b"")
        )

    def ask(self, request: Request) -> Reply:
        answer = self._child.call(request, seconds_for(request))
        stderr = b""
        if self._stderr.tell():
            self._stderr.seek(0)
            stderr = self._stderr.read(MAX_STDERR_BYTES)
            self._stderr.truncate(self._stderr.seek(0))
        return Reply(answer, stderr.decode(errors="replace"))

    def close(self) -> None:
        self._child.stop()
        self._stderr.close()
