"""`llxr check` passes only what `llvm-as` accepts, a test expects or a baseline holds."""

import codecs
import gzip
import json
import os
import re
import subprocess
import sys
from collections import defaultdict

import pytest
import zstandard
from msgspec.structs import replace

from app.commands.check.sarif import sarif_log
from indexer.check.files import Reported
from indexer.model.findings import Finding, Severity, Stage
from indexer.tree.sources import MAX_FILE_BYTES
from tests.asking import get
from tests.processes import llxr
from tests.trees import ROOT, program, write_tree

GOOD = b"define void @f() {\n  ret void\n}\n"
UNPARSED = b"@g = global i8 oops\n"
UNVERIFIED = b"@h = appending global i8 0\n"
FRAGMENT = b"%x = add i8 %a, 1\n"
SUMMARY = b'^0 = module: (path: "a", hash: (0, 0, 0, 0, 0))\n'
POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"
LATIN_1 = b'@g = global [2 x i8] c"\xe9"\n'
BANNER = b"; *** IR Dump After SROAPass on [module] ***\n; ModuleID = 'a'\n"
SPLITS = b"; RUN: split-file %s %t\n; RUN: llvm-as %t/a.ll\n"

REFUSED = {
    "bom.ll": (codecs.BOM_UTF8 + GOOD, "byte-order mark"),
    "only-bom.ll": (codecs.BOM_UTF8, "byte-order mark"),
    "wide.ll": (GOOD.decode().encode("utf-16"), "UTF-16"),
    "gzip.ll": (gzip.compress(GOOD), "gzip"),
    "gzip.ll.gz": (gzip.compress(GOOD), "gzip"),
    "zstd.ll": (zstandard.compress(GOOD), "Zstandard"),
    "colours.ll": (b"\x1b[1m" + GOOD, "colour codes"),
    "latin.ll": (LATIN_1, "not UTF-8"),
    "cr.ll": (b'@g = global [1 x i8] c"\r\n"\n', "CR"),
    "nul.ll": (b";" * 300 + b'\n@"a\0" = global i8 0\n', "NUL|expected top-level entity"),
    "early-nul.ll": (GOOD + b"\0garbage\n", "NUL|expected top-level entity"),
    "fragment.ll": (FRAGMENT, "fragment"),
    "appended.ll": ((b"; ModuleID = 'a'\n" + GOOD) * 2, "2 modules"),
    "bundle.ll": (b"".join(b"; Module %d of 2 in this file\n" % n + GOOD for n in (1, 2)), "2 mod"),
    "log.ll": ((BANNER + GOOD) * 2, "log"),
    "one-dump.ll": (BANNER[2:] + GOOD, "log"),
    "flex.ll": (b"%option c++\n%%\n. ;\n", "Flex"),
    "no-ir.ll": (b"; RUN: split-file %s %t\n;--- a.txt\nwords\n", "no part of IR"),
    "part.ll": (SPLITS + b";--- a.ll\n" + LATIN_1, "not UTF-8"),
    "summary.ll": (SUMMARY + b"^1 = gv: (bogus: 1)\n", "expected name or guid tag"),
    "nul-summary.ll": (b"\0" + SUMMARY + b"^1 = gv: (bogus: 1)\n", "expected name or guid tag"),
    "other-reason.ll": (
        codecs.BOM_UTF8
        + b"; RUN: not llvm-as %s 2>&1 | FileCheck %s\n; CHECK: value token\n"
        + UNPARSED,
        "byte-order mark",
    ),
    "pointer.ll": (POINTER, "Git LFS pointer"),
    "pointer.bc": (POINTER, "Git LFS pointer"),
    "text.bc": (b"404: Not Found\n", "expected top-level entity"),
    ".hidden.ll": (UNPARSED, "expected value token"),
    ".hidden/a.ll": (UNPARSED, "expected value token"),
}
ACCEPTED = {
    "crlf.ll": GOOD.replace(b"\n", b"\r\n"),
    "latin-comment.ll": b"; caf\xe9\n" + GOOD,
    "latin-string.ll": LATIN_1.replace(b"2", b"1"),
    "nul-string.ll": b";" * 300 + b'\n@g = global [1 x i8] c"\0"\n',
    "good-summary.ll": SUMMARY,
    "whole-dump.ll": BANNER + GOOD,
}
EXPECTED = {
    "expects-bom.ll": codecs.BOM_UTF8 + b"; RUN: not llvm-as %s\n" + GOOD,
    "expects-summary.ll": b"; RUN: not llvm-as %s\n^0 = gv: (bogus: 1)\n",
    "crlf-parts.ll": (SPLITS + b";--- a.ll\n" + GOOD + b";--- b.txt\nx\n").replace(b"\n", b"\r\n"),
}


