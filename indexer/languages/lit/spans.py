"""RUN and CHECK lines as spans, with FileCheck's variables as their symbols."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import compress
from operator import attrgetter
from zlib import crc32

import numpy as np

from indexer.languages.embedding import in_comments
from indexer.languages.lit.patterns import Name, blocks
from indexer.languages.lit.script import ScriptLine
from indexer.languages.lit.test import FileCheckDirective, LitTest
from indexer.languages.syntax import Embedded, EmbeddedSymbol, Fold, Foldable
from indexer.model.records import NOWHERE, Analyzed, Kind, Linkage, Role, Spans, Style, Target

_ARGUMENT = re.compile(r"%?[\w.+][\w.+-]*|--?\w[\w.+-]*")
_FUNCTION = re.compile(r'@(?:"[^"]+"|[\w.$-]+)|(?<![\w%.$@-])[\w.$]+(?=:|\s*$)')
_COMMENT_MARKS = "; \t"

# The style, role and target of each sort of span, as plain numbers, which are faster to pack.
_DIRECTIVE, _DISABLED_DIRECTIVE, _WORD, _PATTERN = (
    (style.value, Role.COMMENT.value, NOWHERE)
    for style in (Style.DIRECTIVE, Style.DISABLED_DIRECTIVE, Style.ARGUMENT, Style.PATTERN)
)
_DEFINITION = Style.CONSTANT.value, Role.DEFINITION.value
_USE = Style.CONSTANT.value, Role.REFERENCE.value


def embedded(test: LitTest, host: Analyzed) -> Embedded | None:
    """Gives None if the file is no test. A `-LABEL` may name one of the host's functions."""
    if not test.script and not test.directives:
        return None
    flat: list[int] = []
    variables = _Variables(test, len(host.targets))
    functions = {each.name: each.target for each in host.scopes if each.target != NOWHERE}
    taken = 0
    lines: list[ScriptLine | FileCheckDirective] = [*test.script, *test.directives]
    lines.sort(key=attrgetter("start"))
    starts = np.array([line.start for line in lines], np.int32)
    for line in compress(lines, in_comments(host.spans, starts, starts + 1)):
        if line.start < taken:  # One line cannot be shown as both.
            continue
        taken = line.end
        if isinstance(line, FileCheckDirective):
            _add_directive(flat, test, line, variables, functions)
        else:
            flat += line.start, line.body_start, *_DIRECTIVE
            for word in _ARGUMENT.finditer(test.text, line.body_start, line.end):
                flat += *word.span(), *_WORD
    return Embedded(Spans.from_flat(flat), variables.symbols)


def foldable_lines(test: LitTest, start: int, end: int) -> Iterator[Foldable]:
    """The directives that start in the range, and have their lines to themselves."""
    directives, key = test.directives, attrgetter("start")
    first, stop = bisect_left(directives, start, key=key), bisect_left(directives, end, key=key)
    for each in directives[first:stop]:
        line_start = test.text.rfind("\n", 0, each.start) + 1
        before = test.text[line_start : each.start].strip()
        if before and not before.strip(_COMMENT_MARKS):
            yield Foldable(line_start, each.end, (Fold.CHECKS,))


class _Variables:
    """Each `[[NAME:...]]` is a symbol of its own. A use means the latest one checked with it."""

    def __init__(self, test: LitTest, first_target: int) -> None:
        self._test = test
        self._first_target = first_target
        self._latest: dict[str, dict[str, int]] = {}
        """For each name, the target that each prefix last defined, the most recent last."""
        self._namesakes: Counter[int] = Counter()
        self.symbols: list[EmbeddedSymbol] = []

    def define(self, name: str, directive: FileCheckDirective) -> int:
        known = self._latest.setdefault(name, {})
        known.pop(directive.prefix, None)
        known[directive.prefix] = target = self._first_target + len(self.symbols)
        checksum = crc32(f"{directive.prefix}:{name}".encode())
        self._namesakes[checksum] += 1
        id = f"{checksum:08x}{self._namesakes[checksum]}"
        signature = self._test.text[directive.start : directive.end].rstrip(_COMMENT_MARKS)
        self.symbols.append(EmbeddedSymbol(Target(name, Kind.LOCAL, Linkage.LOCAL), id, signature))
        return target

    def find(self, name: str, directive: FileCheckDirective) -> int:
        for prefix, target in reversed(self._latest.get(name, {}).items()):
            if self._test.are_checked_together(directive.prefix, prefix):
                return target
        return NOWHERE


def _add_directive(
    flat: list[int],
    test: LitTest,
    directive: FileCheckDirective,
    variables: _Variables,
    functions: Mapping[str, int],
) -> None:
    text, start, end = test.text, directive.pattern_start, directive.end
    is_disabled = test.knows_all_prefixes and directive.prefix not in test.prefixes
    flat += directive.start, start, *(_DISABLED_DIRECTIVE if is_disabled else _DIRECTIVE)
    found = [] if directive.is_literal else list(blocks(text, start, end))
    for position, block_end, names in found:
        for first, last, *about in _bind(text, names, directive, variables) if names else ():
            flat += position, first, *_PATTERN, first, last, *about
            position = last
        flat += position, block_end, *_PATTERN
    for name in _FUNCTION.finditer(text, start, end) if directive.suffix == "LABEL" else ():
        # In assembly a name has no sigil, and may have gained an underscore.
        bare = name[0].removeprefix("@").strip('"')
        target = functions.get(bare, functions.get(name[0].removeprefix("_")))
        is_apart = all(last <= name.start() or name.end() <= first for first, last, _ in found)
        if target is not None and is_apart:
            flat += *name.span(), Style.FUNCTION, Role.COMMENT, target


def _bind(
    text: str, names: list[Name], directive: FileCheckDirective, variables: _Variables
) -> list[tuple[int, ...]]:
    """The spans of one block's variables. In `[[#N:N+1]]` the use comes before the definition."""
    spans = []
    for start, end, defines in sorted(names, key=lambda name: name[2]):
        target = (variables.define if defines else variables.find)(text[start:end], directive)
        if target != NOWHERE:
            spans.append((start, end, *(_DEFINITION if defines else _USE), target))
    return sorted(spans)
