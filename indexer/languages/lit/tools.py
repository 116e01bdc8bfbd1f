"""What a test's commands ask of LLVM's tools."""

import re
from collections.abc import Iterable, Iterator
from itertools import dropwhile

import re2

from indexer.languages.lit.script import MAX_CHARACTERS, script_lines
from indexer.languages.lit.shell import Command, Text, read_commands
from indexer.languages.lit.test import LitTest
from indexer.languages.syntax import NamedRange

PIPELINE_BUILDERS = {
    "default": "buildPerModuleDefaultPipeline",
    "thinlto-pre-link": "buildThinLTOPreLinkDefaultPipeline",
    "thinlto": "buildThinLTODefaultPipeline",
    "lto-pre-link": "buildLTOPreLinkDefaultPipeline",
    "lto": "buildLTODefaultPipeline",
}
"""The method of `PassBuilder` behind each pipeline that is written as `default<O2>` is."""

_IN_PIPELINE = re.compile(r"(?:print|verify)<[\w-]+>|(?:require<|invalidate<)?([\w-]+)(?:<[^>]*>)?")
_FLAG = re.compile(r"--?([\w-]+)")
_TAKES_PASSES_AS_FLAGS = re.compile(r"(?:.*\W)?(?:opt|bugpoint)(?:\W.*)?|%.*")
"""A downstream tool such as `my-opt` counts, and so does a substitution, which may be any tool."""
_TRIPLE_OPTIONS = ("mtriple", "triple", "default-triple", "override-triple", "march")
_MAY_NAME_TRIPLE = re.compile(r"-(?:m?triple|march)[= ].*")
_ONLY_READS = re.compile(r"-|--?(?:S|verify|passes=verify|disable-output|o|o[=/%].*)")
_CHANGES_NOTHING = re.compile(r"-|--?(?:S|disable-verify|o|o[=/%].*)")


def passes(test: LitTest) -> Iterator[NamedRange]:
    """Each word that could name a pass, in a pipeline or as a flag."""
    for command in test.commands:
        for _, pipeline in command.options(
            "passes", "p", "aa-pipeline", "print-after", "print-before"
        ):
            for each in _IN_PIPELINE.finditer(pipeline.text):
                name = pipeline.cut(*each.span(each.lastindex or 0))
                yield NamedRange(name.text, *name.extent, name.offsets[0])
        for word in _arguments_of_opt(command):
            if flag := _FLAG.fullmatch(word.text):
                yield NamedRange(flag[1], *word.extent, word.offsets[0])


def _arguments_of_opt(command: Command) -> Iterable[Text]:
    """Another program may run it, as in `timeout 10 opt`."""
    if _TAKES_PASSES_AS_FLAGS.fullmatch(command.program):
        return command.arguments
    return dropwhile(lambda word: word.text != "opt", command.arguments)


def triples(test: LitTest) -> list[NamedRange]:
    """Finds the triples in order. `-march` counts, and so does a command in a mere comment."""
    text, commands = test.text, list(test.commands)
    for line in _MAY_NAME_TRIPLE.finditer(text):
        start = text.rfind("\n", 0, line.start()) + 1
        if not script_lines(written := text[start : line.end()][:MAX_CHARACTERS]):
            commands += read_commands(Text.at(written, start))
    found = {
        _option(word, value)
        for command in commands
        for word, value in command.options(*_TRIPLE_OPTIONS)
    }
    return sorted(found, key=lambda each: each.name_start)


def _option(word: Text, value: Text) -> NamedRange:
    """Its range takes in the flag, unless a continuation or a DEFINE stands between the two."""
    start, end = value.extent
    is_together = 0 <= start - word.offsets[0] <= len(word.text) + len(' "')
    return NamedRange(value.text, word.offsets[0] if is_together else start, end, start)


def may_name_pass(name: str) -> str:
    """A regex in RE2's syntax, which a line of every test that names the pass matches."""
    return rf"(?:RUN|DEFINE):(?:.*[^\w-])?-*{re2.escape(name)}(?:[^\w-]|$)"


def may_name_triple(architectures: Iterable[str]) -> str:
    """The same for a triple of one of these, in a command or in a module's `target triple`."""
    names = "|".join(map(re2.escape, architectures))
    return rf"""(?:triple|-march)[= ]+(?:["']?(?:{names})|[\\%])"""


def must_reject(command: Command) -> bool:
    """Tells whether it succeeds only if its one input does not parse or verify."""
    if not command.is_negated or command.program not in ("llvm-as", "opt"):
        return False
    return len(command.operands("o")) <= 1 and _has_only(_ONLY_READS, command)


def passes_on(command: Command) -> bool:
    """Tells whether it writes the module that it reads, with no pass that may mend it."""
    tool = command.program.lstrip("%")
    return tool == "llvm-as" or (tool == "opt" and _has_only(_CHANGES_NOTHING, command))


def _has_only(flag: re.Pattern[str], command: Command) -> bool:
    return all(flag.fullmatch(word.text) for word in command.arguments if word.text[:1] == "-")
