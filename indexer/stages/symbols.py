"""The stage that finds names, and what each means. It has four steps.

Take `#define N 4` in `a.h`, which `b.cpp` includes:

1. `scan` finds that `a.h` *offers* the macro `N`, and that `b.cpp` includes `a.h`.
2. `Analyze` reads `b.cpp`. It asks the offers about `N`, and remembers a digest of the answer.
3. If `a.h` is edited, `CheckSurroundings` asks again. Another answer means another analysis.
4. `Link` looks each name up in the files' *exports*. The index keeps which names those were, so
   `b.cpp` is linked again only if one of them is exported differently.

A language without a linker settles all its names alone, within `Analyze`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from msgspec import Struct

from indexer.caching import cached
from indexer.languages.linking.own import link_own
from indexer.languages.linking.surroundings import Asked, Asking, Oracle, is_outdated
from indexer.model.lines import Lines
from indexer.model.records import Analysis
from indexer.registry import Linker, Linking, Preprocessing, language_named, language_of_symbols
from indexer.stages.read import analyze, offers_of
from indexer.stages.stored_file import StoredFile
from indexer.stages.tables import TableSource
from indexer.store.analyses import add_analysis
from indexer.store.columns import Targets
from indexer.store.encoding import decode, encode
from indexer.store.link_state import Told, add_asked, add_told
from indexer.store.links import Unlinked, pack_links, unlinked_of
from indexer.store.parts import File, Packed, Part, Problem, Step
from indexer.store.reader import Index
from indexer.store.shapes import pack_shapes
from indexer.tree.sources import MAX_LINE_CHARACTERS, overlong_line


def scan(file: StoredFile) -> list[Packed]:
    packed = Packed(Step.OFFERS)
    offers = offers_of(file.path, file.text.unpacked(), language_named(file.language))
    add_told(packed, Told.OFFERS, offers)
    return [packed]


@dataclass(frozen=True)
class _WithOffers:
    offers: TableSource

    @cached
    def _oracle_for(self) -> Callable[[Preprocessing], Oracle]:
        """Languages that are preprocessed alike share an oracle, and what it remembers."""
        offers = self.offers
        return cache(lambda preprocessing: preprocessing.oracle(offers.table()))


@dataclass(frozen=True)
class Analyze(_WithOffers):
    """The shapes come with the analysis, since by themselves they would need a second parse."""

    def __call__(self, file: StoredFile) -> list[Packed]:
        language, text = language_named(file.language), file.text.unpacked()
        if line := overlong_line(text):
            reason = f"line {line:,} has more than {MAX_LINE_CHARACTERS:,} characters"
            return unanalyzed(Problem(Step.ANALYSIS, f"not analyzed: {reason}"))
        how = language.preprocessing
        asking = Asking(self._oracle_for(how), file.path) if how else None
        return _pack_analysis(file, text, analyze(file.path, text, language, asking), asking)


def unanalyzed(problem: Problem) -> list[Packed]:
    """The file can still be read and searched."""
    later = (Step.SURROUNDINGS, Step.LINKS, Step.SHAPES)
    return [Packed(Step.ANALYSIS, problem=problem), *map(Packed, later)]


def _pack_analysis(
    file: StoredFile, text: str, analysis: Analysis, asking: Asking | None
) -> list[Packed]:
    packed = Packed(Step.ANALYSIS)
    steps = [packed, pack_shapes(analysis.dataflows)]
    if analysis.problem:
        packed.problem = Problem(Step.ANALYSIS, analysis.problem)
    add_analysis(packed, analysis.spans, analysis.targets, analysis.scopes)
    packed.readable = [(name, *forms) for name, forms in analysis.readable.items()]
    unlinked = unlinked_of(analysis, Lines(text))
    if language_named(file.language).linking:
        add_told(packed, Told.EXPORTS, analysis.exports)
        packed.records[Part.QUESTIONS] = [encode(unlinked)]
    else:
        language = language_of_symbols(file.language)
        linked = link_own(file.path, language, analysis)
        steps.append(pack_links(file.language, analysis.targets, unlinked, linked))
    if asking:
        asked = asking.asked()
        add_asked(packed, asked, asked.questions)
        steps.append(Packed(Step.SURROUNDINGS))
        if not language_named(file.language).is_fragment(
            file.path
        ):  # Fragments are analyzed in no order.
            add_told(packed, Told.FRAGMENT_OFFERS, analysis.offers)
    return steps


class Analyzed(Struct, frozen=True, gc=False):
    """A file's targets, and the record that a step needs beside them."""

    id: int
    path: str
    language: str
    targets: bytes
    record: bytes | None

    @property
    def size(self) -> int:
        """Roughly the size of the source that these came from."""
        return 4 * (len(self.targets) + len(self.record or b""))


def analyzed_with(part: Part, index: Index, file: File) -> Analyzed:
    targets = index.analyses.stored_targets(file)
    return Analyzed(file.id, file.path, file.language, targets, index.snapshot.blob(part, file.id))


@dataclass(frozen=True)
class CheckSurroundings(_WithOffers):
    def __call__(self, file: Analyzed) -> bool:
        """Takes the record ASKED, and tells whether the analysis still holds."""
        how = language_named(file.language).preprocessing
        if not (how and file.record):
            return True
        asked, words = decode(file.record, Asked), set(Targets(file.targets).names())
        return not is_outdated(self._oracle_for(how), file.path, asked, words)


@dataclass(frozen=True)
class Link:
    linking: Linking
    exports: TableSource

    @cached
    def _linker(self) -> Linker:
        return self.linking.linker(self.exports.table())

    def __call__(self, file: Analyzed) -> list[Packed]:
        """Takes the record QUESTIONS."""
        assert file.record
        targets, unlinked = Targets(file.targets).as_list(), decode(file.record, Unlinked)
        linked = self._linker.link(file.path, targets, unlinked.questions)
        return [pack_links(file.language, targets, unlinked, linked)]
