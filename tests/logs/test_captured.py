"""Logs as runners, shells and crashes leave them."""

from pathlib import Path

import pytest

from bench.logs.carriers import CARRIERS, WIDTH
from indexer.languages.output.pass_logs.analysis import analyze
from indexer.languages.output.pass_logs.log import read_log
from indexer.tree.sources import decode
from tests.asking import get, page, position
from tests.logs.asking import changing, fate, steps, whole_fate
from tests.logs.conftest import run
from tests.trees import ROOT

CAPTURED = Path(__file__).with_name("captured")
FOUR_PASSES = ["SROAPass", "DCEPass", "EarlyCSEPass", "InstCombinePass"]


@pytest.fixture(scope="module")
def client(client_of):
    return client_of(CAPTURED)


@pytest.mark.parametrize(
    "name", ["ci_timestamps.log", "ctest_verbose.log", "powershell_redirect.err"]
)
def test_a_carrier_is_taken_off_and_the_lines_stay_the_files_own(client, name):
    lines, found = decode((CAPTURED / name).read_bytes()).split("\n"), steps(client, name, "scale")
    assert [each["pass"] for each in found] == FOUR_PASSES
    assert all(each["pass"] in lines[each["line"] - 1] for each in found)
    assert changing(client, name, "scale") == ["DCEPass", "InstCombinePass"]
    assert fate(client, f"p/{name}", "%unused") == [None, "DCEPass"]
    use, definition = (position(client, f"p/{name}", e) for e in ("%n, 9", "%n)"))
    (found,) = get(client, "/api/definitions", **use)["definitions"]
    assert definition.items() <= found.items()


@pytest.mark.parametrize("carrier", CARRIERS)
def test_a_carried_log_says_what_the_plain_one_does(client_of, carrier):
    source = b"namespace n { int f(int *p, long a, long b, long c) { return p[a] * 8 + 0; } }"
    flags = "-xc++", "-", "-O1", "-S", "-emit-llvm", "-o", "/dev/null"
    log = run("clang-19", *flags, "-mllvm", "-print-after-all", input=source).stderr.decode()
    carried = "\n".join(e for pieces in CARRIERS[carrier](log.split("\n")) for e in pieces)
    client = client_of({"plain": log, "carried": carried}, verify=False)
    assert changing(client, "carried", "n::f") == changing(client, "plain", "n::f")
    assert fate(client, "p/carried", "= mul nsw") == [None, "InstCombinePass"]


def test_threads_that_share_a_log_blame_no_pass(client):
    (finding,) = get(client, "/api/findings", path="p/codegen_units.log")["findings"]
    assert (finding["severity"], "interleaved" in finding["message"]) == ("note", True)


@pytest.mark.parametrize("file", ["", *sorted(e.name for e in CAPTURED.glob("dump_*/2-*"))])
def test_a_folder_of_dumps_is_one_log(client, file):
    found = steps(client, f"dump_directory/{file}".rstrip("/"), "scale")
    assert [each["pass"] for each in found] == FOUR_PASSES
    assert all(each["pass"] in each["path"] for each in found)
    assert fate(client, found[0]["path"], "%unused") == [None, "DCEPass"]
    assert "EarlyCSEPass" in page(client, f"/timeline/p/dump_directory/{file}").one("#steps").text


def test_the_dumps_of_a_folder_go_by_their_numbers(client_of, log_of, tmp_path):
    log_of("-print-after-all", f"-ir-dump-directory={tmp_path}")
    files = {f"dumps/{each.name}": each.read_bytes() for each in tmp_path.iterdir()}
    client = client_of(files | {"one": log_of("-print-after-all")}, verify=False)
    in_folder, in_one = (changing(client, each) for each in ("dumps", "one"))
    assert in_folder == in_one


@pytest.mark.parametrize(
    ("name", "function", "count", "changed"),
    [
        ("two_compilations.log", "init", 4, ["InstCombinePass"] * 2),
        ("unnamed_function.log", "0", 2, ["InstCombinePass"]),
    ],
)
def test_a_function_is_told_from_its_namesake(client, name, function, count, changed):
    assert (len(steps(client, name, function)), changing(client, name, function)) == (
        count,
        changed,
    )


@pytest.mark.parametrize("typed", ["-[Counter stepBy:]", r'@"\01-[Counter stepBy:]"'])
def test_ir_and_machine_code_spell_one_name_in_two_ways(client, typed):
    assert len(steps(client, "objc_method.log", typed)) == 3


def test_rusts_mir_is_only_text(client):
    assert get(client, "/api/search", q="wrapping_mul")["files"]
    assert not get(client, "/api/search", q="wrapping_mul lang:llvm-mir")["files"]


def test_a_crash_names_its_pass(client_of):
    client = client_of({"a.log": (ROOT / "tests/cases/print_on_crash.log").read_bytes()})
    shown = page(client, "/timeline/p/a.log").one(".step")
    assert (shown.one("h2").text, "crashed" in shown.text) == ("TriggerCrashFunctionPass", True)


