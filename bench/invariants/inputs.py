"""What the readers of queries, messages, names and build commands promise of any text."""

import json
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from app.errors import BadQueryError
from app.query_language import tree
from app.query_language.literals import AllOf, Needed
from app.query_language.opengrok import query_from_fields
from app.query_language.parse import MAX_LENGTH, parse
from app.query_language.patterns import TextPattern
from app.query_language.shapes import query_for_pasted, read_shape
from app.query_language.tokens import quoted
from indexer.errors import UserError
from indexer.languages import mangling
from indexer.languages.cpp.compiled.database import read_database
from indexer.languages.ir.dataflow import dataflow_of
from indexer.languages.shapes.checks import checked_dataflow
from indexer.languages.shapes.examples import shape_at
from indexer.languages.shapes.match import Matcher, keys_needed
from indexer.languages.shapes.pattern_match import expressions_in
from indexer.verifier.messages import split_complaints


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


def check_shapes(text: str) -> None:
    """The first line is a shape, and the rest is IR, CHECK lines or C++."""
    pattern, _, code = text.partition("\n")
    shapes = []
    with suppress(BadQueryError):
        shapes.append(read_shape(pattern))
    if pasted := query_for_pasted(code):
        with suppress(BadQueryError):
            parse(pasted)
    list(expressions_in(code))
    for shape in shapes:
        assert read_shape(str(shape)) == shape
    for flow in filter(None, (dataflow_of(code), checked_dataflow(code))):
        matcher = Matcher(flow)
        for at in range(len(flow)):
            if own := shape_at(flow, at):
                assert matcher.match(own, at) is not None, own
        for shape in shapes:
            alike = np.flatnonzero(flow.have_opcode(shape.opcode)).tolist()
            found = {at for at in alike if matcher.match(shape, at) is not None}
            assert found <= set(matcher.candidates(shape))
            assert not found or keys_needed(shape) <= set(flow.keys())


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
