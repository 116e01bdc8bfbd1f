"""From Clang's builtin to the instructions, on one page and hop by hop."""

import pytest

from tests.asking import get, page, position
from tests.tablegen.tree import TREE

ZED = "lib/Target/Zed"
MORE = {
    "clang/More.h": "namespace clang::Builtin { enum { BI__builtin_va_start }; }",
    f"{ZED}/ZedMore.td": """
        include "ZedInstrInfo.td"
        def null_frag;
        def store : SDNode<"ISD::STORE">;
        def ZedWide : SDNode<"ZedWideISD::CTPOP_WIDE">;
        def NoCount : Predicate<"!Subtarget->hasCount()">;
        defm OFF : Unary<"off", null_frag>;
        def POPmr : Op<"pop", [(store (any_count GPR:$x), GPR:$p)]>;
        multiclass ByName<string name> {
          def : Pat<(!cast<Intrinsic>("int_zed_" # name)), (COPY (!cast<Op>(NAME # "rm")))>,
                Requires<[NoCount]>;
        }
        defm POP : ByName<"nap">;
        def WIDE : Op<"wide", [(set GPR:$dst, (ZedWide GPR:$src))]>;
    """,
    f"{ZED}/ZedLower.cpp": """
        #include "ZedSubtarget.h"
        using namespace llvm;
        namespace llvm { namespace ZedWideISD { enum NodeType { CTPOP_WIDE, OTHER, VASTART_W }; } }
        int lowerCTPOP() { return getNode(ZedWideISD::OTHER, getNode(ZedWideISD::CTPOP_WIDE)); }
        int lowerOperation(int Op) {
          switch (Op) {
          case ISD::CTPOP: return lowerCTPOP();
          default: return 0;
          }
        }
        int cost(int Op) { switch (Op) { case ISD::CTPOP: return 1; } }
        #define WIDEN(NODE) case ISD::NODE: return ZedWideISD::NODE##_W;
        int wide(int Op) { switch (Op) { WIDEN(VASTART) } }
    """,
    "lib/Target/Why/WhyBroken.td": 'include "Why.td"\ndef : Pat<!unheard(1), (COUNT)>;\n',
}


@pytest.fixture(scope="module")
def client(client_of):
    return client_of(TREE | MORE)


def related(client, relation, **where):
    return get(client, "/api/related", relation=relation, **where)["related"]


def names(client, found):
    """Each symbol's name, or else the place."""
    return [
        get(client, "/api/symbol", id=each["id"])["symbols"][0]["name"]
        if each["id"]
        else f"{each['path'].rpartition('/')[2]}:{each['line']}"
        for each in found
    ]


def id_of(client, name):
    found = get(client, "/api/symbols", q=name, limit=50)["symbols"]
    return next(e["id"] for e in found if name in (e["qualified_name"], e["qualified_name"][6:]))


@pytest.mark.parametrize(
    ("origin", "relation", "wanted", "back"),
    [
        ("int_ctpop", "emitted_by", ["BI__builtin_popcount", "BI__builtin_popcountl"], "emits"),
        ("int_zed_nap", "emitted_by", ["BI__builtin_zed_nap"], "emits"),
        ("int_vastart", "compiled_to", ["VASTART"], "source"),
        ("int_zed_dice", "compiled_to", ["DICE"], "source"),
        ("ISD::CTPOP", "compiled_to", ["CTPOP_WIDE"], "source"),
        ("ISD::VASTART", "compiled_to", ["VASTART_W"], "source"),
        ("ISD::CTPOP", "handled_by", ["ZedISelLowering.cpp:5", "ZedLower.cpp:7"], "handles"),
        ("ISD::CTPOP", "declared_by", ["ctpop"], "declares"),
        ("ISD::CTPOP", "selected_by", ["COUNT", "POPW", "POPrm", "POPrr"], "selects"),
        ("ISD::CTPOP", "folded_into", ["POPmr"], "folds"),
        ("any_count", "selected_by", ["POPW", "POPrm"], "selects"),
        ("int_zed_dice", "selected_by", ["DICE"], "selects"),
        ("int_zed_nap", "selected_by", ["NAP", "POPrm"], "selects"),
        ("int_zed_nap", "matched_by", ["ZedInstrInfo.td:26", "ZedMore.td:12"], "matches"),
        ("POPW", "emitted_by", ["ZedInstrInfo.td:24"], "emits"),
        ("POPrr", "requires", ["HasCount", "FeatureCount"], "required_by"),
        ("int_vastart", "tested_by", ["llvm.va_start"], "tests"),
    ],
)
def test_each_hop_leads_there_and_back(client, origin, relation, wanted, back):
    id = id_of(client, origin)
    found = related(client, relation, id=id)
    assert names(client, found) == wanted
    for each in found:
        at = {"id": each["id"]} if each["id"] else {k: each[k] for k in ("path", "line", "column")}
        assert id in [returned["id"] for returned in related(client, back, **at)]


