"""The comment lines of an IR test as FileCheck reads them: directives, and their variables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from indexer.caching import cached
from indexer.languages.lit import MAX_PATTERN, runs

_DIRECTIVE = re.compile(
    r"^[ \t]*;[; \t]*(?P<head>(?P<prefix>[A-Za-z][\w-]*?)"
    r"(?:-(?P<suffix>NEXT|SAME|NOT|DAG|LABEL|EMPTY|COUNT-\d+))?(?P<literal>\{LITERAL\})?:)"
    rf".{{0,{MAX_PATTERN}}}",
    re.MULTILINE,
)
_UNREAD_PREFIXES = re.compile(r"check-prefix(?:es)?[= ]\S*[%$]|%\{\w+\}|%\w*(?:check|Check)")
_REMARKS = {"COM", "NOTE", "TODO", "FIXME", "XXX", "RUN", "REQUIRES", "UNSUPPORTED", "XFAIL"}
_PATTERN = re.compile(r"\{\{.*?\}\}+|\[\[(?!\[)(.+?)\]\]")
_STRING_VARIABLE = re.compile(r"(\$?[A-Za-z_]\w*)(:|$)")
_NUMERIC_VARIABLE = re.compile(r"(?<![\w@%.#])(\$?[A-Za-z_]\w*+)(?!\s*\()\s*(:?)")
_NAME = re.compile(r"(\$?\w+)\s*(:?)")
_FUNCTION = re.compile(r'@(?:"[^"]+"|[\w.$-]+)|(?<![\w%.$@-])[\w.$]+(?=:|\s*$)')
_WORD = re.compile(r"%?[\w.+][\w.+-]*|--?\w[\w.+-]*")


class Part(Enum):
    DIRECTIVE = auto()
    NEVER_CHECKED = auto()
    """A directive whose prefix no RUN line enables."""
    WORD = auto()
    """Of a command."""
    REGEX = auto()
    VARIABLE = auto()
    FUNCTION = auto()
    """What a label may name."""


Piece = tuple[int, int, Part]
"""Its start and its end. A tuple, since a test may have a hundred thousand."""


@dataclass(eq=False)
class Variable:
    """One `[[NAME:...]]`. A later one of the same name is another variable."""

    name: str
    prefix: str
    start: int
    uses: list[int]


class Checks:
    def __init__(self, text: str) -> None:
        self._text = text
        commands = runs(text)
        self._enabled_together = [run.prefixes for run in commands]
        self._enabled = set[str]().union(*self._enabled_together)
        is_hidden = any(_UNREAD_PREFIXES.search(run.command) for run in commands)
        self._knows_prefixes = bool(commands) and not is_hidden

    def is_check(self, start: int) -> bool:
        """Of the line that starts there."""
        line = _DIRECTIVE.match(self._text, start)
        return bool(line and self._is_prefix(line["prefix"]))

    def pieces(self, start: int) -> list[Piece]:
        """Of the line that starts there, in order. Empty unless it is a RUN or CHECK line."""
        line = _DIRECTIVE.match(self._text, start)
        if line and line["head"] == "RUN:":
            words = _WORD.finditer(self._text, line.end("head"), line.end())
            return [(*line.span("head"), Part.DIRECTIVE), *((*w.span(), Part.WORD) for w in words)]
        if not line or not self._is_prefix(line["prefix"]):
            return []
        is_idle = self._knows_prefixes and line["prefix"] not in self._enabled
        head = (*line.span("head"), Part.NEVER_CHECKED if is_idle else Part.DIRECTIVE)
        return [head, *self._pattern(line)]

    @cached
    def variables(self) -> dict[int, Variable]:
        """By the start of each name. A use means the latest definition that is enabled with it."""
        found: dict[int, Variable] = {}
        latest: dict[str, dict[str, Variable]] = {}
        for line in _DIRECTIVE.finditer(self._text):
            prefix = line["prefix"]
            if "[[" not in line[0] or line["literal"] or not self._is_prefix(prefix):
                continue
            for block in _PATTERN.finditer(self._text, line.end("head"), line.end()):
                # In `[[#N:N+1]]` the use comes before the definition.
                for name in sorted(self._names(block), key=lambda name: name[2]):
                    start, known = name.start(), latest.setdefault(name[1], {})
                    if name[2]:
                        known.pop(prefix, None)
                        known[prefix] = found[start] = Variable(name[1], prefix, start, [])
                        continue
                    for other in reversed(known):
                        if self._are_together(prefix, other):
                            found[start] = known[other]
                            known[other].uses.append(start)
                            break
        return found

    def _are_together(self, first: str, second: str) -> bool:
        return first == second or any({first, second} <= run for run in self._enabled_together)

    def _is_prefix(self, word: str) -> bool:
        return word in self._enabled or word in self._evident_prefixes

    @cached
    def _evident_prefixes(self) -> set[str]:
        """Those that are no prose: spelled like CHECK, or seen with a suffix such as -NEXT."""
        lines = _DIRECTIVE.finditer(self._text)
        words = {e["prefix"] for e in lines if e["suffix"] or e["prefix"].startswith("CHECK")}
        return words - _REMARKS

    def _names(self, block: re.Match[str]) -> list[re.Match[str]]:
        if not block[1]:
            return []
        if block[1].startswith("#"):
            numeric = _NUMERIC_VARIABLE.finditer(block[1][1:])
            starts = (block.start(1) + 1 + each.start() for each in numeric)
            names = [_NAME.match(self._text, start, block.end(1)) for start in starts]
        else:
            names = [_STRING_VARIABLE.match(self._text, *block.span(1))]
        return [name for name in names if name]

    def _pattern(self, line: re.Match[str]) -> Iterator[Piece]:
        start, end = line.end("head"), line.end()
        blocks = [] if line["literal"] else list(_PATTERN.finditer(self._text, start, end))
        pieces: list[Piece] = []
        for block in blocks:
            position = block.start()
            for name in self._names(block):
                pieces += (position, name.start(), Part.REGEX), (*name.span(1), Part.VARIABLE)
                position = name.end(1)
            pieces.append((position, block.end(), Part.REGEX))
        if line["suffix"] == "LABEL":
            pieces += [
                (*name.span(), Part.FUNCTION)
                for name in _FUNCTION.finditer(self._text, start, end)
                if all(b.end() <= name.start() or name.end() <= b.start() for b in blocks)
            ]
        yield from sorted(pieces, key=lambda piece: piece[0])
