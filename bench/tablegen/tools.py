"""Runs `llvm-tblgen` and `clang-tblgen` on a file of a tree, and finds its records in an index."""

import subprocess
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from app.queries.workspace.catalog import Catalog
from app.values.places import SymbolId
from indexer.model.records import Kind

LLVM, CLANG = "llvm-tblgen-19", "clang-tblgen-19"
_INCLUDE_FOLDERS = ("llvm/include", "llvm/lib/Target", "clang/include", ".")


@dataclass(frozen=True)
class Output:
    text: str
    read: set[str]
    """The files of the tree that the tool has read."""


def run(tool: str, tree: Path, path: str, *flags: str) -> Output:
    folders = [(tree / path).parent, *(tree / each for each in _INCLUDE_FOLDERS)]
    with TemporaryDirectory() as scratch:
        output, dependencies = Path(scratch, "out"), Path(scratch, "deps")
        command = [tool, *flags, *(f"-I{each}" for each in folders), str(tree / path)]
        subprocess.run(
            [*command, "-o", output, "-d", dependencies], check=True, capture_output=True
        )
        included = (Path(each).resolve() for each in dependencies.read_text().split()[1:])
        read = {str(each.relative_to(tree.resolve())) for each in included}
        return Output(output.read_text(), read | {path})


def record_ids(index: Path, paths: set[str]) -> dict[str, SymbolId]:
    (project,) = Catalog.open([index]).projects.values()
    files = (file for file in project.index.files if file.path in paths)
    sites = (site for file in files for site in project.index.sites.in_file(file))
    return {e.name: SymbolId(project.id_of(e.symbol)) for e in sites if e.kind is Kind.RECORD}
