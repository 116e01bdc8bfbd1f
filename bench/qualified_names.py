"""How many of the lines of code that spell a qualified name `refs:` finds, for random names."""

import argparse
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from app.queries.browser import Browser

SUFFIXES = (".cpp", ".cc", ".h", ".hpp", ".def", ".inc")
ENOUGH = 0.95

# This is the benchmark's own reading, so that a fault in LLXR's cannot hide a line from both.
_NOT_CODE = re.compile(
    r"""//(?:\\\n|[^\n])* | /\*.*?\*/ | R"([^\s()\\]{0,16})\(.*?\)\1"
      | "(?:\\.|[^"\\\n])*" | '(?:\\[^\n][^'\n]{0,8}|[^'\\\n])'""",
    re.VERBOSE | re.DOTALL,
)
_QUALIFIED = re.compile(r"\b[A-Za-z_]\w*+(?:::[A-Za-z_]\w*+)+")

Lines = set[tuple[str, int]]


@dataclass(frozen=True)
class Outcome:
    name: str
    lines: int
    missed: list[tuple[str, int]]
    by_spelling: int

    @property
    def share(self) -> float:
        return 1 - len(self.missed) / self.lines


def code_of(file: Path) -> str:
    """The text without its comments and strings, but with all its line breaks."""
    text = file.read_text(errors="replace")
    return _NOT_CODE.sub(lambda found: " " + "\n" * found[0].count("\n"), text)


def _written_names(tree: Path) -> Iterator[tuple[str, tuple[str, int]]]:
    for file in sorted(tree.rglob("*")):
        if file.suffix in SUFFIXES and file.is_file():
            path = file.relative_to(tree).as_posix()
            for number, line in enumerate(code_of(file).split("\n"), 1):
                for name in _QUALIFIED.findall(line) if "::" in line else ():
                    yield name, (path, number)


def draw(tree: Path, count: int, chance: random.Random, *, evenly: bool) -> dict[str, Lines]:
    """Maps each name to the lines of code on which `grep -w` finds it."""
    written = list(_written_names(tree))
    pool = [name for name, _ in written]
    pool = sorted(set(pool)) if evenly else pool
    chance.shuffle(pool)
    drawn: dict[str, Lines] = {name: set() for name in list(dict.fromkeys(pool))[:count]}
    by_last_word = defaultdict(list)
    for name in drawn:
        by_last_word[name.rpartition("::")[2]].append(name)
    for whole, line in written:
        for name in (each for word in whole.split("::") for each in by_last_word.get(word, ())):
            if f"::{name}::" in f"::{whole}::":
                drawn[name].add(line)
    return drawn


def compare(browser: Browser, name: str, expected: Lines) -> Outcome:
    hits = (hit for results in browser.search.all_results(f"refs:{name}") for hit in results.hits)
    found = {(hit.path.partition("/")[2], line.number): line for hit in hits for line in hit.lines}
    by_spelling = sum(found[at].by_spelling for at in expected & found.keys())
    return Outcome(name, len(expected), sorted(expected - found.keys()), by_spelling)


def report(outcomes: list[Outcome], worst: int) -> None:
    lines = sum(each.lines for each in outcomes)
    found = lines - sum(len(each.missed) for each in outcomes)
    spelled = sum(each.by_spelling for each in outcomes)
    enough = sum(each.share >= ENOUGH for each in outcomes)
    unknown = sum(0 < each.by_spelling == each.lines - len(each.missed) for each in outcomes)
    print(f"{len(outcomes)} names on {lines:,} lines of code")
    print(f"found: {found:,} ({found / lines:.2%})")
    print(f"found only by spelling: {spelled:,} ({spelled / lines:.2%}), all of {unknown} names")
    print(f"names with at least {ENOUGH:.0%}: {enough} ({enough / len(outcomes):.2%})")
    print("\nmost lines missed")
    for each in sorted(outcomes, key=lambda each: -len(each.missed))[:worst]:
        for path, line in each.missed[:1]:
            print(f"{len(each.missed):6} of {each.lines:6} {each.name}, as at {path}:{line}")
    print("\nmost lines found only by spelling")
    for each in sorted(outcomes, key=lambda each: -each.by_spelling)[:worst]:
        if each.by_spelling:
            print(f"{each.by_spelling:6} of {each.lines:6} {each.name}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.qualified_names", description=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("--db", type=Path, required=True, help="an index of the tree")
    parser.add_argument("--names", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--evenly", action="store_true", help="a rare name is as likely to be drawn as a common one"
    )
    parser.add_argument("--worst", type=int, default=10, help="how many names to list")
    options = parser.parse_args()
    drawn = draw(options.tree, options.names, random.Random(options.seed), evenly=options.evenly)
    if not drawn:
        parser.error(f"{options.tree} has no qualified names")
    browser = Browser.open([options.db])
    report([compare(browser, *each) for each in drawn.items()], options.worst)


if __name__ == "__main__":
    main()
