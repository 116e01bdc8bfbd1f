"""An error is expected if, and only if, lit itself passes the test."""

from pathlib import Path

import pytest

from bench.real_lit import passing
from tests.trees import program, write_tree

UNPARSED = "define i32 @f() {\n  ret i32 %typo\n}\n"
UNVERIFIED = "@a = appending global i8 0\n@b = common global i8 1\n"
PIPED = "not llvm-as %s -o /dev/null 2>&1 | FileCheck %s"
FIRST, SECOND = "Only global arrays", "zero initializer"

ABOUT_PARSING = [
    "RUN: not llvm-as < %s",
    "RUN: not --crash llvm-as < %s",
    "RUN: not not llvm-as < %s",
    "RUN: opt -S < %s | not grep mul",
    "RUN: opt -S %s 2>&1 | not FileCheck %s\nCHECK: mul",
    "RUN: opt -S %s 2>&1 | FileCheck %s\nCHECK: error",
    "RUN: llvm-as %s -o %t.bc\nRUN: not llvm-dis %t.none",
    "RUN: not llvm-as < %s\nRUN: opt -S < %s",
    "RUN: not llvm-as < %s 2> %t\nRUN: grep 'undefined value' %t",
    "RUN: not llvm-as < %s 2> %t\nRUN: grep 'something else' %t",
    "RUN: not llvm-as < %s 2>&1 | count 3",
    "RUN: not llvm-as < %s 2>&1 | count 2",
    "RUN: not llvm-as < %s | FileCheck %s\nCHECK: undefined",
    "RUN: not opt %s 2>&1 | FileCheck %s -DFILE=%s\nCHECK: opt: [[FILE]]:[[@LINE+2]]:11: error",
    "RUN: not llc %s 2>&1 | FileCheck %s\nCHECK: llc: error: {{.*}} undefined",
    f"RUN: {PIPED}\nCHECK: undefined\nCHECK-NEXT: ret i32 %typo\nCHECK-NEXT: ^",
    f"RUN: {PIPED}\nCHECK: UNDEFINED",
    f"RUN: {PIPED} --ignore-case\nCHECK: UNDEFINED",
    f"RUN: {PIPED} --implicit-check-not=typo\nCHECK: error",
    f"RUN: {PIPED}\nCOM: CHECK: undefined\nCHECK: other",
    "DEFINE: %{as} = not llvm-as\nRUN: %{as} < %s",
    "DEFINE: %{as} = not llvm-as\nREDEFINE: %{as} = llvm-as\nRUN: %{as} < %s",
    "XFAIL: *\nRUN: llvm-as < %s",
    "RUN: llvm-as < %s\nEND.\nXFAIL: *",
    "RUN: not llvm-as < %/s",
    "RUN: not llvm-as < %s \\",
    f"RUN: {PIPED} --check-prefx=CHECK\nCHECK: undefined",
    f"RUN: {PIPED} -vv --dump-input=never\nCHECK: undefined",
    f"RUN: {PIPED}\nCHECK-SAME: undefined",
    "RUN: cp %s %t.ll\nRUN: not llvm-as %t.ll\nRUN: mv %t.ll %t2.ll\nRUN: llvm-as %t2.ll",
    *(
        f"RUN: not llvm-as < %s 2>&1 | {step} | FileCheck %s\nCHECK: {words}"
        for step in ("tee %t", "head -n 5", "sort", "sed s/zz/y/")
        for words in ("undefined value", "does not dominate")
    ),
    "RUN: not llvm-as < %s 2>&1 | diff - %S/lit.cfg",
    f"RUN: {PIPED} --check-prefixes=CHECK,UNUSED\nCHECK: undefined",
    f"RUN: {PIPED}\nCHECK: {{{{a)|(}}}}[[#X:]] never",
    "RUN: sed 's/ .typo/ 0/' %s | llvm-as -o %t\nRUN: grep -v X %s | llvm-as -o %t",
    "RUN: not llvm-as < %s\nEND.\nRUN: llvm-as < %s",
    "RUN: sed 's/ .typo/ 0/' %s | llvm-as -o %t",
    "RUN: sed 's/ .typo/ oops/' %s | llvm-as -o %t",
    "RUN: opt -S %s\n*** IR Dump After SROAPass on f ***",
    "RUN: opt -S %s\n*** IR Dump After A on f ***\n*** IR Dump After B on f ***",
    "RUN: not opt -S %s\n*** IR Dump After SROAPass on f ***",
]
ABOUT_VERIFYING = [
    f"RUN: {PIPED}\nCHECK: {FIRST}\nCHECK: {SECOND}",
    f"RUN: {PIPED}\nCHECK: {SECOND}\nCHECK: {FIRST}",
    f"RUN: {PIPED}\nCHECK-DAG: {SECOND}\nCHECK-DAG: {FIRST}",
    f"RUN: {PIPED}\nCHECK: {FIRST}\nCHECK-NEXT: {SECOND}",
    f"RUN: {PIPED}\nCHECK: {FIRST}\nCHECK-NOT: {SECOND}",
    f"RUN: {PIPED}\nCHECK-COUNT-2: {FIRST}",
    "RUN: not opt -passes=verify %s -S 2>&1 | FileCheck %s\nCHECK: input module is broken",
    f"RUN: {PIPED}\nCHECK-NOT: other\nCHECK-NEXT: {FIRST}",
    "RUN: llvm-as -disable-verify %s -o %t",
    "RUN: llvm-as -disable-verify %s -o %t\nRUN: opt -S %t",
    "RUN: opt -disable-verify -passes=verify -S %s",
    "RUN: opt -disable-verify -passes='function(sroa),module(verify)' -S %s",
    "RUN: opt -disable-verify -S %s | opt -S",
    "RUN: opt -disable-verify -S %s -o %t\nRUN: not llvm-as %t",
    "RUN: opt -disable-upgrade-debug-info -S %s",
]
PARTS = ";--- a.ll\n@a = global i8* @b\n;--- b.ll\n@b = global i8 0\n;--- c.txt\n@c = oops\n"
ABOUT_PARTS = [
    "RUN: split-file %s %t\nRUN: not llvm-as %t/a.ll\nRUN: llvm-as %s -o %t/c",
    "RUN: split-file %s %t\nRUN: not llvm-as %t/a.ll\nRUN: llvm-as %t/b.ll",
    "RUN: split-file %s %t\nRUN: llvm-as %t/a.ll\nRUN: not llvm-as %t/b.ll",
    "RUN: split-file %s %t\nRUN: cat %t/a.ll %t/b.ll | llvm-as -o %t/c.bc",
    "RUN: split-file %s %t\nRUN: not llvm-as %t/a.ll\nRUN: llvm-diff %t/b.ll %t/c.txt",
    "RUN: split-file %s %t\nRUN: not llvm-as %t/a.ll\nRUN: llvm-as %t/c.txt",
    "RUN: split-file %s %t\nRUN: not llvm-as %t/a.ll\nRUN: cat %t/b.ll %t/a.ll | llvm-as -o %t/c",
]
TESTS = [
    "".join(f"; {line}\n" for line in head.split("\n")) + body
    for heads, body in [
        (ABOUT_PARSING, UNPARSED),
        (ABOUT_VERIFYING, UNVERIFIED),
        (ABOUT_PARTS, PARTS),
    ]
    for head in heads
]


