"""Whether the timelines of a -print-after-all log agree with -print-changed for the same run.

    python -m bench.logs.agreement OPT MODULE.ll...

The truth is read with patterns of its own, so that it shares no fault with the timeline.
"""

import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from indexer.languages.output.pass_logs.log import read_log
from indexer.languages.output.pass_logs.timeline import timeline_of

_BANNER = re.compile(r"^(?:; )?\*\*\* IR (?:Dump After|Pass|Deleted After) (.*) \*\*\*$", re.M)
_FUNCTION = re.compile(r'^(?:; Function Attrs.*\n)?define [^@]*@"?([^("]+)(?:.*\n)+?\}', re.M)


def log_of(opt: str, module: Path, *flags: str) -> str:
    command = [opt, "-passes=default<O2>", "-disable-output", *flags, str(module)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stderr


def changes(log: str) -> Iterator[tuple[str, bool | set[str]]]:
    """Yields each pass that ran, and whether it changed its unit, or else which functions."""
    start, *pieces = _BANNER.split(log)
    last = _functions(start)
    for banner, body in zip(pieces[::2], pieces[1::2], strict=True):
        name, _, unit = banner.removesuffix(" invalidated").partition(" on ")
        if banner.endswith(" ignored") or "PassManager" in name or "Adaptor" in name:
            continue
        if banner.endswith(" no change"):
            yield name, False
        elif unit.startswith(("[", "(")) or (not unit and "Loop" not in name):
            yield name, {f for f, text in _functions(body).items() if last.get(f) != text}
        else:
            yield name, True
        last |= _functions(body)


def _functions(text: str) -> dict[str, str]:
    return {each[1]: re.sub(r"[!#]\d+", "", each[0]) for each in _FUNCTION.finditer(text)}


def compare(opt: str, module: Path) -> Counter[tuple[str, str]]:
    """Counts the steps by their outcome and their pass. A function's first has nothing to go by."""
    log = read_log(log_of(opt, module, "-print-after-all"))
    assert log
    truth = changes(log_of(opt, module, "-print-changed"))
    changed = {}
    for dump in log.dumps:
        changed[dump.banner.start] = next(e for name, e in truth if name == dump.banner.pass_name)
    outcomes: Counter[tuple[str, str]] = Counter()
    for function in log.views.names:
        for step in timeline_of(log, function).steps[1:]:
            said = changed[step.banner.start]
            is_changed = function in said if isinstance(said, set) else said
            if not step.is_deletion:
                right = "change" if is_changed else "none"
                wrong = ("missed" if is_changed else "false") + ", guessed" * bool(step.doubt)
                outcomes[right if step.changed == is_changed else wrong, step.name] += 1
    return outcomes


def main(opt: str, *modules: str) -> None:
    outcomes = sum((compare(opt, Path(each)) for each in modules), Counter[tuple[str, str]]())
    totals: Counter[str] = Counter()
    for (outcome, _), count in outcomes.items():
        totals[outcome] += count
    agreeing = totals["change"] + totals["none"]
    print(f"{totals.total():,} steps, {agreeing / totals.total():.2%} agree: {dict(totals)}")
    wrong = (each for each in outcomes.most_common() if each[0][0] not in ("change", "none"))
    for (outcome, name), count in list(wrong)[:20]:
        print(f"{count:6} {outcome:16} {name}")


if __name__ == "__main__":
    main(*sys.argv[1:])
