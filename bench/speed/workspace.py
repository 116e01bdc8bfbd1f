"""The tree under test, and the folder that holds all that a run writes."""

import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import TypeVar

import msgspec

from indexer.caching import cached
from indexer.tree.sources import Source
from indexer.tree.walk import walk

Figures = TypeVar("Figures")


@dataclass(frozen=True)
class Workspace:
    tree: Path
    folder: Path
    db: Path
    """The index that is served."""
    seed: int
    queries: int
    load_seconds: float
    pause_seconds: float
    module_megabytes: float
    reuse_peers: bool
    verify_sample: bool
    release: Path | None
    """The `llxr` command of another install."""

    @cached
    def sources(self) -> list[Source]:
        found = (each for each in walk(self.tree, own_files=()) if isinstance(each, Source))
        return sorted(found, key=lambda source: source.path)

    def chance(self, purpose: str) -> Random:
        """A part draws the same things whichever other parts run."""
        return Random(f"{self.seed} {purpose}")

    def empty_folder(self, name: str) -> Path:
        folder = self.folder / name
        if folder.exists():
            shutil.rmtree(folder)
        folder.mkdir()
        return folder

    def copy(self, name: str, sources: Iterable[Source]) -> Path:
        """Not by hard links: making one alters the original's ctime, which indexes record."""
        root = self.empty_folder(name) / self.tree.name
        for source in sources:
            (root / source.path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self.tree / source.path, root / source.path)
        return root

    def save(self, name: str, figures: Figures) -> Figures:
        encoded = msgspec.json.format(msgspec.json.encode(figures))
        (self.folder / f"{name}.json").write_bytes(encoded)
        return figures

    def saved(self, name: str, shape: type[Figures]) -> Figures | None:
        file = self.folder / f"{name}.json"
        return msgspec.json.decode(file.read_bytes(), type=shape) if file.exists() else None

    def saved_or(self, name: str, shape: type[Figures], measure: Callable[[], Figures]) -> Figures:
        return self.saved(name, shape) or self.save(name, measure())
