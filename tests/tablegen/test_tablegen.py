"""In a snippet, `«1»` stands before a definition, and `⟦1⟧` before each name that leads to it.

A line `// makes: a b` lists all the names that its file generates.
"""

import random
import re

import pytest

from indexer.linking.table import build_table
from indexer.linking.tablegen import Linker
from indexer.stages import analyze

MARK = re.compile(r"([«⟦])(\d)[»⟧]")


def link(texts):
    analyses = {path: analyze(path, text, "tablegen") for path, text in sorted(texts.items())}
    linker = Linker(build_table((path, each.exports) for path, each in analyses.items()))
    return {p: (a, linker.link(p, a.targets, a.questions)) for p, a in analyses.items()}


def check(files):
    files = files if isinstance(files, dict) else {"a.td": files}
    defined, used = {}, []
    for path, (analysis, linked) in link({p: MARK.sub("", t) for p, t in files.items()}).items():
        made = {name for pairs in linked.generated.values() for name, _ in pairs}
        assert made == set(" ".join(re.findall("// makes:(.*)", files[path])).split())
        targets = dict(zip(analysis.spans.start, analysis.spans.target, strict=True))
        for count, mark in enumerate(MARK.finditer(files[path])):
            target = targets[mark.start() - 3 * count]
            keys = set(linked.links[target].symbols) if target in linked.links else {(path, target)}
            if mark[1] == "«":
                defined[mark[2]] = keys | {key for _, key in linked.generated.get(target, ())}
            else:
                used.append((mark[2], keys))
    for number, keys in used:
        assert keys
        assert keys <= defined[number], number


SNIPPETS = {
    "fields and parameters": """
        class «1»A<int «2»n> { int «3»Size = ⟦2⟧n; }
        class B : ⟦1⟧A<1> { int Twice = !mul(⟦3⟧Size, 2); }
        class Other { int Size = 0; }
        def b : B { let ⟦3⟧Size = 2; }""",
    "loops": """
        foreach i = 0-2 in def R#i;  // makes: R0 R1 R2
        defvar sizes = [8, 16];
        foreach s = sizes in if !gt(s, 8) then def "V"#!add(s, 1);  // makes: V17""",
    "a multiclass in another file": {
        "m.td": 'multiclass «1»M<string s = "d"> { def _x; def s#NAME; }',
        "a.td": 'include "m.td"\ndefm «2»a : ⟦1⟧M; def u : C<⟦2⟧a_x>;  // makes: a_x da',
    },
    "a defset of generated records": """
        class V<string s> { string Suffix = !tolower(s); }
        multiclass Pair { def a : V<"A">; def b : V<"B">; }
        defset list<V> All = { defm v : Pair; }  // makes: va vb
        foreach v = All in def op_#v.Suffix;  // makes: op_a op_b""",
    "each back end has its own": {
        "A/regs.td": "def «1»GPR;",
        "A/ops.td": "def add : I<⟦1⟧GPR>;",
        "B/regs.td": "def «2»GPR;",
        "B/ops.td": "def add : I<⟦2⟧GPR>;",
    },
    "an empty name, and none": """
        multiclass M { def a; def b#NAME; }
        defm "" : M;  // makes: a b
        defm : M;""",
    "names in a pattern": """
        class «1»Op<int n> { int «2»Size = n; }
        def «3»add : Op<1>;
        def : Pat<(⟦3⟧add ⟦1⟧Op<2>.⟦2⟧Size:$a, !cast<⟦1⟧Op>("x")), !foreach(«4»i, [], ⟦4⟧i)>;""",
    "the last value of a field wins": """
        class A<string s> { string Own = s; string Shown = Own; }
        def a : A<"x"> { let Own = "y"; }
        /* /* nested */ def a; */
        foreach r = [a] in def R#r.Shown;  // makes: Ry""",
    "unknown values make no name": "foreach i = [missing] in def R#i;",
    "endless recursion": "multiclass M { defm x : M; } defm a : M;",
}


@pytest.mark.parametrize("name", SNIPPETS)
def test_snippet(name):
    check(SNIPPETS[name])


@pytest.mark.parametrize("opener", ["[", "!add(", "A<", "a."])
def test_deep_nesting_is_a_problem(opener):
    assert analyze("a.td", "defvar x = " + opener * 5000, "tablegen").problem


def test_any_text_gives_spans_in_order():
    words = " ".join(text for text in SNIPPETS.values() if isinstance(text, str))
    words = re.findall(r'!?\w+|"\w*"|\S', MARK.sub("", words).replace("//", ""))
    chance = random.Random(1)
    for _ in range(300):
        mutated = [chance.choice(words) if chance.random() < 0.1 else word for word in words]
        text = " ".join(mutated)
        analysis, linked = link({"a.td": text})["a.td"]
        start, end = analysis.spans.start, analysis.spans.end
        assert (end[:-1] <= start[1:]).all()
        assert end[-1] <= len(text)
        assert linked.generated.keys() <= linked.declared.keys()
