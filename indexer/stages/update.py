"""Analyzes and links the files that are new to a draft, and the others that they outdate."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from itertools import chain

from indexer.languages.linking.surroundings import Asked, is_outdated
from indexer.languages.linking.table import changed_names, table_of_some
from indexer.processes.child import FAULT, Failure
from indexer.processes.pool import Executor
from indexer.registry import (
    LANGUAGES,
    LINKINGS,
    is_fragment,
    language_named,
    may_be_preprocessed,
    not_for_fragments,
)
from indexer.stages import tasks as stages
from indexer.stages.changes import RETRIED
from indexer.stages.tasks import PackedTable, decoded
from indexer.stages.used_projects import (
    Borrowed,
    Digests,
    Exports,
    UsedIndexes,
    differing,
    digests_of,
)
from indexer.store.encoding import decode, encode
from indexer.store.reader import File
from indexer.store.writer import Writer
from indexer.tree.sources import Source

Progress = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]
"""Given a stage's name and its amount of work, gives a function to call with each amount done."""

Encoded = dict[str, bytes]
"""The exports or the offers of each file, by its path, as they are stored."""


@dataclass(frozen=True)
class Workers:
    executor: Executor
    analyze_file: stages.AnalyzeFile
    progress: Progress


class Update:
    """Make it before any file is removed from the draft. Then call `analyze`, and then `link`."""

    def __init__(
        self,
        writer: Writer,
        workers: Workers,
        read: Callable[[Source], bytes | None],
        kept: Sequence[tuple[File, Source]] = (),
        used: UsedIndexes | None = None,
        digests: dict[str, Digests] | None = None,
    ) -> None:
        """`kept` are the files of the draft that have not changed. `digests` are the last run's."""
        self._used, self._old_digests = used, digests or {}
        self.digests: dict[str, Digests] = {}
        """They stand for what this run has borrowed from the used indexes."""
        self._writer, self._workers, self._read, self._kept = writer, workers, read, kept
        self._retried: Container[str] = ()
        self._old_offers = writer.offers()
        self._old_exports = writer.exports(), writer.link_exports()

    def analyze(self, added: list[Source], retried: Container[str] = ()) -> int:
        """Gives the number of files that were analyzed."""
        self._retried = retried
        scanned, count = self._scan(added), 0
        borrowed = self._borrow(scanned | self._writer.offers()).offers if self._used else {}
        changed = self._changed_outside("offers", borrowed)
        for are_fragments in (False, True):
            offers = scanned | self._writer.offers()
            table = PackedTable(offers, [borrowed])
            names = changed | _changed(self._old_offers, offers) if self._kept else set()
            names = names if are_fragments else not_for_fragments(names)
            kept = [e for e in self._kept if names and is_fragment(e[0].path) == are_fragments]
            outdated = self._outdated(kept, table, names) if kept else []
            self._writer.remove_files([file for file, _ in outdated])
            sources = [source for source in added if is_fragment(source.path) == are_fragments]
            if sources := sources + [source for _, source in outdated]:
                stage = "Analyzing fragments" if are_fragments else "Analyzing"
                count += self._analyze(stage, sources, table)
        return count

    def _borrow(self, own: Encoded) -> Borrowed:
        return self._used.borrow(dict(decoded(own.items()))) if self._used else Borrowed()

    def _changed_outside(self, sort: str, *borrowed: Exports) -> set[str]:
        self.digests[sort] = digests_of(borrowed)
        return differing(self._old_digests.get(sort, {}), self.digests[sort])

    def _load(self, sources: Iterable[Source]) -> Iterator[stages.Loaded]:
        for source in sources:
            if (content := self._read(source)) is not None:
                yield stages.Loaded(source, content)

    def _scan(self, added: list[Source]) -> Encoded:
        sources = [source for source in added if may_be_preprocessed(source.path)]
        scanned: Encoded = {}
        if sources:
            with self._workers.progress("Scanning", len(sources)) as advance:
                for loaded, offers in self._workers.executor.map(
                    stages.scan_file, self._load(sources)
                ):
                    # A file that fails here will fail in its analysis too, and say so.
                    if offers and not isinstance(offers, Failure):
                        scanned[loaded.path] = encode(offers)
                    advance(1)
        return scanned

    def _outdated(
        self, kept: list[tuple[File, Source]], table: PackedTable, changed: set[str]
    ) -> list[tuple[File, Source]]:
        oracles, asked = stages.oracles_of(table), self._writer.asked()
        words = self._writer.names_by_file(changed)
        return [
            (file, source)
            for file, source in kept
            if file.path in asked
            and (how := language_named(file.language).preprocessing)
            and is_outdated(
                oracles(how), file.path, decode(asked[file.path], Asked), words.get(file.id, ())
            )
        ]

    def _analyze(self, stage: str, sources: list[Source], offers: PackedTable) -> int:
        task, count = self._workers.analyze_file, 0
        task = replace(task, offers=offers) if offers else task  # The same task keeps its LLVM.
        with self._workers.progress(stage, sum(source.size for source in sources)) as advance:
            for loaded, packed in self._workers.executor.map(task, self._load(sources)):
                if isinstance(packed, Failure):
                    packed = stages.keep_text_only(
                        loaded, f"not analyzed: {self._why(packed, loaded.path)}"
                    )
                self._writer.add_file(loaded.source, packed)
                count += 1
                advance(loaded.source.size)
        return count

    def _why(self, failure: Failure, path: str) -> str:
        """A fault in LLXR would only happen again."""
        is_final = path in self._retried or failure.reason.startswith(f"{FAULT}:")
        return failure.reason + ("" if is_final else RETRIED)

    def link(self) -> list[str]:
        """Links the files that wait for it or are outdated, and gives the language of each."""
        writer, linked = self._writer, []
        old_exports, old_generated = self._old_exports
        changed = _changed(old_exports, writer.exports()) if self._kept else set()
        borrowed = self._borrow(writer.exports()) if self._used else Borrowed()
        outside = self._changed_outside("exports", *borrowed.exports.values(), borrowed.generated)
        changed |= outside if self._kept else set()
        generated: Encoded = {}
        for linking in LINKINGS:
            languages = [each.name for each in LANGUAGES if each.linking is linking]
            writer.unlink(changed, languages)
            if files := writer.unlinked(languages):
                made = {} if linking is LINKINGS[0] else borrowed.generated
                own = writer.exports(languages) | generated
                table = PackedTable(own, [borrowed.exports.get(linking, {}), made])
                if linking.borrows:
                    others = (each for some in borrowed.exports.values() for each in some.items())
                    every = chain(decoded(sorted(writer.exports().items())), others)
                    table = replace(table, further=table_of_some(every, linking.borrows))
                self._link(stages.LinkFile(linking, table), files)
                linked += [language for _, _, language in files]
            generated = writer.link_exports()
            changed |= _changed(old_generated, generated) if self._kept else set()
        return linked

    def _link(self, task: stages.LinkFile, files: list[tuple[int, str, str]]) -> None:
        writer = self._writer
        work = (stages.Waiting(*file, *writer.link_input(file[0])) for file in files)
        with self._workers.progress("Linking", len(files)) as advance:
            for waiting, packed in self._workers.executor.map(task, work):
                if isinstance(packed, Failure):
                    packed = stages.leave_unlinked(
                        waiting, f"not linked: {self._why(packed, waiting.path)}"
                    )
                writer.add_links(waiting.file, packed, waiting.language)
                advance(1)


def _changed(old: Encoded, new: Encoded) -> set[str]:
    gone, come = old.items() - new.items(), new.items() - old.items()
    return changed_names(dict(decoded(gone)), dict(decoded(come)))
