"""Compares the instructions that LLXR says select an operator with `llvm-tblgen -gen-dag-isel`."""

import argparse
import re
from pathlib import Path

from app.queries.joins.back_ends import back_ends
from app.queries.workspace.catalog import Catalog
from bench.tablegen.tools import LLVM, run
from indexer.languages.tablegen.evaluate.values import is_anonymous

_PATTERN = re.compile(r"// Src: (.*) - Complexity = .*\n\s*// Dst: (.*)")
_OPERATOR = re.compile(r"\((\w+)")
_INTRINSIC = re.compile(r"\(intrinsic_\w+(?::\{[^}]*\})* (\d+):")
_LINES = r".*\n(?:  .*\n)*?  string"
_NODE = re.compile(rf'\ndef (\w+) .\t//.* SDNode\b{_LINES} Opcode = "(.*)"')
_INSTRUCTION = re.compile(rf'\ndef (\w+) .\t//.* Instruction\b{_LINES} Namespace = "(.*)"')
_INTRINSIC_RECORD = re.compile(
    rf'\ndef (int_\w+) {_LINES} LLVMName = "(.*)"{_LINES} TargetPrefix = "(.*)"'
)

Pairs = set[tuple[str, str]]


def _intrinsics(records: str) -> list[str]:
    """Returns their records in the order of their numbers."""
    found = [
        (prefix, name or f"llvm.{record.removeprefix('int_').replace('_', '.')}", record)
        for record, name, prefix in _INTRINSIC_RECORD.findall(records)
    ]
    return ["", *(record for _, _, record in sorted(found))]


def selected(tree: Path, path: str) -> Pairs:
    """Returns each opcode or intrinsic at a pattern's root, with each instruction in its result."""
    records = run(LLVM, tree, path, "--print-records").text
    opcodes, intrinsics = dict(_NODE.findall(records)), _intrinsics(records)
    namespaces = dict(_INSTRUCTION.findall(records))
    pairs = set()
    for source, result in _PATTERN.findall(run(LLVM, tree, path, "-gen-dag-isel").text):
        if number := _INTRINSIC.match(source):
            operator = intrinsics[int(number[1])]
        elif not (root := _OPERATOR.match(source)) or not (operator := opcodes.get(root[1], "")):
            continue
        names = [name for name in _OPERATOR.findall(result) if name in namespaces]
        own = [name for name in names if namespaces[name] != "TargetOpcode"]
        pairs |= {(operator, name) for name in own or names if not is_anonymous(name)}
    return pairs


def found(index: Path, path: str) -> Pairs:
    (project,) = Catalog.open([index]).projects.values()
    back_end = back_ends(project).holding(project.index.file_by_path[path])
    assert back_end
    return {
        (operator, name)
        for placed in back_end.patterns
        for operator, is_root in back_end.operators(placed.pattern.match).items()
        if is_root and ("::" in operator or operator.startswith("int_"))
        if operator not in back_end.fragments
        for name in filter(None, placed.pattern.instructions)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, help="it holds llvm/")
    parser.add_argument("index", type=Path, help="an index of that tree")
    parser.add_argument("files", nargs="+", help="such as llvm/lib/Target/X86/X86.td")
    parser.add_argument("--show", type=int, default=0, help="list this many of each mistake")
    options = parser.parse_args()

    print("| Input | Operators | Pairs | Precision | Recall |\n|---|---|---|---|---|")
    for path in options.files:
        truth, ours = selected(options.tree, path), found(options.index, path)
        right, operators = len(truth & ours), len({operator for operator, _ in truth})
        print(
            f"| {Path(path).name} | {operators:,} | {len(truth):,}",
            f"| {right / len(ours):.2%} | {right / len(truth):.2%} |",
            flush=True,
        )
        for kind, pairs in (("missing", truth - ours), ("wrong", ours - truth)):
            if options.show and pairs:
                step = max(len(pairs) // options.show, 1)
                print(f"  {len(pairs)} {kind}:", *sorted(pairs)[::step][: options.show])


if __name__ == "__main__":
    main()
