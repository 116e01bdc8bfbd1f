import pytest

from indexer.languages.cpp import analysis as cpp
from indexer.model.records import Analyzed
from indexer.verifier.checks import find_checks
from indexer.verifier.likeliest_checks import rank_checks

SOURCE = """void Verifier::visit(Value &V) {
  Check(a, "a plain message", &V);
  Check(b, "a message that is "
           "split in two", &V);
  Check(c, "Attribute '" + V.name() + "' is misplaced", &V);
  Check(d, "held in two places");
  Check(e, "held in two places");
  Out << " addrspace(" << N << ")";
}
"""


def checks(*messages):
    file = Analyzed.of(SOURCE, cpp.analyze(SOURCE, "cpp"))
    return find_checks([("IR/Verifier.cpp", file)], messages)


@pytest.mark.parametrize(
    ("message", "lines"),
    [
        ("a plain message", [2]),
        ("a message that is split in two", [3]),
        ("Attribute 'nonnull' is misplaced", [5]),
        ("held in two places", [6, 7]),
        ("held nowhere", []),
        ("alloca on this target must be in addrspace(5)", []),
    ],
)
def test_a_message_leads_to_the_lines_that_hold_it(message, lines):
    assert [check.line for check in checks(message) if check.messages] == lines


def test_checks_that_nothing_triggers_are_listed():
    assert [check.line for check in checks() if check.in_verifier] == [2, 3, 5, 6, 7]


SHARING = """void Verifier::visitDICompileUnit(const DICompileUnit &N) {
  CheckDI(a, "invalid file", &N, F);
}
void Verifier::visitDISubprogram(const DISubprogram &N) {
  CheckDI(a, "invalid file", &N, F);
}
void Verifier::visitIntrinsicCall(CallBase &Call) {
  Check(matches(a, b), "Intrinsic has incorrect argument type!", IF);
  switch (ID) {
  case Intrinsic::vector_reduce_add:
  // The same holds for these.
  case Intrinsic::vector_reduce_umin: {
    Check(a,
          "Intrinsic has incorrect argument type!");
    break;
  }
  case Intrinsic::vector_reduce_fmin:
    Check(b, "Intrinsic has incorrect argument type!");
  }
  Check(c, "Only global arrays can have appending linkage!", &GV);
  Check(d, "Only global arrays can have appending linkage!", &GV);
}
"""
CALLING = "declare {0} @{1}({2})\ndefine void @f() {{\n  call {0} @{1}({2} undef)\n  ret void\n}}"
BAD_FILE = """define void @f() !dbg !1 { ret void }
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DISubprogram(file: !0)
"""


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (CALLING.format("float", "llvm.vector.reduce.umin.v4f32", "<4 x float>"), [14]),
        (CALLING.format("i32", "llvm.vector.reduce.fmin.v4i32", "<4 x i32>"), [18]),
        (CALLING.format("i32", "llvm.vector.reduce.add.i32", "i32"), [8]),
        (BAD_FILE, [5]),
        ("@g = appending global i8 0", [20, 21]),
    ],
)
def test_what_was_printed_chooses_among_checks(verify, text, lines):
    (finding,) = verify(text)
    file = Analyzed.of(SHARING, cpp.analyze(SHARING, "cpp"))
    found = find_checks([("IR/Verifier.cpp", file)], [finding.message])
    ranked = rank_checks(finding, [each for each in found if each.messages])
    assert [each.line for each in ranked.checks[: ranked.likeliest]] == lines
