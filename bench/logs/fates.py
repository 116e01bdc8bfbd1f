"""Whether /api/fate names the passes that really made and removed an instruction.

    python -m bench.logs.fates MODULE.ll... [--count 200] [--seed 0]

A plugin in opt-19 follows each instruction by its identity in memory. Its lines are taken out of
the log before LLXR reads it.
"""

import argparse
import random
import re
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from app.queries.browser import Browser
from bench.logs.agreement import log_of

_INSTRUCTION = re.compile(r"  [^ \]]")


@dataclass
class Truth:
    log: list[str] = field(default_factory=list)
    created: dict[str, str] = field(default_factory=dict)
    removed: dict[str, str] = field(default_factory=dict)
    lines: dict[str, list[int]] = field(default_factory=dict)
    """The lines of the log on which each instruction stands, in dumps of function passes."""


def build_plugin(folder: Path) -> Path:
    asked = subprocess.run(
        ["llvm-config-19", "--cxxflags"], capture_output=True, text=True, check=True
    )
    source, plugin = Path(__file__).with_name("identities.cpp"), folder / "identities.so"
    flags = [*asked.stdout.split(), "-shared", "-fPIC", "-O1", "-w"]
    subprocess.run(["clang++-19", *flags, source, "-o", plugin], check=True)
    return plugin


def truth_of(module: Path, plugin: Path) -> Truth:
    truth, shown = Truth(), list[int]()
    for line in log_of("opt-19", module, "-print-after-all", f"-load-pass-plugin={plugin}").split(
        "\n"
    ):
        match line.split(" ", 3) if line.startswith("IDENTITY ") else []:
            case [_, "created" | "removed" as event, number, name]:
                getattr(truth, event)[number] = name
            case [_, "order", *_]:
                for number, place in zip(line.split()[2:], shown, strict=True):
                    truth.lines.setdefault(number, []).append(place)
            case _:
                truth.log.append(line)
                shown = [] if "*** IR Dump" in line else shown
                shown += [len(truth.log)] if _INSTRUCTION.match(line) else []
    return truth


def grade(
    truth: Truth, count: int, chance: random.Random, tally: Counter[str], is_verbose: bool
) -> None:
    """Only instructions that some pass made or removed are drawn, each on one of its lines."""
    browser, path = Browser.from_text("a.log", "\n".join(truth.log))
    eventful = [n for n in truth.lines if truth.created[n] or n in truth.removed]
    drawn = chance.sample(eventful, min(count, len(eventful)))
    for line, number in sorted((chance.choice(truth.lines[each]), each) for each in drawn):
        fate = browser.timelines.fate(path, line)
        assert fate, line
        said = [each.step.name if each else "" for each in (fate.created, fate.removed)]
        real = [truth.created[number], truth.removed.get(number, "")]
        outcome = "right" if said == real else "wrong"
        tally.update([outcome, f"{fate.resolution.label} and {outcome}"])
        tally.update(
            f"{e} right"
            for e, a, b in zip(("creator", "remover"), said, real, strict=True)
            if a == b
        )
        named = [{*said[n : n + 1], *(each.step.name for each in fate.changed)} for n in (0, 1)]
        tally["right, or named as changing it"] += real[0] in named[0] and real[1] in named[1]
        if is_verbose and said != real:
            print(line, fate.resolution.label, said, real, fate.instruction[:70])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("modules", nargs="+", type=Path)
    parser.add_argument("--count", type=int, default=200, help="from each module")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--plugin", type=Path, help="one that is built already")
    parser.add_argument("--verbose", action="store_true", help="list the wrong answers")
    given, tally = parser.parse_args(), Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        plugin = given.plugin or build_plugin(Path(folder))
        for module in given.modules:
            grade(
                truth_of(module, plugin),
                given.count,
                random.Random(given.seed),
                tally,
                given.verbose,
            )
    total = tally["right"] + tally["wrong"]
    print(f"{total:,} instructions")
    for name, count in sorted(tally.items()):
        print(f"{count / total:7.1%} {name}")


if __name__ == "__main__":
    main()
