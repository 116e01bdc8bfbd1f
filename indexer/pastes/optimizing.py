"""Runs one of the bundled LLVM's pipelines. It sets options for good, so use a new process."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from indexer.processes.child import Failure

_OPTIONS = "-print-changed", "-print-loop-func-scope"
_PIECE_BYTES = 2**16


def optimize(module_text: str, level: int, log: Path, max_bytes: int) -> Failure | None:
    """Writes the log of the passes. Raises OSError if the log cannot be written whole."""
    import llvmlite.binding as llvm

    llvm.initialize_all_targets()
    for option in _OPTIONS:
        llvm.set_option("llxr", option)
    try:
        module = llvm.parse_assembly(module_text)
        module.verify()
    except RuntimeError as error:
        return Failure(f"LLVM rejects the module: {str(error).strip().splitlines()[0]}")
    try:
        target = llvm.Target.from_triple(module.triple)
    except RuntimeError:  # The module names none, or one that this LLVM lacks.
        target = llvm.Target.from_default_triple()
    builder = llvm.create_pass_builder(
        target.create_target_machine(), llvm.create_pipeline_tuning_options(speed_level=level)
    )
    # LLVM ignores a write that fails, so in a file of its own a full disk would cut the log unseen.
    reading, writing = os.pipe()
    os.dup2(writing, sys.stderr.fileno())
    os.close(writing)
    with ThreadPoolExecutor(1) as thread:
        saving = thread.submit(_save, reading, log, max_bytes)
        try:
            builder.getModulePassManager().run(module, builder)
        finally:
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), sys.stderr.fileno())  # This ends the pipe.
    return saving.result()


def _save(pipe: int, log: Path, max_bytes: int) -> Failure | None:
    with open(pipe, "rb") as printed, log.open("wb") as file:
        while piece := printed.read(_PIECE_BYTES):
            file.write(piece)
            if file.tell() > max_bytes:
                return Failure(f"the log of its passes is larger than {max_bytes >> 20} MiB")
    return None
