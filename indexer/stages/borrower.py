"""Takes what a run needs from the used projects, and marks what a change there outdates."""

from collections.abc import Callable, Sequence

from indexer.registry import LINKINGS, Linking
from indexer.stages.outdating import doubt_all, unlink
from indexer.stages.publishing import Publisher
from indexer.stages.used_projects import (
    Borrowed,
    Digests,
    Exports,
    UsedIndexes,
    differing,
    digests_of,
)
from indexer.store.batch import Batch
from indexer.store.link_state import Told, told_in
from indexer.store.reader import Index
from indexer.store.summaries import BORROWED


class Borrower:
    """Offers can be borrowed once all files are scanned, and exports once they are analyzed."""

    def __init__(self, publisher: Publisher, used: Sequence[Index]) -> None:
        self._publisher = publisher
        self._used = UsedIndexes(used, publisher.head.files.by_path if used else ())
        self._borrowed = Borrowed()
        self.offers: Exports = {}

    def borrow_offers(self) -> None:
        self.offers = self._borrow_for(Told.OFFERS).offers
        self._note("offers", digests_of([self.offers]), lambda batch, names: doubt_all(batch))

    def borrow_exports(self) -> None:
        borrowed = self._borrowed = self._borrow_for(Told.EXPORTS)
        self._note("exports", digests_of([*borrowed.exports.values(), borrowed.generated]), unlink)
        self._publisher.has_borrowed = True

    def exports_for(self, linking: Linking) -> list[Exports]:
        """It follows `tables.shelves_of`."""
        exports, takes = self._borrowed.exports, linking.borrows
        found = [exports.get(linking, {})]
        if linking is not LINKINGS[0]:
            found.append(self._borrowed.generated)
        for other, files in exports.items():
            if takes and other is not linking:
                found.append(
                    {path: {n: own[n] for n in filter(takes, own)} for path, own in files.items()}
                )
        return found

    def _borrow_for(self, sort: Told) -> Borrowed:
        if not self._used:
            return Borrowed()
        stored = Index(self._publisher.head).link_state.stored(sort)
        return self._used.borrow({file.path: told_in(blob) for file, blob in stored})

    def _note(
        self, sort: str, digests: Digests, outdate: Callable[[Batch, set[str]], None]
    ) -> None:
        known = self._publisher.head.summary(BORROWED, dict[str, Digests])
        if changed := differing(known.get(sort, {}), digests):
            with self._publisher.batch() as batch:
                outdate(batch, changed)
                batch.set_summary(BORROWED, known | {sort: digests})
