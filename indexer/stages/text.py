"""The first stage: from a file's bytes to its language and its searchable text."""

from collections.abc import Callable
from dataclasses import dataclass

from msgspec import structs

from indexer.registry import recognize
from indexer.stages.judge import Judge
from indexer.stages.read import open_file
from indexer.store.batch import Batch
from indexer.store.header import AN_INDEX, starts_index
from indexer.store.parts import File, Part, Problem, Step
from indexer.store.text import PackedText, TextWriter, pack_text
from indexer.tree.packed import LIKELY_RATIO, inner_path, is_packed
from indexer.tree.sources import MAX_FILE_BYTES, Skip, Source, decode, read


@dataclass(frozen=True)
class Loaded:
    source: Source
    content: bytes

    @property
    def path(self) -> str:
        return self.source.path

    @property
    def size(self) -> int:
        """Estimated bytes of work, for batching."""
        ratio = LIKELY_RATIO if is_packed(self.content) else 1
        return min(len(self.content) * ratio, MAX_FILE_BYTES)


@dataclass(frozen=True)
class ReadText:
    judge: Judge | None = None

    def __call__(self, loaded: Loaded) -> PackedText | None:
        """Without a judge it gives None for bitcode, so that other trees never start LLVM."""
        opened = open_file(loaded.path, loaded.content)
        language, text = opened.language, opened.text or ""
        if opened.needs_llvm:
            if not self.judge:
                return None
            text, _ = self.judge.verifier.disassemble(opened.content)
        return pack_text(
            language.name,
            loaded.content,
            text,
            language.repeats_of(text) if language.repeats_of else (),
            problem=Problem(Step.TEXT, opened.problem) if opened.problem else None,
            is_disassembled=opened.needs_llvm,
        )


def load(source: Source) -> Loaded | Skip:
    content = read(source)
    if isinstance(content, Skip):
        return content
    return Skip(source.path, AN_INDEX) if starts_index(content) else Loaded(source, content)


@dataclass(frozen=True)
class OnDisk:
    source: Source

    @property
    def path(self) -> str:
        return self.source.path

    @property
    def size(self) -> int:
        """Estimated bytes of work, for batching."""
        ratio = 1 if inner_path(self.path) == self.path else LIKELY_RATIO
        return min(self.source.size * ratio, MAX_FILE_BYTES)


@dataclass(frozen=True)
class FromTree:
    """For a worker on this machine, which can open the file itself."""

    task: ReadText

    def __call__(self, file: OnDisk) -> PackedText | Skip | None:
        loaded = load(file.source)
        return loaded if isinstance(loaded, Skip) else self.task(loaded)


def plain_text(loaded: Loaded, problem: Problem) -> PackedText:
    """Packs a file that a worker has failed on, so that it can still be read and searched."""
    text = decode(loaded.content)
    return pack_text(recognize(loaded.path, text).name, loaded.content, text or "", problem=problem)


class TextStorer:
    """Adds texts to one batch. Call `finish` after the last."""

    def __init__(self, batch: Batch, version_of: Callable[[File], int]) -> None:
        self._batch, self._version_of, self._writer = batch, version_of, TextWriter(batch)
        self.finish = self._writer.finish

    def add(self, source: Source, text: PackedText) -> bool:
        """Tells whether the text is new. One that equals the stored text keeps its later steps."""
        batch = self._batch
        old = batch.earlier.files.by_path.get(source.path)
        if old and self._is_stored(old, text):
            batch.put_file(structs.replace(restamped(old, source), size=text.size))
            batch.set_version(Step.TEXT, [old.id], self._version_of(old))
            return False
        batch.manifest.dead_blocks += old.blocks if old else 0
        file = File(
            old.id if old else batch.new_id(),
            source.path,
            text.language,
            text.size,
            source.modified_ns,
            source.changed_ns,
            text.lines,
            self._writer.add(text.trigrams),
            len(text.trigrams),
            text.digest,
            text.is_disassembled,
        )
        batch.put_file(file)
        batch.add(file.id, text.packed, self._version_of(file))
        return True

    def _is_stored(self, file: File, text: PackedText) -> bool:
        problem = next((each for each in file.problems if each.step is Step.TEXT), None)
        about = file.digest, file.language, file.is_disassembled, problem
        return about == (
            text.digest,
            text.language,
            text.is_disassembled,
            text.packed.problem,
        ) and all(
            self._batch.earlier.blobs(part, file.id) == text.packed.records.get(part, [])
            for part in (Part.TEXT, Part.REPEATS)
        )


def restamped(file: File, source: Source) -> File:
    return structs.replace(file, modified_ns=source.modified_ns, changed_ns=source.changed_ns)
