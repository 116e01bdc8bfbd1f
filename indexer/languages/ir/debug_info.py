"""The debug locations of a file of IR."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PureWindowsPath
from posixpath import isabs, join, normpath

from msgspec import Struct

from indexer.caching import cached
from indexer.languages.ir.metadata import Attachment, Node
from indexer.languages.ir.names import read_string
from indexer.languages.ir.structure import Structure, instructions_near
from indexer.model.records import Kind, Role

MAX_DEPTH = 64
"""The most levels of scopes or of inlining that are followed. Broken IR may have a cycle."""
_MAX_DIGITS = 9

# These take what LLVM prints, which is nearly all there is. Anything else is left to the structure.
_MARKER = re.compile(
    r"!dbg(?![\w.$-])(?P<plain> (?=!\d))?|#(?!\d)(?P<last>dbg_[^;\n]*, (?=!\d+\)\n))?"
)
_FLAT_NODE = re.compile(r'!\d+ = (?:distinct )?!(DI\w+)\((?:"[^"\n]*+"|[^"(){};/\n]++)*+(?=\))')
_FIELD = re.compile(r'"[^"]*"|\b(line|column|scope|file|inlinedAt): *([^, ]*)')

_Fields = dict[str, tuple[int, str]]
"""The start and the text of each."""


@dataclass(frozen=True)
class SourceFile:
    filename: str
    directory: str

    @cached
    def path(self) -> str:
        """The path on the compiler's machine, with forward slashes."""
        name, folder = (each.replace("\\", "/") for each in (self.filename, self.directory))
        is_absolute = isabs(name) or PureWindowsPath(name).is_absolute()
        return normpath(name if is_absolute else join(folder, name))


class Frame(Struct, frozen=True):
    """One level of a location. Line 0 is no line in particular, and column 0 no column."""

    file: SourceFile
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file.filename}:{self.line}" + (f":{self.column}" if self.column else "")


class Located(Struct, frozen=True, gc=False):
    """An instruction, a debug record or the heading of a function, with its location."""

    start: int
    end: int
    marker: int
    """Where `!dbg`, or the name of the record, starts."""
    node_start: int
    is_code: bool
    """A debug record, or a call that stands for one, is not."""


class DebugInfo:
    """A location is a list of frames: its own, then where that was inlined, innermost first."""

    def __init__(self, structure: Structure) -> None:
        self._structure = structure
        self._files: dict[int, SourceFile | None] = {}
        self._levels: dict[int, tuple[Frame | None, int | None]] = {}
        """Both keep what was read of a node, by its start, so that no section is read twice."""

    def located(self, start: int, end: int) -> Iterator[Located]:
        """Yields, in order, whatever has a location and overlaps the range."""
        return (each for each in self._near(start, end) if each.start < end and start < each.end)

    def marked(self) -> Iterator[tuple[int, int]]:
        """Yields the `marker` and the `node_start` of all that is located, and reads far less."""
        text, spans = self._structure.file.text, self._structure.file.spans
        for found in _MARKER.finditer(text):
            marker, span = found.start(), spans.at(found.start())
            if span is not None and spans.role.item(span) in (Role.COMMENT, Role.STRING):
                continue
            if found.lastgroup:
                yield marker, found.end()
            elif located := self.located_at(marker):
                yield marker, located.node_start

    def located_at(self, marker: int) -> Located | None:
        return next((e for e in self.located(marker, marker + 1) if e.marker == marker), None)

    def _near(self, start: int, end: int) -> Iterator[Located]:
        for entity in self._structure.entities(start, end):
            if own := _location_among(entity.attachments):
                heading_end = own.end if entity.blocks else entity.end
                yield Located(entity.start, heading_end, own.name_start, own.node_start, True)
            for each in instructions_near(entity, start, end):
                for record in each.records:
                    yield Located(record.start, record.end, record.start, record.node_start, False)
                if own := _location_among(each.attachments):
                    is_code = not each.is_debug_call
                    yield Located(each.start, each.end, own.name_start, own.node_start, is_code)

    def frames_within(self, start: int, end: int) -> list[Frame]:
        """The location of the first thing in the range that has one, or of the node there."""
        for located in self.located(start, end):
            return self.frames_of(located.node_start)
        for entity in self._structure.entities(start, end):
            if entity.kind is Kind.METADATA:
                return self.frames_of(entity.start)
        return []

    def frames_under(self, offset: int) -> list[Frame]:
        """The location that a token means: a node, its number, `!dbg` or a record's name."""
        located = self.located_at(offset)
        return self.frames_of(located.node_start if located else offset)

    def frames_of(self, node_start: int) -> list[Frame]:
        frames = []
        for _ in range(MAX_DEPTH):
            start = self._structure.node_start(node_start)
            if start not in self._levels:
                self._levels[start] = self._read_level(start)
            frame, inlined_at = self._levels[start]
            frames += [frame] if frame else []
            if inlined_at is None:
                break
            node_start = inlined_at
        return frames

    def _read_level(self, start: int) -> tuple[Frame | None, int | None]:
        """The node's own frame, and the offset of its `inlinedAt`."""
        kind, fields = self._node(start)
        if kind not in ("DILocation", "DISubprogram"):
            return None, None
        file = self._file_of(fields)
        frame = Frame(file, _number(fields, "line"), _number(fields, "column")) if file else None
        return frame, fields["inlinedAt"][0] if "inlinedAt" in fields else None

    def _node(self, start: int) -> tuple[str, _Fields]:
        """Gives its kind, and at least the fields that tell a location."""
        text = self._structure.file.text
        if flat := _FLAT_NODE.match(text, start):
            found = _FIELD.finditer(text, flat.end(1), flat.end())
            return flat[1], {each[1]: (each.start(2), each[2]) for each in found if each[1]}
        if node := self._structure.node_at(start):
            return node.kind, {name: (each.start, each.text) for name, each in node.fields.items()}
        return "", {}

    @cached
    def recorded_paths(self) -> set[str]:
        """The paths of all the files that it names, whether or not any code comes from them."""
        return {_source_file(node).path for node in self._structure.nodes_of_kind("DIFile")}

    def _file_of(self, fields: _Fields, depth: int = 0) -> SourceFile | None:
        """A node that names no file has that of its scope."""
        owner = fields.get("file") or fields.get("scope")
        if not owner or depth == MAX_DEPTH:
            return None
        start = self._structure.node_start(owner[0])
        if start not in self._files:
            self._files[start] = self._read_file(start, depth)
        return self._files[start]

    def _read_file(self, start: int, depth: int) -> SourceFile | None:
        kind, fields = self._node(start)
        node = self._structure.node_at(start) if kind == "DIFile" else None
        return _source_file(node) if node else self._file_of(fields, depth + 1)


def _location_among(attachments: list[Attachment]) -> Attachment | None:
    return next((each for each in attachments if each.name == "dbg"), None)


def _number(fields: _Fields, name: str) -> int:
    text = fields[name][1] if name in fields else ""
    return int(text) if text.isdecimal() and len(text) <= _MAX_DIGITS else 0


def _source_file(node: Node) -> SourceFile:
    fields = node.fields
    names = (read_string(fields[n].text) if n in fields else "" for n in ("filename", "directory"))
    return SourceFile(*names)
