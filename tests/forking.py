"""Runs `llxr` in a fork of a process that has imported LLXR, which saves each command a second."""

import multiprocessing
import os
import sys
import tempfile
from pathlib import Path
from subprocess import CompletedProcess, TimeoutExpired

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(
    [
        "pytest",  # Each fork imports the main module again.
        "app.cli",
        "app.commands.check",
        "app.commands.dump",
        "app.commands.index",
        "app.commands.search",
        "indexer.store.schema",
    ]
)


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


def _run(arguments, cwd, environment, outputs):
    from app.cli import main

    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None
    for descriptor, output in enumerate(outputs, 1):
        with output.open("wb") as file:
            os.dup2(file.fileno(), descriptor)
    sys.argv = ["llxr", *arguments]
    main()
