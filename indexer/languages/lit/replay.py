"""Runs a test's commands as lit would, knowing only what LLVM says of one module in it.

Whatever does not follow from that is unknown, and a command with an unknown status is taken to
do as its test wants.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from indexer.caching import cached
from indexer.languages.lit import filters
from indexer.languages.lit.filecheck import VALUED_FLAGS, Check, Match, run_filecheck
from indexer.languages.lit.parts import split_parts
from indexer.languages.lit.script import Run
from indexer.languages.lit.shell import Command
from indexer.languages.lit.test import LitTest, prefixes_of
from indexer.model.lines import Lines

MAX_STREAM_CHARACTERS = 2**24

_FILTERS = {"awk", "cut", "grep", "head", "sed", "sort", "tail", "tr", "uniq"}
_READ_NO_IR = {
    *("cd", "cmp", "count", "diff", "echo", "ln", "ls", "mkdir", "test", "touch", "true", "wc"),
    *("split-file", "llvm-dis", "llvm-bcanalyzer", "llvm-mc"),
}


class Status(Enum):
    SUCCESS = auto()
    FAILURE = auto()
    CRASH = auto()
    UNKNOWN = auto()


@dataclass(frozen=True)
class Source:
    """The test's own text."""

    parts: tuple[str, ...] = ()
    """The names that `split-file` gives to it, if it is only a part, or a few joined."""
    edits: tuple[filters.Substitution, ...] = ()

    @property
    def is_derived(self) -> bool:
        return bool(self.edits or self.parts[1:])


@dataclass(frozen=True)
class Printed:
    text: str
    head: int | None = None
    """The number of lines that precede LLVM's own words. None if they cannot be told apart."""
    is_whole: bool = True
    """False if unknown text is mixed in."""


Stream = Source | Printed | None
"""None is unknown."""
_NOTHING = Printed("")


class Result(NamedTuple):
    status: Status = Status.UNKNOWN
    stdout: Stream = None
    stderr: Stream = None


Reader = Callable[[Command, Source, str | None], Result]
"""What a tool does with a source. It is given the file's name, or None for standard input."""


@dataclass
class Replayed:
    failed_line: int | None = None
    """The first RUN or CHECK line that is sure to fail."""
    is_sure: bool = True
    """False if LLVM's words reach a command whose result is unknown."""
    readers: list[tuple[int, Command, Source]] = field(default_factory=list)
    """Each command that reads a source as IR, after its line."""
    matches: list[Match] = field(default_factory=list)
    """Their lines count from the start of LLVM's own words."""


def replay(test: LitTest, name: str, reader: Reader) -> Replayed:
    """`name` is that of the test's file, which tools print and checks may look for.

    A test also fails if it does so only with the conditions of its `%if`s, or only without them.
    """
    replayed = _Shell(test, name, reader).run(attrgetter("commands"))
    if any(run.is_conditional for run in test.runs):
        for hold in (True, False):
            build = _Shell(test, name, reader).run(partial(Run.commands_if, conditions_hold=hold))
            replayed.failed_line = replayed.failed_line or build.failed_line
    return replayed


