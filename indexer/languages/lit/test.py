"""A lit test: its RUN lines, and the directives that they give FileCheck."""

import re

from msgspec import Struct

from indexer.caching import cached
from indexer.languages.lit.script import MAX_CHARACTERS, Run, ScriptLine, read_runs, script_lines
from indexer.languages.lit.shell import Command

_SUFFIX = r"NEXT|SAME|NOT|DAG|LABEL|EMPTY|COUNT-\d+"
_COMMENT_HEAD = re.compile(r"\n[ \t]*+;[; \t]*+([A-Za-z][\w-]*+)(?:\{LITERAL\})?:")
_SUFFIXED = re.compile(rf"(.*?)-(?:{_SUFFIX})")
_PREFIX = re.compile(r"[\w-]+")
_PREFIX_OPTION = re.compile(r"-check-prefix(?:es)?[= ] ?(\S+)")
_HIDING_SUBSTITUTION = re.compile(r"%\{[\w:-]+\}|%\w*[Cc]heck")
_COMMENTS = {"COM", "RUN"}
"""FileCheck passes over the rest of such a line."""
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
        return [command for run in self.runs for command in run.commands]

    @cached
    def may_expect_failure(self) -> bool:
        """A quick look, which spares most tests having their commands read."""
        return any(self.text.find("not", line.start, line.end) >= 0 for line in self.script)

    @cached
    def _written_prefixes(self) -> list[set[str]]:
        """The prefixes that each call of FileCheck is given."""
        return [_prefixes_of(each) for each in self.commands if _is_filecheck(each)]

    @cached
    def prefixes(self) -> set[str]:
        """The prefixes that some RUN line enables."""
        return set(filter(_PREFIX.fullmatch, set[str]().union(*self._written_prefixes)))

    @cached
    def knows_all_prefixes(self) -> bool:
        """It does not if it has no RUN line, or if a substitution may stand for some."""
        hides_some = any(_HIDING_SUBSTITUTION.search(run.expanded.text) for run in self.runs)
        are_plain = all(written <= self.prefixes for written in self._written_prefixes)
        return bool(self.runs) and are_plain and not hides_some

    def are_checked_together(self, first: str, second: str) -> bool:
        return first == second or any({first, second} <= each for each in self._written_prefixes)

    @cached
    def directives(self) -> list[FileCheckDirective]:
        """They include lines that are plainly meant as directives, but that nothing enables."""
        prefixes = {"CHECK", *self.prefixes, *self._evident_prefixes(), *_COMMENTS}
        # Each looks behind only after it has matched, which lets `re` skip ahead by its letters.
        names = (rf"{re.escape(each)}(?<![\w-]{re.escape(each)})" for each in sorted(prefixes))
        pattern = (
            rf"({'|'.join(reversed(list(names)))})(?:-({_SUFFIX}))?(\{{LITERAL\}})?:"
            rf"(.{{0,{MAX_CHARACTERS}}})"
        )
        return [
            FileCheckDirective(each.start(), *each.span(4), each[1], each[2] or "", bool(each[3]))
            for each in re.finditer(pattern, self.text)
            if each[1] not in _COMMENTS
        ]

    def _evident_prefixes(self) -> set[str]:
        """The words that start a comment, and begin with CHECK or have a suffix such as -NEXT."""
        found = set()
        for head in set(_COMMENT_HEAD.findall(f"\n{self.text}")):
            if suffixed := _SUFFIXED.fullmatch(head):
                found.add(suffixed[1])
            elif head.startswith("CHECK"):
                found.add(head)
        return found - _REMARKS


def _is_filecheck(command: Command) -> bool:
    """It may be a program that another one runs, as in `llvm-reduce --test FileCheck`."""
    is_run = "filecheck" in command.program.lower()
    return is_run or any(word.text.endswith("FileCheck") for word in command.arguments)


def _prefixes_of(filecheck: Command) -> set[str]:
    lists = _PREFIX_OPTION.findall(" ".join(word.text for word in filecheck.words))
    return set(",".join(lists or ["CHECK"]).split(",")) - {""}