@pytest.mark.parametrize("word", ["filtered", "ignored", "omitted", "invalidated"])
def test_a_function_may_be_named_as_banners_end(client_of, module, word):
    def log(name):
        text = module.read_bytes().replace(b"@energy", b"@" + name.encode())
        return run("opt-19", "-O2", "-disable-output", "-print-changed", input=text).stderr

    client = client_of({"odd": log(word), "plain": log("energy")}, verify=False)
    assert changing(client, "odd", word) == changing(client, "plain")


@pytest.mark.parametrize(
    "flags",
    [
        ["-print-after=instcombine"],
        ["-print-after=sroa,gvn"],
        ["-print-changed", "-filter-passes=instcombine"],
    ],
)
def test_what_unprinted_passes_did_lies_between_two_dumps(client_of, log_of, flags):
    client = client_of({"a": log_of(*flags)}, verify=False)
    found = steps(client, "a")
    gapped = [each for each in found if each["since"]]
    assert gapped
    assert all(each["guessed"] for each in found if each["changed"])
    assert whole_fate(client, "p/a", "= phi ")["resolution"] == "inferred"
    shown = page(client, "/timeline/p/a", function="energy", step=gapped[0]["line"])
    assert "between these two dumps" in shown.one(".step").words


def test_the_first_dump_is_not_said_to_be_unchanged(client):
    first = steps(client, "ci_timestamps.log", "scale")[0]
    shown = page(client, "/timeline/p/ci_timestamps.log", step=first["line"]).one(".step")
    assert (first["guessed"], "No change" in shown.text) == (True, False)


def test_a_virtual_register_keeps_its_number(client_of):
    flags = "-xc", "-", "--target=x86_64", "-O2", "-S", "-mllvm", "-print-after-all", "-o", "-"
    log = run("clang-19", *flags, input=b"int f(int x){return x & -x;}").stderr
    client = client_of({"a": log}, verify=False)
    (step,) = (each for each in steps(client, "a", "f") if "Coalescer" in each["pass"])
    cells = page(client, "/timeline/p/a", step=step["line"]).all("td")
    gone, come = ({e.words for e in cells if e.classes == [side]} for side in ("gone", "come"))
    assert gone.isdisjoint(come)
    assert [each for each in gone if "%1:gr32 = nsw NEG32r" in each]
    assert [each for each in come if "%2:gr32 = nsw NEG32r" in each]


def test_a_stack_slot_leads_to_its_entry(client_of):
    source = b"void g(int *); void f() { int a; g(&a); }"
    flags = "-xc", "-", "--target=x86_64", "-O1", "-S", "-mllvm", "-stop-after=finalize-isel"
    client = client_of({"a.mir": run("clang-19", *flags, "-o", "-", input=source).stdout})
    found = get(client, "/api/definitions", **position(client, "p/a.mir", "%stack.0"))
    assert found["definitions"][0]["line"] == position(client, "p/a.mir", "id: 0, name:")["line"]


LLVM = {
    "lib/CodeGen/TailDuplication.cpp": """
class TailDuplicate {};
class EarlyTailDuplicate {};
INITIALIZE_PASS(TailDuplicate, DEBUG_TYPE, "Tail Duplication", false, false)
INITIALIZE_PASS(EarlyTailDuplicate, "early-tailduplication",
                "Early Tail Duplication", false, false)
""",
    "lib/CodeGen/BranchFolding.cpp": """
#define DEBUG_TYPE "branch-folder"
class BranchFolderPass {};
INITIALIZE_PASS(BranchFolderPass, DEBUG_TYPE, "Control Flow Optimizer", false, false)
""",
    "include/MachinePassRegistry.def": """
DUMMY_MACHINE_FUNCTION_PASS("branch-folder", BranchFolderPass)
""",
    "lib/Passes/Pipelines.cpp": "struct PassBuilder { void buildPerModuleDefaultPipeline() {} };\n",
    "test/a.ll": "; RUN: opt -passes='default<O2>' %s\n; RUN: llc -run-pass=branch-folder %s\n",
    "a.log": "".join(
        f"*** IR Dump After {name} ***\ndefine void @f() {{\n  ret void\n}}\n"
        for name in (
            "Early Tail Duplication (early-tailduplication)",
            "Control Flow Optimizer (branch-folder)",
        )
    ),
}


@pytest.mark.parametrize(
    ("path", "token", "wanted"),
    [
        ("a.log", "Early Tail", "TailDuplication.cpp:2"),
        ("a.log", "Control Flow", "BranchFolding.cpp:2"),
        ("test/a.ll", "branch-folder", "BranchFolding.cpp:2"),
        ("test/a.ll", "default<", "Pipelines.cpp:1"),
    ],
)
def test_a_pass_or_a_pipeline_leads_to_its_own_source(client_of, path, token, wanted):
    client = client_of(LLVM, verify=False)
    (found,) = get(client, "/api/related", **position(client, f"p/{path}", token))["related"]
    assert f"{found['path']}:{found['line']}".endswith(wanted)


