"""All stages for a text that is in no index: a buffer, a paste, or a file that must not wait.

Its names are looked up lazily in the indexes that it is given, so it costs what its own size does.
"""

from dataclasses import dataclass
from functools import partial

from indexer.model.findings import Verification
from indexer.model.records import Analyzed
from indexer.registry import Language, language_named
from indexer.stages import symbols
from indexer.stages.findings import ToVerify, Verify
from indexer.stages.judge import Judge
from indexer.stages.patterns import FindPatterns
from indexer.stages.stored_file import StoredFile
from indexer.stages.tables import IndexAt, TableSource, shelves_of, shelves_of_offers
from indexer.stages.text import Loaded, ReadText, TextStorer
from indexer.store.analyses import analysis_in, pack_findings
from indexer.store.batch import Batch
from indexer.store.layer import new_layer
from indexer.store.link_state import Told, told_by
from indexer.store.manifest import Settings
from indexer.store.name_list import update_names
from indexer.store.parts import Packed, Part
from indexer.store.reader import Index
from indexer.store.snapshot import Snapshot
from indexer.store.summaries import VERIFICATION
from indexer.store.text import PackedText, text_in
from indexer.tree.sources import Source

_ANY_VERSION = 1
"""No run ever brings such an index up to date."""


@dataclass(frozen=True)
class LooseText:
    path: str
    """It takes the place of a file with that path in the indexes."""
    content: bytes
    indexes: tuple[IndexAt, ...] = ()
    judge: Judge | None = None
    """Without it, nothing is verified, and the content must not be bitcode."""
    has_patterns: bool = True
    """TableGen's take longer to read than its names, and no editor asks for them."""
    verifies_fences: bool = False
    """In a tree, Markdown's IR is mostly sketches. In a paste, it is what the paste is about."""


@dataclass(frozen=True)
class Reading:
    source: Source
    text: PackedText
    steps: list[Packed]
    verification: Verification


def read_alone(loose: LooseText) -> Reading:
    """It may crash or hang, as any analysis may, so a server calls it in a child."""
    source, judge = Source(loose.path, "", len(loose.content), 0, 0), loose.judge
    text = ReadText(judge)(Loaded(source, loose.content))
    assert text, "bitcode needs a judge"
    file = StoredFile(0, loose.path, text.language, source.size, text_in(text.packed))
    language = language_named(text.language)
    steps = _symbols(file, loose) if language.analyze else []
    if judge and language.is_verified:
        original = loose.content if Part.ORIGINAL in text.packed.records else None
        has_failed = steps[0].problem and Part.SPANS not in steps[0].records
        steps += Verify(judge)(
            ToVerify(file, original, None if has_failed else analysis_in(steps[0]))
        )
    elif judge and loose.verifies_fences and Part.SPANS in (steps[0].records if steps else ()):
        steps += _of_fences(
            judge, loose, analysis_in(steps[0]).unpacked(file.text.unpacked()), language
        )
    return Reading(source, text, steps, Verification(judge.llvm.version if judge else ""))


def _of_fences(judge: Judge, loose: LooseText, file: Analyzed, language: Language) -> list[Packed]:
    modules = language.fences_of(file.text) if language.fences_of else []
    if not modules:
        return []
    return [pack_findings(judge.verifier.verify(loose.path, loose.content, file, modules))]


def _symbols(file: StoredFile, loose: LooseText) -> list[Packed]:
    """Gives the analysis first. A fragment's includers have read another text, so none counts."""
    language = language_named(file.language)
    table_with = partial(TableSource, indexes=loose.indexes)
    offers = told_by(symbols.scan(file)[0], Told.OFFERS)
    table = table_with(shelves_of_offers(for_fragments=False), given=[{file.path: offers}])
    steps = symbols.Analyze(table)(file)
    analysis = steps[0]
    if language.linking and Part.QUESTIONS in analysis.records:
        exports = {file.path: told_by(analysis, Told.EXPORTS)}
        table = table_with(shelves_of(language.linking), given=[exports])
        targets, (questions,) = analysis_in(analysis).targets, analysis.records[Part.QUESTIONS]
        analyzed = symbols.Analyzed(0, file.path, file.language, targets, questions)
        steps += symbols.Link(language.linking, table)(analyzed)
        if loose.has_patterns:
            steps += FindPatterns(table)(analyzed)
    return steps


def index_alone(reading: Reading, project: str, location: str = ":memory:") -> Index:
    """Gives an index that has only this text. `location` may be the URI of a new file."""
    batch = Batch(Snapshot.empty(), new_layer(location))
    batch.manifest.settings = Settings(project)
    batch.set_summary(VERIFICATION, reading.verification)
    return Index(_with_reading(batch, reading))


def index_over(reading: Reading, below: Index) -> Index:
    """Gives the index as if the text were its file of that path. No other file is linked again."""
    batch = Batch(below.snapshot, new_layer(like=below.snapshot.layers[-1]))
    return Index(_with_reading(batch, reading), below.location)


def _with_reading(batch: Batch, reading: Reading) -> Snapshot:
    storer = TextStorer(batch, lambda file: _ANY_VERSION)
    storer.add(reading.source, reading.text)
    storer.finish()
    file = batch.snapshot().files.by_path[reading.source.path]
    for packed in reading.steps:
        batch.add(file.id, packed, _ANY_VERSION)
    update_names(batch, batch.earlier)
    return batch.finish()
