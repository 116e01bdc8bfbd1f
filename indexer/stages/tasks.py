"""The work that is done for each file, in the workers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from heapq import merge
from operator import itemgetter

from indexer.caching import cached
from indexer.languages.linking.own import link_own
from indexer.languages.linking.surroundings import Oracle
from indexer.languages.linking.table import Table, build_table
from indexer.model.records import Analysis, Linked, Spans
from indexer.registry import Linker, Linking, Preprocessing, language_of_symbols, recognize
from indexer.stages.read import offers_of, read_file
from indexer.store import encoding
from indexer.store.encoding import encode
from indexer.store.pack import PackedFile, PackedLinks, pack_file, pack_links, unpack_link_input
from indexer.tree.packed import LIKELY_RATIO, is_packed
from indexer.tree.sources import MAX_FILE_BYTES, MAX_LINE_CHARACTERS, Source, decode, overlong_line
from indexer.verifier.choosing import Choice
from indexer.verifier.verify import Verifier

_PATH = itemgetter(0)


@dataclass(frozen=True)
class Loaded:
    source: Source
    content: bytes
    path = property(lambda self: self.source.path)

    @property
    def size(self) -> int:
        """It stands for the work that the file will be."""
        return min(
            len(self.content) * (LIKELY_RATIO if is_packed(self.content) else 1), MAX_FILE_BYTES
        )


@dataclass(frozen=True)
class PackedTable:
    """A table as the index stores it. It travels so, since building it is quicker than pickling."""

    files: dict[str, bytes] = field(default_factory=dict)
    """The encoded exports or offers of each file, by its path."""
    borrowed: Sequence[dict[str, dict[str, bytes]]] = ()
    further: Table = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.files or any(self.borrowed))

    def unpacked(self) -> Table:
        others = sorted((each for some in self.borrowed for each in some.items()), key=_PATH)
        table = build_table(merge(decoded(sorted(self.files.items())), others, key=_PATH))
        table.update(self.further)
        return table


def decoded(files: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, dict[str, bytes]]]:
    return ((path, encoding.decode(blob, dict[str, bytes])) for path, blob in files)


def scan_file(loaded: Loaded) -> dict[str, bytes]:
    """Gives what the file offers to the analyses of others."""
    text = decode(loaded.content)
    return offers_of(loaded.path, text, recognize(loaded.path, text)) if text else {}


def oracles_of(offers: PackedTable) -> Callable[[Preprocessing], Oracle]:
    """Languages that are preprocessed alike share an oracle, and what it remembers."""
    return cache(lambda preprocessing: preprocessing.oracle(offers.unpacked()))


@dataclass(frozen=True)
class AnalyzeFile:
    llvm: Choice
    verify: bool = True
    stated: int | None = None
    """The major version of LLVM that the tree says it is for."""
    offers: PackedTable = field(default_factory=PackedTable, repr=False)

    @cached
    def _oracles(self) -> Callable[[Preprocessing], Oracle]:
        return oracles_of(self.offers)

    @cached
    def _verifier(self) -> Verifier:
        return Verifier(self.llvm, self.stated)

    def __call__(self, loaded: Loaded) -> PackedFile:
        path, content = loaded.source.path, loaded.content
        if loaded.size > MAX_LINE_CHARACTERS and (line := overlong_line(decode(content) or "")):
            reason = f"line {line:,} has more than {MAX_LINE_CHARACTERS:,} characters"
            return keep_text_only(loaded, f"not analyzed: {reason}")
        read = read_file(path, content, self._verifier, verify=self.verify, oracles=self._oracles)
        name = read.language.name
        linked = (
            None
            if read.language.linking
            else link_own(path, language_of_symbols(name), read.analysis)
        )
        packed = pack_file(name, content, read.text, read.analysis, linked, read.findings)
        if read.asked is None:
            return packed
        offers = offers_of(path, read.text, read.language) | read.analysis.offers
        return replace(packed, surroundings=(encode(offers), encode(read.asked)))


def keep_text_only(loaded: Loaded, problem: str) -> PackedFile:
    """Packs a file that cannot be analyzed, so that it can still be read and searched."""
    text = decode(loaded.content)
    analysis = Analysis(Spans.from_flat([]), problem=problem)
    language = recognize(loaded.source.path, text).name
    return pack_file(language, loaded.content, text or "", analysis, Linked(), [])


@dataclass(frozen=True)
class Waiting:
    """A file that waits for its links."""

    file: int
    path: str
    language: str
    targets: bytes
    questions: bytes

    @property
    def size(self) -> int:
        # Roughly the size of the source that these came from.
        return 4 * (len(self.targets) + len(self.questions))


@dataclass(frozen=True)
class LinkFile:
    linking: Linking
    table: PackedTable

    @cached
    def _linker(self) -> Linker:
        return self.linking.linker(self.table.unpacked())

    def __call__(self, waiting: Waiting) -> PackedLinks:
        targets, unlinked = unpack_link_input(waiting.targets, waiting.questions)
        linked = self._linker.link(waiting.path, targets, unlinked.questions)
        return pack_links(targets, unlinked, linked)


def leave_unlinked(waiting: Waiting, problem: str) -> PackedLinks:
    targets, unlinked = unpack_link_input(waiting.targets, waiting.questions)
    return pack_links(targets, unlinked, Linked(problem=problem))
