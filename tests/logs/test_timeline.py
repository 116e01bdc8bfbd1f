"""Timelines and fates, against what LLVM itself says."""

import gzip

import pytest
import zstandard

from bench.logs import agreement
from indexer.deadline import StoppedError, deadline_in
from indexer.languages.output.pass_logs.fate import Fates
from indexer.languages.output.pass_logs.log import read_log
from indexer.languages.output.pass_logs.passes import class_of
from indexer.languages.output.pass_logs.timeline import timeline_of
from tests.asking import get, page
from tests.logs.asking import changing, fate, steps, whole_fate
from tests.logs.conftest import SOURCE, run
from tests.trees import program

FORMS = {
    "after": ["-print-after-all"],
    "before": ["-print-before-all"],
    "both": ["-print-before-all", "-print-after-all"],
    "changed": ["-print-changed"],
    "scoped": ["-print-after-all", "-print-module-scope"],
    "numbered": ["-print-after-all", "-print-pass-numbers"],
    "filtered": ["-print-after-all", "-filter-print-funcs=energy"],
    "noisy": ["-print-after-all", "-debug-pass-manager", "-pass-remarks=.*"],
    "diff": ["-print-changed=diff"],
    "coloured": ["-print-changed=cdiff"],
}


@pytest.fixture(scope="module")
def client(client_of, log_of):
    files = {name: log_of(*flags) for name, flags in FORMS.items()}
    files["after.gz"] = gzip.compress(files["after"])
    files["after.txt.zst"] = zstandard.compress(files["after"])
    files["windows.txt"] = files["after"].decode().replace("\n", "\r\n").encode("utf-16")
    flags = "-O2", "-c", "-o", "/dev/null", "-mllvm", "-print-after-all"
    return client_of(files | {"clang.log": run("clang-19", *flags, SOURCE).stderr})


def dumps(*bodies):
    banner = "; *** IR Dump After P{} on f ***\n"
    return "".join(banner.format(n) + body for n, body in enumerate(bodies))


def test_it_agrees_with_print_changed(module):
    outcomes = agreement.compare(program("opt-19"), module)
    assert {outcome for outcome, _ in outcomes} == {"change", "none"}


@pytest.mark.parametrize("name", [*FORMS, "after.gz", "after.txt.zst", "windows.txt"])
def test_every_form_of_log_gives_the_same_changes(client, name):
    def of_code(passes):  # A diff does not show a function's attributes.
        return [class_of(e) for e in passes if "Attrs" not in e and "GlobalOpt" not in e]

    assert "LoopRotatePass" in changing(client, "changed")
    assert of_code(changing(client, name)) == of_code(changing(client, "changed"))


@pytest.mark.parametrize("name", ["after", "before", "changed", "diff", "scoped"])
def test_the_fate_of_an_instruction(client, name):
    assert fate(client, f"p/{name}", "sdiv i32") == [None, "EarlyCSEPass"]
    assert fate(client, f"p/{name}", "= call i32 @square") == [None, "InlinerPass"]
    assert fate(client, f"p/{name}", "= shl nsw i32")[0] == "InstCombinePass"


def test_a_function_is_followed_into_its_caller_and_to_its_deletion(client):
    last = steps(client, "after", "square")[-1]
    assert (last["pass"], last["deleted"], last["guessed"]) == ("InlinerPass", True, False)
    assert page(client, "/timeline/p/after", function="@square").one(".inlined").words == (
        "Inlined into energy."
    )


def test_it_goes_on_into_machine_code(client):
    selecting = next(e for e in changing(client, "clang.log") if "Instruction Selection" in e)
    assert fate(client, "p/clang.log", "%0:")[0] == selecting
    assert "Register Coalescer (register-coalescer)" in changing(client, "clang.log")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["after", "before", "diff", "clang.log"])
def test_each_step_has_a_page_that_shows_its_change(client, name):
    for step in (each for each in steps(client, name) if each["changed"]):
        shown = page(client, f"/timeline/p/{name}", function="energy", step=step["line"])
        assert shown.one(".step").one("h2").text == step["pass"]
        assert shown.all(".sizes") or "Only names" in shown.one(".step").text


