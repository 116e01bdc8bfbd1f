"""What is stored about a whole tree, and not about one file."""

from indexer.caching import cached
from indexer.model.findings import Finding, Verification, VerifierCheck
from indexer.store.analyses import Analyses
from indexer.store.parts import File, Part
from indexer.store.snapshot import Snapshot
from indexer.tree.checkout import Checkout

CHECKS, VERIFICATION, CHECKOUT, BORROWED = "checks", "verification", "checkout", "borrowed"


class Summaries:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    @cached
    def findings(self) -> dict[File, list[Finding]]:
        """The findings of each file that has some, in order of path."""
        files = sorted(self._snapshot.files_having(Part.FINDINGS), key=lambda file: file.path)
        return dict(zip(files, map(Analyses(self._snapshot).findings, files), strict=True))

    @cached
    def checks(self) -> list[VerifierCheck]:
        return self._snapshot.summary(CHECKS, list[VerifierCheck])

    @cached
    def verification(self) -> Verification:
        return self._snapshot.summary(VERIFICATION, Verification)

    @cached
    def checkout(self) -> Checkout:
        return self._snapshot.summary(CHECKOUT, Checkout)
