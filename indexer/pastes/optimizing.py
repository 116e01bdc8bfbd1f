"""Runs one of LLVM's pipelines as `opt` does, and writes its log. Use a new process for each."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from indexer.languages.ir.respelling import in_ascii, triple_of
from indexer.languages.output.pass_logs.condensing import ENDING_LOOPS, condensed
from indexer.languages.output.pass_logs.log import TITLE
from indexer.processes.child import Failure
from indexer.tree.sources import printable_name
from indexer.verifier.choosing import Choice, opt_of

MAX_MODULE_SCOPE = 1_000_000
"""An LLVM before 20 shows all that a loop pass does only by printing the module for each pass.
That is asked for up to this product of a module's functions and its bytes."""

_OPTIONS = "-print-changed", f"-print-after={','.join(ENDING_LOOPS)}"
_FUNCTION_SCOPE, _FIRST_WITH_FUNCTION_SCOPE = "-print-loop-func-scope", 20
_PIECE_CHARACTERS = 2**16
_NO_MACHINE = "failed to create target machine"
_NO_TARGET = "for no target, so with generic costs"

Save = Callable[[str, IO[str]], Failure | None]
"""It takes what to say of the LLVM and the target, and what that LLVM prints."""


@dataclass(frozen=True)
class Optimization:
    level: int
    llvm: Choice | None = None
    """Its `opt` runs, if it has one. Otherwise the bundled LLVM does."""


def optimize(module: bytes, how: Optimization, log: Path, max_bytes: int) -> Failure | None:
    """Raises OSError if the log cannot be written whole."""
    text = in_ascii(module)
    if how.llvm and (opt := opt_of(how.llvm)):
        return _run_opt(opt, how.llvm, text, how.level, partial(_save, log, max_bytes))
    return _run_bundled(text, how.level, partial(_save, log, max_bytes))


def _run_opt(opt: Path, llvm: Choice, text: str, level: int, save: Save) -> Failure | None:
    options = list(_OPTIONS)
    if llvm.major >= _FIRST_WITH_FUNCTION_SCOPE:
        options.append(_FUNCTION_SCOPE)
    elif len(text) * f"\n{text}".count("\ndefine ") <= MAX_MODULE_SCOPE:
        options.append("-print-module-scope")
    command = [str(opt), f"-passes=default<O{level}>", "-disable-output", *options]
    target = f"for {triple}" if (triple := triple_of(text)) else _NO_TARGET
    with TemporaryFile("w+") as module:
        module.write(text)
        module.seek(0)
        printing: dict[str, Any] = {"stderr": subprocess.PIPE, "errors": "replace"}
        with subprocess.Popen(command, stdin=module, encoding="utf-8", **printing) as running:
            assert running.stderr
            said = []
            while (line := running.stderr.readline()) and not line.startswith("*** IR "):
                said.append(line.removeprefix(f"{opt}: "))
            if not line:
                faults = (each.strip() for each in said if not each.lower().startswith("warning"))
                return Failure(f"opt says: {next(faults, 'nothing')}")
            if any(_NO_MACHINE in each for each in said):
                target = f"{_NO_TARGET}: it lacks {triple}"
            title = printable_name(f"opt {llvm.version} at O{level} {target}")
            if failure := save(f"{title}\n{''.join(said)}{line.rstrip()}", running.stderr):
                running.kill()
                return failure
    return Failure(f"opt ended with status {running.returncode}") if running.returncode else None


def _run_bundled(text: str, level: int, save: Save) -> Failure | None:
    import llvmlite.binding as llvm

    llvm.initialize_all_targets()
    for option in (*_OPTIONS, _FUNCTION_SCOPE):
        llvm.set_option("llxr", option)
    try:
        module = llvm.parse_assembly(text)
        module.verify()
    except RuntimeError as error:
        return Failure(f"LLVM rejects the module: {str(error).strip().splitlines()[0]}")
    try:
        machine = llvm.Target.from_triple(module.triple).create_target_machine(
            opt=level, codemodel="default"
        )
        module.data_layout = module.data_layout or str(machine.target_data)
        target = f"for {module.triple}"
    except RuntimeError:  # The module names none, or one that this LLVM lacks.
        machine = None
        target = f"{_NO_TARGET}: it lacks {module.triple}" if module.triple else _NO_TARGET
    tuning = llvm.create_pipeline_tuning_options(speed_level=level)
    tuning.loop_vectorization = tuning.slp_vectorization = level > 1
    builder = llvm.create_pass_builder(machine, tuning)
    title = f"LLVM {'.'.join(map(str, llvm.llvm_version_info))} at O{level} {target}"
    with ThreadPoolExecutor(1) as thread:
        with _standard_error() as printed:
            saving = thread.submit(save, printable_name(title), printed)
            builder.getModulePassManager().run(module, builder)
        return saving.result()


@contextmanager
def _standard_error() -> Iterator[IO[str]]:
    """LLVM ignores a write that fails, so in a file of its own a full disk would cut the log."""
    reading, writing = os.pipe()
    os.dup2(writing, sys.stderr.fileno())
    os.close(writing)
    try:
        yield open(reading, encoding="utf-8", errors="replace")  # noqa: SIM115
    finally:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), sys.stderr.fileno())  # This ends the pipe.


def _save(log: Path, max_bytes: int, title: str, printed: IO[str]) -> Failure | None:
    with printed, log.open("wb") as file:
        pieces = iter(partial(printed.read, _PIECE_CHARACTERS), "")
        for dump in condensed(chain([f"{TITLE}{title}\n"], pieces)):
            file.write(dump.encode())
            if file.tell() > max_bytes:
                return Failure(f"the log of its passes is larger than {max_bytes >> 20} MiB")
    return None
