"""Asks whether an intrinsic's page names an instruction that `llc` selects for a call of it."""

import argparse
import random
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from app.errors import NotFoundError
from app.queries.browser import Browser

TARGETS = {
    "X86": ("x86", "-mtriple=x86_64 -mcpu=sapphirerapids"),
    "AArch64": ("aarch64", "-mtriple=aarch64 -mcpu=neoverse-v2 -mattr=+crypto"),
    "PowerPC": ("ppc", "-mtriple=powerpc64le -mcpu=pwr10"),
    "RISCV": ("riscv", "-mtriple=riscv64 -mattr=+v,+zbb,+zbc,+zvfh"),
    "AMDGPU": ("amdgcn", "-mtriple=amdgcn -mcpu=gfx1100"),
}
_DECLARATION = re.compile(r"^declare ([^@\n]+) @(llvm\.[\w.]+)\(([^()\n]*)\)", re.MULTILINE)
_TYPE = re.compile(r"<[^>]*>|\w+")
_OPCODE = re.compile(r"^ {4}(?:.* = )?(?:[a-z-]+ )*(\w+)", re.MULTILINE)


def _module(result: str, name: str, parameters: str) -> str:
    types = [found[0] for each in parameters.split(",") if (found := _TYPE.search(each))]
    arguments = ", ".join(f"{each} %a{place}" for place, each in enumerate(types))
    call = f"call {result} @{name}({arguments})"
    body = f"{call}\nret void" if result == "void" else f"%r = {call}\nret {result} %r"
    declaration = f"declare {result} @{name}({', '.join(types)})"
    return f"{declaration}\ndefine {result} @f({arguments}) {{\n{body}\n}}"


def _selected(module: str, flags: str) -> set[str] | None:
    """Returns None if `llc` refuses, as it does where an argument must be a constant."""
    command = ["llc-19", *flags.split(), "-stop-before=finalize-isel", "-o", "-"]
    done = subprocess.run(command, input=module, capture_output=True, text=True, check=False)
    return None if done.returncode else set(_OPCODE.findall(done.stdout.partition("body:")[2]))


def _calls(tests: Path, prefix: str, *, own: bool, seed: int) -> Iterator[tuple[str, str]]:
    """Yields the declarations of the tests in random order, each with a module that calls it."""
    texts = (path.read_text(errors="replace") for path in sorted(tests.rglob("*.ll")))
    found = {each[1]: each for text in texts for each in _DECLARATION.findall(text)}
    names = [name for name in found if name.startswith(f"llvm.{prefix}.") == own]
    for name in random.Random(seed).sample(names, len(names)):
        yield name, _module(*found[name])


def _trials(options: argparse.Namespace, target: str, *, own: bool) -> dict[str, str]:
    """Maps each intrinsic to "right", to "silent" if the page has no instruction, or to "other"."""
    browser, (prefix, flags) = Browser.open([options.index]), TARGETS[target]
    project, tests = (
        browser.workspace.projects()[0].name,
        options.tree / "llvm/test/CodeGen" / target,
    )
    verdicts: dict[str, str] = {}
    for name, module in _calls(tests, prefix, own=own, seed=options.seed):
        if len(verdicts) == options.count:
            break
        if not (selected := _selected(module, flags)):
            continue
        try:
            page = browser.joins.intrinsic_page(project, name, target)
        except NotFoundError:
            continue
        if page.head.definitions:  # Old tests have intrinsics that LLVM now rewrites.
            tables = (t for e in page.targets for t in (e.selecting, *dict(e.becomes).values()))
            groups = (group for table in tables for group in table.items)
            named = {each.text for group in groups for each in group.instructions.items} - {"COPY"}
            verdict = "right" if named & selected else "other" if named else "silent"
            verdicts.setdefault(page.head.subject.name, verdict)
    return verdicts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, help="it holds llvm/")
    parser.add_argument("index", type=Path, help="an index of that tree")
    parser.add_argument("--count", type=int, default=20, help="the intrinsics in each row")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", action="store_true", help="list the misses")
    options = parser.parse_args()

    print("| Target | Intrinsics | Names one | Names none | Names only others |")
    print("|---|---|---|---|---|")
    for target in TARGETS:
        for own in (True, False):
            verdicts = _trials(options, target, own=own)
            counts = (list(verdicts.values()).count(each) for each in ("right", "silent", "other"))
            print(f"| {target} | {'its own' if own else 'generic'} |", *(f"{n} |" for n in counts))
            if options.show:
                print("   ", *(f"{n}:{v}" for n, v in verdicts.items() if v != "right"), flush=True)


if __name__ == "__main__":
    main()
