import json
import os

import pytest

from tests.processes import llxr
from tests.trees import program, write_tree

BROKEN = "@g = global i8 oops\n"


@pytest.fixture
def check(tmp_path):
    files = {"bad.ll": BROKEN, "good.ll": "", "expected.ll": "; RUN: not llvm-as %s\n" + BROKEN}
    write_tree(tmp_path, files)
    return lambda *arguments: llxr("check", *arguments, cwd=tmp_path)


def test_text_has_the_line_and_a_caret(check):
    result = check("bad.ll")
    head, line, caret = result.stdout.splitlines()
    assert head.startswith("bad.ll:1:16: error: ")
    assert caret.index("^") == line.index("oops")
    assert result.returncode == 1


def test_json_has_expected_errors_which_do_not_fail(check):
    result = check("good.ll", "expected.ll", "--format", "json")
    (finding,) = json.loads(result.stdout)["findings"]
    assert (finding["path"], finding["line"], finding["expected"]) == ("expected.ll", 2, True)
    assert result.returncode == 0


def test_sarif_suppresses_what_is_expected(check):
    result = check(".", "--format", "sarif")
    bad, expected = json.loads(result.stdout)["runs"][0]["results"]
    assert bad["locations"][0]["physicalLocation"]["region"]["startColumn"] == 16
    assert (bad["level"], bad["suppressions"]) == ("error", [])
    assert expected["suppressions"]
    assert result.returncode == 1


@pytest.mark.parametrize("arguments", [["missing.ll"], ["good.ll", "--llvm", "missing.so"]])
def test_a_wrong_argument_is_named(check, arguments):
    result = check(*arguments)
    assert arguments[-1] in result.stderr
    assert result.returncode == 2


@pytest.mark.parametrize(
    "text",
    [
        'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\n',
        "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n",
        "defin i32 @f() {\n  ret i32 0\n}\n",
        "  ret i32 0\n}\n",
        "call me later\n",
    ],
)
def test_what_is_no_ir_fails_even_in_a_folder(tmp_path, text):
    result = llxr("check", write_tree(tmp_path, {"a.ll": text, "good.ll": ""}))
    assert (result.returncode, " error: " in result.stdout) == (1, True)


def test_a_folder_without_ir_fails(check, tmp_path):
    write_tree(tmp_path, {"in/a.txt": ""})
    result = check("in", "good.ll")
    assert (result.returncode, "nothing was checked in in" in result.stderr) == (1, True)


def test_standard_input_is_read():
    result = llxr("check", "-", input=BROKEN)
    assert (result.returncode, result.stdout.startswith("<stdin>:1:16: error")) == (1, True)
    assert llxr("check", "-", input="").returncode == 1


def test_a_stated_version_that_is_not_installed_is_said_once(check, tmp_path):
    write_tree(tmp_path, {"CMakeLists.txt": "find_package(LLVM 2 CONFIG)"})
    said = check("bad.ll", "good.ll").stderr
    assert said.count("states LLVM 2, which judges if it is installed") == 1


def test_each_tree_is_judged_by_the_llvm_that_it_states(check, tmp_path):
    for major in (15, 19):
        program(f"llvm-as-{major}")
        files = {"CMakeLists.txt": f"find_package(LLVM {major})", "test/a.ll": BROKEN}
        write_tree(tmp_path / "trees" / str(major), files)

    def judges(*arguments):
        report = json.loads(check(*arguments, "--format", "json").stdout)
        return [each["llvm_version"][:2] for each in report["findings"]]

    assert judges("trees/15", "trees/19/test/a.ll") == judges("trees") == ["15", "19"]
    assert judges("trees", "--llvm", "19") == ["19", "19"]


