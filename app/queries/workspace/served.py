"""One index file that a server follows, and the generation of it that is open."""

from dataclasses import dataclass
from pathlib import Path

from app.queries.workspace.project import Project
from indexer.store.chain import Chain, Stamp, stamp_of
from indexer.store.open import open_chain, readable_at
from indexer.store.reader import Index


@dataclass(frozen=True)
class Served:
    path: Path
    seen: tuple[Stamp, ...]
    """What `look` gave when it was last opened, or when that failed."""
    chain: Chain | None = None
    project: Project | None = None

    def look(self) -> tuple[Stamp, ...]:
        """The path may be a link, which can be turned to another file."""
        return stamp_of(self.path), *(self.chain.look() if self.chain else ())

    def reopened(self, copies: Path | None, *, is_own: bool) -> "Served":
        """A server that indexes a tree itself never shows the tree whose index that replaces."""
        stamp = stamp_of(self.path)
        is_same_file = self.chain and self.chain.path == self.path.resolve()
        chain = open_chain(self.path, copies, self.chain if is_same_file else None)
        snapshot = chain.head if is_own and chain.is_of_another_tree else chain.served
        project = self.project
        if not project or project.index.snapshot is not snapshot:
            index = Index(snapshot, readable_at(self.path, copies))
            project = Project(index, kept=project.kept if project else None)
        return Served(self.path, (stamp, *chain.stamps), chain, project)

    def after_failure(self, seen: tuple[Stamp, ...]) -> "Served":
        """What was open stays, unless its file was changed in place, which spoils it."""
        before, now = self.chain.links[0].stamp if self.chain else None, seen[0]
        if not self.chain or (before and now and before != now and before[0] == now[0]):
            return Served(self.path, seen[:1])
        return Served(self.path, seen, self.chain, self.project)
