"""`llxr serve` on a loopback port, and a client that times it."""

import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import psutil

from bench.speed.cost import LLXR
from bench.speed.table import MB, Row, megabytes, memory_row

HOST = "127.0.0.1"


@dataclass(frozen=True)
class Server:
    pid: int
    port: int

    @property
    def _processes(self) -> list[psutil.Process]:
        parent = psutil.Process(self.pid)
        return [parent, *parent.children()]

    def peaks(self) -> list[int]:
        """The most memory that each of its processes has had."""
        reports = (Path(f"/proc/{each.pid}/status").read_text() for each in self._processes)
        return [1024 * int(n) for each in reports for n in re.findall(r"VmHWM:\s*(\d+)", each)]

    def memory_row(self, when: str) -> Row:
        row = memory_row(f"Peak memory of a server process, {when}", max(self.peaks()), 400 * MB)
        return replace(row, note=f"{megabytes(sum(self.peaks()))} in all")

    def wait_until_idle(self) -> None:
        """Its workers open the index after it has announced itself."""
        before = -1.0
        while (now := sum(sum(e.cpu_times()[:2]) for e in self._processes)) > before + 0.05:
            before = now
            time.sleep(0.5)


@contextmanager
def serving(db: Path, llxr: Path = LLXR, *flags: str) -> Iterator[Server]:
    command = [str(llxr), "serve", "--db", str(db), "--host", HOST, "--port", "0", *flags]
    log = subprocess.DEVNULL  # Requests are logged, as they are for users, but not shown.
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as process:
        try:
            assert process.stdout
            if not (found := re.match(r"Serving on \S+:(\d+)/", process.stdout.readline())):
                sys.exit("llxr serve did not start")
            server = Server(process.pid, int(found[1]))
            server.wait_until_idle()
            yield server
        finally:
            process.terminate()


@dataclass(frozen=True)
class Answer:
    url: str
    seconds: float
    error: str | None
    body: bytes = b""


class Client:
    """Keeps its connection open, as a browser does."""

    def __init__(self, server: Server) -> None:
        self._connection = HTTPConnection(HOST, server.port, timeout=60)

    def get(self, url: str, posted: bytes | None = None) -> Answer:
        started, body = time.perf_counter(), b""
        try:
            self._connection.request("POST" if posted else "GET", url, posted)
            response = self._connection.getresponse()
            body = response.read()
            error = None if response.status in (200, 201) else f"status {response.status}"
        except (OSError, HTTPException) as failure:
            self.close()
            error = repr(failure)
        return Answer(
            url, time.perf_counter() - started, error, body if url.startswith("/api/") else b""
        )

    def close(self) -> None:
        self._connection.close()
