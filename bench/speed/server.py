"""`llxr serve` on a loopback port, and a client that times it."""

import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from bench.speed.cost import LLXR
from bench.speed.table import MB, Row, memory_row

HOST = "127.0.0.1"


@dataclass(frozen=True)
class Server:
    pid: int
    port: int

    def memory_row(self, when: str) -> Row:
        status = Path(f"/proc/{self.pid}/status").read_text()
        (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", status)
        return memory_row(f"Server's peak memory, {when}", int(kilobytes) * 1024, 400 * MB)


@contextmanager
def serving(db: Path) -> Iterator[Server]:
    command = [str(LLXR), "serve", "--db", str(db), "--host", HOST, "--port", "0"]
    log = subprocess.DEVNULL  # Requests are logged, as they are for users, but not shown.
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as process:
        try:
            assert process.stdout
            if not (found := re.match(r"Serving on \S+:(\d+)/", process.stdout.readline())):
                sys.exit("llxr serve did not start")
            yield Server(process.pid, int(found[1]))
        finally:
            process.kill()


@dataclass(frozen=True)
class Answer:
    url: str
    seconds: float
    error: str | None


class Client:
    """Keeps its connection open, as a browser does."""

    def __init__(self, server: Server) -> None:
        self._connection = HTTPConnection(HOST, server.port, timeout=60)

    def get(self, url: str) -> Answer:
        started = time.perf_counter()
        try:
            self._connection.request("GET", url)
            response = self._connection.getresponse()
            response.read()
            error = None if response.status == 200 else f"status {response.status}"
        except (OSError, HTTPException) as failure:
            self.close()
            error = repr(failure)
        return Answer(url, time.perf_counter() - started, error)

    def close(self) -> None:
        self._connection.close()
