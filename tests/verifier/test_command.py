import json

import pytest

from tests.processes import llxr
from tests.trees import write_tree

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
