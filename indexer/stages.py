"""The work that is done for each file, in the workers."""

from dataclasses import dataclass

from indexer.caching import cached
from indexer.languages.registry import LANGUAGES, Linker, Linking, language_named, recognize
from indexer.linking.own import link_own
from indexer.linking.table import Table
from indexer.model import Analysis, Linked, Spans
from indexer.read import read_file
from indexer.sources import MAX_LINE_CHARACTERS, Source, decode, overlong_line
from indexer.store.pack import PackedFile, PackedLinks, pack_file, pack_links, unpack_link_input
from indexer.verifier.llvm import Choice
from indexer.verifier.verify import Verifier


@dataclass(frozen=True)
class Loaded:
    source: Source
    content: bytes
    path = property(lambda self: self.source.path)

    @property
    def size(self) -> int:
        return len(self.content)


@dataclass(frozen=True)
class AnalyzeFile:
    llvm: Choice
    verify: bool = True

    @cached
    def _verifier(self) -> Verifier:
        return Verifier(self.llvm)

    def __call__(self, loaded: Loaded) -> PackedFile:
        path, content = loaded.source.path, loaded.content
        if loaded.size > MAX_LINE_CHARACTERS and (line := overlong_line(decode(content) or "")):
            reason = f"line {line:,} has more than {MAX_LINE_CHARACTERS:,} characters"
            return keep_text_only(loaded, f"not analyzed: {reason}")
        read = read_file(path, content, self._verifier, verify=self.verify)
        name = read.language.name
        linked = None if read.language.linking else link_own(path, name, read.analysis)
        return pack_file(name, content, read.text, read.analysis, linked, read.findings)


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
    table: Table

    @cached
    def _linkers(self) -> dict[Linking | None, Linker]:
        """Languages that are linked alike share a linker, and what it remembers."""
        linkings = {language.linking for language in LANGUAGES if language.linking}
        return {linking: linking.linker(self.table) for linking in linkings}

    def __call__(self, waiting: Waiting) -> PackedLinks:
        targets, unlinked = unpack_link_input(waiting.targets, waiting.questions)
        linker = self._linkers[language_named(waiting.language).linking]
        linked = linker.link(waiting.path, targets, unlinked.questions)
        return pack_links(targets, unlinked, linked)


def leave_unlinked(waiting: Waiting) -> PackedLinks:
    return pack_links(*unpack_link_input(waiting.targets, waiting.questions), Linked())
