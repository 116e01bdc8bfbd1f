"""Steps that split, merge and copy blocks, as opt prints them."""

import pytest

from indexer.languages.output.pass_logs.lines import read_lines
from indexer.languages.output.pass_logs.replay import Function
from tests.asking import get, page
from tests.logs.asking import fate, steps, whole_fate
from tests.logs.conftest import run


@pytest.fixture
def logged(client_of):
    def logged(module, passes, *flags, opt="opt-19"):
        flags = flags or ("-print-before-all", "-print-after-all")
        log = run(opt, f"-passes={passes}", *flags, "-disable-output", input=module.encode())
        return client_of({"a": log.stderr})

    return logged


def marked(client, name):
    step = next(each for each in steps(client, "a", "f") if name in each["pass"])
    shown = page(client, "/timeline/p/a", function="f", step=step["line"])
    return [each.words for each in shown.all("td") if each.classes == ["come"]]


CALL_FIRST = """
define internal void @g(ptr %0) {
  %2 = load i1, ptr %0
  br i1 %2, label %3, label %4
3:
  store i8 0, ptr %0
  br label %4
4:
  ret void
}
define void @f(ptr %0, i1 %1) {
  br i1 %1, label %3, label %4
3:
  call void @g(ptr %0)
  store volatile i8 1, ptr %0
  br label %4
4:
  ret void
}
"""

TWO_PRODUCTS = """
define i32 @f(i32 %0, i1 %1) {
  br i1 %1, label %3, label %6
3:
  %4 = mul i32 %0, %0
  %5 = call i32 @g(i32 %4)
  ret i32 %5
6:
  %7 = mul i32 %0, %0
  call void @h(i32 %7)
  unreachable
}
declare i32 @g(i32)
declare void @h(i32)
"""


def test_the_branch_to_a_block_that_the_inliner_splits_is_not_marked(logged):
    lines = marked(logged(CALL_FIRST, "inline"), "Inliner")
    assert "store i8 0, ptr %0, align 1" in lines
    assert not [each for each in lines if each.startswith("br i1 %1")]


def test_a_user_of_one_of_two_values_that_are_hoisted_is_not_marked(logged):
    lines = marked(logged(TWO_PRODUCTS, "simplifycfg<hoist-common-insts>"), "SimplifyCFG")
    assert not [each for each in lines if "call" in each]


def test_a_user_of_a_value_that_gives_way_to_an_earlier_one_is_marked(logged):
    body = "%2 = mul i32 %0, %0\n%3 = mul i32 %0, %0\n%4 = xor i32 %3, 9\n%5 = sdiv i32 %2, %4"
    client = logged(f"define i32 @f(i32 %0) {{\n{body}\nret i32 %5\n}}", "early-cse")
    assert marked(client, "EarlyCSE") == ["%3 = xor i32 %2, 9"]


def test_a_user_of_a_named_value_that_is_hoisted_away_is_marked(logged):
    module = TWO_PRODUCTS.replace("%4", "%x").replace("%7", "%y").replace("%5", "%z")
    module = module.replace("%6", "%other").replace("6:", "other:")
    lines = marked(logged(module, "simplifycfg<hoist-common-insts>"), "SimplifyCFG")
    assert len([each for each in lines if "call" in each]) == 1


def test_what_precedes_an_inlined_call_in_its_block_is_not_marked(logged):
    rest = "  store volatile i8 1, ptr %0\n"
    module = CALL_FIRST.replace(rest, rest * 3).replace("  call", "  fence seq_cst\n  call")
    assert "fence seq_cst" not in marked(logged(module, "inline"), "Inliner")


DEAD_END = """
define void @f(i32 %n) {
  %never = icmp eq i32 1, 2
  br i1 %never, label %dead, label %live
dead:
  unreachable
live:
  ret void
}
"""
CHOSEN_SLOT = """
define i32 @f(i1 %c, ptr %p) {
  %gone = alloca i32
  %slot = alloca i32
  store i32 7, ptr %slot
  %either = select i1 %c, ptr %slot, ptr %p
  %v = load volatile i32, ptr %either
  ret i32 %v
}
"""
TWO_ROUNDS = """
define void @f(ptr %0) {
  br label %2
2:
  %3 = phi i1 [true, %1], [false, %2]
  %4 = load volatile i32, ptr %0
  br i1 %3, label %2, label %5
5:
  ret void
}
"""


