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
    ("cpp", "struct S { void inner() {} } outer() {}"),
]
EXAMPLES = {
    "ir": "emitted/squares.ll",
    "cpp": "compiler/Builder.h",
    "tablegen": "backend/Intrinsics.td",
    "lit": "broken/expected-error.ll",
}
GOOD = {name: (ROOT / "examples" / path).read_text() for name, path in EXAMPLES.items()} | {
    "query": '/ab+(c|de)?f{2,3}/ OR (defs:g* -path:"a b") kind:function case:no\nabbdeff',
    "messages": "Wrong type\n i32 [2 x { i8 }]* (i32)Bad use\n  %a = add i32 %b, 1\nptr @f\n",
    "names": "void a::b<int, (x)>::operator()(int (*)(a, b), c<d>) const",
    "commands": '[{"directory": ".", "file": "a.c", "command": "cc -I \'a b\' @flags -o a"}]',
}


@pytest.mark.parametrize(("target", "text"), FOUND)
def test_what_the_fuzzer_found_keeps_the_invariants(target, text):
    TARGETS[target](text)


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
