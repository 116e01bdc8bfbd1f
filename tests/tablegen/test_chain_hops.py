"""The hops from an intrinsic to its nodes that take more than one case's own words."""

import pytest

from tests.asking import get, page
from tests.tablegen.test_chain import id_of, names, related
from tests.tablegen.tree import TREE

MORE = {
    "More.td": """
        include "Intrinsics.td"
        def int_masked_load : Intrinsic;
        def int_fmuladd : Intrinsic;
        def int_inner : Intrinsic;
    """,
    "More.cpp": """
        namespace llvm {
        namespace ISD { enum NodeType { MLOAD, FMA, FMUL, NEXT, OUTER }; }
        int getMaskedLoad() { return add(ID, ISD::MLOAD, ISD::NEXT); }
        int visitMaskedLoad() { return getMaskedLoad(); }
        int lower(int Op, int Id) {
          switch (Op) {
          case 1:
            switch (Id) {
            case Intrinsic::masked_load: return visitMaskedLoad();
            case Intrinsic::fmuladd: return Op ? getNode(ISD::FMA) : getNode(ISD::FMUL);
            case Intrinsic::inner: return 0;
            }
          case ISD::NEXT: return getNode(ISD::OUTER);
          }
        }
        }
    """,
    "lib/Target/Zed/Many.td": 'include "ZedInstrInfo.td"\nforeach n = 0-19 in\n'
    '  def MANY#n : Op<"many", [(int_zed_nap)]>;\n',
    "test/Elsewhere/nap.ll": "declare void @llvm.zed.nap()\n",
}


@pytest.fixture(scope="module")
def client(client_of):
    return client_of(TREE | MORE)


@pytest.mark.parametrize(
    ("record", "nodes"),
    [("int_masked_load", ["MLOAD"]), ("int_fmuladd", ["FMA", "FMUL"]), ("int_inner", [])],
)
def test_an_intrinsic_becomes_its_own_nodes(client, record, nodes):
    id = id_of(client, record)
    found = related(client, "compiled_to", id=id)
    assert names(client, found) == nodes
    for each in found:
        assert id in [back["id"] for back in related(client, "source", id=each["id"])]


def test_a_node_that_abbreviates_the_intrinsic_is_followed(client):
    nodes = page(client, "/intrinsic/p/llvm.fmuladd").one("#nodes")
    assert nodes.words == "ISD::FMA ISD::FMUL"


def test_a_list_whose_items_share_a_line_says_that_it_is_cut(client):
    id = id_of(client, "int_zed_nap")
    assert len(get(client, "/api/related", id=id, relation="selected_by")["related"]) == 21
    links = page(client, f"/symbol/{id}").one(".related").all("a")
    assert any("relation=selected_by" in each.attributes["href"] for each in links)


def test_the_tests_of_a_target_s_intrinsic_may_be_in_any_folder(client):
    assert "nap.ll" in page(client, "/intrinsic/p/llvm.zed.nap").one("#target-Zed").text
