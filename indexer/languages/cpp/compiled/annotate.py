"""Asking libclang what each name in a file refers to.

One native call gives a cursor for every token of a file. Python then spends one call on each use
of a name, and a few on each distinct declaration.
"""

import os
from collections.abc import Iterator
from ctypes import POINTER, Array, c_uint, cast

import numpy as np

from indexer.languages.cpp.compiled.answers import Answers, Declaration
from indexer.languages.cpp.compiled.libclang import Cursor, Range, Token
from indexer.languages.cpp.compiled.unit import Unit
from indexer.model.records import Kind

# The numbers are those of CXTokenKind and CXCursorKind.
_IDENTIFIER = 2
_INCLUSION = 503
_USES = (
    *(40, 41, 42),  # of an Objective-C superclass, protocol or class
    *(43, 45, 46, 47, 48, 50),  # of a type, template, namespace, member, label or captured variable
    *(101, 102),  # a name or a member in an expression
    502,  # of a macro
)
_KINDS = {
    cursor: kind
    for kind, cursors in {
        Kind.CLASS: (2, 3, 4, 11, 13, 31, 32),
        Kind.ENUM: (5,),
        Kind.FIELD: (6, 14, 15),
        Kind.ENUMERATOR: (7,),
        Kind.FUNCTION: (8, 30),
        Kind.GLOBAL: (1, 9),  # 1 is any unexposed declaration, such as a structured binding.
        Kind.PARAMETER: (10, 27, 28, 29),
        Kind.TYPE: (20, 36, 601, 604),
        Kind.METHOD: (16, 17, 21, 24, 25, 26),
        Kind.NAMESPACE: (22, 33),
        Kind.LABEL: (201,),
        Kind.MACRO: (501,),
    }.items()
    for cursor in cursors
}


class Annotator:
    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self._clang = unit.clang
        self._declarations: dict[int, Declaration | None] = {}
        self._qualifiers: dict[int, str] = {}

    def answers(self, file: int | None) -> Answers:
        """A file that is included several times is read as it was the first time."""
        offsets = self._unit.files[file].offsets
        indices: dict[Declaration, int] = {}
        starts, referenced = [], []
        for start, declaration in self._uses(file):
            starts.append(offsets.in_text(start))
            referenced.append(indices.setdefault(declaration, len(indices)))
        return Answers(np.array(starts, np.int32), np.array(referenced, np.int32), list(indices))

    def _uses(self, file: int | None) -> Iterator[tuple[int, Declaration]]:
        """Yields the byte offset of each use of a name, and the declaration that it refers to."""
        tokens, cursors = self._annotated_tokens(file, self._unit.files[file].size_in_bytes)
        starts, is_name = tokens["raw"].tolist(), tokens["kind"] == _IDENTIFIER
        kinds = np.frombuffer(memoryview(cursors), np.dtype(Cursor))["kind"]
        get_referenced, known = self._clang.getCursorReferenced, self._declarations
        for i in np.flatnonzero(is_name & np.isin(kinds, _USES)).tolist():
            cursor = get_referenced(cursors[i])
            if (node := cursor.node) not in known:
                known[node] = self._describe(cursor)
            if declaration := known[node]:
                yield starts[i], declaration
        # The first name in an inclusion is its keyword, and the header's name follows that.
        keywords: dict[int, int] = {}
        for i in np.flatnonzero((is_name & (kinds == _INCLUSION))[:-1]).tolist():
            keywords.setdefault(cursors[i].node, i)
        for i in keywords.values():
            yield starts[i + 1], self._included(cursors[i])

    def _annotated_tokens(self, file: int | None, size: int) -> tuple[np.ndarray, Array[Cursor]]:
        """The tokens, with byte offsets in the file as their `raw`, and the cursor of each."""
        clang, unit = self._clang, self._unit.handle
        origin = clang.getLocationForOffset(unit, file, 0)
        whole = Range(origin.manager, origin.options, origin.raw, origin.raw + size)
        first, count = POINTER(Token)(), c_uint()
        clang.tokenize(unit, whole, first, count)
        cursors = (Cursor * count.value)()
        if not count.value:
            return np.empty(0, np.dtype(Token)), cursors
        clang.annotateTokens(unit, first, count, cursors)
        tokens = np.frombuffer(cast(first, POINTER(Token * count.value))[0], np.dtype(Token)).copy()
        clang.disposeTokens(unit, first, count)
        tokens["raw"] -= origin.raw
        return tokens, cursors

    def _describe(self, cursor: Cursor) -> Declaration | None:
        """An instantiation has the location of its template, so both give the same positions."""
        if not (kind := _KINDS.get(cursor.kind)):
            return None
        clang = self._clang
        redeclarations = clang.getCursorDefinition(cursor), cursor, clang.getCanonicalCursor(cursor)
        distinct = {each.node: each for each in redeclarations if each.node}.values()
        positions = tuple(filter(None, map(self._unit.position_of, distinct)))
        if not positions or (kind is Kind.FUNCTION and all(map(self._is_implicit, distinct))):
            return Declaration(self._name(cursor), "", Kind.UNKNOWN, ())
        parent = clang.getCursorSemanticParent(cursor)
        match kind, _KINDS.get(parent.kind):
            case Kind.GLOBAL, Kind.FUNCTION | Kind.METHOD:
                kind = Kind.LOCAL
            case Kind.GLOBAL, Kind.CLASS:
                kind = Kind.FIELD
            case Kind.FUNCTION, Kind.CLASS:
                kind = Kind.METHOD
        return Declaration(self._name(cursor), self._qualifier(parent), kind, positions)

    def _is_implicit(self, function: Cursor) -> bool:
        """Clang declares a builtin at its first use, with no type before the name."""
        start: int = self._clang.getCursorExtent(function).begin
        name: int = self._clang.getCursorLocation(function).raw
        return start == name and not self._clang.isCursorDefinition(function)

    def _name(self, cursor: Cursor) -> str:
        """libclang spells a template's constructor as `Box<T>`, and its name is `Box`."""
        return self._clang.text(self._clang.getCursorSpelling(cursor)).partition("<")[0]

    def _qualifier(self, scope: Cursor) -> str:
        """What precedes a name in this scope, such as `llvm::Value::`."""
        if scope.kind not in _KINDS:
            return ""
        if scope.node not in self._qualifiers:
            outer, name = (
                self._qualifier(self._clang.getCursorSemanticParent(scope)),
                self._name(scope),
            )
            self._qualifiers[scope.node] = f"{outer}{name}::" if name.isidentifier() else outer
        return self._qualifiers[scope.node]

    def _included(self, directive: Cursor) -> Declaration:
        file = self._unit.files.get(self._clang.getIncludedFile(directive))
        name = os.path.basename(self._name(directive))
        return Declaration(name, "", Kind.FILE, ((file.id, 0),) if file else ())
