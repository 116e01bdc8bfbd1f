"""The names that records have in C++, as pages, the API and search give them."""

import pytest

from tests.asking import get, page, places, position
from tests.tablegen.tree import TREE

ZED = "p/lib/Target/Zed"
LOWERING, RECORDS = f"{ZED}/ZedISelLowering.cpp", f"{ZED}/ZedInstrInfo.td"
OPTIONS = {
    "OptParser.td": """
        class Option { string EnumName = ?; }
        multiclass Both { def NAME : Option; def no_ # NAME : Option; }
        def INPUT : Option;
    """,
    "ld/Options.td": 'include "OptParser.td"\ndefm fast : Both;',
    "ld/Driver.h": "namespace ld::elf { enum { OPT_INVALID }; }",
    "ld/Driver.cpp": '#include "Driver.h"\nint a = ld::elf::OPT_fast,\n b = ld::elf::OPT_no_fast;',
    "nm/Opts.td": 'include "OptParser.td"\ndef help : Option;',
    "nm/nm.cpp": "namespace { enum ID { OPT_INVALID }; }\nint a = OPT_help, b = OPT_INPUT;",
    "size/Opts.td": "\n\ndef help : Option;",
    "size/StripOpts.td": 'def all : Option { let EnumName = "everything"; }',
    "size/size.cpp": "enum { OPT_INVALID, STRIP_INVALID };\nint a = OPT_help+STRIP_everything;",
}


@pytest.fixture(scope="module")
def client(client_of):
    return client_of(TREE | OPTIONS)


@pytest.mark.parametrize(
    ("path", "token", "name", "record"),
    [
        (LOWERING, "POPrr", "llvm::Zed::POPrr", f"{RECORDS}:22"),
        (LOWERING, "R1", "llvm::Zed::R1", f"{RECORDS}:2"),
        (LOWERING, "low,", "llvm::Zed::low", f"{RECORDS}:3"),
        (LOWERING, "GPRRegClass,", "llvm::Zed::GPRRegClass", f"{RECORDS}:5"),
        (LOWERING, "GPRRegClassID", "llvm::Zed::GPRRegClassID", f"{RECORDS}:5"),
        (LOWERING, "src", "llvm::Zed::OpName::src", f"{RECORDS}:9"),
        (LOWERING, "COPY", "llvm::Zed::COPY", "p/include/Target.td:27"),
        (LOWERING, "FeatureCount", "llvm::Zed::FeatureCount", f"{ZED}/Zed.td:3"),
        (LOWERING, "hasCount", "llvm::ZedSubtarget::hasCount", f"{ZED}/Zed.td:3"),
        (LOWERING, "HasCount", "llvm::ZedSubtarget::HasCount", f"{ZED}/Zed.td:3"),
        (LOWERING, "CSR_SaveList", "llvm::CSR_SaveList", f"{ZED}/Zed.td:5"),
        ("p/lib/Builder.cpp", "ctpop", "llvm::Intrinsic::ctpop", "p/include/Intrinsics.td:3"),
        (
            "p/clang/CGBuiltin.cpp",
            "BI__builtin_popcountl",
            "clang::Builtin::BI__builtin_popcountl",
            "p/include/Builtins.td:3",
        ),
        ("p/ld/Driver.cpp", "OPT_fast", "ld::elf::OPT_fast", "p/ld/Options.td:2"),
        ("p/ld/Driver.cpp", "OPT_no_fast", "ld::elf::OPT_no_fast", "p/ld/Options.td:2"),
        ("p/nm/nm.cpp", "OPT_help", "OPT_help", "p/nm/Opts.td:2"),
        ("p/nm/nm.cpp", "OPT_INPUT", "OPT_INPUT", "p/OptParser.td:3"),
        ("p/size/size.cpp", "OPT_help", "OPT_help", "p/size/Opts.td:1"),
        ("p/size/size.cpp", "STRIP_everything", "STRIP_everything", "p/size/StripOpts.td:1"),
    ],
)
def test_a_use_leads_to_its_record_and_back(client, path, token, name, record):
    use = position(client, path, token)
    meaning = get(client, "/api/symbol", **use)
    (symbol,) = meaning["symbols"]
    assert meaning["resolution"] in ("exact", "inferred")
    assert (symbol["qualified_name"], symbol["language"]) == (name, "cpp")
    definitions = get(client, "/api/definitions", **use)["definitions"]
    assert places(definitions) == [record]
    assert path in [each["path"] for each in get(client, "/api/search", q=f"refs:{name}")["files"]]
    (origin,) = get(client, "/api/related", relation="declared_by", **use)["related"]
    assert places([origin]) == [record]
    if "OpName" not in name:
        for asked in (definitions[0], {"id": origin["id"]}):
            assert places([use])[0] in places(get(client, "/api/references", **asked)["references"])


