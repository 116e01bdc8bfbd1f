"""That the benchmark runs and counts rightly. Nothing here depends on how fast anything is."""

import shutil
import subprocess
import sys
from contextlib import closing

import pytest

from bench.speed.growth import write_module
from bench.speed.server import Client, serving
from bench.speed.table import Row, markdown, percentile
from tests.processes import LLXR, llxr
from tests.trees import ROOT, program


def speed(*arguments):
    command = [sys.executable, "-m", "bench.speed", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300)


def stamps(tree):
    return {path: path.stat().st_ctime_ns for path in [tree, *tree.rglob("*")]}


@pytest.mark.slow
def test_a_run_leaves_the_tree_alone_and_saves_its_table(tmp_path):
    for peer in "gtags", "cindex", "csearch", "rg":
        program(peer)
    tree = shutil.copytree(ROOT / "examples" / "compiler", tmp_path / "tree")
    before, common = stamps(tree), (tree, "--work", tmp_path / "work")
    run = speed(*common, "--only", "index,queries,load", "--queries", 3, "--load-seconds", 0.5)
    assert run.returncode == 0, run.stderr
    for row in "Full index", "Index size", "Suggestions, p95", "32 clients for 0.5 s | 0 errors":
        assert f"| {row}" in run.stdout
    assert stamps(tree) == before
    assert speed(*common, "--only", "").stdout == run.stdout


@pytest.mark.slow
def test_another_install_is_run_beside_this_one(tmp_path):
    other, tree = tmp_path / "other", ROOT / "examples" / "emitted"
    other.write_text(f'#!/bin/sh\necho "$1" >> {tmp_path}/calls\nexec {LLXR} "$@"\n')
    other.chmod(0o755)
    parts = (
        "--only",
        "stages,serving",
        "--pause-seconds",
        0,
        "--load-seconds",
        0.2,
        "--module-megabytes",
        0.05,
    )
    run = speed(tree, "--work", tmp_path / "work", *parts, "--queries", 3, "--release", other)
    for row in "From a save to its answer", "Requests a second", "A module of 0.05 MB":
        assert f"| {row}" in run.stdout, run.stderr
    assert set((tmp_path / "calls").read_text().split()) == {"index", "serve"}


@pytest.mark.parametrize(
    ("work", "only", "complaint"),
    [
        ("tree/work", "index", "must not hold one another"),
        ("work", "indx", "no part indx"),
        ("work", "stages", "needs --release"),
        ("work", "queries", "pass --db"),
    ],
)
def test_a_mistake_writes_nothing(tmp_path, work, only, complaint):
    (tmp_path / "tree").mkdir()
    run = speed(tmp_path / "tree", "--work", tmp_path / work, "--only", only)
    assert complaint in run.stderr
    assert not (tmp_path / work).exists()


def test_a_refused_request_counts_as_an_error(index_of):
    db = index_of({"a.cpp": "int a;"})
    with serving(db) as server, closing(Client(server)) as client:
        assert [client.get(url).error for url in ("/", "/xref/nowhere")] == [None, "status 404"]


def test_the_generated_module_is_valid(tmp_path):
    module = tmp_path / "module.ll"
    write_module(module, 50_000)
    assert 50_000 <= module.stat().st_size < 55_000
    assert llxr("check", module).returncode == 0


def test_percentiles_go_by_nearest_rank():
    assert [percentile(range(100, 0, -1), percent) for percent in (50, 95, 99)] == [50, 95, 99]
    assert percentile([7], 95) == 7


def test_a_missed_goal_stands_out():
    table = markdown([Row("Size", "2 MB", "1 MB", 2, "≤ 1", met=False)])
    assert "| Size | 2 MB | 1 MB | 2.00 | ≤ 1 | **no** |" in table
