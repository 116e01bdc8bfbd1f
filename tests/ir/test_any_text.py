"""Analysis never fails."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.invariants.languages import check_ir, check_lit
from indexer.languages.ir import tokens
from indexer.languages.ir.analysis import analyze
from indexer.model.records import NOWHERE
from tests.markers import rows

WORDS = r"""
    define declare call invoke tail void i32 ptr label add store ret br phi type global comdat
    attributes target blockaddress uselistorder switch asm metadata x within distinct
    !DILocation !dbg atomicrmw addrspace unknown #dbg_value
    %x %0 @f @0 $c !0 !name #0 ^0 x: 0: "s": ( ) { } [ ] < > , = * " ; /* */ \ % @ ! ... 1.0e+5
""".split()  # noqa: SIM905
PHRASES = [
    "\n",
    "define void @f(",
    "%x = ",
    "call void ",
    "blockaddress(@f, %x)",
    "\n*** IR Dump After X ***\n",
    "\n; RUN: FileCheck ",
    "\n; CHECK: [[X:",
    "]] [[X]]",
    "split-file\n;--- a.ll\n",
]
FRAGMENTS = st.sampled_from([*WORDS, *PHRASES, *(word + " " for word in WORDS)])
TEXTS = st.lists(FRAGMENTS | st.text(max_size=3), max_size=60).map("".join)


def check_well_formed(text):
    analysis = analyze(text)
    position = 0
    for start, end, _, target in rows(analysis):
        assert position <= start <= end <= len(text)
        assert NOWHERE <= target < len(analysis.targets)
        position = end
    assert analysis.spans.style.all()
    for extent in [*analysis.scopes, *analysis.headings.values()]:
        assert 0 <= extent.start < extent.end <= len(text)
    check_ir(text)
    check_lit(text)


@given(TEXTS)
@settings(derandomize=True, max_examples=500, deadline=None)
def test_spans_are_ordered_and_in_range(text):
    check_well_formed(text)


@given(TEXTS)
@settings(derandomize=True, deadline=None)
def test_windows_leave_no_trace(text):
    whole = rows(analyze(text))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tokens, "_WINDOW", 1)
        assert rows(analyze(text)) == whole


@pytest.mark.parametrize("unit", ["(", "call void (", "define @f(", "/*", '"', "9", "%9", ";\n"])
def test_long_repetitions(unit):
    check_well_formed("define void @f() { %" + unit * 20_000)
