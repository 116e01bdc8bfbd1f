"""The pages and the API read a file as the indexer does, however it is laid out."""

import json
import re

import pytest

from tests.asking import get, page, places, position

WRAPPED = """\
define void @f(i32 %x)
    !dbg !1 {
  call void @f(
      i32 %x), !dbg !2
  switch i32 %x, label %done [
    i32 1, label %done
    ; a comment
    i32 2, label %done
  ], !dbg !3
done:
  call void @llvm.dbg.value(metadata i32 %x,
                            metadata !1, metadata !DIExpression()), !dbg !2
  ret void ; , !dbg !2
}
!0 = !DIFile(filename: "w.c", directory: "/p")
!1 = distinct !DISubprogram(name: "f",
                            file: !0, line: 1)
!2 = !DILocation(line: 2, scope: !1)
!3 = !DILocation(line: 3, scope: !1)
"""
OLD = """\
declare void @log(i8*, ...)
define void @f(i1 %c) {
  call void (i8*, ...)* @log(i8* null)
  br i1 %c, label %1, label %2
  br label %2
  ret void
}
"""
RUNS = """\
; RUN: llc %s \\
; RUN:   -fold
; RUN: opt %s \\
; RUN:   -fold
; RUN: opt "-passes=loop-rotate,indvars" %s | FileCheck %s
define void @g() {
  ret void ; CHECK: [[R:ret]]
}
; CHECK-NOT: [[R]]
; CHECK-LABEL: @g(
"""
TREE = {
    "w.ll": WRAPPED,
    "w.c": "int a;\nint b;\nint c;\n",
    "old.ll": OLD,
    "runs.ll": RUNS,
    "only-llc.ll": "; RUN: llc %s \\\n; RUN:   -fold\n",
    "PassRegistry.def": """
        FUNCTION_PASS("fold", FoldPass())
        // FUNCTION_PASS("indvars", FoldPass())
        LOOP_PASS("indvars",
                  llvm::IndVarsPass())
        LOOP_PASS_WITH_PARAMS("loop-rotate", "RotatePass", [](auto P) { return 0; }, parse, "")
    """,
    "passes.h": "struct FoldPass {};\nstruct IndVarsPass {};\nstruct RotatePass {};\n",
    "helpers.cpp": 'extern "C" {\nvoid exported() {}\n}\nvoid helper() {}\n',
    "helpers.ll": "declare void @exported()\ndeclare void @helper()\n",
    "unlikely.cpp": """
        struct S { int x; } *p, *get();
        int f() {
          if (S *p = get()) [[unlikely]] { return p->x; }
        }
    """,
}


@pytest.fixture(scope="module")
def client(client_of):
    return client_of(TREE)


def related(client, path, token, line=None):
    return places(get(client, "/api/related", **position(client, path, token, line))["related"])


@pytest.mark.parametrize(
    ("lines", "source"), [((1, 2, 16, 17), 1), ((3, 4, 11, 12), 2), ((5, 6, 8, 9), 3)]
)
def test_every_line_of_an_instruction_leads_to_its_source(client, lines, source):
    for line in lines:
        found = get(client, "/api/related", path="p/w.ll", line=line, column=1, relation="source")
        assert places(found["related"]) == [f"p/w.c:{source}"], line


def test_a_scope_may_be_a_file(client_of):
    module = """
        !0 = !DIFile(filename: "w.c", directory: "/p")
        !1 = distinct !DISubprogram(scope: !0, line: 1)
        !2 = distinct !DISubprogram(file: !0, line: 2)
    """
    client = client_of({"w.ll": module, "w.c": TREE["w.c"]})
    assert [related(client, "p/w.ll", name) for name in ("!1", "!2")] == [["p/w.c:1"], ["p/w.c:2"]]


def test_a_location_in_a_comment_is_none(client):
    assert related(client, "p/w.ll", "ret void") == []


def test_a_source_line_leads_to_the_start_of_its_instruction(client):
    assert related(client, "p/w.c", "b;") == ["p/w.ll:3"]
    compiled = json.loads(page(client, "/beside/p/w.ll").one("#compiled").text)
    assert compiled == {"1": [1, 2], "2": [3, 4, 11, 12], "3": [5, 6, 7, 8, 9]}


def test_all_the_lines_of_a_node_or_a_debug_call_fold(client):
    shown = page(client, "/xref/p/w.ll")
    lines = [int(each.attributes["id"]) for each in shown.all(".debug") if "l" in each.classes]
    assert lines == [11, 12, 15, 16, 17, 18, 19]
    parts = [each.text for each in shown.all(".debug") if "l" not in each.classes]
    assert parts == ["!dbg !1", ", !dbg !2", ", !dbg !3", ", !dbg !2"]


