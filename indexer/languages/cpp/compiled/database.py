"""Reading compile_commands.json. Its commands are data: none is ever run."""

import os
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec

from indexer.errors import UserError
from indexer.languages.cpp.compiled.flags import harmless_flags, named_target
from indexer.tree.sources import decode

MAX_RESPONSE_FILES = 100
"""The most that one command may open. The limit stops response files that name each other."""


@dataclass(frozen=True)
class Command:
    directory: str
    file: str
    """This path and `directory` are absolute."""
    flags: tuple[str, ...] = ()
    problem: str | None = None
    """Why the flags could not be read."""
    target: str | None = None
    """The one in the compiler's name, which Clang may not know."""


class _Entry(msgspec.Struct):
    directory: str
    file: str
    arguments: list[str] | None = None
    command: str | None = None

    def __post_init__(self) -> None:
        """msgspec reports a ValueError from here as a DecodeError."""
        if self.arguments is None and self.command is None:
            raise ValueError(f"the entry for {self.file} has neither `command` nor `arguments`")
        if "\0" in self.directory + self.file:
            raise ValueError("a path holds a NUL character")


def read_database(path: Path) -> list[Command]:
    """The distinct commands, in the database's order. `path` may be the database's folder."""
    if os.path.isdir(path):
        path /= "compile_commands.json"
    try:
        text = decode(path.read_bytes()) or ""
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error
    try:
        entries = msgspec.json.decode(text, type=list[_Entry])
    except (msgspec.DecodeError, RecursionError) as error:
        raise UserError(f"{path} is not a compilation database: {error}") from error
    if not entries:
        raise UserError(f"{path} lists no command")
    folder = os.path.dirname(os.path.abspath(path))
    return list(dict.fromkeys(_command(entry, folder) for entry in entries))


def _command(entry: _Entry, folder: str) -> Command:
    directory = os.path.join(folder, entry.directory)
    file = os.path.join(directory, entry.file)
    try:
        words = list(_expanded(entry.arguments or shlex.split(entry.command or ""), directory))
    except ValueError as error:
        return Command(directory, file, problem=f"cannot read its command: {error}")
    return Command(directory, file, harmless_flags(words), target=named_target(words))


def _expanded(words: list[str], directory: str) -> Iterator[str]:
    """Yields the words, with each `@file` replaced by the words in that file."""
    stack, opened = words[::-1], 0
    while stack:
        word = stack.pop()
        if not word.startswith("@"):
            yield word
        elif (opened := opened + 1) > MAX_RESPONSE_FILES:
            raise ValueError("its response files nest without end")
        else:
            stack += reversed(_response_file(Path(directory, word[1:])))


def _response_file(path: Path) -> list[str]:
    try:
        if not path.is_file():
            raise ValueError(f"the response file {path} is missing")
        return shlex.split(decode(path.read_bytes()) or "")
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from error
