"""Compiles the indexer's hot modules with mypyc, if HATCH_BUILD_HOOKS_ENABLE is true."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class MypycHook(BuildHookInterface[Any]):
    """It works on a copy, and leaves the checkout as it is."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            raise SystemExit("an editable install cannot be compiled")
        self._scratch = TemporaryDirectory()
        copy = Path(self._scratch.name)
        shutil.copytree(Path(self.root, "indexer"), copy / "indexer")
        found = (file for glob in self.config["modules"] for file in sorted(copy.glob(glob)))
        modules = [file.relative_to(copy) for file in found if file.name != "__init__.py"]
        subprocess.run(
            [sys.executable, "-m", "mypyc", "--ignore-missing-imports", *modules],
            cwd=copy,
            env={"MYPYC_OPT_LEVEL": "2", "MYPYC_DEBUG_LEVEL": "0"} | os.environ,
            check=True,
        )
        for library in (*copy.glob("*.so"), *copy.glob("indexer/**/*.so")):
            inside = library.relative_to(copy)
            build_data["force_include"][str(library)] = f"indexer/_data/native/{inside}"
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
