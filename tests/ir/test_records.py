"""The kinds, linkages, roles, scopes and headings that an analysis reports."""

import pytest

from indexer.languages.ir.analysis import analyze
from indexer.model.records import NOWHERE, Kind, Linkage, Role
from tests.markers import rows

MODULE = """\
%named = type { ptr }
%0 = type { i8 }
$group = comdat any
@open = global i32 7, comdat($group)
@hidden = internal thread_local(localexec) addrspace(1) constant [1 x i8] c"a"
@0 = global i8 0
@far = external global i32
@twin = alias i32, ptr @open
@chosen = ifunc void (), ptr @work
declare void @sink(ptr)

; RUN: opt %s
; Does the work,
; twice.
define internal void @work(ptr noundef %from,
                           ptr %into) #0 {
; CHECK: call
start:
  %loaded = load ptr, ptr %from, !dbg !0
  store ptr %loaded, ptr %into
  call void @unknown(ptr @elsewhere)
    #dbg_value(ptr %into, !0)
  ret void
}
attributes #0 = { cold }
!listed = !{!0}
!0 = !DILocation(line: 1)
^0 = flags: 8
"""


def spans_of(token, text=MODULE):
    analysis = analyze(text)
    return [
        (Role(role), None if target == NOWHERE else analysis.targets[target])
        for start, end, role, target in rows(analysis)
        if text[start:end] == token
    ]


@pytest.mark.parametrize(
    ("token", "kind", "linkage", "roles"),
    [
        ("%named", Kind.TYPE, Linkage.FILE, "definition"),
        ("%0", Kind.TYPE, Linkage.LOCAL, "definition"),
        ("$group", Kind.COMDAT, Linkage.FILE, "definition reference"),
        ("@open", Kind.GLOBAL, Linkage.EXTERNAL, "definition reference"),
        ("@hidden", Kind.GLOBAL, Linkage.FILE, "definition"),
        ("@0", Kind.GLOBAL, Linkage.FILE, "definition"),
        ("@far", Kind.GLOBAL, Linkage.EXTERNAL, "declaration"),
        ("@twin", Kind.ALIAS, Linkage.EXTERNAL, "definition"),
        ("@chosen", Kind.IFUNC, Linkage.EXTERNAL, "definition"),
        ("@sink", Kind.FUNCTION, Linkage.EXTERNAL, "declaration"),
        ("@work", Kind.FUNCTION, Linkage.FILE, "reference definition"),
        ("@unknown", Kind.FUNCTION, Linkage.EXTERNAL, "call"),
        ("@elsewhere", Kind.GLOBAL, Linkage.EXTERNAL, "reference"),
        ("%into", Kind.PARAMETER, Linkage.LOCAL, "definition write reference"),
        ("%loaded", Kind.LOCAL, Linkage.LOCAL, "definition reference"),
        ("#0", Kind.ATTRIBUTE_GROUP, Linkage.LOCAL, "reference definition"),
        ("!listed", Kind.METADATA, Linkage.LOCAL, "definition"),
        ("^0", Kind.SUMMARY, Linkage.LOCAL, "definition"),
        ("i32", Kind.TYPE, Linkage.BUILTIN, "reference reference reference"),
        ("load", Kind.KEYWORD, Linkage.BUILTIN, "reference"),
        ("#dbg_value", Kind.KEYWORD, Linkage.BUILTIN, "reference"),
        ("noundef", Kind.ATTRIBUTE, Linkage.BUILTIN, "reference"),
        ("!dbg", Kind.METADATA, Linkage.BUILTIN, "reference"),
        ("!DILocation", Kind.METADATA, Linkage.BUILTIN, "reference"),
    ],
)
def test_symbol(token, kind, linkage, roles):
    spans = spans_of(token)
    (target,) = {target for _, target in spans}
    assert (target.sigil + target.name, target.kind, target.linkage) == (token, kind, linkage)
    assert " ".join(role.label for role, _ in spans) == roles


@pytest.mark.parametrize(
    ("token", "role"),
    [("7", Role.TEXT), ("line", Role.TEXT), ('c"a"', Role.STRING), ("; CHECK: call", Role.COMMENT)],
)
def test_span_without_target(token, role):
    assert spans_of(token) == [(role, None)]


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        (r'@"caf\c3\A9"', "café"),
        (r'@"\01a\0a"', r"\01a\0A"),
        ('@"a\tb"', r"a\09b"),
        (r'@"\ff"', r"\FF"),
        (r'@"a\\z"', r"a\z"),
        (r'@"\5C01"', r"\5C01"),
    ],
)
def test_name_has_one_spelling(spelling, name):
    assert spans_of(spelling, spelling)[0][1].name == name


def test_scope_and_heading():
    analysis = analyze(MODULE)
    (scope,) = analysis.scopes
    assert scope.name == analysis.targets[scope.target].name == "work"
    assert MODULE[scope.start : scope.end].startswith("define internal")
    assert MODULE[scope.start : scope.end].endswith("ret void\n}")
    inside = {target.name for target in analysis.targets if target.scope == 0}
    assert inside == {"from", "into", "start", "loaded"}

    heading = analysis.headings[MODULE.index("@work(")]
    assert heading.start == scope.start
    assert MODULE[heading.start : heading.end].endswith("%into) #0")
    assert MODULE[heading.doc_start : heading.doc_end] == "; Does the work,\n; twice."
    declared = analysis.headings[MODULE.index("@sink")]
    assert MODULE[declared.start : declared.end] == "declare void @sink(ptr)"
    assert declared.doc_start == declared.doc_end


def test_a_comment_that_trails_code_is_no_doc():
    text = "@a = global i8 0 ; about a\n@b = global i8 0\n"
    heading = analyze(text).headings[text.index("@b")]
    assert heading.doc_start == heading.doc_end


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ('\n@a = constant c"open\n@b', "the string on line 2 is never closed"),
        ("/*/ open", "the comment on line 1 is never closed"),
        ('/**/ "closed"', None),
    ],
)
def test_problem(text, problem):
    assert analyze(text).problem == problem


def test_target_is_a_keyword_or_a_type():
    spans = spans_of("target", 'target triple = "a"\ndeclare target("b") @f()')
    assert [target.kind for _, target in spans] == [Kind.KEYWORD, Kind.TYPE]
