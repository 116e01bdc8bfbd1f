"""The fuzzer's invariants: on what it once found, and on seeded edits of good input."""

import random

import pytest

from bench.invariants import TARGETS
from tests.trees import ROOT

FOUND = [
    ("ir", "define @f(%0 =, br"),
    ("ir", "define void @f() {\n %1 = add i8 0, 0\n %0 = add i8 0, 0\n ret void\n ret void\n}"),
    ("ir", "store!t,!w !0"),
    ("lit", "call!b,!g!"),
    ("lit", "y:#u mul"),
    ("cpp", "struct S { void inner() {} } outer() {}"),
    ("git", "a.c\nA <a@example.org> 1312735823 +051800\nAn impossible zone"),
    ("git", "a.c\nNo date"),
    ("log", "*** IR Dump\n define@t(i"),
    ("log", "*** IR Dump\n % = i"),
]
EXAMPLES = {
    "ir": "emitted/squares.ll",
    "cpp": "compiler/Builder.h",
    "tablegen": "backend/Intrinsics.td",
    "lit": "broken/expected-error.ll",
    "log": "../tests/cases/changed_diff_numbered.ll",
    "mir": "../tests/cases/embedded_module.mir",
}
GOOD = {name: (ROOT / "examples" / path).read_text() for name, path in EXAMPLES.items()} | {
    "macros": '#include "a.h"\nenum K {\n#define OP(n) NAME(n),\n#include "a.def"\n};\nGET(X)\n'
    "\f#define NAME(n) kw_##n\n#define GET(n) int get##n() { return kw_a; }\n"
    "\f#ifndef OP\n#define OP(n)\n#endif\nOP(a)\nOP(b)\n#undef OP\n",
    "shapes": "and X, (sub nsw 0, X)\ndefine i8 @f(i8 %x) {\n; CHECK: [[N:%.*]] = sub i8 0, %x\n"
    "  %n = sub nsw i8 0, %x\n  %r = and i8 %n, %x\n  ret i8 %r\n}\nm_And(m_Value(X), m_One())",
    "git": 'ä "b".c\nA Name <a@example.org> 1700000000 +0530\nA summary\n\nA body\n',
    "query": '/ab+(c|de)?f{2,3}/ OR (defs:g* -path:"a b") kind:function case:no\nabbdeff',
    "messages": "Wrong type\n i32 [2 x { i8 }]* (i32)Bad use\n  %a = add i32 %b, 1\nptr @f\n",
    "names": "void a::b<int, (x)>::operator()(int (*)(a, b), c<d>) const",
    "commands": '[{"directory": ".", "file": "a.c", "command": "cc -I \'a b\' @flags -o a"}]',
}


@pytest.mark.parametrize(("target", "text"), FOUND)
def test_what_the_fuzzer_found_keeps_the_invariants(target, text):
    TARGETS[target](text)


@pytest.mark.slow
@pytest.mark.parametrize("target", TARGETS)
def test_spliced_input_keeps_the_invariants(target):
    seeded = random.Random(target)
    for _ in range(150):
        text = GOOD[target]
        for _ in range(seeded.randint(1, 6)):
            at, source = seeded.randint(0, len(text)), seeded.randint(0, len(text))
            piece = text[source : source + seeded.randrange(12)]
            text = text[:at] + piece + text[at + seeded.randrange(12) :]
        TARGETS[target](text)
