import os
import signal
import subprocess

import pytest

from indexer.model.findings import Severity, Stage
from indexer.verifier import llvm
from indexer.verifier.library import Library
from indexer.verifier.reporting import Reporter
from tests.trees import program

BROKEN = "@g = appending global i8 0\n"


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("; *** IR Dump After SROA ***\ndefine void @f() {\n  call void @g()\n}\n", "log"),
        ("  %x = add i8 %a, %b\n  ret i8 %x\n", "fragment"),
    ],
)
def test_what_is_no_module_gets_one_note(verify, text, word):
    (note,) = verify(text)
    assert note.severity is Severity.NOTE
    assert word in note.message


class FailingLibrary(Library):
    def __call__(self, request):
        if b"crash" in request[1]:
            os.abort()
        if b"hang" in request[1]:
            signal.setitimer(signal.ITIMER_REAL, 0.01)  # brings the deadline forward
            signal.pause()
        return super().__call__(request)


@pytest.mark.parametrize(("failure", "cause"), [("crash", "SIGABRT"), ("hang", "no answer")])
def test_a_failure_is_no_verdict_and_the_run_goes_on(verify, monkeypatch, request, failure, cause):
    monkeypatch.setenv("PYTHONPATH", str(request.config.rootpath))
    failing = llvm.Llvm(FailingLibrary())
    request.addfinalizer(failing.close)
    monkeypatch.setattr(verify.verifier, "reporter", Reporter(failing, "22"))
    monkeypatch.setattr(verify.verifier, "fallbacks", list)
    (finding,) = verify(f"; {failure}\n")
    assert (finding.severity, finding.stage) == (Severity.WARNING, Stage.CRASH)
    assert cause in finding.detail
    assert [each.severity for each in verify(BROKEN)] == [Severity.ERROR]


@pytest.fixture(scope="module")
def bitcode():
    command = [program("llvm-as-15"), "-o", "-"]
    return subprocess.run(command, input=b"@g = global i8 0", capture_output=True).stdout


def test_bitcode_is_disassembled(verify_each, bitcode):
    text, findings = verify_each.verifier.disassemble(bitcode)
    assert "@g = global i8 0" in text
    assert findings == []


def test_unreadable_bitcode_says_why(verify_each, bitcode):
    assert [each.message for each in verify_each(bitcode[:100])] == ["The bitcode is cut short"]
    assert [each.message for each in verify_each(b"\0\1\2" * 9)] == ["This is not LLVM bitcode"]


def test_bitcode_from_a_newer_llvm_says_so(verify_15):
    from llvmlite.binding import parse_assembly

    (finding,) = verify_15(parse_assembly("declare void @f() memory(none)").as_bitcode())
    assert "newer than LLVM 15" in finding.message


def test_skew_is_hinted_at_only_where_it_is_likely(verify, verify_15):
    (newer,) = verify_15("declare void @f(ptr captures(none))")
    assert "a newer LLVM" in newer.hint
    (older,) = verify("@g = global i1 icmp eq (ptr @g, ptr null)")
    assert "--llvm" in older.hint
    assert older.llvm_version in older.hint
    assert verify(BROKEN)[0].hint is None


REJECTS = "; RUN: not llvm-as %s -o /dev/null"
CHECKED = REJECTS + " 2>&1 | FileCheck %s"


@pytest.mark.parametrize(
    ("head", "line"),
    [
        (f"{CHECKED}\n; CHECK: Only global {{{{.*}}}} can have   appending", 2),
        (f"{CHECKED} --check-prefix=OWN\n; CHECK: Only global\n; OWN: appending linkage", 3),
        (f"{CHECKED}\n; CHECK: does not verify as correct", 2),
        (REJECTS, 1),
        ("; RUN: llvm-as %s", None),
    ],
)
def test_a_finding_is_expected_by_the_line_that_matches(verify, head, line):
    assert [each.expected_by for each in verify(f"{head}\n{BROKEN}")] == [line]


def test_failing_for_another_reason_is_pointed_out(verify):
    note, error = verify(f"{CHECKED}\n; CHECK: something else\n{BROKEN}")
    assert "another reason" in note.message
    assert not error.expected


def test_not_failing_is_pointed_out(verify):
    (note,) = verify(f"{REJECTS}\n@g = global i8 0\n")
    assert "is not" in note.message
