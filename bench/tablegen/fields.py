"""Compares the fields that LLXR evaluates with those that `llvm-tblgen --dump-json` prints."""

import argparse
import random
import re
import statistics
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from msgspec import Raw, json

from app.queries.browser import Browser
from app.values.places import SymbolId
from bench.tablegen.tools import LLVM, record_ids, run
from indexer.languages.tablegen.evaluate.values import is_anonymous

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\t": "\\t", "\n": "\\n"})


@dataclass
class Score:
    agreeing: int = 0
    unknown: list[str] = field(default_factory=list)
    wrong: list[str] = field(default_factory=list)
    """It has the missing and the extra fields too."""
    seconds: list[float] = field(default_factory=list)


def _pattern(value: Any, type_: str = "") -> str:
    """Returns a regex for the value's text. Any text may stand for an anonymous record."""
    match value:
        case None:
            return r"\?"
        case str():
            forms = f'"{value.translate(_ESCAPES)}"', f"[{{{value}}}]"
            return f"(?:{'|'.join(map(re.escape, forms))})"
        case [0 | 1, *_] if not type_ and set(map(str, value)) <= {"0", "1"}:
            return f"(?:{_pattern(value, 'bits')}|{_pattern(value, 'list<int>')})"
        case list() if type_.startswith("bits"):
            if all(isinstance(bit, int) for bit in value):
                return str(sum(bit << place for place, bit in enumerate(value)))
            return rf"\{{ {', '.join(map(_pattern, reversed(value)))} \}}"
        case list():
            return rf"\[{', '.join(_pattern(each, type_[len('list<') :]) for each in value)}\]"
        case {"kind": "dag", "operator": operator, "args": arguments}:
            parts = [_pattern(each) + (rf":\${name}" if name else "") for each, name in arguments]
            return rf"\({_pattern(operator)}(?::\$\w+)?{' ' * bool(parts)}{', '.join(parts)}\)"
        case {"printable": text}:
            return ".+" if is_anonymous(text) else re.escape(text)
    return str(value)


def sample(index: Path, tree: Path, path: str, count: int, seed: int) -> Score:
    """Draws from the named records that stand in the file's own folder."""
    output = run(LLVM, tree, path, "--dump-json")
    truth = json.decode(output.text, type=dict[str, Raw])
    own = {each for each in output.read if Path(path).parent in Path(each).parents}
    browser, ids = Browser.open([index]), record_ids(index, own)
    names = sorted(truth.keys() & ids.keys())
    score = Score()
    for name in random.Random(seed).sample(names, min(count, len(names))):
        for verdict, about in _compare(browser, ids[name], json.decode(truth[name]), score):
            verdict.append(f"{name}.{about}")
    return score


def _compare(
    browser: Browser, id: SymbolId, truth: dict[str, Any], score: Score
) -> Iterator[tuple[list[str], str]]:
    start = time.process_time()
    record = browser.joins.fields(id)
    if record and record.made and not record.fields:  # It is a `defm` with a record's name.
        return
    score.seconds.append(time.process_time() - start)
    ours = {each.name: each for each in record.fields} if record else {}
    for name in sorted(ours.keys() | {name for name in truth if name[0] != "!"}):
        if name not in ours or name not in truth:
            yield score.wrong, f"{name} is {'extra' if name in ours else 'missing'}"
            continue
        text = "".join(piece.text for piece in ours[name].value)
        wanted = _pattern(truth[name], ours[name].type)
        if not ours[name].is_known:
            yield score.unknown, f"{name} = {text}"
        elif re.fullmatch(wanted, text, re.DOTALL):
            score.agreeing += 1
        else:
            yield score.wrong, f"{name} = {text}, not {wanted}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, help="it holds llvm/")
    parser.add_argument("index", type=Path, help="an index of that tree")
    parser.add_argument("files", nargs="+", help="such as llvm/lib/Target/X86/X86.td")
    parser.add_argument("--count", type=int, default=200, help="the records for each file")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", type=int, default=0, help="list this many of each mistake")
    options = parser.parse_args()

    print("| Input | Records | Fields | Agree | Unknown | Wrong | Median, slowest (ms) |")
    print("|---|---|---|---|---|---|---|")
    for path in options.files:
        each = sample(options.index, options.tree, path, options.count, options.seed)
        total = each.agreeing + len(each.unknown) + len(each.wrong)
        times = statistics.median(each.seconds) * 1000, max(each.seconds) * 1000
        print(
            f"| {Path(path).name} | {len(each.seconds)} | {total:,} | {each.agreeing / total:.2%}",
            f"| {len(each.unknown)} | {len(each.wrong)} | {times[0]:.0f}, {times[1]:.0f} |",
            flush=True,
        )
        for mistakes in (each.unknown, each.wrong) if options.show else ():
            for mistake in mistakes[:: max(len(mistakes) // options.show, 1)][: options.show]:
                print("   ", mistake[:400])


if __name__ == "__main__":
    main()
