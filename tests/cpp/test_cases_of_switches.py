"""The idioms by which one operation becomes the next."""

import pytest

from indexer.languages.cpp.analysis import analyze
from indexer.languages.cpp.idioms import cases, lowering
from indexer.model.records import Analyzed


def read(text):
    return Analyzed.of(text, analyze(text, "cpp"))


@pytest.mark.parametrize(
    ("body", "wanted"),
    [
        ("return DAG.getNode(ISD::A, L);", ["A"]),
        ("Op = Left ? ISD::A : ISD::B; break;", ["A", "B"]),
        ("return lowerAs(Op, ZedISD::A, ISD::SETEQ);", ["A"]),
        ("if (Op == ISD::A) return {};", []),
    ],
)
def test_a_case_makes_the_nodes_that_it_builds_or_passes_on(body, wanted):
    text = f"void f() {{ switch (I) {{ case Intrinsic::x: {body} default: return ISD::Z; }} }}"
    label = text.index("x:"), text.index("x:") + 1
    assert [text[a:b] for a, b in cases.nodes_made(read(text), label)] == wanted


def test_the_labels_around_a_place_come_from_the_inside_out():
    text = """void f() { switch (I) {
      case Z: { switch (K) { case Y: break; } }
      case Q::A: case B: { switch (J) { case C: { break; } case D: here(); } }
    } }"""
    groups = cases.enclosing_labels(read(text), 0, text.index("here"))
    assert [[text[a:b] for a, b in group] for group in groups] == [["D"], ["A", "B"]]


@pytest.mark.parametrize(
    ("condition", "wanted"),
    [
        ("Subtarget->hasA() && !Subtarget->hasB()", ["hasA"]),
        ("!(S->hasA() || S->hasB()) && S->is64Bit()", ["is64Bit"]),
        ("S->hasA() || S->hasB()", []),
        ("S->getMode() == 1 && MF->getFunction().hasOptSize()", ["hasOptSize"]),
    ],
)
def test_a_condition_requires_only_the_getters_that_must_hold(condition, wanted):
    assert lowering.required_getters(condition) == wanted


def test_a_condition_code_is_no_node():
    text = "namespace ISD { enum NodeType : unsigned { ADD }; enum CondCode { SETEQ }; }"
    assert [lowering.is_node_type(text, text.index(each)) for each in ("ADD", "SETEQ")] == [
        True,
        False,
    ]
