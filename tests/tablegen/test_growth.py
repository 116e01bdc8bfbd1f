"""Small or long input costs no more than its size, or is refused by a limit that says so."""

import cProfile
import tracemalloc

import pytest

from indexer.languages.tablegen.evaluate import expansion
from indexer.languages.tablegen.read.analysis import analyze
from tests.markers import analyze_and_link

LONG = 'defvar L = !range(4096); defvar S = !interleave(!listsplat("a", 4096), "");'


def repeated(pattern, count, joiner="\n"):
    """In the pattern, `$n` counts from 1, and `$m` is one less."""
    numbers = range(1, count + 1)
    return joiner.join(pattern.replace("$n", str(n)).replace("$m", str(n - 1)) for n in numbers)


def linked(text):
    return analyze_and_link({"a.td": text})["a.td"].linked


def names(result):
    return {each.name for some in result.generated.values() for each in some}


def calls(text):
    with cProfile.Profile() as profile:
        linked(text)
    return sum(each.callcount for each in profile.getstats())


def with_peak(text):
    tracemalloc.start()
    try:
        return linked(text), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


SHAPES = {
    "a chain": lambda n: "class C0;" + repeated("class C$n : C$m; def d$n : C$n;", n),
    "diamonds": lambda n: repeated("class A$n : A$m, B$m; class B$n : A$m; def d$n : A$n;", n),
    "namesakes": lambda n: repeated("class C$n { int f = 1; } class D$n { int g = f; }", n),
    "a long multiclass": lambda n: (
        f"multiclass M {{ {repeated('def : B;', n)} }}"
        + repeated("let f = 1 in defm x$n : M, K$n;", n)
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_twice_the_input_takes_about_twice_the_work(shape):
    assert calls(SHAPES[shape](400)) < 2.5 * calls(SHAPES[shape](200))


def test_classes_do_not_each_hold_the_fields_of_their_base():
    def peak(n):
        base = f"class B {{ {repeated('int f$n = 1;', n)} }}"
        users = repeated("class C$n : B; def d$n : C$n { int g = f$n; } def e$n#!add(d$n.g);", n)
        return with_peak(base + users)[1]

    assert peak(400) < 2.5 * peak(200)


def test_a_class_past_the_last_level_says_so_and_spoils_no_other():
    chain = 'class C0 { string f = "f"; }' + repeated("class C$n : C$m;", 70)
    result = linked(
        chain + repeated("def d$n : C$n;", 70) + "def a#!tolower(d70.f); def b#!tolower(d59.f);"
    )
    assert "C60 and 10 more have over 60 levels" in result.problem
    assert "bf" in names(result)
    assert linked(chain + "def d : C59; def b#!tolower(d.f);").problem is None


def test_a_class_with_too_many_bases_says_so():
    assert "W has over" in linked(f"class W : {repeated('B$n', 501, ',')}; def d : W;").problem


def looped(value):
    return f"def X#!size(!foreach(a, !range(2000), {value}));"


COSTLY = {
    "tail": looped("!tail(L)"),
    "listconcat": looped("!listconcat(L, [])"),
    "listsplat": looped("!listsplat(0, 4096)"),
    "strconcat": looped('!strconcat(!substr(S, 1), "b")'),
    "bits": looped("!cast<bits<1024>>(?)"),
    "listflatten": "def X#!size(!listflatten(!listsplat(L, 4096)));",
    "interleave": 'def X#!size(!interleave(!listsplat(S, 4096), ""));',
    "subst": 'def X#!size(!subst("a", S, S));',
    "long names": "foreach s = [!substr(S, 9)] in foreach a = L in def X#s#a;",
    "variables": f"multiclass M {{ {repeated('defvar v$n = [];', 900)} def a; }} defm x : M;",
}


@pytest.mark.parametrize("name", COSTLY)
def test_steps_bound_memory(name, monkeypatch):
    monkeypatch.setattr(expansion, "MAX_STEPS", 10_000)
    result, peak = with_peak(LONG + COSTLY[name] + "def After#1;")
    assert "1 statement takes too long" in (result.problem or "")
    assert "After1" in names(result)
    assert peak < 8_000_000


TOO_LONG = {
    "register tuples": """
        def sequence;
        class RegisterTuples<list<dag> r> { list<dag> SubRegs = r; string Namespace = "N"; }
        def T : RegisterTuples<[(sequence "R%u", 0, 5000), (sequence "S%u", 0, 5000)]>;
    """,
    "a dag": LONG + "def op; defvar D = !dag(op, L, ?); def X#!size(!con(D, D));",
    "bits": "def r { bits<2000> b = -1; } def X#!add(r.b{1500}, 0);",
    "a substring": f'def X#!size(!substr("{"a" * 5000}", 1));',
}


@pytest.mark.parametrize("name", TOO_LONG)
def test_too_long_a_value_is_not_cut_silently(name):
    assert "generated names are missing" in (linked(TOO_LONG[name]).problem or "")


def test_a_field_that_is_set_in_too_many_parts_says_so():
    assert "256 parts" in (analyze(f"def d {{ {'let b{0} = 1;' * 257} }}").problem or "")


def test_a_list_that_doubles_is_not_written_into_a_name():
    lists = "defvar v0 = [1];" + repeated("defvar v$n = [v$m, v$m];", 21)
    record = 'class Architecture64 { string Profile = "a"; int Major = v21; }'
    assert with_peak(lists + record + "def a : Architecture64;")[1] < 4_000_000
