"""Writing to a terminal."""

import logging
import signal
import sys
from contextlib import suppress

_ESCAPES = {
    code: f"\\x{code:02x}" for code in (*range(0x20), *range(0x7F, 0xA0)) if chr(code) != "\t"
}


def printable(text: str) -> str:
    """The text on one line, with control characters escaped so that none drives the terminal."""
    return text.translate(_ESCAPES).encode(errors="backslashreplace").decode()


def say(line: str) -> None:
    """Prints one line on standard output."""
    encoding = sys.stdout.encoding  # In some locales this is ASCII.
    print(printable(line).encode(encoding, "backslashreplace").decode(encoding), flush=True)


def complain(line: str) -> None:
    """Prints one line on standard error."""
    print(f"llxr: {printable(line)}", file=sys.stderr, flush=True)


def log_to_stderr() -> None:
    """Shows warnings and errors, with their tracebacks. The server later sets up its own log."""
    logging.basicConfig(handlers=[StderrHandler()], format="llxr: %(message)s")


class StderrHandler(logging.Handler):
    """A record may quote a user's file or request, so its control characters are escaped."""

    def emit(self, record: logging.LogRecord) -> None:
        lines = map(printable, self.format(record).split("\n"))
        with suppress(OSError):  # A log on a full disk must not fail the work that it tells of.
            # Progress bars replace `sys.stderr` while they run, to keep what is printed above them.
            print("\n".join(lines), file=sys.stderr, flush=True)


def exit_quietly_when_told() -> None:
    """Makes SIGTERM and Ctrl-C unwind the stack and exit with status 0."""
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: sys.exit(0))
    repeat_lost_exits()


def repeat_lost_exits() -> None:
    """Python drops the exit of a signal that comes during a finalizer. An alarm then repeats it."""

    def on_unraisable(lost: "sys.UnraisableHookArgs") -> None:
        if lost.exc_type is SystemExit:
            signal.signal(signal.SIGALRM, lambda *_: sys.exit(0))
            signal.setitimer(signal.ITIMER_REAL, 0.01)
        else:
            sys.__unraisablehook__(lost)

    sys.unraisablehook = on_unraisable
