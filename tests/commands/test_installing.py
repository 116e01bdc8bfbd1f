import os
import shutil
import sqlite3
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import httpx

from tests.processes import llxr, serving
from tests.trees import ROOT, program

WHERE = """
from importlib.util import find_spec
from indexer.processes.child import Child
name = "indexer.languages.cpp.read.parser"
child = Child(eval).call(f"__import__('pydoc').locate({name!r}).__file__", 60)
print(find_spec(name).origin[-3:], child[-3:])
"""


def build_wheel(folder, **variables):
    command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(command, check=True, cwd=ROOT, env=os.environ | variables)
    (wheel,) = folder.glob("*.whl")
    return wheel


def test_a_compiled_install_writes_the_same_index(tmp_path):
    program("cc")
    wheel = build_wheel(tmp_path, HATCH_BUILD_HOOKS_ENABLE="true", MYPYC_OPT_LEVEL="0")
    zipfile.ZipFile(wheel).extractall(tmp_path / "compiled")
    plain = os.environ | {"PYTHONHASHSEED": "0"}
    compiled = plain | {"PYTHONPATH": str(tmp_path / "compiled")}
    assert subprocess.check_output([sys.executable, "-Pc", WHERE], env=compiled) == b".py .so\n"
    tree = shutil.copytree(ROOT / "tests" / "cases", tmp_path / "tree")
    shutil.copytree(ROOT / "examples", tree / "examples")

    def rows(name, environment):
        db = tmp_path / f"{name}.db"
        assert llxr("index", tree, "--db", db, env=environment).returncode == 0
        return {each for each in sqlite3.connect(db).iterdump() if '"properties"' not in each}

    assert rows("compiled", compiled) == rows("plain", plain)


def test_the_wheel_works_outside_the_checkout(tmp_path):
    def run(*command):
        subprocess.run(command, check=True, cwd=tmp_path)

    wheel = build_wheel(tmp_path)
    assert wheel.name.endswith("-none-any.whl")
    run(sys.executable, "-m", "venv", "--without-pip", "venv")
    pip = sys.executable, "-m", "pip", "--python", "venv/bin/python"
    run(*pip, "install", "--quiet", "--no-deps", "--no-index", wheel)
    # The dependencies are borrowed. A .pth file's own .pth files, and so the checkout, are not.
    (packages,) = tmp_path.glob("venv/lib/*/site-packages")
    Path(packages, "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    examples = packages / "indexer" / "_data" / "examples"
    with serving(examples, program=tmp_path / "venv/bin/llxr", cwd=tmp_path) as address:
        assert "README.md" in httpx.get(f"{address}/xref/examples").text
        assert httpx.get(f"{address}/static/js/main.js").status_code == 200
