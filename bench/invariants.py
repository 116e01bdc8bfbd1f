"""What each parser promises of any text. A broken promise raises."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from app.errors import BadQueryError
from app.query_language import tree
from app.query_language.literals import AllOf, Needed
from app.query_language.opengrok import query_from_fields
from app.query_language.parse import MAX_LENGTH, parse
from app.query_language.patterns import TextPattern
from app.query_language.tokens import quoted
from indexer import stages
from indexer.compiled.database import read_database
from indexer.errors import UserError
from indexer.languages import mangling
from indexer.languages.embedding import with_embedded
from indexer.languages.ir import analysis as ir
from indexer.languages.ir.debug_info import MAX_DEPTH
from indexer.languages.ir.entities import Entity
from indexer.languages.ir.structure import Structure
from indexer.languages.ir.syntax import IrSyntax
from indexer.languages.lit import tools
from indexer.languages.lit.patterns import Pattern
from indexer.languages.registry import language_named
from indexer.lines import Lines
from indexer.linking.own import link_own
from indexer.model import NOWHERE, Analysis, Analyzed, Linkage, Resolution, Role, Style
from indexer.read import analyze
from indexer.store.columns import Links
from indexer.store.encoding import decode_spans
from indexer.store.pack import pack_file
from indexer.verifier.messages import split_complaints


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
    packed = pack_file("llvm", b"", text, analysis, link_own("a.ll", "llvm", analysis), [])
    assert np.array_equal(astuple(decode_spans(packed.analysis[0])), astuple(analysis.spans))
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


def _check_linked(path: str, language: str, text: str) -> None:
    analysis = analyze(path, text, language_named(language))
    assert "LLXR" not in (analysis.problem or ""), analysis.problem
    _assert_well_formed(text, analysis)
    packed = pack_file(language, b"", text, analysis, None, [])
    assert isinstance(packed.links, tuple)
    waiting = stages.Waiting(0, path, language, packed.analysis[1], packed.links[1])
    linking = language_named(language).linking
    assert linking
    links = stages.LinkFile(linking, stages.PackedTable(borrowed=[{path: analysis.exports}]))(
        waiting
    ).links
    for target, link in Links(links).items():
        assert analysis.targets[target].linkage is not Linkage.LOCAL
        assert link.symbols or link.resolution not in (Resolution.EXACT, Resolution.INFERRED)


def check_c_family(text: str) -> None:
    for path, language in (("a.cpp", "cpp"), ("a.m", "objc") if "@" in text else ("a.c", "c")):
        _check_linked(path, language, text)


def check_tablegen(text: str) -> None:
    _check_linked("a.td", "tablegen", text)


def check_query(text: str) -> None:
    """The first line is a query, and the rest is what it searches."""
    query, _, subject = text.partition("\n")
    if query and len(quoted(query)) <= MAX_LENGTH:
        assert parse(quoted(query)) == tree.Text(query)
    for field in ("full", "defs", "path"):
        with suppress(BadQueryError):
            parse(query_from_fields(**{field: query}))
    terms = [tree.Text(query, is_regex=True)]
    try:
        terms += [term for term in tree.wanted_terms(parse(query)) if isinstance(term, tree.Text)]
    except BadQueryError as error:
        assert 0 <= (error.position or 0) <= len(query)  # noqa: PT017
    for pattern in map(TextPattern, terms):
        with suppress(BadQueryError):
            for searched in (subject, query):
                for start, end in pattern.find(searched):
                    assert _holds(searched[start:end].casefold(), pattern.needed), pattern.needed


def _holds(folded: str, needed: Needed) -> bool:
    if isinstance(needed, str):
        return needed.casefold() in folded
    answers = (_holds(folded, part) for part in needed.parts)
    return all(answers) if isinstance(needed, AllOf) else any(answers)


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
    for scope in analysis.scopes:
        blocks = syntax.basic_blocks(scope)
        assert all(0 <= n < len(blocks) for block in blocks for n, _ in block.successors)


def check_messages(text: str) -> None:
    """Nothing but white space is lost, and nothing is moved."""
    complaints = split_complaints(text)
    assert all(complaint.message for complaint in complaints)
    assert "".join("".join(each.text for each in complaints).split()) == "".join(text.split())


def check_names(text: str) -> None:
    """The text is taken both as a mangled name and as a demangled one."""
    for _, readable in mangling.readable_names([text]).values():
        assert 0 < len(readable) <= mangling.MAX_READABLE
    parts = mangling.split_readable(text)
    assert not parts.qualifier or parts.qualifier.endswith("::")
    for parameter in [*(parts.parameters or []), *mangling.split_parameters(text)]:
        assert parameter == parameter.strip() != ""


def check_commands(text: str) -> None:
    """The text is taken both as a database and as the command of one."""
    # Without these, no response file can lie outside the temporary folder.
    text = text.replace("/", "_").replace("..", "_").replace("\\u", "_")
    with TemporaryDirectory() as name:
        folder = Path(name, "build")
        folder.mkdir()
        (folder / "flags").write_text(text)
        for database in (text, json.dumps([{"directory": ".", "file": "a.c", "command": text}])):
            (folder / "compile_commands.json").write_text(database)
            with suppress(UserError):
                for command in read_database(folder):
                    assert command.file.startswith(str(folder))
                    assert not any(flag.startswith("@") or "\0" in flag for flag in command.flags)
                    assert not (command.problem and command.flags)


TARGETS: dict[str, Callable[[str], None]] = {
    "ir": check_ir,
    "cpp": check_c_family,
    "tablegen": check_tablegen,
    "query": check_query,
    "lit": check_lit,
    "messages": check_messages,
    "names": check_names,
    "commands": check_commands,
}
