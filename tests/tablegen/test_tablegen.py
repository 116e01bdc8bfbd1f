"""How TableGen resolves, and which names it generates."""

import random
import re

import pytest

from indexer.languages.tablegen import analyze
from tests.markers import analyze_and_link, check

SNIPPETS = {
    "fields and parameters": """
        class A<int n> {                          // @def a A // @def n n
          int Size = n;                           // @def size Size // @ref n n
        }
        class B : A<1> {                          // @ref a A
          int Twice = !mul(Size, 2);              // @ref size Size
        }
        class Other { int Size = 0; }
        def b : B { let Size = 2; }               // @ref size Size
    """,
    "loops": """
        foreach i = 0-2 in def R#i;               // @makes R0 R1 R2
        defvar sizes = [8, 16];
        foreach s = sizes in if !gt(s, 8) then def "V"#!add(s, 1);  // @makes V17
    """,
    "a multiclass in another file": {
        "m.td": 'multiclass M<string s = "d"> { def _x; def s#NAME; }  // @def m M',
        "a.td": """
            include "m.td"
            defm a : M;                           // @def a a // @ref m M // @makes a_x da
            def u : C<a_x>;                       // @ref a a_x
        """,
    },
    "a defset of generated records": """
        class V<string s> { string Suffix = !tolower(s); }
        multiclass Pair { def a : V<"A">; def b : V<"B">; }
        defset list<V> All = { defm v : Pair; }   // @makes va vb
        foreach v = All in def op_#v.Suffix;      // @makes op_a op_b
    """,
    "each back end has its own": {
        "A/regs.td": "def GPR;                    // @def a GPR",
        "A/ops.td": "def add : I<GPR>;            // @ref a GPR",
        "B/regs.td": "def GPR;                    // @def b GPR",
        "B/ops.td": "def add : I<GPR>;            // @ref b GPR",
    },
    "an empty name, and none": """
        multiclass M { def a; def b#NAME; }
        defm "" : M;                              // @makes a b
        defm : M;
    """,
    "names in a pattern": """
        class Op<int n> { int Size = n; }         // @def op Op // @def size Size
        def add : Op<1>;                          // @def add add
        def : Pat<(add Op<2>.Size:$a,             // @ref add add // @ref op Op // @maybe size Size
                   !cast<Op>("x")),               // @ref op Op
                  !foreach(i, [], i)>;            // @def i i // @ref i i#2
    """,
    "the last value of a field wins": """
        class A<string s> { string Own = s; string Shown = Own; }
        def a : A<"x"> { let Own = "y"; }
        /* /* nested */ def a; */
        foreach r = [a] in def R#r.Shown;         // @makes Ry
    """,
    "unknown values make no name": "foreach i = [missing] in def R#i;  // @makes",
    "endless recursion": "multiclass M { defm x : M; } defm a : M;  // @makes",
}


@pytest.mark.parametrize("name", SNIPPETS)
def test_snippet(name):
    check(SNIPPETS[name], "a.td")


def test_only_fields_of_that_name_are_candidates_for_a_member():
    symbols, files = check(SNIPPETS["names in a pattern"], "a.td")
    file = files["a.td"]
    assert file.at(file.text.index("Size:$a")).keys == (symbols["size"],)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("regs.td", "A/regs.td"),
        ("sub/regs.td", "A/sub/regs.td"),
        ("../B/regs.td", "B/regs.td"),
        ("t/base.td", "include/t/base.td"),
    ],
)
def test_an_include_leads_to_one_file(written, meant):
    others = dict.fromkeys(["A/regs.td", "A/sub/regs.td", "B/regs.td", "include/t/base.td"], "")
    files = analyze_and_link(others | {"A/ops.td": f'include "{written}"'})
    assert files["A/ops.td"].at(10).keys == files[meant].linked.links[0].symbols


@pytest.mark.parametrize("opener", ["[", "!add(", "A<", "a."])
def test_deep_nesting_is_a_problem(opener):
    assert analyze("defvar x = " + opener * 5000).problem


def test_any_text_gives_spans_in_order():
    words = "\n".join(text for text in SNIPPETS.values() if isinstance(text, str))
    words = re.findall(r'!?\w+|"\w*"|\S', re.sub("// @.*", "", words))
    chance = random.Random(1)
    for _ in range(300):
        mutated = [chance.choice(words) if chance.random() < 0.1 else word for word in words]
        text = " ".join(mutated)
        file = analyze_and_link({"a.td": text})["a.td"]
        start, end = file.analysis.spans.start, file.analysis.spans.end
        assert (end[:-1] <= start[1:]).all()
        assert end[-1] <= len(text)
        assert file.linked.generated.keys() <= file.linked.declared.keys()
