"""What the reader of each language promises of any text."""

from collections.abc import Iterable
from dataclasses import astuple

import numpy as np

from indexer.languages.embedding import with_embedded
from indexer.languages.ir import analysis as ir
from indexer.languages.ir.debug_info import MAX_DEPTH
from indexer.languages.ir.entities import Entity
from indexer.languages.ir.structure import Structure
from indexer.languages.ir.syntax import IrSyntax
from indexer.languages.linking.own import link_own
from indexer.languages.linking.surroundings import Asking
from indexer.languages.linking.table import build_table
from indexer.languages.lit import tools
from indexer.languages.lit.patterns import Pattern
from indexer.languages.output.pass_logs.comparison import sides_of_step
from indexer.languages.output.pass_logs.fate import Fates
from indexer.languages.output.pass_logs.syntax import LogSyntax
from indexer.languages.output.pass_logs.timeline import timeline_of
from indexer.languages.syntax import Syntax
from indexer.model.lines import Lines
from indexer.model.records import (
    NOWHERE,
    Analysis,
    Analyzed,
    Kind,
    Linkage,
    Resolution,
    Role,
    Style,
    Surroundings,
)
from indexer.model.repeats import Repeats
from indexer.registry import CPP, IR, MIR, language_named
from indexer.stages.read import analyze, offers_of
from indexer.store.columns import Links
from indexer.store.encoding import decode_spans, encode_spans
from indexer.store.links import pack_links, unlinked_of
from indexer.store.parts import Part


def _assert_apart(extents: Iterable[tuple[int, int]], start: int, end: int) -> None:
    for first, last in extents:
        assert start <= first <= last <= end, (start, first, last, end)
        start = last


def _assert_well_formed(text: str, analysis: Analysis) -> None:
    spans, targets = analysis.spans, analysis.targets
    _assert_apart(zip(spans.start.tolist(), spans.end.tolist(), strict=True), 0, len(text))
    assert set(spans.style.tolist()) <= set(Style)
    assert set(spans.role.tolist()) <= set(Role)
    assert ((spans.target >= NOWHERE) & (spans.target < len(targets))).all()
    assert all(NOWHERE <= target.scope < len(analysis.scopes) for target in targets)
    starts = [scope.start for scope in analysis.scopes]
    assert starts == sorted(starts)
    for scope in analysis.scopes:
        assert 0 <= scope.start <= scope.end <= len(text)
        assert NOWHERE <= scope.target < len(targets)
    for heading in analysis.headings.values():
        assert 0 <= heading.start <= heading.end <= len(text)
        assert 0 <= heading.doc_start <= heading.doc_end <= len(text)


def check_ir(text: str) -> None:
    analysis = ir.analyze(text)
    _assert_well_formed(text, analysis)
    linked = link_own("a.ll", "llvm", analysis)
    pack_links("llvm", analysis.targets, unlinked_of(analysis, Lines(text)), linked)
    stored = decode_spans(encode_spans(analysis.spans))
    assert np.array_equal(astuple(stored), astuple(analysis.spans))
    structure = Structure(Analyzed.of(text, analysis))
    for module in structure.modules:
        entities = structure.contents(module).entities
        _assert_apart(((e.start, e.end) for e in entities), module.start, module.end)
        for entity in entities:
            assert NOWHERE <= entity.target < len(analysis.targets)
            _assert_parts_lie_inside(entity)


def _assert_parts_lie_inside(entity: Entity) -> None:
    _assert_apart(((a.start, a.end) for a in entity.attachments), entity.start, entity.end)
    _assert_apart(((b.start, b.end) for b in entity.blocks), entity.start, entity.end)
    for block in entity.blocks:
        _assert_apart(((i.start, i.end) for i in block.instructions), block.start, block.end)
        for each in block.instructions:
            _assert_apart(((o.start, o.end) for o in each.operands), each.start, each.end)
            _assert_apart(((a.start, a.end) for a in each.attachments), each.start, each.end)


def _check_linked(
    path: str, language: str, text: str, surroundings: Surroundings | None = None
) -> Analysis:
    analysis = analyze(path, text, language_named(language), surroundings)
    assert "LLXR" not in (analysis.problem or ""), analysis.problem
    _assert_well_formed(text, analysis)
    linking = language_named(language).linking
    assert linking
    linker = linking.linker(build_table([(path, analysis.exports)]))
    linked = linker.link(path, analysis.targets, analysis.questions)
    packed = pack_links(language, analysis.targets, unlinked_of(analysis, Lines(text)), linked)
    (links,) = packed.records[Part.LINKS]
    for target, link in Links(links).items():
        assert analysis.targets[target].linkage is not Linkage.LOCAL
        assert link.symbols or link.resolution not in (Resolution.EXACT, Resolution.INFERRED)
    return analysis