def test_a_builtin_that_has_only_its_name_is_a_guess(client):
    (found,) = related(client, "emitted_by", id=id_of(client, "int_vastart"))
    assert (names(client, [found]), found["resolution"]) == (["BI__builtin_va_start"], "candidates")
    assert names(client, related(client, "emits", id=found["id"])) == ["int_vastart"]


def test_a_negated_getter_is_no_feature_that_is_needed(client):
    assert related(client, "requires", id=id_of(client, "NoCount")) == []


def test_an_intrinsic_with_an_explicit_name_reaches_its_record(client):
    at = position(client, "p/test/CodeGen/Zed/count.ll", "@llvm.va_start")
    assert names(client, related(client, "declared_by", **at)) == ["int_vastart"]
    assert (
        page(client, "/intrinsic/p/llvm.va_start").one("h1").one("code").words == "@llvm.va_start"
    )


def test_one_page_follows_an_intrinsic_target_by_target(client):
    shown = page(client, "/intrinsic/p/llvm.ctpop.i32")
    assert shown.one("#builtins").words == "__builtin_popcount __builtin_popcountl inferred"
    assert (shown.one("#nodes").words, shown.one("#node-records").words) == ("ISD::CTPOP", "ctpop")
    zed = shown.one("#target-Zed")
    assert [[cell.words for cell in row.all("td")] for row in zed.one(".selected").all("tr")] == [
        [],
        ["POPW POPrm", "none in the pattern", "ZedInstrInfo.td:24"],
        ["POPrr", "HasCount +count", "ZedInstrInfo.td:22"],
    ]
    assert zed.one(".lowered").one("td").words == "WIDE"
    assert "POPmr" in zed.one(".folded").words
    for part in ("setOperationAction(ISD::CTPOP", "ZedWideISD::CTPOP_WIDE", "count.ll:1"):
        assert part in zed.words
    assert not zed.all(".gap")
    assert "1 pattern of this back end could not" in shown.one("#target-Why").one(".gap").words


def test_a_node_has_a_page_too(client):
    shown = page(client, "/node/p/ZedISD::DICE")
    assert shown.one("#sources").words == "llvm.zed.dice"
    assert [each.one("h2").words for each in shown.all(".target")] == ["Zed"]
    assert "ZedIntrinsicsInfo.h" in shown.one(".target").words
    assert shown.one(".selected").one("td").words == "DICE"


def test_a_cut_list_leads_to_the_whole(client, monkeypatch):
    monkeypatch.setattr("app.queries.joins.chains.BRIEF", 1)
    rest = page(client, "/node/p/ISD::CTPOP").one("#target-Zed").one(".selected").all(".rest")[-1]
    assert rest.words == "and 1 more"
    whole = page(client, rest.attributes["href"])
    assert len(whole.all(".target")) == 1
    assert "POPrr" in whole.one(".selected").words


def test_a_page_says_when_time_ran_out(client, monkeypatch):
    monkeypatch.setattr("app.queries.joins.chains.SECONDS", -1)
    for url in ("/node/p/ISD::CTPOP", "/intrinsic/p/llvm.ctpop"):
        assert "Time ran out" in page(client, url).one(".notice").words


@pytest.mark.parametrize("url", ["/node/p/ISD::NONE", "/node/p/x", "/node/p/ISD::CTPOP?target=No"])
def test_what_the_tree_lacks_has_no_page(client, url):
    assert client.get(url).status_code == 404


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("int_ctpop", "llvm.ctpop"),
        ("Intrinsic::ctpop", "llvm.ctpop"),
        ("Popcount", "llvm.ctpop"),
        ("ISD::CTPOP", "ISD::CTPOP"),
        ("any_count", "ISD::CTPOP"),
        ("ZedDice", "ZedISD::DICE"),
        ("POPrr", "ISD::CTPOP"),
        ("Zed::POPrr", "ISD::CTPOP"),
        ("NAP", "llvm.zed.nap"),
    ],
)
def test_each_part_of_a_chain_leads_to_its_page(client, name, wanted):
    (link,) = page(client, f"/symbol/{id_of(client, name)}").one(".chains").all("a")
    assert page(client, link.attributes["href"]).one("h1").one("code").words.lstrip("@") == wanted


@pytest.mark.parametrize(
    "statement",
    [
        "def Odd : Pat<!foldl((ctpop 1), !range(60), d, i, (ctpop d, d)), (COUNT)>;",
        "def Odd : Pat<!foreach(x, !foldl((ctpop 1), !range(3000), d, i, (ctpop d)), x), (COUNT)>;",
        "def Odd : PatFrags<(ops), [(Odd)]>; def : Pat<(ctpop (Odd)), (Odd)>;",
        "def Odd; multiclass M { defm : M; def : Pat<(ctpop 1), (COUNT)>; } defm : M;",
    ],
)
def test_a_pattern_without_end_is_given_up_and_the_page_says_so(client_of, statement):
    client = client_of(TREE | {"lib/Target/Why/Odd.td": f'include "Why.td"\n{statement}'})
    why = page(client, "/node/p/ISD::CTPOP").one("#target-Why")
    assert "could not be evaluated" in why.one(".gap").words
    assert "COUNT" in why.one(".selected").words
    assert page(client, f"/symbol/{id_of(client, 'Odd')}").one("h1").words.endswith("Odd")


