"""Writing to a terminal."""

import signal
import sys

_VISIBLE = {
    code: f"\\x{code:02x}" for code in (*range(0x20), *range(0x7F, 0xA0)) if chr(code) != "\t"
}


def printable(text: str) -> str:
    """One line, in which control characters are spelled out and so cannot drive the terminal."""
    return text.translate(_VISIBLE).encode(errors="backslashreplace").decode()


def say(line: str) -> None:
    encoding = sys.stdout.encoding  # ASCII, in some locales
    print(printable(line).encode(encoding, "backslashreplace").decode(encoding), flush=True)


def complain(line: str) -> None:
    print(f"llxr: {printable(line)}", file=sys.stderr, flush=True)


def exit_quietly_when_told() -> None:
    """For what runs until it is stopped: SIGTERM and Ctrl-C unwind it, and the status is 0."""
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: sys.exit(0))
