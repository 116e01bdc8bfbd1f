"""The C++ in strings and code blocks leads to its symbols, as guesses."""

import pytest

from indexer.languages.tablegen.quoted_code import names_in
from tests.asking import get, page, position

TD = "p/lib/Target/Zed/Zed.td"
TREE = {
    "include/DAG.h": """
        namespace llvm {
        struct SDNode { int getOpcode(); bool hasOneUse(); };
        struct MemSDNode : SDNode { int getAlign(); };
        struct LoadSDNode : MemSDNode {};
        struct ConstantSDNode : SDNode { int getValue(); };
        struct MachineInstr { int getOpcode(); int getAlign(); int size(); };
        struct SelectionDAG { int getNode(int); int getNode(int, int); };
        bool isPowerOf2(int);
        }
    """,
    "lib/Target/Zed/Zed.h": """
        namespace llvm {
        namespace ZedISD { enum NodeType { DICE }; }
        struct ZedSubtarget { bool hasDice(); };
        struct ZedInstPrinter { void printDice(); };
        struct ZedAsmPrinter { void printDice(); };
        struct ZedDAGToDAGISel { bool selectAddr(); int getImm(); };
        }
    """,
    "lib/Target/Why/Why.h": """
        namespace llvm {
        namespace WhyISD { enum NodeType { DICE, ROLL }; }
        struct WhySubtarget { bool hasDice(); bool hasWhy(); };
        }
    """,
    TD[2:]: """
        def a : SDNode<"ZedISD::DICE">, SDNode<"ZedISD::ROLL">;
        def b : Predicate<"Subtarget->hasDice() && !Subtarget->hasWhy()">;
        def c : ComplexPattern<"selectAddr"> { let PrintMethod = "printDice"; }
        def d : PatLeaf<[{
          // N->hasOneUse()
          auto *Load = cast<LoadSDNode>(N);
          if (N->getOpcode() && isPowerOf2(Load->getAlign()) && Other.size())
            return CurDAG->getNode(getImm(N->getValue()));
        }]>;
        def e : Note<"a call such as isPowerOf2(x) is slow", "ZedISD::DICE" # NAME>;
        def f : InstRW<(instregex "LoadAsm(8|16)")> { let Heading = "zed::roll"; }
    """,
}


@pytest.fixture(scope="module")
def client(client_of):
    return client_of(TREE)


@pytest.mark.parametrize(
    ("token", "meant"),
    [
        ("DICE", "ZedISD::DICE"),
        ("hasDice", "ZedSubtarget::hasDice"),
        ("selectAddr", "ZedDAGToDAGISel::selectAddr"),
        ("printDice", "ZedInstPrinter::printDice"),
        ("LoadSDNode", "LoadSDNode"),
        ("getOpcode", "SDNode::getOpcode"),
        ("isPowerOf2", "isPowerOf2"),
        ("getAlign", "MemSDNode::getAlign"),
        ("getImm", "ZedDAGToDAGISel::getImm"),
        ("getValue", "ConstantSDNode::getValue"),
    ],
)
def test_a_name_leads_to_its_symbol_as_a_guess(client, token, meant):
    answer = get(client, "/api/symbol", **position(client, TD, token))
    assert [each["qualified_name"] for each in answer["symbols"]] == [f"llvm::{meant}"]
    assert answer["resolution"] == "inferred"


@pytest.mark.parametrize("token", ["ROLL", "hasWhy", "size"])
def test_a_name_that_only_has_namesakes_is_unknown(client, token):
    at = position(client, TD, token)
    card = page(client, f"/fragment/card/{at.pop('path')}", **at)
    assert card.words == f"LLXR cannot tell which {token} this code means."


def test_the_page_links_code_and_leaves_comments_prose_and_pieces(client):
    shown = page(client, f"/xref/{TD}")
    links = {each.text: each for each in shown.all("a") if "data-s" in each.attributes}
    assert "guessed" in links["hasDice"].classes
    assert links["hasDice"].attributes["href"] == "/xref/p/lib/Target/Zed/Zed.h#3"
    assert "several" in links["getNode"].classes
    assert links.keys().isdisjoint({"hasOneUse", "LoadAsm", "roll"})
    guessed = [each.text for each in shown.all(".guessed")]
    assert (guessed.count("DICE"), guessed.count("isPowerOf2")) == (1, 1)
    for name in "getNode", "size":
        assert client.get(links[name].attributes["href"]).status_code == 200


@pytest.mark.parametrize(
    ("code", "classes"),
    [
        ("f([](MachineInstr *N) { N->get(); }); N->get();", ["MachineInstr", "SDNode"]),
        ("f([](int K, const SDValue &MI, int L) { MI.get(); });", ["SDValue"]),
        ("f([](auto *N) { N->get(); }, [](auto &&MI) { MI.get(); });", ["", ""]),
        ("{ MachineInstr *N; N->get(); } N->get();", ["MachineInstr", "SDNode"]),
        ("for (Use &N : Uses) N.get(); N->get();", ["Use", "SDNode"]),
        ("Holder<Use> N = f(); N.get();", [""]),
        ("auto [N, MI] = f(); N->get(); MI.get();", ["", ""]),
        ("if (Flag && N) N = N->get(); N->get();", ["SDNode", "SDNode"]),
    ],
)
def test_a_declared_variable_hides_the_usual_one_within_its_scope(code, classes):
    names = names_in(text := f"[{{ {code} }}]", 0, len(text))
    assert [each.owner for each in names if each.name == "get"] == classes


@pytest.mark.parametrize(
    ("before", "name", "is_function"),
    [
        ("let AsmString = ", "setCC", False),
        ("let AsmString = ", "selectCC", False),
        ("let Name = ", "printDice", False),
        ("let DiagnosticType = ", "InvalidImm", False),
        ("def a : Inst<", "setCC", False),
        ("let DecoderMethod = ", "DecodeDice", True),
        ("def a : Imm<", "printDice", True),
        ("CCCustom<", "CC_Zed_SkipOdd", True),
    ],
)
def test_a_lone_word_is_a_function_only_where_something_says_so(before, name, is_function):
    text = f'{before}"{name}"'
    assert bool(names_in(text, len(before), len(text))) == is_function
