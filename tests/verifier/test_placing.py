"""Each line that must have a finding ends in `; <- PLACEMENT`, or `; <- warning`."""

import re
from textwrap import dedent

import pytest

from indexer.model.findings import Severity

DEBUG_INFO = """
    !llvm.dbg.cu = !{!40}
    !llvm.module.flags = !{!7}
    !7 = !{i32 2, !"Debug Info Version", i32 3}
    !40 = distinct !DICompileUnit(language: DW_LANG_C, file: !9, retainedTypes: !{!30})
    !9 = !DIFile(filename: "a.c", directory: "/")
    !30 = !DIBasicType(tag: DW_TAG_label, name: "int") ; <- warning
"""
DOMINANCE = """
    define i32 @fine(i32) {
      %2 = add i32 %0, 1
      %3 = add i32 %2, 1
      ret i32 %3
    }
    define i32 @broken(i32) {
      %2 = add i32 %3, 1 ; <- exact
      %3 = add i32 %0, 1
      ret i32 %3
    }
"""
CASES = {
    "dominance": DOMINANCE,
    "misplaced phi": """
    define void @f() {
      br label %1
    1:
      add i8 0, 0
      phi i8 [ 0, %0 ] ; <- exact
      ret void
    }""",
    "incomplete phi": """
    define void @f(i1 %c) {
      br i1 %c, label %a, label %b
    a:
      br label %b
    b:
      %p = phi i8 [ 0, %a ] ; <- exact
      ret void
    }""",
    "self-reference": """
    define void @f() {
      %x = add i8 %x, 1 ; <- exact
      ret void
    }""",
    "one of two equal calls": """
    declare void @g(i8)
    define void @f() {
      call void @g(i8 0)
      call void @g(i8 nonnull 0) ; <- exact
      ret void
    }""",
    "wrong return": """
    define void @f() {
      ret i8 0 ; <- exact
    }""",
    "attribute": """
    declare void @fine(i8)
    declare void @f(i8 nonnull) ; <- exact""",
    "numbered global": """
    @0 = global i8 0
    @1 = appending global i8 0 ; <- exact""",
    "tuple without debug info": """
    define void @f(ptr %p) {
      load i8, ptr %p, !alias.scope !8
      ret void
    }
    !3 = !{i8 0}
    !8 = !{!"text"} ; <- exact""",
    "a complaint that prints nothing": """
    define void @fine() {
      ret void
    }
    define void @f() "no-jump-tables"="perhaps" { ; <- function
      ret void
    }
    declare void @last()""",
    "a call of which only the callee is printed": """
    declare <4 x float> @llvm.matrix.column.major.load.v4f32.i64(ptr, i64, i1, i32, i32)
    define void @f(ptr %p) {
      call <4 x float> @llvm.matrix.column.major.load.v4f32.i64( ; <- exact
        ptr %p, i64 1, i1 false, i32 2, i32 2)
      ret void
    }""",
    "debug info": DEBUG_INFO,
    "debug info beside an error": DOMINANCE + DEBUG_INFO,
    "split-file parts": """
    ; RUN: split-file %s %t
    ;--- fine.ll
    @g = global i8 0
    ;--- unparsed.ll
    @g = global i8 oops ; <- exact
    ;--- unverified.ll
    @g = appending global i8 0 ; <- exact""",
    "after summary entries": """
    ^0 = module: (path: "a.o",
                  hash: (0, 0, 0, 0, 0))
    @g = appending global i8 0 ; <- exact""",
}


@pytest.mark.parametrize("case", CASES)
def test_findings_are_on_the_marked_lines(verify_each, case):
    lines = dedent(CASES[case]).lstrip("\n").split("\n")
    marks = [(n, m[1]) for n, line in enumerate(lines, 1) if (m := re.search(r"<- (\w+)", line))]
    assert marks == [
        (each.line, (each.placement if each.severity is Severity.ERROR else each.severity).label)
        for each in verify_each(CASES[case])
    ]


def test_the_definition_is_related_to_the_use_it_does_not_dominate(verify):
    (finding,) = verify(DOMINANCE)
    assert finding.related == ((finding.line + 1, 3),)


def test_a_fault_that_outlasts_the_debug_info_is_given_once(verify):
    (finding,) = verify("""
    !llvm.module.flags = !{!7}
    !7 = !{i32 2, !"Debug Info Version", i32 3}
    !named = !{!1}
    !1 = !DIBasicType(tag: DW_TAG_label)
    """)
    assert (finding.line, finding.severity) == (4, Severity.ERROR)
