"""Running `llxr` as users do."""

import pickle
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from tests.forking import run_forked

LLXR = Path(sys.executable).with_name("llxr")


def llxr(*arguments, cwd=None, **options):
    """Runs a command to its end, in a fork and without workers.

    Given any option for `subprocess.run`, such as `env=os.environ`, it starts the real program.
    """
    words = list(map(str, arguments))
    if not options:
        return run_forked(words, cwd, timeout=120)
    command = [LLXR, *words]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, cwd=cwd, **options)


@contextmanager
def serving(*arguments, program=LLXR, **options):
    """Gives the server's address, without a final slash, once it has indexed any tree."""
    command = [program, "serve", "--port", "0", *map(str, arguments)]
    with running(command, **options) as server:
        yield address_of(server)


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def address_of(server):
    address, is_indexing = None, False
    for line in server.stdout:
        is_indexing = line.startswith("Indexing ") or (
            is_indexing and not line.startswith("Indexed ")
        )
        address = address or re.match(r"Serving on (\S+)/", line)
        if address and not is_indexing:
            return address[1]
    raise AssertionError("the server has ended")


def eventually(condition, seconds=60):
    """Its first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.02)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


class InProcess:
    """An executor that spares a test the start of workers, and lets it see their exceptions."""

    is_local = True

    def map(self, task, items):
        task = pickle.loads(pickle.dumps(task))
        return ((item, task(item)) for item in items)

    def ask_other_machines(self, function, *arguments):
        return []