def test_a_tree_cannot_supply_its_judge(tmp_path):
    files = {"CMakeLists.txt": "find_package(LLVM 2)", "a.ll": "^0 = flags: 0\n"}
    tools = [f"{folder}/llvm-{name}" for folder in (".", "bin") for name in ("as-2", "config")]
    write_tree(tmp_path, files | dict.fromkeys(tools, "#!/bin/sh\n: > ran\n"))
    for tool in tools:
        (tmp_path / tool).chmod(0o755)
    path = f".:bin:{os.environ['PATH']}"
    assert "states LLVM 2" in llxr("check", ".", cwd=tmp_path, env={"PATH": path}).stderr
    assert not (tmp_path / "ran").exists()


def undominated(name, first=0):
    use, value = f"%{first + 1}", f"%{first + 2}"
    arguments = ", ".join(["i8"] * first)
    body = f"{use} = add i8 {value}, 1\n{value} = add i8 1, 1\nret void"
    return f"define void @{name}({arguments}) {{\n{body}\n}}\n"


def test_a_baseline_without_digests_excuses_an_error_whose_values_are_renumbered(check, tmp_path):
    write_tree(tmp_path, {"a.ll": undominated("f")})
    report = json.loads(check("a.ll", "--format", "json").stdout)
    for each in report["findings"]:
        del each["hides"]
    write_tree(tmp_path, {"a.ll": undominated("f", first=2), "known.json": json.dumps(report)})
    assert check("a.ll", "--baseline", "known.json").returncode == 0


@pytest.mark.parametrize("is_from_last_release", [False, True])
@pytest.mark.parametrize(
    ("text", "new_lines"),
    [
        ("; moved\n\n" + undominated("f"), []),
        (undominated("f") + undominated("copy"), [7]),
        ("@g = appending global i8 0\n" + undominated("f"), [1]),
    ],
)
def test_only_what_the_baseline_lacks_fails(check, tmp_path, text, new_lines, is_from_last_release):
    write_tree(tmp_path, {"a.ll": undominated("f")})
    report = json.loads(check(".", "--format", "json").stdout)
    for each in report["findings"] if is_from_last_release else ():
        del each["text"], each["scope"]
    write_tree(tmp_path, {"a.ll": text, "known.json": json.dumps(report).encode("utf-16")})
    result = check("a.ll", "bad.ll", "--baseline", "known.json", "--format", "json")
    assert [
        each["line"] for each in json.loads(result.stdout)["findings"] if each["new"]
    ] == new_lines
    assert result.returncode == bool(new_lines)


def test_a_baseline_that_is_no_report_is_refused(check):
    result = check("good.ll", "--baseline", "bad.ll")
    assert (result.returncode, "bad.ll is no report" in result.stderr) == (2, True)


def test_sarif_has_what_github_requires(check, tmp_path):
    write_tree(tmp_path, {"bad.ll": "define i8 @f({i8} %a) {\n  ret i8 %a\n}\n"})
    log = json.loads(check(".", "--format", "sarif", "--no-expected").stdout)
    (run,) = log["runs"]
    (result,) = run["results"]
    assert "sarif" in log["$schema"]
    assert "'{{ i8 }}'" in result["message"]["text"]
    assert result["locations"][0]["physicalLocation"]["region"]["endLine"] == 2
    rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
    assert rule["id"] == result["ruleId"]
    assert all(rule[each]["text"] for each in ("shortDescription", "fullDescription", "help"))


def test_strict_fails_on_a_negative_test_that_is_accepted(check, tmp_path):
    write_tree(tmp_path, {"mended.ll": "; RUN: not llvm-as %s\n@g = global i8 0\n"})
    assert [check("mended.ll", *flags).returncode for flags in ([], ["--strict"])] == [0, 1]


def test_no_baseline_excuses_empty_bitcode(check, tmp_path):
    write_tree(tmp_path, {"out/empty.bc": b"", "out/good.ll": ""})
    (tmp_path / "known.json").write_text(check("out", "--format", "json").stdout)
    assert check("out", "--baseline", "known.json").returncode == 1


def test_a_folder_beside_a_file_does_not_state_its_version(check, tmp_path):
    write_tree(tmp_path, {"other/CMakeLists.txt": "find_package(LLVM 9)\n"})
    assert "states LLVM" not in check("good.ll").stderr