class _Shell:
    def __init__(self, test: LitTest, name: str, reader: Reader) -> None:
        self._test, self._reader, self._path = test, reader, f"/test/{name}"
        self._parts = {part.name: part for part in split_parts(test.text)}
        self._files: dict[str, Stream] = {"/dev/null": _NOTHING}
        self._files |= dict.fromkeys(("%s", f"%S/{name}", f"%p/{name}"), Source())
        self._replayed = Replayed()
        self._line = self._blamed = 0

    @cached
    def _lines(self) -> Lines:
        return Lines(self._test.text)

    def run(self, commands_of: Callable[[Run], list[Command]]) -> Replayed:
        for run in self._test.runs:
            self._line = self._lines.line_of(run.start)
            failed_line = None
            for pipeline in _pipelines(commands_of(run)):
                # A `;` counts as `&&`, since it also stands between the branches of an `%if`.
                if (pipeline[0].operator == "||") == (failed_line is not None):
                    failed_line = self._run_pipeline(pipeline)
            if run.expanded.text.endswith("\\"):  # No line continues it.
                failed_line = self._line
            self._replayed.failed_line = self._replayed.failed_line or failed_line
        return self._replayed

    def _run_pipeline(self, pipeline: list[Command]) -> int | None:
        """Gives the line that fails. As under `pipefail`, any command's failure counts."""
        piped: Stream = _NOTHING
        failed_line = None
        for command in pipeline:
            self._blamed = self._line
            inputs = [file for how, file in command.redirections if how == "<"]
            stdin = self._open(inputs[-1]) if inputs else piped
            given = [stdin, *map(self._open, command.operands())]
            result = self._execute(command, stdin)
            if result.status is Status.UNKNOWN and any(
                isinstance(e, Printed) and e.text for e in given
            ):
                self._replayed.is_sure = False
            piped = self._redirect(command, result)
            if _wrapped(result.status, command.wrappers) in (Status.FAILURE, Status.CRASH):
                failed_line = failed_line or self._blamed
        return failed_line

    def _open(self, name: str) -> Stream:
        name = name.replace("%/", "%")  # lit's `%/s` is `%s` with forward slashes.
        if name in self._files:
            return self._files[name]
        steps = name.split("/") if name.startswith("%t") or not name.startswith("%") else []
        tails = ("/".join(steps[first:]) for first in range(len(steps)))
        return next((Source((each,)) for each in tails if each in self._parts), None)

    def _redirect(self, command: Command, result: Result) -> Stream:
        """Writes the files, and gives what goes into the pipe."""
        targets = {"1": "|", "2": "/dev/null"}
        written: dict[str, Stream] = {}
        for how, file in command.redirections:
            numbers = "12" if how == "&>" else "" if "<" in how else how.rstrip(">&") or "1"
            for number in numbers:
                targets[number] = targets.get(file, file) if how.endswith("&") else file
            if how.endswith(">>"):
                written[file] = self._files.get(file, _NOTHING)
        for number, stream in ("2", result.stderr), ("1", result.stdout):
            written[targets[number]] = _joined(written.get(targets[number], _NOTHING), stream)
        written.pop("/dev/null", None)
        piped = written.pop("|", _NOTHING)
        self._files |= written
        return piped

    def _execute(self, command: Command, stdin: Stream) -> Result:
        program = command.program

        def read(files: list[str]) -> Stream:
            stream: Stream = _NOTHING
            for file in files or ["-"]:
                stream = _joined(stream, stdin if file == "-" else self._open(file))
            return stream

        if "filecheck" in program.lower():
            files = [file.text for _, file in command.options("input-file")]
            return self._filecheck(command, read(files))
        if program == "cat":
            return Result(Status.SUCCESS, read(command.operands()), _NOTHING)
        if program in ("cp", "mv", "rm"):
            if program != "rm" and len(files := command.operands()) == 2:
                self._files[files[1]] = self._open(files[0])
            return Result(Status.SUCCESS)
        if program == "tee":
            self._files |= dict.fromkeys(command.operands(), stdin)
            return Result(Status.SUCCESS, stdin, _NOTHING)
        if program == "sed":
            edits, files = filters.substitutions(command) or ((), [])
            if edits and isinstance(source := read(files), Source):
                return Result(stdout=replace(source, edits=source.edits + edits))
        if program == "grep" and (result := self._grep(command, read(command.operands()[1:]))):
            return result
        if program == "count" and isinstance(stdin, Printed) and stdin.is_whole:
            return _passing(command.operands() == [str(stdin.text.count("\n"))])
        if program in _FILTERS:  # What comes out is taken to be much like what went in.
            stream = read([each for each in command.operands() if self._open(each)])
            if isinstance(stream, Printed):
                stream = replace(stream, is_whole=False)
            return Result(stdout=stream)
        return Result() if program in _READ_NO_IR else self._tool(command, stdin)

    def _tool(self, command: Command, stdin: Stream) -> Result:
        """Any other program that is given a source is taken to read it as IR."""
        inputs = [(name, self._open(name)) for name in command.operands("o")]
        result = Result()
        for name, source in [*inputs, (None, stdin)]:
            if isinstance(source, Source) and result.status is not Status.FAILURE:
                self._replayed.readers.append((self._line, command, source))
                shown = name and name.replace("%/", "%").replace("%s", self._path)
                if (answer := self._reader(command, source, shown)) != Result():
                    result = answer
        files = [file.text for _, file in command.options("o") if file.text != "-"]
        written = result.stdout if isinstance(result.stdout, Source) else None
        self._files |= {file: written for file in files if file[0] == "%"}
        return result._replace(stdout=None) if files and written else result

    def _grep(self, command: Command, stream: Stream) -> Result | None:
        if not isinstance(stream, Printed) or (found := filters.grep(command, stream.text)) is None:
            return None
        if not command.is_negated:
            self._note([Match(self._line, range(each, each + 1)) for each in found], stream)
        lines = stream.text.splitlines(keepends=True)
        selected = Printed("".join(lines[each] for each in found), None, stream.is_whole)
        return _passing(bool(found), selected) if stream.is_whole else Result()

    def _filecheck(self, command: Command, stream: Stream) -> Result:
        files = command.operands(*VALUED_FLAGS)
        source = self._open(files[0]) if files else None
        if not isinstance(stream, Printed) or not isinstance(source, Source) or source.is_derived:
            return Result()
        checks = list(self._checks(source, prefixes := prefixes_of(command)))
        used = {each.prefix for each in self._test.directives}
        if not (prefixes <= used or command.has_flag("allow-unused-prefixes")):
            checks = []
        outcome = run_filecheck(command, self._line, checks, stream.text, self._path)
        if not command.is_negated:
            self._note(outcome.matches, stream)
            self._blamed = outcome.failed_line or self._line
        return _passing(not outcome.failed_line) if stream.is_whole else Result()

    def _checks(self, source: Source, prefixes: set[str]) -> Iterator[Check]:
        text, line_of = self._test.text, self._lines.line_of
        _, start, end = self._parts[source.parts[0]] if source.parts else ("", 0, len(text))
        skipped = 0 if self._test.keeps_leading_lines else line_of(start) - 1
        for each in self._test.directives:
            if each.prefix in prefixes and start <= each.start < end:
                line, pattern = line_of(each.start), text[each.pattern_start : each.end]
                yield Check(each.suffix, pattern, line, line - skipped, each.is_literal)

    def _note(self, matches: list[Match], printed: Printed) -> None:
        if (head := printed.head) is not None:
            self._replayed.matches += (
                Match(line, range(lines.start - head, lines.stop - head)) for line, lines in matches
            )


