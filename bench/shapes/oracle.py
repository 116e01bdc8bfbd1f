"""What LLVM 19's parser and PatternMatch find."""

import subprocess
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from indexer.languages.ir.names import read_name

Found = Counter[tuple[str, str]]
"""The matches of one shape, by path and function."""


@dataclass
class Truth:
    parsed: set[str] = field(default_factory=set)
    matches: defaultdict[str, Found] = field(default_factory=lambda: defaultdict(Counter))


def build(folder: Path) -> Path:
    asking = ["llvm-config-19", "--cxxflags", "--ldflags", "--libs"]
    flags = subprocess.run(asking, capture_output=True, text=True, check=True).stdout.split()
    source, program = Path(__file__).with_name("scan.cpp"), folder / "scan"
    subprocess.run(["clang++-19", source, *flags, "-O2", "-w", "-o", program], check=True)
    return program


def scan(program: Path, tree: Path, paths: list[str]) -> Truth:
    """A file on which LLVM aborts counts as one that it cannot parse."""
    truth = Truth()
    while paths:
        listed = "\n".join(paths).encode()
        output = subprocess.run([program], input=listed, cwd=tree, capture_output=True).stdout
        read = 0
        for what, *about in (line.split("\t") for line in output.decode().splitlines()):
            if what == "shape":
                truth.matches.setdefault(about[0], Counter())
            elif what == "match":
                truth.matches[about[0]][paths[read - 1], str(read_name(about[1][1:]))] += 1
            elif what == "parsed":
                truth.parsed.add(about[0])
            read += what == "file"
        if not read:
            raise RuntimeError(f"{program} does not start")
        paths = paths[read:]
    return truth


def as_parsed(program: Path, file: Path) -> str:
    """Gives the module as LLVM holds it, with old intrinsics upgraded and constants folded."""
    return subprocess.run([program, file], capture_output=True, check=True).stdout.decode()
