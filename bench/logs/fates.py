"""Whether fates name the passes that really made and removed instructions, however a log is made.

    python -m bench.logs.fates SOURCE... --work DIR [--llvm PREFIX]... [--bundled PREFIX]

The truth is each instruction's identity in LLVM's memory. It also tells whether a diff marks a line
that has neither changed nor moved, or misses one that uses another value.
"""

import argparse
import shlex
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from random import Random

from app.queries.browser import Browser
from app.values.history import Diff, DiffLine
from app.values.places import Location
from app.values.timeline import Fate
from bench.logs import ways
from bench.logs.truth import Shown, State, meanings
from indexer.languages.output.pass_logs.passes import description_of
from indexer.options.given import Options
from indexer.processes.pool import InProcess, usable_cores
from indexer.stages.pipeline import build_index

MAX_WRONG = 0.01

Tallies = dict[str, Counter[str]]
_Lines = dict[tuple[str, int], Shown]


@dataclass(frozen=True)
class Job:
    llvm: ways.Llvm
    tool: str
    module: Path
    given: argparse.Namespace

    def logs(self) -> Iterator[ways.Printed]:
        if self.tool == "bundled":
            return iter([ways.of_bundled(self.llvm, self.module)])
        of_tool = {"opt": ways.of_opt, "llc": ways.of_llc, "clang": ways.of_clang}[self.tool]
        return of_tool(self.llvm, self.module, self.given.only)

    def run(self) -> Tallies:
        major = self.llvm.version.partition(".")[0]
        return {f"{major} | {each.way}": grade(each, self.given) for each in self.logs()}


def grade(printed: ways.Printed, given: argparse.Namespace) -> Counter[str]:
    chance, shown = Random(given.seed), printed.truth.shown_in(printed.lines)
    lines = {(f"p/{printed.places[n][0]}", printed.places[n][1]): e for n, e in shown.items()}
    places: defaultdict[tuple[str, int], list[tuple[str, int]]] = defaultdict(list)
    for place, each in lines.items():
        places[each.function, each.id].append(place)
    tally = Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        browser = indexed(printed.files, Path(folder))
        asked: dict[str, tuple[str, str]] = {}
        for key in sorted(chance.sample(sorted(places), min(given.count, len(places)))):
            fate = browser.timelines.fate(*(place := chance.choice(places[key])))
            outcome = _outcome(printed, key, fate)
            tally.update(["drawn", outcome])
            if fate:
                asked[key[0]] = place[0], fate.function
            if given.verbose and outcome in ("sure and wrong", "unanswered"):
                print(
                    printed.way, place, _said(fate), _real(printed, key), fate and fate.instruction
                )
        steps = [
            (function, Location(step.path, step.line, 1))
            for path, function in asked.values()
            for step in browser.timelines.steps(path, function, limit=10**6).items
            if step.changed
        ]
        for function, step in chance.sample(steps, min(given.diffs, len(steps))):
            if diff := browser.timelines.page(step.path, function, step, None, True).diff:
                needless = list(_needless(diff, lines))
                tally.update(marked=diff.added, needless=len(needless), missed=_missed(diff, lines))
                for line in needless if given.verbose else ():
                    print(printed.way, "marks", step.line, line.number, line.code.text)
    return tally


def indexed(files: dict[str, str], folder: Path) -> Browser:
    for name, text in files.items():
        (folder / "p" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "p" / name).write_text(text)
    build_index(folder / "p", folder / "p.db", Options(verify=False, executor=InProcess(), jobs=1))
    return Browser.open([folder / "p.db"])


def _said(fate: Fate | None) -> list[str]:
    events = (fate.created, fate.removed) if fate else ()
    names = (each.step.name if each else "" for each in events)
    return [description_of(name) or name for name in names]


def _real(printed: ways.Printed, key: tuple[str, int]) -> list[str]:
    truth = printed.truth
    return [truth.passes[runs.get(key, 0)][0] for runs in (truth.created, truth.removed)]


def _outcome(printed: ways.Printed, key: tuple[str, int], fate: Fate | None) -> str:
    if not fate:
        return "unanswered"
    sureness = "sure" if fate.resolution.label == "exact" else "guessed"
    return f"{sureness} and {'right' if _said(fate) == _real(printed, key) else 'wrong'}"