def _pipelines(commands: list[Command]) -> list[list[Command]]:
    pipelines: list[list[Command]] = []
    for command in commands:
        if command.operator != "|" or not pipelines:
            pipelines.append([])
        pipelines[-1].append(command)
    return pipelines


def _passing(passes: bool, stdout: Stream = _NOTHING) -> Result:
    return Result(Status.SUCCESS if passes else Status.FAILURE, stdout)


def _wrapped(status: Status, wrappers: list[str]) -> Status:
    """`not` wants a failure that is no crash, and `not --crash` wants a crash."""
    wanted = Status.FAILURE
    for word in reversed(wrappers) if status is not Status.UNKNOWN else ():
        if word == "--crash":
            wanted = Status.CRASH
        elif word == "not":
            status, wanted = Status.SUCCESS if status is wanted else Status.FAILURE, Status.FAILURE
    return status


def _joined(first: Stream, second: Stream) -> Stream:
    if _NOTHING in (first, second):
        return second if first == _NOTHING else first
    if isinstance(first, Printed) and isinstance(second, Printed):
        text = (first.text + second.text)[:MAX_STREAM_CHARACTERS]
        is_whole = first.is_whole and second.is_whole and len(text) < MAX_STREAM_CHARACTERS
        return Printed(text, first.head, is_whole)
    sources = [each for each in (first, second) if isinstance(each, Source)]
    if len(sources) == 2 and all(each.parts and not each.edits for each in sources):
        return Source(tuple(dict.fromkeys(sources[0].parts + sources[1].parts)))
    known = next((each for each in (first, second) if isinstance(each, Printed)), None)
    return known and replace(known, is_whole=False)