def check_c_family(text: str) -> None:
    for path, language in (("a.cpp", "cpp"), ("a.m", "objc") if "@" in text else ("a.c", "c")):
        _check_linked(path, language, text)


def check_macros(text: str) -> None:
    """Form feeds part a source file from `a.h` and `a.def`, which it may include."""
    texts = dict(zip(("a.cpp", "a.h", "a.def"), [*text.split("\f", 2), "", ""], strict=False))
    offers = {path: offers_of(path, each, CPP) for path, each in texts.items()}
    assert CPP.preprocessing
    for path, each in texts.items():
        oracle = CPP.preprocessing.oracle(build_table(sorted(offers.items())))
        analysis = _check_linked(path, CPP.name, each, Asking(oracle, path))
        offers[path] |= analysis.offers
        syntax = CPP.syntax(Analyzed.of(each, analysis))
        names = [n for n, target in enumerate(analysis.targets) if target.kind is not Kind.FILE]
        for start in analysis.spans.start[np.isin(analysis.spans.target, names)][::5].tolist():
            assert start <= syntax.macro_use_end(start) <= len(each)
            own = {name: each[e.start : e.stop] for name, e in syntax.own_macros(start).items()}
            syntax.expansion(start, own.get)


def check_tablegen(text: str) -> None:
    _check_linked("a.td", "tablegen", text)


def check_lit(text: str) -> None:
    """RUN and CHECK lines, and all else that a page of IR asks for."""
    analysis = ir.analyze(text)
    syntax, lines = IrSyntax(Analyzed.of(text, analysis)), Lines(text)
    for directive in syntax.test.directives:
        written = text[directive.pattern_start : directive.end].strip()
        assert Pattern(written, 1).find(written, {}) or "{{" in written or "[[" in written
    for named in (*tools.passes(syntax.test), *tools.triples(syntax.test)):
        assert text[named.name_start] == named.name[0] or text[named.name_start] == "-"
    if embedded := syntax.embedded():
        targets = [*analysis.targets, *(symbol.target for symbol in embedded.symbols)]
        _assert_well_formed(text, Analysis(embedded.spans, targets, analysis.scopes))
        merged = with_embedded(analysis.spans, embedded.spans)
        _assert_well_formed(text, Analysis(merged, targets, analysis.scopes))
    _assert_apart(((f.start, f.end) for f in syntax.foldable_parts(0, len(text))), 0, len(text))
    assert all(0 <= f.start < f.end <= len(text) for f in syntax.foldable_lines(0, len(text)))
    for line in range(1, lines.count + 1):
        assert len(syntax.debug_info.frames_within(*lines.extent(line))) <= MAX_DEPTH
    assert all(syntax.debug_info.recorded_paths)
    located = {each.marker for each in syntax.debug_info.located(0, len(text))}
    assert located <= {marker for marker, _ in syntax.debug_info.marked()}
    _assert_branches_arrive(syntax)


def _assert_branches_arrive(syntax: Syntax) -> None:
    for scope in syntax.file.scopes:
        blocks = syntax.basic_blocks(scope)
        assert all(0 <= n < len(blocks) for block in blocks for n, _ in block.successors)


def check_mir(text: str) -> None:
    analysis = analyze("a.mir", text, MIR)
    _assert_well_formed(text, analysis)
    syntax = MIR.syntax(Analyzed.of(text, analysis))
    syntax.embedded()
    _assert_apart(((f.start, f.end) for f in syntax.foldable_parts(0, len(text))), 0, len(text))
    _assert_branches_arrive(syntax)


def check_log(text: str) -> None:
    analysis = analyze("a.log", text, IR)
    _assert_well_formed(text, analysis)
    repeats = Repeats(analysis.repeats)
    assert repeats.restored(repeats.to_store(text)) == text
    assert IR.repeats_of
    assert IR.repeats_of(text) == analysis.repeats
    syntax = LogSyntax(Analyzed.of(text, analysis))
    _assert_apart(((each.start, each.start) for each in syntax.sections), 0, len(text))
    _assert_branches_arrive(syntax)
    if not (log := syntax.log):
        return
    for function in log.views.names:
        for compilation in timeline_of(log, function).compilations:
            fates = Fates(log.text, compilation)
            for step in compilation.steps:
                for side in sides_of_step(log.text, compilation, step):
                    assert len(side.keys) == len(side.lines)
                for start, _ in step.view.lines(log.text) if step.view else ():
                    if step.view and (found := fates.at(step.view, start)):
                        assert 0 <= found[0].start <= found[0].end <= len(log.text)