def test_a_wrapped_attachment_folds_with_its_comma(client_of):
    client = client_of(
        {"a.ll": "define void @f() {\n  ret void,\n    !dbg !0, !tag !0\n}\n!0 = !{}\n"},
        verify=False,
    )
    shown = page(client, "/xref/p/a.ll")
    assert [each.text for each in shown.all(".debug")] == [",", "!dbg !0"]
    assert [each.text for each in shown.one("#3").all(".metadata")] == [", !tag !0"]


def test_a_line_with_only_an_attachment_folds_whole(client_of):
    client = client_of({"a.ll": "define void @f() {\n  ret void,\n  !tag !{}\n}\n"})
    assert "metadata" in page(client, "/xref/p/a.ll").one("#3").classes


def test_a_graph_numbers_its_blocks_as_the_whole_module_does(client):
    graph = client.get("/graph/p/old.ll?line=2").text
    assert re.findall(r'data-label="(.*?)"', graph) == ["true", "false", ""]


def test_a_flag_belongs_to_the_tool_of_its_whole_command(client):
    assert related(client, "p/runs.ll", "fold", 2) == []
    assert related(client, "p/runs.ll", "fold", 4) == ["p/passes.h:1"]
    assert related(client, "p/passes.h", "FoldPass") == ["p/runs.ll:4"]


@pytest.mark.parametrize(("name", "line"), [("indvars", 2), ("loop-rotate", 3)])
def test_a_quoted_pipeline_is_read(client, name, line):
    assert related(client, "p/runs.ll", name) == [f"p/passes.h:{line}"]
    assert related(client, "p/passes.h", "Pass", line) == ["p/runs.ll:5"]


def test_only_a_function_with_c_linkage_is_the_source_of_a_plain_name(client):
    assert related(client, "p/helpers.ll", "@exported") == ["p/helpers.cpp:2"]
    assert related(client, "p/helpers.ll", "@helper") == []


@pytest.mark.parametrize(
    ("source", "is_linked"),
    [
        ('extern "C" { int other(); }\nint f(int) { return 0; }', False),
        ('#include "plain.h"\nint f(int) { return 0; }', False),
        ('extern "C" {\n#include "plain.h"\n} int f(int) { return 0; }', True),
        ('extern "C" int f(int);\nint f(int) { return 0; }', True),
        ('namespace n {\nextern "C" int f(int) { return 0; } }', True),
    ],
)
def test_a_declaration_in_c_gives_no_linkage_to_a_definition_in_cpp(client_of, source, is_linked):
    tree = {"lib.cpp": source, "plain.h": "int f(int);\n", "m.ll": "declare i32 @f(i32)\n"}
    if not is_linked:
        tree |= {"m.c": "int f(int);\n", "m.ll": f'source_filename = "m.c"\n{tree["m.ll"]}'}
    client, line = client_of(tree), source.count("\n") + 1
    assert related(client, "p/m.ll", "@f") == [f"p/lib.cpp:{line}"] * is_linked
    assert related(client, "p/lib.cpp", "f(", line) == ["p/m.ll:1"] * is_linked


def test_an_attribute_does_not_end_the_scope_of_a_condition(client):
    found = get(client, "/api/definitions", **position(client, "p/unlikely.cpp", "p->x"))
    assert places(found["definitions"]) == ["p/unlikely.cpp:3"]


def test_a_check_after_code_defines_its_variable_and_is_not_folded(client):
    found = get(client, "/api/definitions", **position(client, "p/runs.ll", "R]]", 9))
    assert places(found["definitions"]) == ["p/runs.ll:7"]
    assert [each.attributes["id"] for each in page(client, "/xref/p/runs.ll").all(".checks")] == [
        "9",
        "10",
    ]


def test_a_check_in_a_string_defines_nothing(client_of):
    client = client_of({"a.ll": '@s = global [1 x i8] c"CHECK: [[X:a]]"\n; CHECK: [[X]]\n'})
    assert [each.text for each in page(client, "/xref/p/a.ll").one("#2").all("a")] == [""]


def test_a_label_names_its_function_and_is_no_use_of_it(client):
    (symbol,) = get(client, "/api/symbol", **position(client, "p/runs.ll", "@g", 10))["symbols"]
    assert (symbol["name"], symbol["reference_count"]) == ("g", 0)