FIRST = """define i32 @f(i32 %0) #0 {
  %2 = add i32 %0, 1, !note !4
  br label %3

3:                ; preds = %1
  %4 = mul i32 %2, %0
  ret i32 %4
}
"""
RENUMBERED = """define i32 @f(i32 %0) #7 {
  %12 = add i32 %0, 1, !note !9
  br label %13

13:               ; preds = %1
  %14 = mul i32 %12, %0
  ret i32 %14
}
"""


def test_numbering_is_no_change_but_another_operand_is(client_of):
    swapped = FIRST.replace("mul i32 %2, %0", "mul i32 %0, %2")
    client = client_of({"a": dumps(FIRST, RENUMBERED, swapped)})
    assert [each["changed"] for each in steps(client, "a", "f")] == [False, False, True]
    shown = page(client, "/timeline/p/a")
    assert [e.words for e in shown.all("td") if e.classes == ["come"]] == ["%4 = mul i32 %0, %2"]


def test_two_modules_are_compared_by_function(client_of):
    other = "define void @g() {\n  ret void\n}\n"
    old = FIRST + other + "attributes #0 = { cold }\n!4 = !{}\n"
    same = other + RENUMBERED + "attributes #7 = { cold } ; so\n!9 = !{}\n"
    client = client_of(
        {"a.ll": old, "b.ll": same.replace(" ; so", ""), "c.ll": old.replace("cold", "hot")}
    )
    assert "The IR is the same" in page(client, "/diff/p/a.ll", **{"with": "p/b.ll"}).words
    assert page(client, "/diff/p/a.ll", **{"with": "p/c.ll"}).one(".sides").words.startswith("f +1")
    assert page(client, "/diff/p/a.ll", by="text", **{"with": "p/b.ll"}).all(".gone")


def test_the_first_pass_that_breaks_the_module_is_named(client_of):
    good = "; ModuleID = 'a'\ndefine i32 @f(i32 %x) {\n  %y = add i32 %x, 1\n  ret i32 %y\n}\n"
    bad = good.replace("i32 %x, 1", "i32 %y, 1")
    client = client_of({"a.log": dumps(good, good, bad, bad.replace(", 1", ", 2"))})
    note, error = get(client, "/api/findings", path="p/a.log")["findings"]
    assert (note["message"], note["line"]) == ("LLVM first rejects the module after P2", 13)
    assert (error["severity"], error["line"]) == ("error", 16)
    assert "after P2" in page(client, "/timeline/p/a.log").one(".notice").text


def test_mistakes_get_clear_answers(client, client_of):
    unknown = client.get("/api/timeline?path=p/after&function=enrgy")
    assert (unknown.status_code, "energy?" in unknown.text) == (404, True)
    for line in (1, 10**9):
        assert get(client, "/api/fate", path="p/after", line=line)["resolution"] == "none"
    plain = client_of({"a.ll": FIRST}).get("/api/timeline?path=p/a.ll&function=f")
    assert (plain.status_code, "no pass log" in plain.text) == (400, True)


def test_a_pass_leads_to_its_class(client_of):
    log = (
        dumps(FIRST, RENUMBERED)
        .replace("P0", "llvm::OwnPass<int>")
        .replace("P1 on f", "Do it (it)")
    )
    source = 'struct OwnPass {};\nstruct Old { const char *getPassName() { return "Do it"; } };\n'
    client = client_of({"a.log": log, "a.cpp": source})
    for step, line in ((1, 1), (10, 2)):
        link = page(client, "/timeline/p/a.log", step=step).one(".step").one("a")
        assert link.attributes["href"] == f"/xref/p/a.cpp#{line}"


def test_a_machine_instruction_is_followed_through_register_allocation(client):
    lines = get(client, "/api/lines", path="p/clang.log", q="refs:IMUL32rr", limit=1000)["lines"]
    last = next(each for each in reversed(lines) if "renamable" in each["text"])
    found = get(client, "/api/fate", path="p/clang.log", line=last["line"])
    assert "Virtual Register Rewriter (virtregrewriter)" in [e["pass"] for e in found["changed"]]


