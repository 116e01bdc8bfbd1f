"""A lit test: its RUN lines, and the directives that they give FileCheck."""

import re
from functools import cache, partial

from msgspec import Struct

from indexer.caching import cached
from indexer.languages.lit.script import (
    END,
    MAX_CHARACTERS,
    Run,
    ScriptLine,
    read_runs,
    script_lines,
)
from indexer.languages.lit.shell import Command

_COMMENT_HEAD = re.compile(r"\n[ \t]*+;[; \t]*+([A-Za-z][\w-]*+)(?:\{LITERAL\})?:")
_SUFFIXED = re.compile(r"(.+?)-(NEXT|SAME|NOT|DAG|LABEL|EMPTY|COUNT-\d+)")
_PREFIX = re.compile(r"[\w-]+")
_PREFIX_OPTION = re.compile(r"-check-prefix(?:es)?[= ] ?(\S+)")
_HIDING_SUBSTITUTION = re.compile(r"%\{[\w:-]+\}|%\w*[Cc]heck|\S%if")
_XFAIL = re.compile(r"XFAIL:(.*)")
_COMMENTS = {"COM", "RUN"}
_REMARKS = {*_COMMENTS, "NOTE", "TODO", "FIXME", "XXX", "REQUIRES", "UNSUPPORTED", "XFAIL"}


class FileCheckDirective(Struct, frozen=True, gc=False):
    start: int
    pattern_start: int
    end: int
    prefix: str
    suffix: str
    """What follows the prefix, such as "NEXT". It may be empty."""
    is_literal: bool


class LitTest:
    """Any text can be read as one. Each part is read when it is first asked for."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached
    def script(self) -> list[ScriptLine]:
        return script_lines(self.text)

    @cached
    def runs(self) -> list[Run]:
        return read_runs(self.text, self.script)

    @cached
    def commands(self) -> list[Command]:
        outer = (command for run in self.runs for command in run.commands)
        return [each for command in outer for each in (command, *command.inner)]

    @cached
    def may_expect_failure(self) -> bool:
        """A quick look, which spares most tests having their commands read."""
        return any(self.text.find("not", line.start, line.end) >= 0 for line in self.script)

    @cached
    def xfail(self) -> int | None:
        """The offset of an XFAIL that holds on every host."""
        end = END.search(self.text)
        written = _XFAIL.finditer(self.text, 0, end.start() if end else len(self.text))
        found = (each for each in written if "*" in re.split("[, \t]", each[1]))
        return next((each.start() for each in found), None) if self.runs else None

    @cached
    def keeps_leading_lines(self) -> bool:
        """Whether `split-file` pads the parts, so that their lines keep their numbers."""
        return any(each.has_flag("leading-lines") for each in self.commands)

    @cached
    def prefix_groups(self) -> list[set[str]]:
        """The prefixes that each call of FileCheck is given."""
        return [prefixes_of(each) for each in self.commands if _is_filecheck(each)]

    @cached
    def prefixes(self) -> set[str]:
        """The prefixes that some RUN line enables."""
        return set(filter(_PREFIX.fullmatch, set[str]().union(*self.prefix_groups)))

    @cached
    def knows_all_prefixes(self) -> bool:
        """False if there is no RUN line, or if a substitution may hide prefixes."""
        hides_some = any(_HIDING_SUBSTITUTION.search(run.expanded.text) for run in self.runs)
        are_plain = all(written <= self.prefixes for written in self.prefix_groups)
        return bool(self.runs) and are_plain and not hides_some

    def are_checked_together(self, first: str, second: str) -> bool:
        return first == second or any({first, second} <= each for each in self.prefix_groups)

    @cached
    def directives(self) -> list[FileCheckDirective]:
        """They include lines that are plainly meant as directives, but that nothing enables."""
        comments = self._comment_prefixes()
        prefixes = {"CHECK", *self.prefixes, *self._evident_prefixes(), *comments}
        # Starting with a choice of letters lets `re` skip ahead, however many prefixes there are.
        initials = re.escape("".join({prefix[0] for prefix in prefixes}))
        heads = re.compile(rf"([{initials}](?<![\w-].)[\w-]*+)(\{{LITERAL\}})?:")
        found, position, split = [], 0, cache(partial(_split_head, self.prefixes))
        while head := heads.search(self.text, position):
            position = head.end()
            prefix, suffix = split(head[1])
            if prefix in prefixes:
                line_end = self.text.find("\n", position)
                position = len(self.text) if line_end < 0 else line_end
                extent = head.start(), head.end(), min(position, head.end() + MAX_CHARACTERS)
                found.append(FileCheckDirective(*extent, prefix, suffix, bool(head[2])))
        return [each for each in found if each.prefix not in comments]

    def _comment_prefixes(self) -> set[str]:
        """FileCheck passes over the rest of a line that has one."""
        given = (
            names.text for each in self.commands for _, names in each.options("comment-prefixes")
        )
        return {*_COMMENTS, *_PREFIX.findall(",".join(given))} - self.prefixes

    def _evident_prefixes(self) -> set[str]:
        """The words that start a comment, and begin with CHECK or have a suffix such as -NEXT."""
        found = set()
        for head in set(_COMMENT_HEAD.findall(f"\n{self.text}")):
            if suffixed := _SUFFIXED.fullmatch(head):
                found.add(suffixed[1])
            elif head.startswith("CHECK"):
                found.add(head)
        return found - _REMARKS


def _split_head(enabled: set[str], head: str) -> tuple[str, str]:
    """Its prefix and its suffix. An enabled prefix may itself end like a suffix."""
    suffixed = None if head in enabled else _SUFFIXED.fullmatch(head)
    return (suffixed[1], suffixed[2]) if suffixed else (head, "")


def _is_filecheck(command: Command) -> bool:
    """It may be a program that another one runs, as in `llvm-reduce --test FileCheck`."""
    is_run = "filecheck" in command.program.lower()
    return is_run or any(word.text.endswith("FileCheck") for word in command.arguments)


def prefixes_of(filecheck: Command) -> set[str]:
    lists = _PREFIX_OPTION.findall(" ".join(word.text for word in filecheck.words))
    return set(",".join(lists or ["CHECK"]).split(",")) - {""}


def may_have_runs(text: str) -> bool:
    """It is far quicker than reading them."""
    return "RUN:" in text
