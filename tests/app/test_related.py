"""Each rule, in both directions, on a small compiler of our own."""

import pytest

from indexer.languages.mangling import readable_names, split_readable
from tests.asking import get, page, position

TREE = {
    "emit/Emit.cpp": """
        void emitLoop(IRBuilder &B) {
          createBlock("loop.head");
          createGlobal("SELECTOR_NAME_");
          StructType::create("struct.frame");
          addAttribute("no-stack-probe");
          B.setMetadata("hot.path");
          log("the");
        }
        """,
    "a/Reader.cpp": 'bool isHead(Name N) { return N == "loop.head"; }\n',
    "src/shapes.cpp": """
        namespace geo {
        struct Box { int area() const; };
        int Box::area() const { return 1; }
        int scale(int By) { return By; }
        int scale(const Box &Of) { return 2; }
        }
        extern "C" int plain_c(void) { return 0; }
        int the() { return 0; }
        """,
    "include/Intrinsics.td": """
        class Intrinsic;
        def int_spin : Intrinsic;
        def int_spin_wait : Intrinsic;
        multiclass Axes { foreach axis = ["x", "y"] in def _ # axis : Intrinsic; }
        defm int_lane_id : Axes;
        """,
    "include/Diagnostics.td": "class Error;\ndef err_too_fast : Error;\nclass StoreInst;\n",
    "include/Instruction.def": """
        HANDLE_MEMORY_INST(1, Store, StoreInst)
        HANDLE_OTHER_INST(2, VAArg, VAArgInst)
        """,
    "include/Classes.h": """
        struct Instruction {};
        struct StoreInst : Instruction {};
        struct VAArgInst : Instruction {};
        struct FoldPass {};
        namespace ISD { enum Node { SPIN, OTHER }; }
        """,
    "lib/Instruction.cpp": 'S name() { switch (Op) { case VAArg: return "va_arg"; } }\n',
    "lib/IR/Verifier.cpp": """
        struct Verifier {
          void visitStoreInst(StoreInst &) { report(diag::err_too_fast); }
          void visitInstruction(Instruction &) { Check(no, "Only PHI nodes may "
                                                           "reference their own value!"); }
        };
        """,
    "lib/Lower.cpp": """
        void lower(int Id) {
          switch (Id) {
          case Intrinsic::spin:
          case Intrinsic::lane_id_x:
            return DAG.getNode(ISD::SPIN);
          case Intrinsic::spin_wait:
            return DAG.getNode(ISD::OTHER);
          }
        }
        #include "Classes.h"
        """,
    "lib/PassRegistry.def": 'FUNCTION_PASS("fold", FoldPass())\n',
    "lib/Triple.cpp": """
        ArchType parseArch(S N) {
          return Switch(N).Cases("zed32", "zz", Triple::zed);
        }
        """,
    "lib/Target/Zed/TargetInfo/ZedTargetInfo.cpp": """
        RegisterTarget<Triple::zed> X(get(), "zed", "Zed");
        """,
    "test/new.ll": """
        ; RUN: opt -passes='function(fold<fast>),unfold' -mtriple=zed32-none %s
        %struct.frame.7 = type { i8 }
        @"\\01L_SELECTOR_NAME_3" = private global i8 0
        declare void @llvm.spin.i32(i32)
        declare void @llvm.spin.wait()
        declare i32 @llvm.lane.id.x()
        declare i32 @_ZNK3geo3Box4areaEv(ptr)
        declare i32 @_ZN3geo5scaleERKNS_3BoxE(ptr)
        declare i32 @plain_c()
        define void @the(ptr %p) "no-stack-probe" {
        loop.head12:
          store i8 0, ptr %p, !hot.path !{}
          va_arg ptr %p, i8
          ret void
        }
        """,
    "test/old/old.ll": """
        ; RUN: opt -fold %s
        declare void @llvm.spin.v2i64(<2 x i64>)
        define void @f() {
          %x = add i8 %x, 1
          ret void
        }
        """,
    "test/other.ll": "; RUN: llc -fold %s\n",
}


@pytest.fixture(scope="module")
def client(client_of):
    return client_of(TREE)


def related(client, relation, **subject):
    found = get(client, "/api/related", relation=relation, **subject)["related"]
    return [{key: each[key] for key in ("path", "line", "column")} for each in found]


def lines(places):
    return [f"{each['path'].rpartition('/')[2]}:{each['line']}" for each in places]


