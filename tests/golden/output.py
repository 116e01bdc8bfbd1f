"""A digest of what each stage stores for each language, beside the versions that make it.

All is decoded first, so a digest depends neither on compression nor on the order of a set.
"""

import json
from collections import defaultdict
from hashlib import blake2b
from pathlib import Path

import numpy as np
from msgspec import msgpack

from indexer.model.records import Relation, Side
from indexer.model.stages import Stage
from indexer.options.given import Options
from indexer.registry import language_named
from indexer.stages import versions
from indexer.stages.pipeline import build_index
from indexer.store.encoding import decompress
from indexer.store.link_state import Told
from indexer.store.parts import Part, Step
from indexer.store.site_pages import row_of
from tests.golden.sample import sample_files
from tests.processes import InProcess
from tests.trees import write_tree

RECORDED = Path(__file__).with_name("recorded.json")
SAMPLE = "sample"
"""The key of the digest of the input. Every other is a stage and a language, as in "text cpp"."""
HOW_TO_RECORD = "run `python -m tests.golden`"


def _text(index, file):
    texts = index.texts
    return texts.text(file), texts.original(file), _record(index, Part.REPEATS, file)


def _symbols(index, file):
    analyses, sites = index.analyses, index.sites.in_file(file)
    spans = analyses.spans(file)
    return {
        "spans": [spans.start, spans.end, spans.style, spans.role, spans.target],
        "targets": analyses.targets(file).as_list(),
        "scopes": analyses.scopes(file),
        "links": list(analyses.links(file).items()),
        "sites": [row_of(site) for site in sites],
        "edges": [index.uses.edges_from(site.symbol, how) for site in sites for how in Relation],
        "readable": index.names.readable(analyses.targets(file).names()),
        "told": [index.link_state.told(sort, file) for sort in Told],
        "patterns": index.shapes.patterns(file),
        "questions": _record(index, Part.QUESTIONS, file),
    }


def _shapes(index, file):
    flows = (index.shapes.dataflow(file, side) for side in Side)
    return [flow and (flow.words, flow.instructions, flow.operands) for flow in flows]


def _findings(index, file):
    return index.analyses.findings(file)


def _record(index, part, file):
    blob = index.snapshot.blob(part, file.id)
    return blob and decompress(blob)


_STORED_BY = {
    Step.TEXT: _text,
    Step.ANALYSIS: _symbols,
    Step.SHAPES: _shapes,
    Step.FINDINGS: _findings,
}


def _digest(value):
    encoded = msgpack.encode(value, enc_hook=np.ndarray.tolist, order="deterministic")
    return blake2b(encoded, digest_size=8).hexdigest()


def _own_constant(stage):
    return f"{stage.name}_VERSION"


def _versions_of(stage, language):
    """Gives the numbers of which any, once raised, makes a run do the stage again."""
    if stage is Stage.TEXT:
        return [versions.TEXT_VERSION]
    own = language_named(language)
    numbers = [own.version, language_named(own.holds).version] if own.holds else [own.version]
    if stage is Stage.SYMBOLS:
        return numbers
    return [getattr(versions, _own_constant(stage)), *numbers]


def todays_output(folder):
    files = sample_files()
    tree = write_tree(folder / "sample", files)
    index = build_index(tree, folder / "sample.db", Options(executor=InProcess())).index
    stored = defaultdict(dict)
    for file in index.files:
        for step, stored_by in _STORED_BY.items():
            if index.is_done(step, file):
                problems = [each for each in file.problems if each.step.stage is step.stage]
                stored[step.stage, file.language][file.path] = stored_by(index, file), problems
    return {SAMPLE: {"digest": _digest(files)}} | {
        f"{stage} {language}": {"versions": _versions_of(stage, language), "digest": _digest(each)}
        for (stage, language), each in sorted(stored.items())
    }


def recorded_output():
    return json.loads(RECORDED.read_text())


def record(output):
    rows = (f"  {json.dumps(key)}: {json.dumps(row)}" for key, row in output.items())
    RECORDED.write_text("{\n" + ",\n".join(rows) + "\n}\n")


def numbers_to_raise(recorded, today):
    """Gives a sentence for each output that has changed while its versions have not."""
    if recorded[SAMPLE] != today[SAMPLE]:
        return []
    return [
        _advice(*key.split())
        for key, row in today.items()
        if key in recorded and row != recorded[key] and row["versions"] == recorded[key]["versions"]
    ]


def _advice(stage, language):
    if stage == Stage.SYMBOLS:
        number = f"the `version` of the language {language} in indexer/registry.py"
    else:
        number = f"{_own_constant(Stage(stage))} in indexer/stages/versions.py"
    return f"The {stage} stage stores something else for {language}: raise {number}."
