"""Running `llxr` as users do."""

import pickle
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

LLXR = Path(sys.executable).with_name("llxr")


def llxr(*arguments, **options):
    command = [LLXR, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


@contextmanager
def serving(*arguments, program=LLXR, **options):
    """Gives the server's address, without a final slash."""
    command = [program, "serve", "--port", "0", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as server:
        try:
            found = (re.match(r"Serving on (\S+)/", line) for line in server.stdout)
            yield next(filter(None, found))[1]
        finally:
            server.terminate()


class InProcess:
    """An executor that spares a test the start of workers, and lets it see their exceptions."""

    def map(self, task, items):
        task = pickle.loads(pickle.dumps(task))
        return ((item, task(item)) for item in items)