def test_one_record_of_a_defm_has_only_its_own_uses(client):
    statement = position(client, RECORDS, "POP ")
    made = get(client, "/api/related", relation="generates", **statement)["related"]
    symbols = [get(client, "/api/symbol", id=each["id"])["symbols"][0] for each in made]
    assert [(each["qualified_name"], each["reference_count"]) for each in symbols] == [
        ("POPrr", 1),
        ("llvm::Zed::POPrr", 1),
        ("POPrm", 2),
        ("llvm::Zed::POPrm", 1),
    ]
    assert get(client, "/api/references", **statement)["total"] == 3
    (back,) = get(client, "/api/related", relation="generated_by", id=made[0]["id"])["related"]
    assert back["id"] == get(client, "/api/symbol", **statement)["symbols"][0]["id"]


def test_a_generated_base_class_is_bridged(client):
    base = position(client, "p/include/Base.h", "copyPhysReg")
    overrides = get(client, "/api/related", relation="overridden_by", **base)["related"]
    assert places(overrides) == [f"{ZED}/ZedSubtarget.h:4"]
    (cls,) = get(client, "/api/symbols", q="llvm::TargetInstrInfo")["symbols"]
    assert "ZedInstrInfo" in page(client, f"/symbol/{cls['id']}").one("#derived").words


def test_a_visitor_overrides_the_method_that_a_node_generates(client_of):
    client = client_of(
        {
            "Nodes.td": """
                class StmtNode<StmtNode b> { StmtNode Base = b; bit Abstract = 0; }
                def Stmt : StmtNode<?>;
                def IfStmt : StmtNode<Stmt>;
            """,
            "a.cpp": """
                namespace clang {
                template <class Impl, class RetTy> class StmtVisitorBase {};
                struct Writer : StmtVisitorBase<Writer, void> { void VisitIfStmt(IfStmt *S) {} };
                }
            """,
        }
    )
    own = position(client, "p/a.cpp", "VisitIfStmt")
    assert not get(client, "/api/symbol", **own)["symbols"][0]["unreferenced"]
    overridden = get(client, "/api/related", relation="overrides", **own)["related"]
    assert places(overridden) == ["p/Nodes.td:3"]


def test_generated_text_in_the_tree_is_the_same_symbol(client_of):
    generated = "namespace llvm { namespace Zed { enum { POPrr = 7 }; } }"
    client = client_of(TREE | {"build/ZedGenInstrInfo.inc": generated})
    use = position(client, LOWERING, "POPrr")
    (symbol,) = get(client, "/api/symbol", **use)["symbols"]
    assert places(symbol["definitions"]) == [f"{RECORDS}:22", "p/build/ZedGenInstrInfo.inc:1"]


def test_a_namesake_of_a_known_class_makes_no_name(client_of):
    client = client_of({"a.td": "class Register { int Bits = 8; }\ndef R0 : Register;"})
    assert [each["kind"] for each in get(client, "/api/symbols", q="R0")["symbols"]] == ["record"]


@pytest.mark.parametrize(
    "query",
    ["defs:POPr?", "defs:Zed::PO*r", "defs:llvm::Zed::*rr", "defs:Zed::POPrr kind:enumerator"],
)
def test_wildcards_and_kinds_find_a_generated_name_at_its_record(client, query):
    (file,) = get(client, "/api/search", q=query)["files"]
    assert file["path"] == RECORDS
    assert position(client, RECORDS, "POP ")["line"] in [line["line"] for line in file["lines"]]


def test_a_filter_that_hides_a_definition_does_not_make_it_unknown(client):
    assert not page(client, "/search", q="defs:Zed::POPrr kind:macro").all(".hits")
    (notice,) = page(client, "/search", q="defs:Zed::POPrr kind:macro").all(".notice")
    assert notice.text.startswith("The kind or the role rules out all")