def with_line(log, marker, line):
    """Puts it behind the first line with the marker."""
    end = log.index(b"\n", log.index(marker)) + 1
    return log[:end] + line + log[end:]


def test_a_break_in_a_log_makes_guesses_and_blames_no_pass_for_sure(client_of, log_of):
    log, banner = log_of("-print-after-all"), b"; *** IR Dump After SROAPass on energy"
    files = {
        "foreign": with_line(log, banner, b"[12/90] Building b.o\n"),
        "head": log[: log.index(banner)],
        "tail": log[log.index(banner) :],
    }
    client = client_of(files, verify=False)
    tokens = {"foreign": "%5 = alloca", "head": "%5 = alloca", "tail": "= call i32 @square"}
    for name, token in tokens.items():
        assert whole_fate(client, f"p/{name}", token)["resolution"] == "inferred", name


def test_the_lines_of_another_job_are_passed_over(client_of, log_of):
    log = log_of("-print-after-all")
    levels = b"INFO", b"WARN", b"INFO"
    lines = [
        b"opt-1 [%s] %07x | %s" % (levels[number % 3], number * 7919 + 0x1000A00, line)
        + (b"\ndb-1 | ready" if number % 97 == 96 else b"")
        for number, line in enumerate(log.split(b"\n"))
    ]
    client = client_of({"plain": log, "mixed": b"\n".join(lines)}, verify=False)
    assert changing(client, "mixed") == changing(client, "plain")


def test_a_string_that_quotes_a_banner_makes_no_log(client_of):
    source = b'int puts(); void f() { puts("a"); puts("*** IR Dump After "); puts(" ***"); }'
    module = run("clang-19", "-xc", "-", "-S", "-emit-llvm", "-o", "-", input=source).stdout
    assert get(client_of({"a.ll": module}), "/api/findings")["findings"] == []


def test_a_demangled_log_keeps_its_templates_and_gets_no_error(client_of):
    source = (
        b"template <class T> T tw(T x) { return x ? x + x : 1; } int k(int x) { return tw(x); }"
    )
    flags = "-xc++", "-", "-O2", "-S", "-emit-llvm", "-fno-discard-value-names", "-o", "-"
    log = run("clang-19", *flags, "-mllvm", "-print-after-all", input=source).stderr
    client = client_of({"plain": log, "demangled": run("c++filt", input=log).stdout})
    assert changing(client, "demangled", "k") == changing(client, "plain", "k")
    (finding,) = get(client, "/api/findings", path="p/demangled")["findings"]
    assert "demangled" in finding["message"]


def test_a_namesake_under_another_pipeline_changes_nothing(client_of, log_of):
    other = b"define i32 @energy(i32 %x) {\n  ret i32 %x\n}\n"
    second = run("opt-19", "-passes=sroa", "-print-after-all", "-disable-output", input=other)
    log = log_of("-print-after-all")
    client = client_of({"one": log, "two": log + second.stderr}, verify=False)
    assert changing(client, "two") == changing(client, "one")


@pytest.mark.parametrize("printing", ["-print-changed", "-print-after-all"])
def test_passes_after_a_default_pipeline_work_on_the_same_function(client_of, module, printing):
    flags = "-passes=default<O0>,function(sroa)", printing, "-disable-output"
    client = client_of({"a": run("opt-19", *flags, module).stderr}, verify=False)
    assert fate(client, "p/a", "= alloca") == [None, "SROAPass"]


def test_a_line_with_an_unknown_prefix_is_not_taken_for_removed(client_of, log_of):
    log = b"".join(b"[info] " + each for each in log_of("-print-after-all").splitlines(True))
    odd = log.index(b"[info]   ret", log.index(b"After SROAPass on energy"))
    client = client_of({"a": log[:odd] + b"[warn]" + log[odd + len(b"[info]") :]}, verify=False)
    assert get(client, "/api/timeline", path="p/a", function="energy")["caveats"]


def test_a_short_pipeline_may_hide_passes(client_of, module):
    flags = "-passes=lower-expect,sroa,early-cse", "-print-after=lower-expect,early-cse"
    client = client_of({"a": run("opt-19", *flags, "-disable-output", module).stderr})
    assert whole_fate(client, "p/a", "= alloca")["resolution"] == "inferred"


def test_the_spans_of_a_diff_of_machine_code_do_not_overlap(module):
    log = run("llc-19", module, "-print-changed=diff", "-o", "/dev/null").stderr.decode()
    spans = analyze(log).spans
    assert "\n-# Machine code" in log
    assert (spans.start[1:] >= spans.end[:-1]).all()


@pytest.mark.parametrize(
    "lines",
    [
        [f"${'name' * 30} = comdat any", "define void @f() {", "}"],
        ["# Machine code for function f:", f"  RET {'0' * (WIDTH - 6)}", "  NOOP"],
    ],
)
def test_powershells_wrapping_is_undone_and_no_more(lines):
    printed = ["*** IR Dump After P on f ***", *lines, ""]
    carried = "\n".join(e for pieces in CARRIERS["PowerShell"](printed) for e in pieces)
    assert read_log(carried).text == "\n".join(printed)
