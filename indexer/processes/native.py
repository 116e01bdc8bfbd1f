"""Lets a child import the modules that mypyc has compiled, if the install has any.

No other process does: compiled code has no limit on recursion, so deep input can crash it.
"""

import sys
from collections.abc import Sequence
from importlib.machinery import EXTENSION_SUFFIXES, ExtensionFileLoader, FileFinder, ModuleSpec
from pathlib import Path
from types import ModuleType

_FOLDER = Path(__file__).parent.parent / "_data" / "native"
"""It mirrors the packages. See hatch_build.py."""


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        folder = _FOLDER.joinpath(*name.split(".")[:-1])
        spec = FileFinder(str(folder), (ExtensionFileLoader, EXTENSION_SUFFIXES)).find_spec(name)
        return spec if spec and spec.loader else None


def prefer_compiled_modules() -> None:
    if _FOLDER.is_dir():
        sys.meta_path.insert(0, _Finder())