def test_before_each_pass_of_the_back_end(client_of, module):
    log = run("llc-19", module, "-print-before-all", "-o", "/dev/null").stderr
    assert "Instruction Selection" in fate(client_of({"a": log}), "p/a", "= mul nsw i32")[1]


def test_each_compilation_of_a_log_starts_afresh(client_of, log_of):
    log = log_of("-print-after-all")
    client = client_of({"one": log, "two": log + log.replace(b"energy.ll'", b"other.ll'")})
    for function in ("energy", "square"):
        assert changing(client, "two", function) == 2 * changing(client, "one", function)
    assert fate(client, "p/two", "ret i32") == fate(client, "p/one", "ret i32")


@pytest.mark.parametrize("flags", [[], ["-print-module-scope"]])
def test_a_cut_dump_removes_nothing_and_blames_no_pass(client_of, log_of, flags):
    log = log_of("-print-after-all", *flags)
    end = log.index(b"  ret i32", log.index(b"After InstCombinePass on energy"))
    client = client_of({"a": log[:end]})
    assert "InstCombinePass" not in changing(client, "a")
    assert "cut short" in page(client, "/timeline/p/a", function="energy").words
    assert {each["severity"] for each in get(client, "/api/findings")["findings"]} == {"note"}


def test_a_loop_pass_that_only_swaps_operands_has_changed_the_function(client_of):
    loop = "2:\n  %3 = phi i8 [ 0, %1 ], [ %4, %2 ]\n  %4 = sub i8 %3, %0\n  br label %2\n"
    whole = f"define void @f(i8 %0) {{\n  br label %2\n\n{loop}}}\n"
    log = dumps(
        whole, "\n; Loop:\n" + loop.replace("%3, %0", "%0, %3"), whole.replace("%3, %0", "%0, %3")
    )
    assert changing(client_of({"a": log}), "a", "f") == ["P1"]


def test_debug_info_and_names_are_no_difference_between_modules(client_of):
    def compiled(*flags):
        return run("clang-19", "-O1", "-S", "-emit-llvm", *flags, SOURCE, "-o", "-").stdout

    client = client_of({"a.ll": compiled(), "b.ll": compiled("-g", "-fno-discard-value-names")})
    shown = page(client, "/diff/p/a.ll", **{"with": "b.ll"})
    assert "1 function without a change" in shown.words


@pytest.mark.parametrize(
    ("module", "old", "new", "said"),
    [
        (
            'define void @f() {\n  ret void, !a !0\n}\n!0 = !{!0, !1}\n!1 = !{!"X"}\n',
            "X",
            "Y",
            '!"Y"',
        ),
        ("%7 = type {}\n%8 = type i8\ndefine void @f() {\n  %a = alloca %X\n}\n", "7", "8", "%8"),
    ],
)
def test_what_a_number_stands_for_is_compared(client_of, module, old, new, said):
    client = client_of({"a.ll": module.replace("X", old), "b.ll": module.replace("X", new)})
    assert said in page(client, "/diff/p/a.ll", **{"with": "b.ll"}).one(".diff").text


def test_a_fate_stops_at_its_deadline(log_of):
    log = read_log(log_of("-print-after-all").decode())
    (compilation,) = timeline_of(log, "energy").compilations
    with pytest.raises(StoppedError), deadline_in(-1):
        Fates(log.text, compilation)


def test_what_the_inliner_leaves_of_a_function_has_not_the_fate_of_its_code(client_of):
    module = b"define internal void @g() {\n  ret void\n}\n"
    module += b"define void @f() {\n  call void @g()\n  ret void\n}\n"
    flags = "-passes=inline", "-print-before-all", "-print-after-all", "-print-module-scope"
    client = client_of({"a": run("opt-19", *flags, "-disable-output", input=module).stderr})
    assert whole_fate(client, "p/a", "  unreachable")["resolution"] == "inferred"
