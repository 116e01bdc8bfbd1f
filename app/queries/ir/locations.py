"""The debug locations of an IR file. A node is read when it is first needed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from posixpath import join, normpath

from app.queries.document import Document
from indexer.model import Role

MAX_DEPTH = 64
"""Of scopes and of inlining, since broken IR may have a cycle."""

_LOCATED = re.compile(r"!dbg\s+(?=!)|#dbg_\w+\(.*[^:],\s*(?=!\d+\s*\)|!DILocation)")
_DEFINED = re.compile(r"[ \t]*!\d+\s*=\s*")
_NODE = re.compile(r"(?:distinct\s+)?!(DI\w+)\(")
_FIELD = re.compile(r'(\w+):\s*("[^"]*"|\d{0,9})|[()]')
_CONTINUED = re.compile(
    r"[ \t]*(?:to |unwind |cleanup\b(?![.:])|catch |filter |\]|i\d+ \S+, label)"
)
_ESCAPE = re.compile(rb"\\([0-9A-Fa-f]{2})|\\\\")
_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")


@dataclass(frozen=True)
class Frame:
    """One level of a location. Line 0 is no line in particular, and column 0 no column."""

    filename: str
    directory: str
    line: int
    column: int

    @property
    def path(self) -> str:
        """As the compiler's machine had it, but with forward slashes."""
        name, folder = (each.replace("\\", "/") for each in (self.filename, self.directory))
        return normpath(name if _ABSOLUTE.match(name) else join(folder, name))

    def __str__(self) -> str:
        return f"{self.filename}:{self.line}" + (f":{self.column}" if self.column else "")


@dataclass(frozen=True)
class _Node:
    kind: str
    fields: dict[str, re.Match[str]]

    def number(self, name: str) -> int:
        value = self.fields[name][2] if name in self.fields else ""
        return int(value) if value.isdigit() else 0

    def string(self, name: str) -> str:
        written = self.fields[name][2].strip('"').encode() if name in self.fields else b""
        plain = _ESCAPE.sub(lambda each: bytes([int(each[1] or b"5c", 16)]), written)
        return plain.decode(errors="replace")


class Locations:
    """Each is a list of frames: its own, then where that was inlined, innermost first."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._nodes: dict[int, _Node | None] = {}

    def on_line(self, line: int) -> list[Frame]:
        """Of the instruction, debug record, `define` or node that is written there."""
        text, lines = self._document.text, self._document.lines
        if defined := _DEFINED.match(text, *lines.extent(line)):
            return self.at(defined.end())
        last = line
        while last < lines.count and self._continues(last + 1):
            last += 1
        located = _LOCATED.search(text, lines.extent(line)[0], lines.extent(last)[1])
        return self.at(located.end()) if located else []

    def at(self, offset: int) -> list[Frame]:
        """Of the node that is named or written at the offset."""
        frames = []
        node = self._node(offset)
        for _ in range(MAX_DEPTH):
            if not node or node.kind not in ("DILocation", "DISubprogram"):
                break
            if file := self._file_of(node):
                names = file.string("filename"), file.string("directory")
                frames.append(Frame(*names, node.number("line"), node.number("column")))
            node = self._field(node, "inlinedAt")
        return frames

    def frames(self) -> Iterator[Frame]:
        for located in _LOCATED.finditer(self._document.text):
            yield from self.at(located.end())

    @cached_property
    def lines_by_source(self) -> dict[str, dict[int, list[int]]]:
        """By recorded path and source line, the lines here that come from it at any level."""
        found: dict[str, dict[int, list[int]]] = {}
        places: dict[int, list[tuple[str, int]]] = {}
        for located in _LOCATED.finditer(self._document.text):
            node = id(self._node(located.end()))
            if node not in places:
                frames = self.at(located.end())
                places[node] = list(dict.fromkeys((f.path, f.line) for f in frames if f.line))
            line = self._document.lines.line_of(located.start())
            while line > 1 and self._continues(line):
                line -= 1
            for path, source_line in places[node]:
                found.setdefault(path, {}).setdefault(source_line, []).append(line)
        return found

    @cached_property
    def recorded_paths(self) -> set[str]:
        """Of all its files, whether or not any code comes from them."""
        written = re.finditer(r"!DIFile\(", self._document.text)
        files = filter(None, (self._node(each.start()) for each in written))
        return {Frame(f.string("filename"), f.string("directory"), 0, 0).path for f in files}

    def _continues(self, line: int) -> bool:
        return bool(_CONTINUED.match(self._document.text, *self._document.lines.extent(line)))

    def _file_of(self, node: _Node) -> _Node | None:
        for _ in range(MAX_DEPTH):
            if "file" in node.fields:
                return self._field(node, "file")
            if not (scope := self._field(node, "scope")):
                break
            node = scope
        return None

    def _field(self, node: _Node, name: str) -> _Node | None:
        return self._node(node.fields[name].start(2)) if name in node.fields else None

    def _node(self, offset: int) -> _Node | None:
        if offset not in self._nodes:
            self._nodes[offset] = self._read(offset)
        return self._nodes[offset]

    def _read(self, offset: int) -> _Node | None:
        document = self._document
        span = document.span_at(offset)
        if span is None or document.spans.role[span] in (Role.COMMENT, Role.STRING):
            return None
        if written := _NODE.match(document.text, offset):
            return _Node(written[1], _fields(document.text, written.end()))
        line = int(document.definition_lines[document.spans.target[span]])
        defined = _DEFINED.match(document.text, *document.lines.extent(line)) if line else None
        is_node = defined and _NODE.match(document.text, defined.end())
        return self._node(defined.end()) if defined and is_node else None


def _fields(text: str, start: int) -> dict[str, re.Match[str]]:
    """Up to the closing parenthesis, without those of the nodes inside."""
    fields, depth = {}, 1
    for piece in _FIELD.finditer(text, start):
        depth += (piece[0] == "(") - (piece[0] == ")")
        if depth == 0:
            break
        if depth == 1 and piece[1]:
            fields[piece[1]] = piece
    return fields
