"""Asks git about a checkout, and never lets the checkout's own settings run a program."""

import os
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from indexer.deadline import check_deadline
from indexer.errors import UserError

_SETTINGS = (
    *("core.fsmonitor=false", "core.hooksPath=/dev/null", "log.showSignature=false"),
    *("log.follow=false", "log.showRoot=true", "log.mailmap=true", "diff.relative=false"),
    *("diff.orderFile=/dev/null", "color.ui=never", "i18n.logOutputEncoding=UTF-8"),
    # Nothing of the checkout is run, so it does not matter who owns it.
    "safe.directory=*",
)
_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "none",  # A partial clone would fetch, through a program of its choice.
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
_SECONDS_BETWEEN_CHECKS = 0.2


class GitError(UserError):
    pass


class GitUnavailableError(GitError):
    """Git is missing or late, so nothing is known of what was asked."""


@dataclass(frozen=True)
class Git:
    """Only commands that leave the working tree unread may be run, since filters apply to that."""

    folder: Path
    seconds: float = 60

    def run(self, *arguments: str, statuses: tuple[int, ...] = (0,)) -> bytes:
        """Any other status is a failure."""
        settings = [word for each in _SETTINGS for word in ("-c", each)]
        inherited = {name: value for name, value in os.environ.items() if name[:4] != "GIT_"}
        try:
            process = subprocess.Popen(
                ["git", "--no-pager", *settings, "-C", self.folder, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=inherited | _ENVIRONMENT,
            )
        except FileNotFoundError as error:
            raise GitUnavailableError("git is not installed") from error
        with process:
            try:
                output, complaints = self._output_of(process)
            finally:
                process.kill()
        if process.returncode not in statuses:
            said = complaints.decode(errors="replace").strip().rpartition("\n")[2]
            raise GitError(f"git says: {said.removeprefix('fatal: ')}")
        return output

    def _output_of(self, process: subprocess.Popen[bytes]) -> tuple[bytes, bytes]:
        deadline = time.monotonic() + self.seconds
        while (left := deadline - time.monotonic()) > 0:
            with suppress(subprocess.TimeoutExpired):
                return process.communicate(timeout=min(left, _SECONDS_BETWEEN_CHECKS))
            check_deadline()
        raise GitUnavailableError(f"git took more than {self.seconds:g} seconds")

    def line(self, *arguments: str) -> str:
        return os.fsdecode(self.run(*arguments)).removesuffix("\n")

    def records(self, *arguments: str) -> list[str]:
        """The command must be given `-z`."""
        return [os.fsdecode(each) for each in self.run(*arguments).split(b"\0") if each]
