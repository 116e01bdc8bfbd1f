"""Which LLVM judges, and what happens when it crashes or is of another age."""

import subprocess
from contextlib import closing

import pytest

from indexer.errors import UserError
from indexer.model.findings import Placement, Stage
from indexer.registry import IR
from indexer.stages.read import read_file
from indexer.verifier.choosing import choose_llvm
from indexer.verifier.stated import stated_version
from indexer.verifier.verify import Verifier
from tests.trees import program, write_tree

UNDOMINATED = "define i32 @f() {\n  %a = add i32 %b, 1\n  %b = add i32 1, 1\n  ret i32 %a\n}\n"
CRASHING = """declare void @other()
declare i64 @llvm.ctlz.i32(i32)
define i64 @f(i32 %x) {
  %r = call i64 @llvm.ctlz.i32(i32 %x)
  ret i64 RESULT
}
"""
FROM_CLANG_19 = '!llvm.ident = !{!0}\n!0 = !{!"clang version 19.1.7"}\n'


def judged(text, wanted=None, stated=None):
    with closing(Verifier(choose_llvm(wanted), stated)) as verifier:
        return read_file("a.ll", text.encode(), verifier, language=IR).findings


@pytest.fixture
def build(tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "llvm-as").symlink_to(program("llvm-as-19"))
    return tmp_path


@pytest.mark.parametrize("inner", ["", "bin", "bin/llvm-as"])
def test_a_build_judges_by_its_llvm_as(build, inner):
    (finding,) = judged(UNDOMINATED, str(build / inner))
    assert (finding.llvm_version[:3], finding.line, finding.related) == ("19.", 2, ((3, 3),))
    (unparsed,) = judged("\n@g = global i8 oops\n", str(build / inner))
    assert (unparsed.stage, unparsed.line, unparsed.column) == (Stage.PARSE, 2, 16)


@pytest.mark.parametrize("variable", ["PATH", "CONDA_PREFIX"])
def test_a_version_is_found_where_the_environment_says(build, monkeypatch, variable):
    monkeypatch.setattr("indexer.verifier.choosing._PREFIXES", ())
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv(variable, str(build / "bin" if variable == "PATH" else build))
    assert choose_llvm("19").backend.path == str(build / "bin" / "llvm-as")


def test_what_cannot_judge_is_refused(tmp_path):
    yes = tmp_path / "llvm-as"
    yes.write_text("#!/bin/sh\necho LLVM version 19.0.0\n")
    yes.chmod(0o755)
    with pytest.raises(UserError, match="does not judge"):
        choose_llvm(str(yes))
    library = tmp_path / "libLLVMCore.so"
    source = b"void *LLVMContextCreate(void) { return 0; }"
    command = [program("clang-19"), "-shared", "-x", "c", "-", "-o", library]
    subprocess.run(command, input=source, check=True)
    with pytest.raises(UserError, match=r"lacks .*LLVMParseIRInContext"):
        choose_llvm(str(library))


def test_a_crash_is_narrowed_to_its_declaration_and_fails(monkeypatch):
    monkeypatch.setattr("indexer.verifier.verify.installed", list)
    (crash,) = judged(CRASHING.replace("RESULT", "%r"))
    assert (crash.stage, crash.line, crash.fails) == (Stage.CRASH, 2, True)


@pytest.mark.parametrize(("result", "words"), [("%r", "judged instead"), ("0", "accepts")])
def test_an_installed_llvm_is_asked_after_a_crash(monkeypatch, build, result, words):
    monkeypatch.setattr("indexer.verifier.verify.installed", lambda: [choose_llvm(str(build))])
    findings = judged(CRASHING.replace("RESULT", result))
    assert words in findings[0].message
    assert any(each.fails for each in findings)


def test_of_very_many_errors_the_first_are_kept_and_placed(verify):
    pairs = "".join(f"  %a{n} = add i8 %b{n}, 1\n  %b{n} = add i8 1, 1\n" for n in range(8000))
    note, *errors = verify(f"define void @f() {{\n{pairs}  ret void\n}}\n")
    assert "first 1,000" in note.message
    assert [each.line for each in errors] == list(range(2, 2002, 2))
    assert {each.placement for each in errors} == {Placement.EXACT}


def test_the_calls_of_a_wrong_declaration_crowd_out_nothing(verify):
    calls = "  call i32 @llvm.ctpop.i32(i64 1)\n" * 1100
    text = f"declare i32 @llvm.ctpop.i32(i64)\ndefine void @g() {{\n{calls}  ret void\n}}\n"
    declaration, other = verify(text + UNDOMINATED)
    assert (declaration.line, declaration.calls) == (1, tuple(range(3, 1103)))
    assert other.scope == "f"


@pytest.mark.parametrize(
    ("text", "stated", "age"),
    [
        (UNDOMINATED + FROM_CLANG_19, None, None),
        ("define void @f() {\n  rett void\n}\n" + FROM_CLANG_19, None, None),
        ("define void @f() {\n  rett void\n}\n", 99, "LLVM 99"),
        ("declare x86_mmxx @f(x86_mmx)", None, "an older LLVM"),
        ("declare b8 @f()", None, "a newer LLVM"),
        ("@g = global float f0x3F800000", None, "a newer LLVM"),
        ("@b8 = global float %b8", None, None),
        ("declare void @f(i8 nonnull)", None, None),
        ("declare void @f(i8 nonnull)", 15, None),
        (
            'define void @f(ptr %p) {\n  call void asm "", "=*m"(ptr %p)\n  ret void\n}',
            13,
            "LLVM 13",
        ),
    ],
)
def test_skew_needs_a_rule_that_changes(text, stated, age):
    (error,) = judged(text, stated=stated)
    assert f"written for {age}." in error.hint if age else error.hint is None


@pytest.mark.parametrize(
    ("file", "text", "major"),
    [
        ("cmake/Modules/LLVMVersion.cmake", "if(X)\n  set(LLVM_VERSION_MAJOR 19)\n", 19),
        ("llvm/CMakeLists.txt", "set(LLVM_VERSION_MAJOR 15)", 15),
        ("CMakeLists.txt", "find_package(LLVM 17.0 REQUIRED CONFIG)", 17),
        ("CMakeLists.txt", "# find_package(LLVM 17)\nfind_package(LLVM REQUIRED)", None),
        ("CMakeLists.txt", "find_package(LLVM 15...19)", None),
    ],
)
def test_a_tree_states_its_version(tmp_path, file, text, major):
    write_tree(tmp_path, {file: text, ".git": "", "llvm/test/a.ll": ""})
    for place in (tmp_path, tmp_path / "llvm" / "test"):
        found = stated_version(place)
        assert (found and found.major) == major


def test_warnings_crowd_out_no_error(verify):
    functions = "".join(f"define void @f{n}() !dbg !0 {{ ret void }}\n" for n in range(1100))
    flags = '!llvm.module.flags = !{!0}\n!0 = !{i32 2, !"Debug Info Version", i32 3}\n'
    findings = verify(f"{functions}@g = appending global i8 0\n{flags}")
    assert [each.line for each in findings if each.fails] == [1101]


def test_a_log_of_one_whole_module_is_verified(verify):
    assert [each.line for each in verify("; *** IR Dump After X ***\n" + UNDOMINATED)] == [3]
