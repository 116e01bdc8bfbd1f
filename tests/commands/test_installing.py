import subprocess
import sys
import sysconfig
from pathlib import Path

import httpx
import pytest

from tests.processes import serving
from tests.trees import ROOT


@pytest.mark.slow
def test_the_wheel_works_outside_the_checkout(tmp_path):
    def run(*command):
        subprocess.run(command, check=True, cwd=tmp_path)

    build = sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path
    subprocess.run(build, check=True, cwd=ROOT)
    (wheel,) = tmp_path.glob("*.whl")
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
