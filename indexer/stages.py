"""The work that is done for each file, in the workers."""

from dataclasses import dataclass, replace
from functools import cached_property
from posixpath import basename

from msgspec import structs

from indexer.languages import cpp, ir
from indexer.languages.detection import C_FAMILY, detect_language
from indexer.linking.cpp import Linker, exports_of
from indexer.linking.own import link_own
from indexer.linking.table import Table
from indexer.model import Analysis, Kind, Linked, Spans
from indexer.sources import Source, decode
from indexer.store.packing import PackedFile, PackedLinks, pack_file, pack_links, unpack_link_input


@dataclass(frozen=True)
class Loaded:
    source: Source
    content: bytes

    @property
    def size(self) -> int:
        return len(self.content)


def analyze(path: str, text: str, language: str) -> Analysis:
    if language == "llvm":
        return ir.analyze(text)
    if language not in C_FAMILY:
        return Analysis(Spans.from_flat([]))
    analysis = cpp.analyze(text, language)
    targets = [
        structs.replace(target, name=basename(path))
        if target.kind is Kind.FILE and not target.name
        else target
        for target in analysis.targets
    ]
    return replace(analysis, targets=targets, exports=exports_of(path, analysis))


def analyze_file(loaded: Loaded) -> PackedFile:
    path, text = loaded.source.path, decode(loaded.content)
    language = detect_language(path, text)
    analysis = analyze(path, text or "", language)
    linked = None if language in C_FAMILY else link_own(path, language, analysis)
    return pack_file(language, loaded.content, text or "", analysis, linked)


def keep_text_only(loaded: Loaded, problem: str) -> PackedFile:
    """For a file whose analysis failed: it can still be read and searched."""
    text = decode(loaded.content)
    analysis = Analysis(Spans.from_flat([]), problem=problem)
    language = detect_language(loaded.source.path, text)
    return pack_file(language, loaded.content, text or "", analysis, Linked())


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
    table: Table

    @cached_property
    def _linker(self) -> Linker:
        return Linker(self.table)

    def __call__(self, waiting: Waiting) -> PackedLinks:
        targets, unlinked = unpack_link_input(waiting.targets, waiting.questions)
        linked = self._linker.link(waiting.path, targets, unlinked.questions)
        return pack_links(targets, unlinked, linked)


def leave_unlinked(waiting: Waiting) -> PackedLinks:
    return pack_links(*unpack_link_input(waiting.targets, waiting.questions), Linked())