def _needless(diff: Diff, lines: _Lines) -> Iterator[DiffLine]:
    """Yields the marked lines of instructions that have their text, block and neighbours still."""

    def marked(side: list[DiffLine]) -> dict[int, tuple[DiffLine, Shown]]:
        placed = ((each, lines.get((each.file[0], each.number))) for each in side if each.file)
        return {shown.id: (line, shown) for line, shown in placed if shown}

    changed = [block for block in diff.blocks if not block.is_same]
    old = marked([line for block in changed for line in block.old])
    for id, (line, after) in marked([line for block in changed for line in block.new]).items():
        if id in old:
            # Both sides of LLVM's own diff may share a line.
            before = after.state.earlier if old[id][1] is after else old[id][1].state
            yield from [line] if before and _has_stayed(id, before, after.state) else []


def _missed(diff: Diff, lines: _Lines) -> int:
    """Counts the instructions that are shown as unchanged, though they use other values."""
    same = (pair for e in diff.blocks if e.is_same for pair in zip(e.old, e.new, strict=True))
    count = 0
    for pair in same:
        old, new = (lines.get((each.file[0], each.number)) if each.file else None for each in pair)
        if old and new and old.id == new.id:
            count += meanings(old.state)[old.id][1] != meanings(new.state)[new.id][1]
    return count


def _has_stayed(id: int, old: State, new: State) -> bool:
    before, now = meanings(old), meanings(new)
    orders = [[e for e in own if e in other] for own, other in ((before, now), (now, before))]
    if before.get(id) != now[id]:
        return False
    above, also_above = (set(order[: order.index(id)]) for order in orders)
    return above == also_above


def _module(source: Path, clang: Path, folder: Path, flags: str) -> Path:
    """Gives the IR before any pass."""
    folder.mkdir(parents=True, exist_ok=True)
    module = folder / f"{source.stem}.ll"
    words = ["-O2", "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", *shlex.split(flags)]
    subprocess.run([str(clang), *words, source, "-o", module], check=True)
    return module


def _jobs(given: argparse.Namespace) -> Iterator[Job]:
    for prefix in given.llvm:
        llvm = ways.Llvm(prefix, given.work)
        for program in ("plugin", "back_end"):
            llvm.built(program)
        for source in given.sources:
            module = _module(source, llvm.tool("clang"), given.work / llvm.version, given.flags)
            yield from (Job(llvm, tool, module, given) for tool in ("opt", "llc", "clang"))
    for source in given.sources if given.bundled else ():
        llvm = ways.Llvm(given.bundled, given.work)
        llvm.built("plugin")
        yield Job(
            llvm, "bundled", _module(source, Path("clang-19"), given.work, given.flags), given
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("sources", nargs="+", type=Path, help="files of C or C++")
    add("--work", type=Path, required=True, help="a folder for what is built")
    add("--llvm", type=Path, action="append", default=[], help="a prefix with clang and headers")
    add("--bundled", type=Path, help="a prefix with opt and headers, of the bundled version")
    add("--flags", default="", help="for clang, such as -I")
    add("--only", default="", help="a part of the names of the ways to measure")
    add("--count", type=int, default=300, help="instructions from each log")
    add("--diffs", type=int, default=30, help="steps from each log")
    add("--seed", type=int, default=0)
    add("--verbose", action="store_true", help="list the wrong answers")
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    with ProcessPoolExecutor(usable_cores()) as processes:
        for tallies in processes.map(Job.run, list(_jobs(given))):
            for way, tally in tallies.items():
                totals[way] += tally
    print(
        "| LLVM | Way | Drawn | Right | Guesses | Wrong among the sure | Needless marks | Missed |"
    )
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    failed = []
    for way, tally in (each for each in totals.items() if each[1]["drawn"]):
        drawn, wrong = tally["drawn"] or 1, tally["sure and wrong"] + tally["unanswered"]
        sure, right = (
            tally["sure and right"] + wrong,
            tally["sure and right"] + tally["guessed and right"],
        )
        print(
            f"| {way} | {tally['drawn']:,} | {right / drawn:.1%} | {1 - sure / drawn:.0%}"
            f" | {wrong} of {sure:,}, {wrong / (sure or 1):.2%}"
            f" | {tally['needless']} of {tally['marked']:,} | {tally['missed']} |"
        )
        if wrong and wrong >= sure * MAX_WRONG:
            failed.append(way)
    if failed:
        raise SystemExit(f"{MAX_WRONG:.0%} or more of the sure answers are wrong in: {failed}")


if __name__ == "__main__":
    main()
