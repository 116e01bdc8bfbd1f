"""Where two texts differ by git's account, so that a page has git's hunks and figures."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from app.queries.history.clone import SECONDS
from indexer.languages.output.sequences import Run
from indexer.model.lines import Lines
from indexer.tree.git import Git

_HUNK = re.compile(rb"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)
_FLAGS = (
    "--no-index",
    "--text",
    "--no-ext-diff",
    "--no-textconv",
    "--diff-algorithm=myers",
    "--indent-heuristic",
    "--unified=0",
    "--inter-hunk-context=0",
)


def gits_runs(old: str, new: str) -> list[Run]:
    """Git gets the decoded texts, so it counts their lines as a page does."""
    with TemporaryDirectory() as folder:
        for name, text in ("old", old), ("new", new):
            Path(folder, name).write_bytes(text.encode(errors="replace"))
        said = Git(Path(folder), SECONDS).run("diff", *_FLAGS, "old", "new", statuses=(0, 1))
    changes = [(_lines(*e[:2]), _lines(*e[2:])) for e in _HUNK.findall(said)]
    old_count, new_count = Lines(old).count, Lines(new).count
    runs: list[Run] = []
    old_done = new_done = 0
    for gone, come in [*changes, (range(old_count, old_count), range(new_count, new_count))]:
        if gone.start > old_done:
            runs.append((True, range(old_done, gone.start), range(new_done, come.start)))
        if gone or come:
            runs.append((False, gone, come))
        old_done, new_done = gone.stop, come.stop
    return runs


def _lines(first: bytes, count: bytes) -> range:
    """For no lines, a hunk names the one before."""
    size = int(count or b"1")
    start = int(first) - 1 if size else int(first)
    return range(start, start + size)
