"""Runs `llxr` in a fork of a process that has imported LLXR, and lets it do without workers.

That saves each command two seconds. See `tests.forked` for the other side.
"""

import multiprocessing
import os
import tempfile
from pathlib import Path
from subprocess import CompletedProcess, TimeoutExpired

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(["pytest", "tests.forked"])  # Each fork imports pytest's script.


def run_forked(arguments, cwd, timeout):
    """Gives what `subprocess.run` would, with the output captured as text."""
    with tempfile.TemporaryDirectory() as folder:
        outputs = Path(folder, "stdout"), Path(folder, "stderr")
        given = arguments, cwd or os.getcwd(), dict(os.environ), outputs
        process = _context.Process(target=_run, args=given)
        process.start()
        try:
            process.join(timeout)
            if process.exitcode is None:
                raise TimeoutExpired(arguments, timeout)
        finally:
            process.kill()
        return CompletedProcess(arguments, process.exitcode, *map(Path.read_text, outputs))


def _run(*given):
    from tests.forked import run_command

    run_command(*given)
