"""Debug locations, and FileCheck's lines."""

import html
import re

import pytest

from tests.asking import get, page

MODULE = r"""define void @f() !dbg !1 {
  invoke void @f()
      to label %a unwind label %a, !dbg !2
a:
  ret void, !dbg !4
}
!0 = !DIFile(filename: "lib\5Cone.c", directory: "C:\\work")
!1 = distinct !DISubprogram(name: "f", file: !0, line: 1)
!2 = !DILocation(line: 2, column: 3, scope: !1, inlinedAt: !3)
!3 = !DILocation(line: 3, column: 1, scope: !1)
!4 = !DILocation(line: 1, scope: !5)
!5 = !DISubprogram(file: !DIFile(filename: "main.c", directory: "/tmp"))
"""
TEST = """; RUN: opt -passes='sroa,loop(licm)' < %s | FileCheck %s --check-prefixes=ALL,A
; RUN: opt < %s | FileCheck %s --check-prefixes=ALL,B
; NOTE: prose
; ALL-LABEL: @f(
; A: [[X:%.*]] = add <2 x i8> [[#%x,N:]]
; B: [[X:%.*]] = sub
; A-NEXT: ret [[X]] [[#N+1]]
; OLD-NEXT: ret
define void @f() {
  ret void, !tag !0 ; , !dbg !0
}
!0 = !{}
"""


@pytest.fixture(scope="module")
def client(client_of):
    sources = dict.fromkeys(("lib/one.c", "out/one.c", "far/main.c"), "int a;\nint b;\nint c;\n")
    return client_of(sources | {"out/m.ll": MODULE, "t.ll": TEST})


def links(client, path, line, column):
    found = get(client, "/api/related", path=f"p/{path}", line=line, column=column)["related"]
    return [(e["path"].removeprefix("p/"), e["line"], e["label"], e["resolution"]) for e in found]


def test_an_instruction_leads_to_each_level_of_its_inlining(client):
    levels = [("lib/one.c", 2, "", "exact"), ("lib/one.c", 3, "inlined at", "exact")]
    assert links(client, "out/m.ll", 2, 3) == levels


def test_a_bare_name_is_a_guess(client):
    assert links(client, "out/m.ll", 5, 3) == [("far/main.c", 1, "", "candidates")]


def test_a_source_line_leads_to_its_instructions(client):
    assert links(client, "lib/one.c", 3, 1) == [("out/m.ll", 2, "", "exact")]
    assert links(client, "out/one.c", 3, 1) == []


@pytest.mark.parametrize("column", [37, 42])
def test_a_location_is_described(client, column):
    card = page(client, "/fragment/card/p/out/m.ll", line=3, column=column)
    lines = [each.text for each in card.all(".readable")]
    assert lines == ["lib\\one.c:2:3", "inlined at lib\\one.c:3:1"]


def test_each_source_can_stand_beside(client):
    assert "/beside/p/out/m.ll" in client.get("/xref/p/out/m.ll").text
    assert "source=p%2Ffar%2Fmain.c" in client.get("/beside/p/out/m.ll").text
    assert "a guess" in client.get("/beside/p/out/m.ll?source=p/far/main.c").text
    assert client.get("/beside/p/t.ll").status_code == 404


@pytest.mark.parametrize(
    ("route", "position", "expected"),
    [
        ("definitions", (7, 17), [(5, 8)]),
        ("definitions", (7, 24), [(5, 37)]),
        ("definitions", (4, 15), [(9, 13)]),
        ("references", (5, 8), [(7, 17)]),
        ("references", (6, 8), []),
    ],
)
def test_names_in_check_lines_resolve(client, route, position, expected):
    answer = client.get("/api/{}?path=p/t.ll&line={}&column={}".format(route, *position)).json()
    assert [(each["line"], each["column"]) for each in answer[route]] == expected


def test_a_variable_has_a_page(client):
    [symbol] = client.get("/api/symbol?path=p/t.ll&line=7&column=17").json()["symbols"]
    assert "A-NEXT" in client.get(f"/symbol/{symbol['id']}").text


def test_a_test_is_painted_and_keeps_its_text(client):
    listing = re.search(r"<pre[^>]*>(.*?)</pre>", client.get("/xref/p/t.ll").text, re.DOTALL)[1]
    assert html.unescape(re.sub(r"<[^>]*>", "", listing)) == TEST
    assert re.findall(r'never"[^>]*>([^<]*)', listing) == ["OLD-NEXT:"]
    assert '<span class="word">licm</span>' in listing
    assert re.findall(r'class="l checks" id="(\d+)"', listing) == list("45678")
