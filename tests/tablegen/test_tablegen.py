"""How TableGen resolves, and which names it generates."""

import random
import re
from pathlib import Path

import pytest

from indexer.languages.tablegen.read.analysis import analyze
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
    "sorted and filtered lists": """
        class Other { int Rank = 0; }
        class Cpu<int r> { int Rank = r; }        // @def rank Rank
        def B : Cpu<2>; def A : Cpu<1>; def C : Cpu<2>;
        defvar byRank = !sort(c, [B, A, C], c.Rank);  // @ref rank Rank
        defvar byName = !sort(s, ["b", "a"], s);
        def N#!interleave(!foreach(c, byRank, !cast<string>(c)), "")#!head(byName);  // @makes NABCa
        def U {
          int X = !head(byRank).Rank;             // @ref rank Rank
          int Y = !filter(c, !sort(d, [A], 1), !eq(c, A))[0].Rank;  // @ref rank Rank
          dag Z = (A !sort(c, [A], c.Rank));      // @ref rank Rank
        }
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
        def : Pat<(add Op<2>.Size:$a,             // @ref add add // @ref op Op // @ref size Size
                   !cast<Op>("x")),               // @ref op Op
                  !foreach(i, [], i)>;            // @def i i // @ref i i#2
    """,
    "the last value of a field wins": """
        class A<string s> { string Own = s; string Shown = Own; }
        def a : A<"x"> { let Own = "y"; }
        /* /* nested */ def a; */
        foreach r = [a] in def R#r.Shown;         // @makes Ry
    """,
    "a field of any kind of value": """
        class Other { int Size = 0; Other Next = ?; }
        class Part { int Size = 1; }              // @def size Size
        class Whole { Part Next; list<Part> All; }  // @def next Next
        def w : Whole;
        defvar global = w.Next;                   // @ref next Next
        class Use<list<Whole> ws> : Whole {
          defvar first = ws[0];
          int A = first.Next.Size;                // @ref size Size // @ref next Next
          int B = !cast<Part>("p").Size;          // @ref size Size
          int C = !head(All).Size;                // @ref size Size
          int D = global.Size;                    // @ref size Size
          list<int> E = !foreach(p, All, p.Size); // @ref size Size
          int F = !foldl(0, All, n, p, p.Size);   // @ref size Size
          dag G = (w Next.Size, missing.Size);    // @ref size Size // @maybe size Size#2
        }
        foreach each = [w] in def : Use<[each.Next]>;  // @ref next Next
    """,
    "an outer let around a defm, and around different classes": """
        class A { int Cost = 0; }                 // @def a Cost
        class B { int Cost = 0; }                 // @def b Cost
        multiclass M { foreach i = [1] in def _#i : B; }
        let Cost = 1 in defm m : M;               // @ref b Cost // @makes m_1
        let Cost = 1 in { def : A; def : B; }     // @maybe a Cost // @maybe b Cost
    """,
    "a named argument from another file": {
        "c.td": "class Op<int Code, int Size = 4>;  // @def size Size",
        "a.td": "def : Op<1, Size = 2>;           // @ref size Size",
    },
    "a field that is named append": """
        class A { int append = 0; }               // @def field append
        def a : A { let append = 1; }             // @ref field append
    """,
    "a name that holds NAME through a variable": """
        class Flag<string n> { string Name = "f" # n; }
        multiclass M { defvar flag = Flag<NAME>; def flag.Name; }
        defm wrap : M;                            // @makes fwrap
    """,
    "a set of anonymous records": {
        "s.td": """
            class V<string s> { string Suffix = s; }
            defset list<V> All = { def : V<"a">; def : V<"b">; }
        """,
        "a.td": "foreach v = All in def op_#v.Suffix;  // @makes op_a op_b",
    },
    "a field of a record that another file generates": {
        "s.td": """
            class V<string s> { string Suffix = s; }
            multiclass M { def a : V<"x">; }
            defset list<V> All = { defm v : M; }  // @makes va
        """,
        "a.td": "foreach v = All # [va] in def op_#v.Suffix;  // @makes op_x",
    },
    "a field that the body of a generated record sets": """
        class V { string Suffix = "no"; }
        foreach i = [1] in def v#i : V { let Suffix = "x" # i; }  // @makes v1
        def op_#!cast<V>("v1").Suffix;            // @makes op_x1
    """,
    "unknown values make no name": "foreach i = [missing] in def R#i;  // @makes",
    "endless recursion": "multiclass M { defm x : M; } defm a : M;  // @makes",
}


@pytest.mark.parametrize("name", SNIPPETS)
def test_snippet(name):
    check(SNIPPETS[name], "a.td")


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parent.glob("cases/*.td")), ids=lambda p: p.stem
)
def test_case(path):
    check(path.read_text(), path.name)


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


def test_a_file_says_that_its_expansion_was_cut():
    files = analyze_and_link({"a.td": SNIPPETS["endless recursion"], "b.td": SNIPPETS["loops"]})
    assert "1 statement takes too long" in files["a.td"].linked.problem
    assert files["b.td"].linked.problem is None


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


def test_a_loop_over_too_long_a_list_is_reported():
    (file,) = analyze_and_link({"a.td": "foreach i = 0-5000 in def R#i;"}).values()
    assert "generated names are missing" in file.linked.problem


@pytest.mark.parametrize(
    "inner", ["!foreach(c, L, 0)", "!filter(c, L, 0)", "!foldl(0, L, c, d, 0)"]
)
def test_loops_over_a_literal_are_bounded(inner):
    text = f"defvar L = !range(4096);\ndef X#!size(!foreach(a, L, !foreach(b, L, {inner})));"
    (file,) = analyze_and_link({"a.td": text}).values()
    assert "generated names are missing" in file.linked.problem
