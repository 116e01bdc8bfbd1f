"""Fuzzes one parser with atheris: `python -m bench.fuzz TARGET [libFuzzer's flags and folders]`.

The run goes on after an exception. The first input to raise at each place is printed, and saved
in the current folder as `finding-TARGET-HASH`. Give that file as an argument to run it again.
"""

import sys
import traceback
from collections.abc import Callable
from hashlib import sha1
from pathlib import Path

import atheris  # type: ignore[import-not-found, import-untyped, unused-ignore]


def reporting(name: str, check: Callable[[str], None]) -> Callable[[bytes], None]:
    from indexer.tree.sources import decode

    seen: set[tuple[object, ...]] = set()

    def run(content: bytes) -> None:
        try:
            check(decode(content) or "")
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            if (place := (type(error), frame.filename, frame.lineno)) not in seen:
                seen.add(place)
                saved = Path(f"finding-{name}-{sha1(content).hexdigest()[:10]}")
                saved.write_bytes(content)
                print(f"FINDING {saved}\n{traceback.format_exc(limit=-6)}", file=sys.stderr)

    return run


def main() -> None:
    # Only what is first imported in here reports its coverage.
    with atheris.instrument_imports(include=["app", "indexer"]):
        from bench.invariants import TARGETS
    program, name, *flags = sys.argv if sys.argv[1:] else [*sys.argv, ""]
    if name not in TARGETS:
        sys.exit(f"{__doc__}\nThe targets: {', '.join(TARGETS)}")
    atheris.Setup([program, *flags], reporting(name, TARGETS[name]))
    atheris.Fuzz()


if __name__ == "__main__":
    main()
