"""Timing the tools that LLXR is compared with."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from bench.speed.table import duration, percentile
from bench.speed.workspace import Workspace

RIPGREP_SCANS = 9


@dataclass(frozen=True)
class IndexingPeers:
    gtags: float
    cindex: float

    @property
    def total(self) -> float:
        return self.gtags + self.cindex

    def __str__(self) -> str:
        return f"gtags {duration(self.gtags)} + cindex {duration(self.cindex)}"


def indexing_peers(space: Workspace) -> IndexingPeers:
    if space.reuse_peers and (saved := space.saved("peers", IndexingPeers)):
        return saved
    gtags = _seconds(space, "gtags", space.empty_folder("gtags"))
    return space.save("peers", IndexingPeers(gtags, _cindex(space)))


def ripgrep_scan(space: Workspace, words: list[str]) -> float:
    """The median, which leaves out the scan that reads the tree from the disk."""
    command = "rg", "--no-config", "--no-ignore", "--count", "--fixed-strings"
    scans = [_seconds(space, *command, word, ".", most_status=1) for word in words[:RIPGREP_SCANS]]
    return percentile(scans, 50)


def csearch_times(space: Workspace, words: list[str]) -> list[float]:
    if not _csearch_index(space).exists():
        _cindex(space)
    return [_seconds(space, "csearch", "-n", word, most_status=1) for word in words]


def _csearch_index(space: Workspace) -> Path:
    return space.folder / "csearchindex"


def _cindex(space: Workspace) -> float:
    return _seconds(space, "cindex", "-reset", space.tree)


def _seconds(space: Workspace, *command: str | Path, most_status: int = 0) -> float:
    environment = os.environ | {"CSEARCHINDEX": str(_csearch_index(space))}
    started = time.perf_counter()
    run = subprocess.run(
        command, cwd=space.tree, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    if not 0 <= run.returncode <= most_status:
        sys.exit(f"{command[0]} failed: {run.stderr.decode(errors='replace')}")
    return time.perf_counter() - started