@pytest.mark.parametrize(
    ("module", "passes", "token"),
    [
        (DEAD_END, "instsimplify", "unreachable"),
        (CHOSEN_SLOT, "sroa", "store i32 7"),
        (TWO_ROUNDS, "loop-unroll", "load volatile"),
    ],
    ids=["dead end", "slot", "loop"],
)
def test_what_a_pass_may_make_again_just_as_it_was_is_a_guess(logged, module, passes, token):
    client = logged(module, passes, "-print-changed")
    assert "cannot be told from another" in whole_fate(client, "p/a", token)["caveats"][0]


TWO_EDGES_OUT = """
define void @f(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %square = mul i32 %n, %n
  %v = load volatile i32, ptr %p, !llvm.access.group !1
  %sum = add i32 %v, %square
  switch i32 %sum, label %loop [i32 1, label %out  i32 2, label %out], !llvm.loop !0
out:
  store i32 7, ptr %p
  ret void
}
!0 = distinct !{!0, !2}
!1 = distinct !{}
!2 = !{!"llvm.loop.parallel_accesses", !1}
"""


def test_an_exit_block_that_is_printed_twice_is_one_block(logged):
    client = logged(TWO_EDGES_OUT, "loop-mssa(licm),instnamer", "-print-after-all")
    text = client.get("/raw/p/a").text.split("\n")
    stores = [number for number, line in enumerate(text, 1) if "store i32 7" in line]
    assert "; Exit blocks" in text
    assert len(stores) == 5
    for line in stores:
        found = get(client, "/api/fate", path="p/a", line=line)
        assert (found["created"], found["removed"]) == (None, None)


def test_a_parallel_loop_belongs_to_its_function(logged):
    client = logged(TWO_EDGES_OUT, "instnamer,loop-mssa(licm)", "-print-changed", opt="opt-15")
    assert "Parallel Loop" in client.get("/raw/p/a").text
    changed = whole_fate(client, "p/a", "%square = mul")["changed"]
    assert [each["pass"] for each in changed] == ["LICMPass"]


def test_a_function_whose_name_llvm_quotes_is_followed_into_its_caller(logged):
    module = CALL_FIRST.replace("@g", '@"$_0"')
    client = logged(module, "cgscc(inline),function(instnamer),globaldce", "-print-changed")
    assert steps(client, "a", "$_0")[-1]["pass"] == "InlinerPass"
    assert fate(client, "p/a", "%2 = load i1")[1] == "InlinerPass"


def test_two_destructors_under_one_demangled_name_are_not_followed_as_one(client_of):
    names = "_ZN1AD0Ev", "_ZN1AD2Ev", "_ZN1AC2Ev"
    module = "".join(f"define void @{e}() {{\n%dead{e} = alloca i8\nret void\n}}\n" for e in names)
    flags = "-passes=function(dce)", "-print-changed", "-disable-output"
    log = run("opt-19", *flags, input=module.encode()).stderr
    client = client_of({"a": run("c++filt", input=log).stdout})
    found = [whole_fate(client, "p/a", f"%dead{each} =")["resolution"] for each in names]
    assert found == ["inferred", "inferred", "exact"]
    assert (
        "Several functions" in page(client, "/timeline/p/a", function="A::~A()").one(".notice").text
    )


def test_a_value_outside_the_dump_of_a_loop_is_not_its_own_successor():
    def lines(text):
        return read_lines((number, line) for number, line in enumerate(text.split("\n")))

    start, end = "define void @f() {", "e:\n  %a = mul i32 %n, 2\n  ret void\n}"
    old = (
        "loop:\n  %x = zext i1 %c to i32\n  %b = add i32 %a, %x\n  br i1 %c, label %loop, label %e"
    )
    new = "loop:\n  %y = sext i1 %c to i32\n  %b = add i32 %a, %y\n  br label %loop"
    function = Function()
    function.advance(lines(f"{start}\n{old}\n{end}"), is_loop=False)
    change = function.advance(lines(new), is_loop=True)
    assert set(change.pairing.earlier) <= set(change.new)
