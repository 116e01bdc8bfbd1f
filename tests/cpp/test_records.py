"""Spans, scopes and headings, for good and for bad input."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.languages.cpp.analysis import analyze
from indexer.languages.cpp.read.grammar import classes
from indexer.model.records import Linkage, Role
from tests.markers import analyze_and_link

WORDS = """
    a B MACRO_X ( ) [ ] { } < > :: ; , : * & = . -> ~ ... ? ^ - + 1 "s" ' " /* // class struct enum
    namespace using template typename operator auto int const typedef friend extern if else for
    return new delete case goto try catch requires decltype final @interface @end @protocol @class
    @property @implementation id self é ## static_cast sizeof inline public do concept
"""
LINES = ["\n", "\n#define ", "\n#if 0\n", "\n#if ", "\n#else\n", "\n#endif\n", "\n#include "]
PIECES = WORDS.split() + LINES


def assert_sound(text, path):
    file = analyze_and_link({path: text})[path]
    spans, targets = file.analysis.spans, file.analysis.targets
    assert (spans.start[1:] >= spans.end[:-1]).all()
    assert spans.end.max() <= len(text)
    shared = {i for i, target in enumerate(targets) if target.linkage == Linkage.LINKED}
    assert file.linked.links.keys() == shared
    named = spans.target[spans.role <= Role.DECLARATION].tolist()
    assert shared.intersection(named) <= file.linked.declared.keys()
    assert "failed" not in (file.analysis.problem or "")
    return file.analysis


@settings(max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40), st.sampled_from(["a.c", "a.cpp", "a.m"]))
def test_any_text_gives_sound_records(pieces, path):
    assert_sound(" ".join(pieces), path)


@pytest.mark.parametrize(
    "piece",
    ["(", "{", "a<", "if (a) ", "a::", "a.", "a?", "* ", "namespace a{", "/*", "A_B ", "a,"],
)
@pytest.mark.parametrize("start", ["", "void f() {", "#define M "])
def test_long_runs_are_survived(start, piece):
    assert_sound(start + piece * 3000, "a.cpp")


def test_deep_nesting_is_reported():
    assert assert_sound("int a = " + "(" * 20000 + "b" + ")" * 20000, "a.cpp").problem


@pytest.mark.parametrize(
    "text",
    ["A::A() : catch template", "void f() try {} catch template", "void f() { x = " + "case " * 12],
)
def test_a_statement_that_is_cut_short_is_no_fault(text):
    assert assert_sound(text, "a.cpp").problem is None


def test_a_fault_in_the_parser_is_logged_and_owned(monkeypatch, caplog):
    monkeypatch.setattr(classes, "read_members", lambda *_: {}["missing"])
    analysis = analyze("int before;\nstruct A {};\n#define AFTER\n", "cpp")
    assert "LLXR's parser failed" in analysis.problem
    assert {"before", "AFTER"} <= analysis.exports.keys()
    assert "Traceback" in caplog.text
    assert "KeyError: 'missing'" in caplog.text


def test_roles():
    text = "void f(T é) { é = g(é); ++é; /* c */ 's'; }"
    spans = analyze(text, "c").spans
    roles = [Role(role).label for role in spans.role[1:]]
    assert " ".join(roles) == (
        "text definition reference definition write call read write comment string"
    )


@pytest.mark.parametrize(
    ("statement", "role"),
    [
        *((each, Role.WRITE) for each in ("x += 1", "a.x = 1", "--a->x", "*x++ = 1", "T{.x = 1}")),
        *((each, Role.READ) for each in ("*x = 1", "++*x", "x->a = 1", "a[x] = 1", "x == 1")),
        *((each, Role.CALL) for each in ("a.x()", "n::x<T>(1)", "X_ALL(1)")),
    ],
)
def test_the_role_of_x(statement, role):
    text = f"void f() {{ {statement}; }}"
    assert analyze_and_link({"a.cpp": text})["a.cpp"].at(text.lower().index("x")).role is role


def test_scope_and_heading():
    text = "int a; // of a\n/// Adds.\n/// Twice.\nint add(int n) { return [] { return 1; }(); }\n"
    analysis = analyze(text, "cpp")
    (scope,) = analysis.scopes
    assert (scope.start, scope.end) == (text.index("int add"), len(text) - 1)
    assert analysis.targets[scope.target].name == "add"
    assert [target.scope for target in analysis.targets if target.name == "n"] == [0]
    assert [
        (text[each.start : each.end], text[each.doc_start : each.doc_end])
        for each in analysis.headings.values()
    ] == [("int a", "// of a"), ("int add(int n)", "/// Adds.\n/// Twice.")]