def test_a_pattern_that_is_only_deep_is_read_whole(client_of):
    deep = "def Odd : Pat<!foldl((ctpop 1), !range(3000), d, i, (ctpop d)), (COUNT)>;"
    client = client_of(TREE | {"lib/Target/Why/Odd.td": f'include "Why.td"\n{deep}'})
    why = page(client, "/node/p/ISD::CTPOP").one("#target-Why")
    assert not why.all(".gap")
    assert any("/Odd.td" in link.attributes["href"] for link in why.all("a"))


def test_the_enum_of_nodes_may_have_any_name(examples):
    node = position(examples, "examples/backend/Lowering.cpp", "SMAX")
    related = get(examples, "/api/related", **node)["related"]
    assert any(each["path"].endswith(".td") for each in related)


FURTHER = {
    "clang/Spin.cpp": """
        #include "Base.h"
        using namespace llvm;
        namespace Builtin { enum { BI__builtin_twirl }; }
        int emitSpin() { return call(Intrinsic::zed_spin); }
        int emitAny(int Id) { switch (Id) { case Builtin::BI__builtin_twirl: return emitSpin(); } }
    """,
    f"{ZED}/ZedSpin.td": """
        include "ZedInstrInfo.td"
        def int_zed_spin : Intrinsic;
        multiclass Spin { def W : Op<"spin", [(int_zed_spin)]>; }
        defm : Spin;
    """,
    f"{ZED}/ZedSpin.cpp": """
        #include "Base.h"
        using namespace llvm;
        namespace llvm { namespace ZedSpinISD { enum NodeType { WHIRL }; } }
        #define CASE(NAME, NODE) case Intrinsic::zed_##NAME: return get(ZedSpinISD::NODE);
        int replace(int Id) {
          switch (Id) {
            CASE(spin, WHIRL)
          }
        }
    """,
    "test/Why/spin.ll": "declare void @llvm.zed.spin()\n",
}


@pytest.fixture(scope="module")
def further(client_of):
    return client_of(TREE | FURTHER)


@pytest.mark.parametrize(
    ("relation", "wanted", "back"),
    [("emitted_by", "BI__builtin_twirl", "emits"), ("compiled_to", "WHIRL", "source")],
)
def test_a_helper_and_a_macros_case_are_followed_both_ways(further, relation, wanted, back):
    found = related(further, relation, id=id_of(further, "int_zed_spin"))
    assert names(further, found) == [wanted]
    assert "int_zed_spin" in names(further, related(further, back, id=found[0]["id"]))


def test_an_anonymous_instruction_is_not_called_none(further):
    selected = page(further, "/intrinsic/p/llvm.zed.spin").one("#target-Zed").one(".selected")
    assert "anonymous" in selected.words


def test_a_target_that_has_only_tests_is_shown(further):
    assert "spin.ll" in page(further, "/intrinsic/p/llvm.zed.spin").one("#target-Why").words


@pytest.mark.parametrize("name", ["@llvm.zed.spin", "int_zed_spin", "Intrinsic::zed_spin"])
def test_any_spelling_leads_to_the_chain(further, name):
    assert page(further, f"/intrinsic/p/{name}", target="zed").all("#target-Zed")


@pytest.mark.parametrize("query", ["llvm.zed.spin", "defs:llvm.zed.spin", "defs:__builtin_twirl"])
def test_a_search_leads_to_the_chain(further, query):
    (link,) = page(further, "/search", q=query).one("#chains").all("a")
    assert link.attributes["href"] == "/intrinsic/p/llvm.zed.spin"


def test_a_target_with_nothing_found_owns_up_to_its_unread_patterns(client):
    hops = page(client, "/intrinsic/p/llvm.zed.nap", target="Why").one(".hops")
    assert "1 pattern of Why could not be evaluated" in hops.words


def test_every_record_of_a_large_defm_has_its_relations(client_of):
    many = """include "ZedInstrInfo.td"
        multiclass Many {
          foreach i = 0-20 in def _#i : Op<"m", []>;
          def Last : Op<"m", [(set GPR:$dst, (ctpop GPR:$src))]>;
        }
        defm MANY : Many;"""
    client = client_of(TREE | {f"{ZED}/Many.td": many})
    found = related(client, "selects", **position(client, f"p/{ZED}/Many.td", "MANY"))
    assert "CTPOP" in names(client, found)
