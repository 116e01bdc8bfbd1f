"""Reading compile_commands.json. Its commands are data: none is ever run."""

import os
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec

from indexer.compiled.flags import harmless_flags
from indexer.errors import UserError
from indexer.sources import decode

MAX_RESPONSE_FILES = 100
"""For one command. It ends files that name each other."""


@dataclass(frozen=True)
class Command:
    directory: str
    file: str
    """Absolute, as is `directory`."""
    flags: tuple[str, ...] = ()
    problem: str | None = None
    """Why the flags could not be read."""


class _Entry(msgspec.Struct):
    directory: str
    file: str
    arguments: list[str] | None = None
    command: str | None = None


def read_database(path: Path) -> list[Command]:
    """In the database's order, without repeats. A folder stands for the database in it."""
    if os.path.isdir(path):
        path /= "compile_commands.json"
    try:
        entries = msgspec.json.decode(decode(path.read_bytes()) or "", type=list[_Entry])
        folder = os.path.dirname(os.path.abspath(path))
        commands = [_command(entry, folder) for entry in entries]
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise UserError(f"{path} is not a compilation database: {error}") from error
    if not commands:
        raise UserError(f"{path} lists no command")
    return list(dict.fromkeys(commands))


def _command(entry: _Entry, folder: str) -> Command:
    if entry.arguments is None and entry.command is None:
        raise ValueError(f"the entry for {entry.file} has neither `command` nor `arguments`")
    if "\0" in entry.directory + entry.file:
        raise ValueError("a path holds a NUL character")
    directory = os.path.join(folder, entry.directory)
    file = os.path.join(directory, entry.file)
    try:
        words = entry.arguments or shlex.split(entry.command or "")
        return Command(directory, file, harmless_flags(list(_expanded(words, directory))))
    except ValueError as error:
        return Command(directory, file, problem=f"cannot read its command: {error}")


def _expanded(words: list[str], directory: str) -> Iterator[str]:
    """With the words of each `@file` in its place."""
    waiting, opened = words[::-1], 0
    while waiting:
        word = waiting.pop()
        if not word.startswith("@"):
            yield word
        elif (opened := opened + 1) > MAX_RESPONSE_FILES:
            raise ValueError("its response files nest without end")
        else:
            waiting += reversed(_response_file(Path(directory, word[1:])))


def _response_file(path: Path) -> list[str]:
    try:
        if not path.is_file():
            raise ValueError(f"the response file {path} is missing")
        return shlex.split(decode(path.read_bytes()) or "")
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from error
