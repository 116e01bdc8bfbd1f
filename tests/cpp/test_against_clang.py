"""Each name, operator and construction in `compared/` must lead where libclang says."""

from dataclasses import replace
from pathlib import Path

import pytest

from app.queries.workspace.catalog import Catalog
from bench.accuracy.grading import Grade, grade
from bench.accuracy.truth import Oracle
from tests.trees import llvm_19, write_tree

FILES = sorted((Path(__file__).parent / "compared").iterdir())


class ModernOracle(Oracle):
    def arguments(self):
        return [*super().arguments(), "-std=c++2b"]


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_every_use_is_sure_and_right(file, index_of, tmp_path):
    files = {f"llvm/lib/{file.name}": file.read_bytes()}
    catalog = Catalog.open([index_of(files)])
    oracle = ModernOracle(write_tree(tmp_path / "tree", files), llvm_19(), tmp_path / "cache")
    ((_, named),) = oracle.sample(0)
    ((_, unnamed),) = replace(oracle, unnamed=True).sample(0)
    assert named, "the file does not compile"
    assert unnamed or file.stem not in ("constructors", "operators")
    grades = {
        (use.at.line, use.at.column, use.name): grade(catalog, use) for use in named + unnamed
    }
    assert not [(*at, mark) for at, mark in sorted(grades.items()) if mark is not Grade.RIGHT]