@pytest.fixture(scope="module")
def passed(tmp_path_factory):
    folder = write_tree(tmp_path_factory.mktemp("lit"), {f"{n}.ll": t for n, t in enumerate(TESTS)})
    names = passing(folder, Path(program("FileCheck-15")).resolve().parent)
    return {text for number, text in enumerate(TESTS) if f"{number}.ll" in names}


@pytest.mark.parametrize("text", TESTS, ids=range(len(TESTS)))
def test_the_check_fails_where_lit_does(verify_15, passed, text):
    assert any(each.fails for each in verify_15(text)) == (text not in passed), text


def test_checks_are_matched_in_order(verify):
    declared = "@a = appending global i8 0\n@b = appending global i8 0\n"
    findings = verify(f"; RUN: {PIPED}\n; CHECK: {FIRST}\n; CHECK: {FIRST}\n{declared}")
    assert [(each.line, each.expected_by) for each in findings] == [(4, 2), (5, 3)]


def test_a_part_in_another_language_is_not_judged(verify):
    mir = "; RUN: split-file %s %t\n;--- a.mir\n--- |\n  declare void @f()\n...\n"
    assert [(each.fails, each.is_unjudged) for each in verify(mir)] == [(False, True)]


def test_only_a_command_splits_a_test(verify):
    text = "; RUN: llvm-as %s\n; No split-file here.\n;--- a.txt\noops\n"
    assert [each.line for each in verify(text) if each.fails] == [4]


def test_a_module_is_judged_whole_though_a_banner_was_pasted_into_it(verify):
    text = (
        f"{UNVERIFIED}; *** IR Dump After GVNPass on f ***\ndefine void @f() {{\n  ret void\n}}\n"
    )
    assert [each.line for each in verify(text) if each.fails] == [1, 2]


def test_summary_entries_that_were_passed_over_are_told_of(verify):
    (note,) = verify('@g = global i8 0\n^0 = module: (pth: "a")\n')
    assert "summary entries were not checked" in note.message
