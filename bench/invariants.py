"""What each parser promises of any text. A broken promise raises."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import cast

import numpy as np

from app.queries.document import Document
from app.queries.errors import BadQueryError
from app.queries.ir.locations import MAX_DEPTH, Locations
from app.queries.search import tree
from app.queries.search.literals import AllOf, Needed
from app.queries.search.opengrok import query_from_fields
from app.queries.search.parsing import MAX_LENGTH, parse
from app.queries.search.patterns import TextPattern
from app.queries.search.tokens import quoted
from indexer import stages
from indexer.compiled.database import read_database
from indexer.errors import UserError
from indexer.languages import ir, lit, mangling
from indexer.languages.filecheck import Checks
from indexer.lines import Lines
from indexer.linking.own import link_own
from indexer.linking.table import build_table
from indexer.model import NOWHERE, Analysis, Linkage, Resolution, Role, Style
from indexer.store.columns import Links
from indexer.store.encoding import decode_spans
from indexer.store.pack import pack_file
from indexer.store.reader import File, Index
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
    for structure in ir.read_structure(text):
        module = structure.module
        _assert_apart(((e.start, e.end) for e in structure.entities), module.start, module.end)
        for entity in structure.entities:
            assert NOWHERE <= entity.target < len(analysis.targets)
            _assert_apart(((b.start, b.end) for b in entity.blocks), entity.start, entity.end)
            for block in entity.blocks:
                _assert_apart(
                    ((i.start, i.end) for i in block.instructions), block.start, block.end
                )


def _check_linked(path: str, language: str, text: str) -> None:
    analysis = stages.analyze(path, text, language)
    _assert_well_formed(text, analysis)
    packed = pack_file(language, b"", text, analysis, None, [])
    assert isinstance(packed.links, tuple)
    waiting = stages.Waiting(0, path, language, packed.analysis[1], packed.links[1])
    links = stages.LinkFile(build_table([(path, analysis.exports)]))(waiting).links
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
    """RUN and CHECK lines, and debug locations."""
    lines, checks = Lines(text), Checks(text)
    prefixes = {"CHECK"}.union(*(run.prefixes for run in lit.runs(text)))
    for directive in lit.directives(text, prefixes):
        assert directive.pattern in text[slice(*lines.extent(directive.line))]
        is_plain = "{{" not in directive.pattern and "[[" not in directive.pattern
        assert directive.matches(directive.pattern) or not is_plain
    for start, variable in checks.variables.items():
        assert text.startswith(variable.name, start)
    spans, targets = (analysis := ir.analyze(text)).spans, analysis.targets
    stored = {"text": lambda _: text, "spans": lambda _: spans, "targets": lambda _: targets}
    index = cast(Index, SimpleNamespace(project="p", **stored))
    locations = Locations(Document(index, cast(File, SimpleNamespace(path="a", language="llvm"))))
    for line in range(1, lines.count + 1):
        start, end = lines.extent(line)
        _assert_apart((piece[:2] for piece in checks.pieces(start)), start, end)
        assert len(locations.on_line(line)) <= MAX_DEPTH
    for by_line in locations.lines_by_source.values():
        assert all(1 <= line <= lines.count for found in by_line.values() for line in found)
    assert all(locations.recorded_paths)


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