def failing(*arguments, cwd):
    """The status, and the messages of what fails by path."""
    result = llxr("check", *arguments, "--format", "sarif", cwd=cwd)
    messages = defaultdict(str)
    for each in json.loads(result.stdout)["runs"][0]["results"]:
        if each["level"] == "error" and each.get("baselineState") != "unchanged":
            path = each["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
            messages[path] += each["message"]["text"]
    return result.returncode, messages


def assemble(content, *flags):
    return subprocess.run([program("llvm-as-19"), *flags], input=content, capture_output=True)


@pytest.fixture(scope="module", params=[[], ["--llvm", "15"], ["--llvm", "llvm-as-19"]], ids=str)
def failures(request, tmp_path_factory):
    program("llvm-as-15"), program("llvm-as-19")
    files = {name: content for name, (content, _) in REFUSED.items()} | ACCEPTED | EXPECTED
    folder = write_tree(tmp_path_factory.mktemp("saved"), files)
    return failing(".", *request.param, cwd=folder)[1]


@pytest.mark.parametrize("name", REFUSED)
def test_what_llvm_as_refuses_fails_with_its_cause(failures, name):
    content, cause = REFUSED[name]
    assert assemble(content, "-disable-output").returncode
    assert re.search(cause, failures.get(name, ""))


def test_what_llvm_as_accepts_or_a_test_expects_passes(failures):
    assert not any(assemble(each, "-disable-output").returncode for each in ACCEPTED.values())
    assert set(failures) <= set(REFUSED)


def test_whether_a_test_is_rejected_goes_by_its_bytes(tmp_path):
    program("llvm-as-19")
    accepted = (b"; RUN: not llvm-as %s\n" + GOOD).replace(b"\n", b"\r\n")
    write_tree(tmp_path, EXPECTED | {"accepted.ll": accepted})
    report = json.loads(llxr("check", ".", "--format", "json", cwd=tmp_path).stdout)
    found = {(each["path"], each["severity"], each["expected"]) for each in report["findings"]}
    assert found == {
        ("accepted.ll", "note", False),
        ("expects-bom.ll", "error", True),
        ("expects-summary.ll", "error", True),
    }


def test_an_error_is_not_expected_if_the_test_fails_for_it_on_some_build(tmp_path):
    fail = [
        "%if x %{ not %} llvm-as %s",
        "%if x %{ %} %else %{ not %} llvm-as %s",
        "%if x %{ %if y %{ %} %else %{ not %} %} llvm-as %s",
        "llvm-as %s %if x %{ -disable-verify %}",
        "%if x %{ not llvm-as %s %} %else %{ llvm-as %s %}",
        "llvm-as %s\n; REQUIRES: x",
    ]
    expect = [
        "%if x %{ not llvm-as %s %}",
        "%if x %{ not llvm-as %s %} %else %{ not opt %s %}",
        "not llvm-as %s %if x %{ -o %t %}",
        "not llvm-as %s\n; REQUIRES: x",
    ]
    runs = {f"{number}.ll": run for number, run in enumerate(fail + expect)}
    write_tree(tmp_path, {name: f"; RUN: {runs[name]}\n".encode() + UNVERIFIED for name in runs})
    assert {runs[name] for name in failing(".", cwd=tmp_path)[1]} == set(fail)


def test_the_bench_gives_both_judges_a_file_without_its_tests_edits(tmp_path):
    program("llvm-as-15")
    write_tree(tmp_path, {"a.ll": b"; RUN: sed s/.T1:// %s | not llvm-as\n;T1: " + UNVERIFIED})
    command = [sys.executable, "-m", "bench.verdicts", tmp_path, "--llvm", "15"]
    ran = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (ran.returncode, ran.stdout.strip()) == (0, "1 files: LLXR accepts, llvm-as accepts")


def test_bitcode_fails_where_it_is_misnamed_or_partly_cut(tmp_path):
    whole = assemble(GOOD).stdout
    write_tree(tmp_path, {"good.bc": whole, "a.ll": whole, "cut.bc": whole * 2 + whole[:200]})
    _, messages = failing(".", cwd=tmp_path)
    assert set(messages) == {"a.ll", "cut.bc"}
    assert "is bitcode" in messages["a.ll"]
    assert "cut short" in messages["cut.bc"]


@pytest.mark.parametrize("judge", [[], ["--llvm", "19"], ["--llvm", "llvm-as-19"]], ids=str)
def test_bitcode_of_several_modules_fails(tmp_path, judge):
    whole = assemble(GOOD).stdout
    write_tree(tmp_path, {"good.bc": whole, "appended.bc": whole * 2})
    for flags in ["-o", "joined.bc"], ["-b", "-o", "binary.bc"]:
        command = [program("llvm-cat-19"), "good.bc", "good.bc", *flags]
        subprocess.run(command, cwd=tmp_path, check=True)
    opt = program("opt-19"), "-disable-output"
    refused = {e.name for e in tmp_path.glob("*.bc") if subprocess.run([*opt, e]).returncode}
    status, messages = failing(".", *judge, cwd=tmp_path)
    assert (status, set(messages), len(refused)) == (1, refused, 3)
    assert all("holds 2 modules" in each for each in messages.values())


def test_a_folder_hides_nothing_behind_a_link_or_a_limit(tmp_path):
    files = {"out/bad.ll": UNPARSED, "out/good.ll": GOOD, "in/.git/a.ll": UNPARSED}
    inner = write_tree(tmp_path, files | {"in/large.ll": b""}) / "in"
    links = {"bad.ll": "../out/bad.ll", "good.ll": "../out/good.ll", "o\x01t": "../out"}
    for name, target in (links | {"lost.ll": "nothing", "loop": ".", "up": ".."}).items():
        (inner / name).symlink_to(target)
    os.truncate(inner / "large.ll", MAX_FILE_BYTES + 1)
    os.mkfifo(inner / "pipe.ll")
    causes = {
        "bad.ll": "expected value token",
        "o%5Cx01t/bad.ll": "expected value token",
        "lost.ll": "behind a link, and unreadable",
        "large.ll": "larger than 256 MiB",
        "pipe.ll": "not a regular file",
        "up": "a link to a folder that holds",
    }
    status, messages = failing(".", cwd=inner)
    assert (status, set(messages)) == (1, set(causes))
    assert [path for path, cause in causes.items() if cause not in messages[path]] == []


def test_text_with_a_nul_byte_gets_the_verdict_of_llvm_as(tmp_path):
    files = {"bad.ll": GOOD + b"\0garbage\n", "good.ll": GOOD + b"\0\n"}
    assert b":4:2: error: expected top-level entity" in assemble(files["bad.ll"]).stderr
    assert assemble(files["good.ll"]).returncode == 0
    result = llxr("check", ".", cwd=write_tree(tmp_path, files))
    assert result.stdout.startswith("bad.ll:4:2: error: expected top-level entity\n")
    assert "good.ll" not in result.stdout


def test_what_fails_for_want_of_a_verdict_is_an_error(tmp_path):
    real = program("llvm-as-19")
    crashing = (
        '#!/bin/sh\nir=$(cat)\ncase "$ir" in *@crash*) kill -SEGV $$;; esac\n'
        f'echo "$ir" | {real} "$@"\n'
    )
    write_tree(tmp_path, {"llvm-as": crashing, "crash.ll": "@crash = global i8 0\n"})
    (tmp_path / "llvm-as").chmod(0o755)
    (tmp_path / "lost.ll").symlink_to("nothing")
    command = "check", ".", "--llvm", tmp_path / "llvm-as"
    report = json.loads(llxr(*command, "--format", "json", cwd=tmp_path).stdout)
    found = {(each["path"], each["severity"]) for each in report["findings"]}
    assert found == {("crash.ll", "error"), ("lost.ll", "error")}
    result = llxr(*command, cwd=tmp_path)
    assert (result.returncode, result.stderr.endswith(": 2 errors\n")) == (1, True)


def test_summary_entries_fail_without_an_assembler(tmp_path):
    hiding = "import indexer.verifier.choosing as c; c._PREFIXES = ()"
    write_tree(tmp_path, {"a.ll": SUMMARY, "sitecustomize.py": hiding})
    result = llxr("check", tmp_path, env={"PATH": "", "PYTHONPATH": str(tmp_path)})
    assert (result.returncode, "summary entries got no verdict" in result.stdout) == (1, True)


def test_a_baseline_excuses_what_may_hide_others_only_while_the_code_is_unchanged(tmp_path):
    many = b"".join(b"@a%d = appending global i8 0\n" % number for number in range(1001))
    files = {"unparsed.ll": UNPARSED, "fragment.ll": FRAGMENT, "many.ll": many}
    write_tree(tmp_path, files)
    report = json.loads(llxr("check", ".", "--format", "json", cwd=tmp_path).stdout)
    known = ("--baseline", "known.json")
    write_tree(tmp_path, {"known.json": json.dumps(report)})
    write_tree(tmp_path, {name: b"; moved\n\n" + content for name, content in files.items()})
    assert failing(".", *known, cwd=tmp_path) == (0, {})

    write_tree(tmp_path, {name: content + UNVERIFIED for name, content in files.items()})
    status, messages = failing(".", *known, cwd=tmp_path)
    assert (status, set(messages)) == (1, set(files))


def test_a_baseline_excuses_a_verifier_error_only_while_its_entity_is_unchanged(tmp_path):
    known = (
        "define amdgpu_kernel i32 @k() #0 {\nentry:\n  ret i32 0\n}\n"
        "@g = appending global i8 0,\n  align 1\n"
        "define i32 @other() {\n  ret i32 1\n}\n"
        "attributes #0 = { noinline }\n"
    )
    edits = {
        "body.ll": ("ret i32 0", "br label %entry"),
        "attributes.ll": ("noinline", "noinline alwaysinline"),
        "global.ll": ("align 1", "align 2"),
        "other.ll": ("ret i32 1", "ret i32 2"),
        "renumbered.ll": ("#0", "#7"),
        "comment.ll": ("entry:", "entry: ; as %3 was\n"),
    }
    write_tree(tmp_path, dict.fromkeys(edits, known))
    report = llxr("check", ".", "--format", "json", cwd=tmp_path).stdout
    edited = {name: known.replace(*edit) for name, edit in edits.items()}
    write_tree(tmp_path, edited | {"known.json": report})
    status, messages = failing(".", "--baseline", "known.json", cwd=tmp_path)
    assert (status, set(messages)) == (1, {"body.ll", "attributes.ll", "global.ll"})
    assert "Calling convention" not in messages["global.ll"]


def test_a_baseline_that_does_not_record_the_code_says_to_write_it_again(tmp_path):
    write_tree(tmp_path, {"unparsed.ll": UNPARSED, "unverified.ll": UNVERIFIED})
    report = json.loads(llxr("check", ".", "--format", "json", cwd=tmp_path).stdout)
    for each in report["findings"]:
        each.pop("hides", None)
    write_tree(tmp_path, {"known.json": json.dumps(report)})
    result = llxr("check", ".", "--baseline", "known.json", cwd=tmp_path)
    assert (result.returncode, "unverified.ll" in result.stdout) == (1, False)
    assert "write the baseline again" in result.stderr


@pytest.mark.parametrize("parts", ["parts", "t/parts/", "{folder}/t/parts"])
def test_exclusions_hold_in_folders_and_for_named_files(tmp_path, parts):
    bad = ["t/parts/a.ll", "t/.hidden/parts/a.frag.ll", "t/b.ll"]
    write_tree(tmp_path, dict.fromkeys(bad, FRAGMENT) | {"t/good.ll": GOOD})
    patterns = [parts.format(folder=tmp_path), "*.frag.ll", "mistyped"]
    result = llxr("check", "t", *bad, *(f"--exclude={each}" for each in patterns), cwd=tmp_path)
    assert (result.returncode, re.findall(r"^\S+\.ll", result.stdout, re.M)) == (1, ["t/b.ll"])
    assert re.findall(r"--exclude (\S+) matches nothing", result.stderr) == ["mistyped"]


def test_sarif_keeps_what_fails_within_what_github_takes():
    error = Finding(Severity.ERROR, Stage.VERIFY, "broken", "broken", "19")
    expected = Reported("a.ll", replace(error, expected_by=1), "", fails=False)
    found = [(expected, None)] * 25_000 + [(Reported("b.ll", error, "", fails=True), None)]
    (log,) = sarif_log(found)["runs"]
    assert (len(log["results"]), log["results"][-1]["level"]) == (25_000, "error")
    (notice,) = log["invocations"][0]["toolExecutionNotifications"]
    assert "25,000 of 25,001" in notice["message"]["text"]


def test_an_index_names_a_git_lfs_pointer(client_of):
    client = client_of(dict.fromkeys(["a.bc", "a.ll", "a.png"], POINTER))
    findings = get(client, "/api/findings")["findings"]
    assert [each["path"] for each in findings] == ["p/a.bc", "p/a.ll"]
    assert all("Git LFS pointer" in each["message"] for each in findings)


def test_an_index_is_judged_by_the_llvm_that_its_tree_states(client_of):
    old = b"@g = global i1 icmp eq (ptr @g, ptr null)\n"
    tree = {"CMakeLists.txt": "find_package(LLVM 15)", "old.ll": old, "bad.ll": UNPARSED}
    program("llvm-as-15"), program("llvm-as-19")

    def judged(**options):
        findings = get(client_of(tree, jobs=1, **options), "/api/findings")["findings"]
        return {each["path"]: each["llvm_version"][:2] for each in findings}

    assert judged() == {"p/bad.ll": "15"}
    assert judged(llvm="19") == {"p/bad.ll": "19", "p/old.ll": "19"}
