"""The part of libclang's C interface that LLXR calls. Only child processes load it.

Clang's Python bindings are tied to one release and spend several calls on each cursor. These
functions and structures are the same from libclang 15 to 22.
"""

import ctypes
import os
import re
from ctypes import POINTER, Structure, c_char_p, c_int, c_size_t, c_uint, c_void_p
from typing import Any

from indexer.processes.child import Failure


class String(Structure):
    _fields_ = (("data", c_void_p), ("flags", c_uint))


class Location(Structure):
    _fields_ = (("manager", c_void_p), ("options", c_void_p), ("raw", c_uint))


class Range(Structure):
    _fields_ = (("manager", c_void_p), ("options", c_void_p), ("begin", c_uint), ("end", c_uint))


class Cursor(Structure):
    _fields_ = (
        *(("kind", c_int), ("extra", c_int)),
        *(("node", c_void_p), ("detail", c_void_p), ("unit", c_void_p)),
    )


class Token(Structure):
    _fields_ = (
        *(("kind", c_uint), ("raw", c_uint), ("length", c_uint), ("unused", c_uint)),
        ("data", c_void_p),
    )


CursorVisitor = ctypes.CFUNCTYPE(c_int, Cursor, Cursor, c_void_p)
InclusionVisitor = ctypes.CFUNCTYPE(None, c_void_p, c_void_p, c_uint, c_void_p)

_UINT_OUT, _HANDLE_OUT = POINTER(c_uint), POINTER(c_void_p)
# Each signature is the result's type, and then the parameters' types.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "annotateTokens": (None, c_void_p, POINTER(Token), c_uint, POINTER(Cursor)),
    "createIndex": (c_void_p, c_int, c_int),
    "disposeDiagnostic": (None, c_void_p),
    "disposeIndex": (None, c_void_p),
    "disposeString": (None, String),
    "disposeTokens": (None, c_void_p, POINTER(Token), c_uint),
    "disposeTranslationUnit": (None, c_void_p),
    "formatDiagnostic": (String, c_void_p, c_uint),
    "getCString": (c_char_p, String),
    "getCanonicalCursor": (Cursor, Cursor),
    "getClangVersion": (String,),
    "getCursorDefinition": (Cursor, Cursor),
    "getCursorExtent": (Range, Cursor),
    "getCursorLocation": (Location, Cursor),
    "getCursorReferenced": (Cursor, Cursor),
    "getCursorSemanticParent": (Cursor, Cursor),
    "getCursorSpelling": (String, Cursor),
    "getDiagnostic": (c_void_p, c_void_p, c_uint),
    "getDiagnosticSeverity": (c_int, c_void_p),
    "getFileContents": (c_void_p, c_void_p, c_void_p, POINTER(c_size_t)),
    "getFileLocation": (None, Location, _HANDLE_OUT, c_void_p, c_void_p, _UINT_OUT),
    "getFileName": (String, c_void_p),
    "getIncludedFile": (c_void_p, Cursor),
    "getInclusions": (None, c_void_p, InclusionVisitor, c_void_p),
    "getLocationForOffset": (Location, c_void_p, c_void_p, c_uint),
    "getNumDiagnostics": (c_uint, c_void_p),
    "isCursorDefinition": (c_uint, Cursor),
    "parseTranslationUnit2": (
        *(c_int, c_void_p, c_char_p, POINTER(c_char_p), c_int),
        *(c_void_p, c_uint, c_uint, _HANDLE_OUT),
    ),
    "tokenize": (None, c_void_p, Range, POINTER(POINTER(Token)), _UINT_OUT),
    "visitChildren": (c_uint, Cursor, CursorVisitor, c_void_p),
}


class Libclang:
    """Has each function above as an attribute, without its prefix `clang_`."""

    def __init__(self, path: str) -> None:
        library = ctypes.CDLL(path)
        for name, (result, *parameters) in _SIGNATURES.items():
            function = library[f"clang_{name}"]
            function.restype, function.argtypes = result, parameters
            setattr(self, name, function)

    def __getattr__(self, name: str) -> Any:
        """This tells mypy that the attributes are made at run time."""
        raise AttributeError(f"clang_{name} has no signature")

    def text(self, string: String) -> str:
        """Converts the string, and disposes of it."""
        content = self.getCString(string) or b""
        self.disposeString(string)
        return os.fsdecode(content)


def version_of(path: str) -> str | Failure:
    try:
        clang = Libclang(path)
    except (OSError, AttributeError) as error:  # It is no library, or it lacks a function.
        return Failure(str(error))
    described = clang.text(clang.getClangVersion())
    number = re.search(r"\d+(\.\d+)+", described)
    return number[0] if number else described
