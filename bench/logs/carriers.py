"""What runners and shells do to a log. Each gives, for every line, the lines that it becomes."""

import subprocess
from collections.abc import Callable

Carrier = Callable[[list[str]], list[list[str]]]

WIDTH = 119
_RECORD = [
    "At line:1 char:1",
    "+ opt -O2 a.ll 2> a.log",
    "+ ~~~~~~~~~~~~~~~~~~~~~",
    "    + CategoryInfo          : NotSpecified: (; *** IR Dump:String) [], RemoteException",
    "    + FullyQualifiedErrorId : NativeCommandError",
    " ",
]


def _prefixed(prefix: Callable[[int], str], *, strips: bool = False) -> Carrier:
    def carry(lines: list[str]) -> list[list[str]]:
        carried = (prefix(number) + line for number, line in enumerate(lines))
        return [[each.rstrip() if strips else each] for each in carried]

    return carry


def _timestamp(number: int) -> str:
    return f"2025-03-04T10:{number // 6000 % 60:02}:{number // 100 % 60:02}.{number % 100:07}Z "


def _powershell(*, at_words: bool) -> Carrier:
    def wrapped(line: str) -> list[str]:
        pieces = []
        while len(line) > WIDTH:
            cut = (at_words and line.rfind(" ", WIDTH // 2, WIDTH) + 1) or WIDTH
            pieces.append(line[:cut])
            line = line[cut:]
        return [*pieces, line]

    return lambda lines: [wrapped(f"opt : {lines[0]}") + _RECORD, *map(wrapped, lines[1:])]


def _demangled(lines: list[str]) -> list[list[str]]:
    done = subprocess.run(["c++filt"], input="\n".join(lines), capture_output=True, text=True)
    return [[each] for each in done.stdout.split("\n")]


CARRIERS: dict[str, Carrier] = {
    "GitHub Actions": _prefixed(_timestamp),
    "gh run view": _prefixed(lambda number: f"build (x64)\tRun the tests\t{_timestamp(number)}"),
    "ctest": _prefixed(lambda _: "12: "),
    "lit": _prefixed(lambda _: "# | ", strips=True),
    "docker": _prefixed(lambda number: f"#9 {number / 300:.3f} "),
    "PowerShell": _powershell(at_words=False),
    "PowerShell, wrapped at words": _powershell(at_words=True),
    "c++filt": _demangled,
}
