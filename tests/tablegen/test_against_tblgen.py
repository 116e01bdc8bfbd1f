"""The names and the fields of LLVM's own records, against what `llvm-tblgen` makes of them."""

import shutil
from pathlib import Path

import pytest

from bench.tablegen import fields, names, selection, truth
from bench.tablegen.tools import CLANG, LLVM
from tests.trees import program

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    """It has the `.td` files that LLVM installs, and a back end and a front end of our own."""
    program(CLANG)
    installed = Path(program(LLVM)).resolve().parent.parent / "include" / "llvm"
    root = tmp_path_factory.mktemp("tblgen")
    for folder in ("CodeGen", "Frontend", "IR", "Option", "TableGen", "Target"):
        for path in (installed / folder).rglob("*.td"):
            copy = root / "llvm" / path.relative_to(installed)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, copy)
    shutil.copytree(HERE / "inputs", root, dirs_exist_ok=True)
    return root


@pytest.fixture(scope="module")
def index(index_of, tree):
    return index_of(tree)


SYNTHESIZED = {
    "llvm::Toy::GPR",
    "llvm::Toy::RegisterPressureSets",
    "llvm::Intrinsic::num_intrinsics",
}
"""These are pressure sets and a count, which no record stands for."""


@pytest.mark.parametrize(
    "case",
    [
        truth.back_end("Toy/Toy.td", "Toy", asks_for_getters=True),
        truth.intrinsics("llvm/IR/Intrinsics.td", "x86 riscv"),
        truth.attributes("llvm/IR/Attributes.td"),
        truth.value_types("llvm/CodeGen/ValueTypes.td"),
        truth.directives("llvm/Frontend/OpenMP/OMP.td"),
        truth.options("tool/Options.td", "namespace tool"),
        truth.builtins("front/Builtins.td"),
        truth.diagnostics("front/Diagnostics.td"),
        truth.nodes("front/StmtNodes.td", "stmt"),
    ],
    ids=lambda case: case.path,
)
def test_the_names_are_those_that_tblgen_writes(tree, index, case):
    score = names.score(case, tree, names.generated_names(index))
    assert len(score.wanted) > 2
    assert (score.missing - SYNTHESIZED, score.wrong) == (set(), set())


@pytest.mark.parametrize("path", ["Toy/Toy.td", "llvm/IR/Intrinsics.td"])
def test_the_fields_are_those_that_tblgen_prints(tree, index, path, monkeypatch):
    monkeypatch.setattr(
        "indexer.languages.tablegen.evaluate.inspection.MAX_SECONDS", 600
    )  # For a busy host.
    score = fields.sample(index, tree, path, count=60, seed=1)
    assert score.agreeing > 300
    assert (score.unknown, score.wrong) == ([], [])


def test_integers_have_64_bits_as_in_tblgen(index_of, tmp_path):
    program(LLVM)
    (tmp_path / "a.td").write_text(
        """def A {
          int All = 0xffffffffffffffff; bit IsMinusOne = !eq(All, -1); bits<64> Bits = All;
          int Top = !shl(1, 63); int Over = !add(0x7fffffffffffffff, 1); int Half = !srl(All, 1);
          int Exact = !div(9007199254740993, 1); int Towards = !div(-7, 2);
          list<int> Rest = !listremove([1, 2, 3], [2]);
        }"""
    )
    score = fields.sample(index_of(tmp_path), tmp_path, "a.td", count=1, seed=1)
    assert (score.agreeing, score.unknown, score.wrong) == (9, [], [])


def test_the_instructions_that_select_a_node_are_those_of_tblgens_matcher(tree, index):
    wanted = selection.selected(tree, "Toy/Toy.td")
    assert {("ISD::CTTZ", "NEGr"), ("int_bitreverse", "NEGr")} < wanted
    assert selection.found(index, "Toy/Toy.td") == wanted
