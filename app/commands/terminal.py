"""Writing to a terminal."""

import sys

_VISIBLE = {
    code: f"\\x{code:02x}" for code in (*range(0x20), *range(0x7F, 0xA0)) if chr(code) != "\t"
}


def printable(text: str) -> str:
    """One line, in which control characters are spelled out and so cannot drive the terminal."""
    return text.translate(_VISIBLE).encode(errors="backslashreplace").decode()


def say(line: str) -> None:
    print(printable(line), flush=True)


def complain(line: str) -> None:
    print(f"llxr: {printable(line)}", file=sys.stderr, flush=True)
