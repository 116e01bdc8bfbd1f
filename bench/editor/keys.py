"""`python -m bench.editor.keys MODULE`: the memory and the wait while one types in a large file."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

import psutil

from bench.editor.client import Editor, editing
from bench.speed.table import duration

KEYS = 30
SECONDS_BETWEEN_KEYS = 0.15
SECONDS_BETWEEN_SAMPLES = 0.05


def resident_bytes(pid: int) -> int:
    """Counts the process and all that it has started."""
    server, total = psutil.Process(pid), 0
    for process in server, *server.children(recursive=True):
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total


def type_keys(editor: Editor, file: Path, text: str, keys: int) -> float:
    """Asks for the folds at each key, as editors do. Gives the wait after the last key."""
    for number in range(keys):
        time.sleep(SECONDS_BETWEEN_KEYS)
        started = time.perf_counter()
        editor.write(file, f"{text}; {'k' * number}")
        asked = editor.send("textDocument/foldingRange", {"textDocument": {"uri": file.as_uri()}})
    assert editor.answer_to(asked)["result"]
    editor.diagnostics(file)
    return time.perf_counter() - started


def main(file: Path) -> None:
    with editing(file.parent) as editor, ThreadPoolExecutor(1) as thread:
        for keys in 1, 1, KEYS, KEYS:
            typing, peak = thread.submit(type_keys, editor, file, file.read_text(), keys), 0
            while not wait([typing], SECONDS_BETWEEN_SAMPLES).done:
                peak = max(peak, resident_bytes(editor.pid))
            memory = f"peak {peak / 1e6:.0f} MB, then {resident_bytes(editor.pid) / 1e6:.0f} MB"
            print(f"{keys} more: {memory}; answered {duration(typing.result())} after the last")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve())
