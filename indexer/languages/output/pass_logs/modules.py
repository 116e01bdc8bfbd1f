"""Two modules, function by function."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from indexer.languages.output.pass_logs.changes import canonical
from indexer.languages.output.pass_logs.comparison import Side, Sides
from indexer.languages.output.pass_logs.definitions import Definitions
from indexer.languages.output.pass_logs.lines import LABEL, Line, is_numbered, read_lines
from indexer.languages.output.pass_logs.matching import Matching
from indexer.model.records import Analyzed

REST = ""
"""It stands in place of a function's name for the globals, the types and the declarations."""

_NUMBERED_ENTITY = re.compile(r"\s*+(?:attributes #|[!^]\d|;|source_filename)")
_DEBUG_LINE = re.compile(r"\s*+(?:#dbg_|!llvm\.dbg\.|(?:tail call|call|declare) void @llvm\.dbg\.)")
_DEBUG_ATTACHMENT = re.compile(r",? !(?:dbg|DIAssignID) !")
_OPERAND = re.compile(r"(?<=[^ ])%|%(?![,)])|(%)")
"""Its group matches where the name is that of an argument, and not of a type."""
_ENTRY = "the entry"

_Texts = list[tuple[int, str]]


@dataclass(frozen=True)
class Pair:
    """One function in two modules. It has no lines in one that lacks it."""

    name: str
    texts: tuple[_Texts, _Texts]
    definitions: tuple[Definitions, Definitions]

    @property
    def is_plainly_same(self) -> bool:
        """This is far quicker than `sides`."""
        old, new = ("\n".join(line for _, line in each) for each in self.texts)
        before, after = self.definitions
        if old != new and (before.numbered_types or canonical(old) != canonical(new)):
            return False
        return before.used_in(old) == after.used_in(new)

    def sides(self) -> Sides:
        (old, old_names), (new, new_names) = map(_read, self.texts, self.definitions)
        matching, (before, after) = Matching(old, new, trusts_names=False), self.definitions
        return Side(old, matching, before, old_names), Side(new, matching, after, new_names)


def paired(old: Analyzed, new: Analyzed) -> list[Pair]:
    """They are in the order of the new module."""
    before, after = _parts(old), _parts(new)
    known = Definitions(old.text, 0, len(old.text)), Definitions(new.text, 0, len(new.text))
    return [
        Pair(name, (before.get(name, []), after.get(name, [])), known) for name in after | before
    ]


def _read(texts: _Texts, definitions: Definitions) -> tuple[list[Line], dict[str, str]]:
    """The arguments and the entry block go by their places. It gives their names too."""
    lines = read_lines(texts, definitions)
    places: dict[str, str] = {}
    entry = None
    if lines and lines[0].shape.startswith("define "):
        marks = _OPERAND.findall(lines[0].shape)
        arguments = [e for e, mark in zip(lines[0].operands, marks, strict=False) if mark]
        places = {str(name): f"argument {place}" for place, name in enumerate(arguments)}
        if lines[1:] and lines[1].opcode == LABEL:
            entry = lines.pop(1)
            places[entry.name] = _ENTRY
        else:
            places[f"%{sum(is_numbered(str(name)) for name in arguments)}"] = _ENTRY
    for line in lines:
        line.shape = _DEBUG_ATTACHMENT.sub("", line.shape)
        line.block = None if line.block is entry else line.block
        line.operands = [
            places.get(e, e) if isinstance(e, str) else _ENTRY if e is entry else e
            for e in line.operands
        ]
    return lines, places


def _parts(file: Analyzed) -> dict[str, _Texts]:
    parts: dict[str, _Texts] = {REST: []}
    position = 0
    for scope in file.scopes:
        start = max(file.text.rfind("\n", 0, scope.start) + 1, position)
        parts[REST] += _lines(file.text, position, start)
        position = scope.end
        parts.setdefault(scope.name, []).extend(_lines(file.text, start, position))
    parts[REST] += _lines(file.text, position, len(file.text))
    parts[REST] = [each for each in parts[REST] if not _NUMBERED_ENTITY.match(each[1])]
    return parts


def _lines(text: str, start: int, end: int) -> Iterator[tuple[int, str]]:
    for line in text[start:end].split("\n"):
        if not _DEBUG_LINE.match(line):
            yield start, line
        start += len(line) + 1