@pytest.mark.parametrize(
    ("path", "token", "relation", "wanted", "back"),
    [
        ("test/new.ll", "loop.head12", "emitted_by", ["Emit.cpp:2"], "emits"),
        ("test/new.ll", "SELECTOR", "emitted_by", ["Emit.cpp:3"], "emits"),
        ("test/new.ll", "%struct.frame", "emitted_by", ["Emit.cpp:4"], "emits"),
        ("test/new.ll", "no-stack-probe", "emitted_by", ["Emit.cpp:5"], "emits"),
        ("test/new.ll", "!hot.path", "emitted_by", ["Emit.cpp:6"], "emits"),
        ("test/new.ll", "@llvm.spin.i32", "declared_by", ["Intrinsics.td:2"], "declares"),
        ("test/new.ll", "@llvm.spin.wait", "declared_by", ["Intrinsics.td:3"], "declares"),
        ("test/new.ll", "@llvm.lane.id.x", "declared_by", ["Intrinsics.td:5"], "declares"),
        ("test/new.ll", "@llvm.spin.i32", "handled_by", ["Lower.cpp:3"], "handles"),
        ("test/new.ll", "@llvm.spin.i32", "compiled_to", ["Classes.h:5"], "source"),
        ("test/new.ll", "@_ZNK3geo3Box", "source", ["shapes.cpp:3"], "compiled_to"),
        ("test/new.ll", "@_ZN3geo5scale", "source", ["shapes.cpp:5"], "compiled_to"),
        ("test/new.ll", "@plain_c", "source", ["shapes.cpp:7"], "compiled_to"),
        ("test/new.ll", "fold<", "tests", ["Classes.h:4"], "tested_by"),
        ("test/old/old.ll", "-fold", "tests", ["Classes.h:4"], "tested_by"),
        ("test/new.ll", "zed32", "tests", ["Zed:1", "ZedTargetInfo.cpp:1"], "tested_by"),
        (
            "lib/IR/Verifier.cpp",
            "err_too_fast",
            "declared_by",
            ["Diagnostics.td:2"],
            "declares",
        ),
        ("lib/Lower.cpp", "spin_wait", "declared_by", ["Intrinsics.td:3"], "declares"),
        ("test/new.ll", "store", "declared_by", ["Classes.h:2"], "declares"),
        ("test/new.ll", "store", "handled_by", ["Verifier.cpp:2"], "handles"),
        ("test/new.ll", "va_arg", "handled_by", ["Verifier.cpp:3"], "handles"),
        ("test/old/old.ll", "%x", "triggers", ["Verifier.cpp:3"], "triggered_by"),
    ],
)
def test_a_link_leads_there_and_back(client, path, token, relation, wanted, back):
    origin = position(client, f"p/{path}", token)
    found = related(client, relation, **origin)
    assert lines(found) == wanted
    assert lines([origin])[0] in lines(related(client, back, **found[0]))


@pytest.mark.parametrize(
    ("path", "token", "relation"),
    [
        ("test/new.ll", "@the", "emitted_by"),
        ("test/new.ll", "@the", "source"),
        ("test/new.ll", "unfold", "tests"),
        ("test/other.ll", "-fold", "tests"),
    ],
)
def test_a_likeness_by_chance_is_no_link(client, path, token, relation):
    assert related(client, relation, **position(client, f"p/{path}", token)) == []


def test_without_the_other_end_there_is_no_link(client_of):
    alone = client_of({"new.ll": TREE["test/new.ll"]})
    for token in ("fold<", "zed32", "@llvm.spin.i32", "@plain_c", "loop.head", "store"):
        assert get(alone, "/api/related", **position(alone, "p/new.ll", token))["related"] == []


def test_one_page_gathers_an_intrinsic(client):
    shown = page(client, "/intrinsic/p/llvm.spin.i32")
    assert [each.words for each in shown.one("#overloads").all("code")] == [
        "@llvm.spin.i32",
        "@llvm.spin.v2i64",
    ]
    assert [each.words for each in shown.one("#nodes").all("code")] == ["ISD::SPIN"]
    tests = shown.one("#tests").all("a")
    assert [each.words for each in tests] == ["test", "test/old"]
    assert page(client, tests[1].attributes["href"]).one(".file").words == "p/test/old/old.ll"


def test_cards_and_symbol_pages_show_the_links(client):
    at = position(client, "p/test/new.ll", "@_ZN3geo5scale")
    card = page(client, f"/fragment/card/{at.pop('path')}", **at)
    assert card.one(".readable").words == "geo::scale(geo::Box const&)"
    assert "shapes.cpp:5" in card.one(".related").words
    (fold,) = get(client, "/api/symbols", q="FoldPass")["symbols"]
    assert "old.ll:1" in page(client, f"/symbol/{fold['id']}").one(".related").words
    listed = page(client, "/related", id=fold["id"], relation="tested_by")
    assert [each.text for each in listed.all(".rows")[0].all("b")] == ["fold"]


def test_a_click_on_a_generated_name_goes_to_its_record(client):
    at = position(client, "p/lib/IR/Verifier.cpp", "err_too_fast")
    response = client.get(f"/goto/{at.pop('path')}", params=at, follow_redirects=False)
    assert response.headers["location"] == "/xref/p/include/Diagnostics.td#2"


@pytest.mark.parametrize("name", ["Box::area", "geo::Box::area() const", "area"])
def test_a_mangled_name_is_found_as_it_reads(client, name):
    found = get(client, "/api/symbols", q=name, lang="ir")["symbols"]
    assert [each["demangled"] for each in found] == ["geo::Box::area() const"]
    (file,) = get(client, "/api/search", q=f'refs:"{name}" lang:ir')["files"]
    assert file["lines"][0]["line"] == 7


@pytest.mark.parametrize(
    ("readable", "qualifier", "name", "parameters"),
    [
        ("std::pair<int, int> ns::f<a<b>>(m<k, v>&, void (*)(int, int))", "ns::", "f", 2),
        ("(anonymous namespace)::A<int>::~A()", "A::", "~A", 0),
        ("A::operator<(A const&) const", "A::", "operator<", 1),
        ("A::operator()(int) (.cold.1)", "A::", "operator()", 1),
        ("core::fmt::write::h0123456789abcdef", "core::fmt::", "write", None),
        ("std::mem::align_of::<fn() -> u8>", "std::mem::", "align_of", None),
        ("f(int)::counter", "f::", "counter", None),
    ],
)
def test_the_parts_of_a_demangled_name(readable, qualifier, name, parameters):
    parts = split_readable(readable)
    count = None if parts.parameters is None else len(parts.parameters)
    assert (parts.qualifier, parts.name, count) == (qualifier, name, parameters)


def test_a_legacy_rust_name_loses_its_escapes():
    name = "_ZN4core3ptr37drop_in_place$LT$$RF$mut$u20$a..B$GT$17h0123456789abcdefE"
    readable = "core::ptr::drop_in_place<&mut a::B>::h0123456789abcdef"
    assert readable_names([name]) == {name: ("drop_in_place", readable)}
