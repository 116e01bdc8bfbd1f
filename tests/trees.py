"""Input for tests."""

import os
import shutil
from pathlib import Path
from textwrap import dedent

import pytest

ROOT = Path(__file__).parent.parent


def write_tree(root, files):
    for path, content in files.items():
        file = root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        is_text = isinstance(content, str)
        file.write_bytes(dedent(content).lstrip("\n").encode() if is_text else content)
    return root


def public_ir():
    folder = ROOT.parent / "shared" / "public-ir"
    if not folder.is_dir():
        pytest.skip("the public IR set is not beside the checkout, in ../shared/public-ir")
    return folder


def program(name):
    """Its path. Without it the test is skipped, except in CI, which must install it."""
    return shutil.which(name) or lacking(f"{name} is not installed")


def llvm_19():
    """Its folder, which has libclang."""
    folder = Path(program("llvm-tblgen-19")).resolve().parents[1]
    return folder if (folder / "lib/libclang.so").exists() else lacking("needs libclang-19-dev")


def lacking(reason):
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
