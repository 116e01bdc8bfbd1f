"""An open index."""

from pathlib import Path

from indexer.caching import cached
from indexer.store.analyses import Analyses
from indexer.store.link_state import LinkState
from indexer.store.names import Names
from indexer.store.parts import File, Step
from indexer.store.shapes import Shapes
from indexer.store.sites import Sites
from indexer.store.snapshot import Snapshot
from indexer.store.summaries import Summaries
from indexer.store.text import Texts
from indexer.store.uses import Uses


class Index:
    """One generation. It keeps its answers, whatever becomes of the files that it was read from."""

    def __init__(self, snapshot: Snapshot, location: Path | None = None) -> None:
        """`location` is where another process can open it, or a later generation of it."""
        self.snapshot, self.location = snapshot, location
        manifest = snapshot.manifest
        self.settings, self.project = manifest.settings, manifest.settings.project
        self.generation, self.indexed = manifest.generation, manifest.indexed
        self.pending = manifest.pending
        self.file_by_id = snapshot.files.by_id

        self.texts = Texts(snapshot)
        self.analyses = Analyses(snapshot)
        self.sites = Sites(snapshot)
        self.uses = Uses(snapshot)
        self.names = Names(snapshot)
        self.shapes = Shapes(snapshot)
        self.link_state = LinkState(snapshot)
        self.summaries = Summaries(snapshot)

    @cached
    def files(self) -> list[File]:
        """In order of path."""
        return self.snapshot.files.in_order

    @cached
    def file_by_path(self) -> dict[str, File]:
        return self.snapshot.files.by_path

    def is_done(self, step: Step, file: File) -> bool:
        """Tells whether the step was done for the file's present text, at whatever version."""
        return self.snapshot.ledger.version(step, file.id) != 0
