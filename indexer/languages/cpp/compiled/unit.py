"""One translation unit: parsing it, and the files of the tree that it reaches."""

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from ctypes import c_char_p, c_size_t, c_uint, c_void_p, string_at
from typing import NamedTuple

from indexer.languages.cpp.compiled.answers import Position
from indexer.languages.cpp.compiled.database import Command
from indexer.languages.cpp.compiled.libclang import (
    Cursor,
    CursorVisitor,
    InclusionVisitor,
    Libclang,
    Location,
)
from indexer.languages.cpp.compiled.offsets import Offsets

_RECORD_MACROS = 0x01
_ALIAS, _ALIAS_TEMPLATE = 36, 601  # CXCursorKind
_NEXT_SIBLING = 1  # CXChildVisitResult
_SEVERITY_ERROR = 3
_SHOW_LINE_AND_COLUMN = 0x03
_QUIET = "-w", "-ferror-limit=1", "-fno-spell-checking"


class CompileError(Exception):
    """The message is the compiler's first error."""


class IndexedFile(NamedTuple):
    id: int
    size_in_bytes: int
    offsets: Offsets


class Unit:
    def __init__(
        self, clang: Libclang, handle: c_void_p, directory: str, file_ids: Mapping[str, int]
    ) -> None:
        self.clang = clang
        self.handle = handle
        self.files: dict[int | None, IndexedFile] = {}
        """The unit's files that are in the index, by libclang's handle."""
        included: list[int] = []
        clang.getInclusions(handle, InclusionVisitor(lambda file, *_: included.append(file)), None)
        for file in dict.fromkeys(included):
            path = os.path.join(directory, clang.text(clang.getFileName(file)))
            if (id := file_ids.get(os.path.realpath(path))) is not None:
                size = c_size_t()
                content = string_at(clang.getFileContents(handle, file, size), size.value)
                self.files[file] = IndexedFile(id, len(content), Offsets(content))

    def position_of(self, cursor: Cursor) -> Position | None:
        """Where the declaration's name stands, or None if that is outside the tree."""
        file, offset = c_void_p(), c_uint()
        self.clang.getFileLocation(self._location_of_name(cursor), file, None, None, offset)
        if not (indexed := self.files.get(file.value)):
            return None
        return indexed.id, indexed.offsets.in_text(offset.value)

    def _location_of_name(self, cursor: Cursor) -> Location:
        """Clang places an alias template at its `using`, and the alias inside it at the name."""
        locations: list[Location] = [self.clang.getCursorLocation(cursor)]

        def visit(child: Cursor, *_: object) -> int:
            if child.kind == _ALIAS:
                locations.append(self.clang.getCursorLocation(child))
            return _NEXT_SIBLING

        if cursor.kind == _ALIAS_TEMPLATE:
            self.clang.visitChildren(cursor, CursorVisitor(visit), None)
        return locations[-1]


@contextmanager
def parse(clang: Libclang, command: Command, file_ids: Mapping[str, int]) -> Iterator[Unit]:
    """`file_ids` gives the id of each indexed file by its real path."""
    if command.problem:
        raise CompileError(command.problem)
    if not os.path.isfile(command.file):
        raise CompileError("no such file")
    flags = (*command.flags, *_QUIET, "-working-directory", command.directory)
    attempts = [(f"--target={command.target}", *flags), flags] if command.target else [flags]
    with ExitStack() as cleanup:
        index, handle = clang.createIndex(0, 0), c_void_p()
        cleanup.callback(clang.disposeIndex, index)
        file = os.fsencode(command.file)
        for attempt in attempts:
            words = (c_char_p * len(attempt))(*map(os.fsencode, attempt))
            if not clang.parseTranslationUnit2(
                index, file, words, len(words), None, 0, _RECORD_MACROS, handle
            ):
                break
        else:
            raise CompileError("libclang crashed, or does not know its language or a flag")
        cleanup.callback(clang.disposeTranslationUnit, handle)
        if error := _first_error(clang, handle):
            raise CompileError(error)
        yield Unit(clang, handle, command.directory, file_ids)


def _first_error(clang: Libclang, unit: c_void_p) -> str | None:
    for number in range(clang.getNumDiagnostics(unit)):
        diagnostic = clang.getDiagnostic(unit, number)
        try:
            if clang.getDiagnosticSeverity(diagnostic) >= _SEVERITY_ERROR:
                return clang.text(clang.formatDiagnostic(diagnostic, _SHOW_LINE_AND_COLUMN))
        finally:
            clang.disposeDiagnostic(diagnostic)
    return None
