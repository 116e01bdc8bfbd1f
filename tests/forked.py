"""What the process that forks for `tests.forking` prepares. No test imports it."""

import os
import sys
import tempfile
from importlib import import_module

from app.cli import main
from indexer.processes import pool
from indexer.store.schema import statements_of_schema
from indexer.verifier.choosing import choose_llvm

for command in ("check", "dump", "index", "search"):
    import_module(f"app.commands.{command}")
statements_of_schema()
choose_llvm(None)
pool.LocalPool.map = pool.InProcess.map


def run_command(arguments, cwd, environment, outputs):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None
    for descriptor, output in enumerate(outputs, 1):
        with output.open("wb") as file:
            os.dup2(file.fileno(), descriptor)
    sys.argv = ["llxr", *arguments]
    main()
