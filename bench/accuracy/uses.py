"""What libclang says that the identifiers of one file mean."""

from collections.abc import Iterator
from ctypes import byref, c_uint
from dataclasses import dataclass
from enum import Enum
from functools import cache
from itertools import takewhile
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from clang import cindex  # type: ignore[import-untyped, unused-ignore]
from msgspec import Struct

_NO_SINGLE_SYMBOL = {"NAMESPACE", "NAMESPACE_ALIAS", "OVERLOADED_DECL_REF"}
_FUNCTIONS = {"FUNCTION_DECL", "FUNCTION_TEMPLATE", "CXX_METHOD", "CONSTRUCTOR", "DESTRUCTOR"}
_FUNCTIONS |= {"CONVERSION_FUNCTION"}
_PARAMETERS = {"PARM_DECL", "TEMPLATE_TYPE_PARAMETER", "TEMPLATE_NON_TYPE_PARAMETER"}
_BANNER = b"TableGen'erated"
_NEVER_CALL = {";", ",", ")", "]", "}", ".", "::", ":", "?", "#"}
_CLOSERS = {"(": ")", "[": "]"}

CONSTRUCTION = "construction"
"""The kind of a use that stands at the bracket before a constructor's arguments."""


class Position(Struct, frozen=True, array_like=True):
    path: str
    line: int
    column: int
    """From 1, in characters."""


class Maker(Enum):
    """What declares a name."""

    SOURCE = "source"
    MACRO = "macro"
    """An expansion, or a .def or .inc file of the tree that is included inside a declaration."""
    TABLEGEN = "tablegen"


class Use(Struct, frozen=True, array_like=True):
    name: str
    at: Position
    kind: str
    is_local: bool
    declarations: list[Position]
    """Where the tree declares or defines its symbol. It is empty for what TableGen makes."""
    maker: Maker
    qualified_name: str


@dataclass(frozen=True)
class UseReader:
    tree: Path
    generated: tuple[Path, ...]
    """The folders outside the tree that hold what TableGen wrote."""

    def use(self, token: Any, cursor: Any) -> Use | None:
        """Gives None for all but a use of a name that the tree declares or TableGen makes."""
        symbol = cursor.referenced
        if symbol is None or _name(symbol) != token.spelling:
            return None
        return self._use_of(symbol, token, kind_of(symbol))

    def unnamed_use(self, token: Any, cursor: Any) -> Use | None:
        """Gives None for all but an operator or a bracket that calls a function of the tree."""
        symbol, sign = cursor.referenced, token.spelling
        if symbol is None or kind_of(cursor) not in ("CALL_EXPR", "DECL_REF_EXPR"):
            return None
        if symbol.spelling == f"operator{sign}{_CLOSERS.get(sign, '')}":
            kind = "OPERATOR"
        elif kind_of(symbol) == "CONSTRUCTOR" and _opens_arguments(token, cursor):
            kind = CONSTRUCTION
        else:
            return None
        # What the compiler declares by itself has the location of its class.
        is_written = symbol.extent.start != symbol.extent.end and (
            symbol.location != symbol.semantic_parent.location
        )
        return self._use_of(symbol, token, kind) if is_written else None

    def _use_of(self, symbol: Any, token: Any, kind: str) -> Use | None:
        at = self.position(token.location)
        if at is None or kind in _NO_SINGLE_SYMBOL:
            return None
        definition = symbol.get_definition()
        cursors = [each for each in (symbol, symbol.canonical, definition) if each is not None]
        if kind == "CONSTRUCTOR":  # the name in `T(1)` is the class's as much as the constructor's
            cursors.append(symbol.semantic_parent)
        locations = (place for each in cursors for place in _locations(each))
        declarations = list(dict.fromkeys(filter(None, map(self.position, locations))))
        if at in declarations:
            return None
        home = symbol if definition is None else definition
        # A class's forward declaration says nothing of it, but a function's does.
        if self._is_generated(home) and not (kind in _FUNCTIONS and declarations):
            maker, declarations = Maker.TABLEGEN, []
        elif declarations:
            maker = Maker.MACRO if _is_made_by_macro(home, self.tree) else Maker.SOURCE
        else:
            return None
        about = kind.lower(), _is_local(symbol), declarations, maker, _qualified_name(symbol)
        return Use(_name(symbol), at, *about)

    def _is_generated(self, cursor: Any) -> bool:
        """CMake writes some headers there too, but none of them is a .inc or has the banner."""
        if cursor.location.file is None:
            return False
        file = _resolved(cursor.location.file.name)
        if file.is_relative_to(self.tree) or not any(map(file.is_relative_to, self.generated)):
            return False
        return file.suffix == ".inc" or _BANNER in _content(file)[:200]

    def position(self, location: Any) -> Position | None:
        """None outside the tree."""
        if location.file is None:
            return None
        file = _resolved(location.file.name)
        if not file.is_relative_to(self.tree):
            return None
        before = _content(file)[location.offset - location.column + 1 : location.offset]
        column = len(before.decode(errors="replace")) + 1
        return Position(file.relative_to(self.tree).as_posix(), location.line, column)


def may_call(token: Any) -> bool:
    return token.kind == cindex.TokenKind.PUNCTUATION and token.spelling not in _NEVER_CALL


def _opens_arguments(token: Any, call: Any) -> bool:
    """A conversion has no brackets of its own, and bare braces name no class."""
    return token.spelling in ("(", "{") and call.extent.start.offset < token.location.offset


@cache
def _resolved(name: str) -> Path:
    return Path(name).resolve()


_content = cache(Path.read_bytes)


def _locations(cursor: Any) -> Iterator[Any]:
    """Yields the macro's argument that spells the name, if one does, and the macro's use."""
    location, numbers = cursor.location, (c_uint(), c_uint(), c_uint())
    if location.file is not None:
        cindex.conf.lib.clang_getFileLocation(location, None, *map(byref, numbers))
        line, column, offset = (each.value for each in numbers)
        yield SimpleNamespace(file=location.file, line=line, column=column, offset=offset)
        yield location


def _is_made_by_macro(cursor: Any, tree: Path) -> bool:
    location = cursor.location
    if location.file is None or not (file := _resolved(location.file.name)).is_relative_to(tree):
        return False
    name = _name(cursor).encode()
    if name.startswith(b"operator") and not name.decode().isidentifier():
        name = b"operator"  # A space may follow the keyword.
    written = _content(file)[location.offset : location.offset + len(name) + 1]
    if not written.startswith(name) or written[len(name) :].replace(b"_", b"a").isalnum():
        return True
    around = (each.location.file for each in _parents(cursor, "lexical_parent"))
    is_included = any(each and each.name != location.file.name for each in around)
    return is_included and file.suffix in (".def", ".inc")


def _is_local(cursor: Any) -> bool:
    is_variable = kind_of(cursor) in ("VAR_DECL", "UNEXPOSED_DECL")
    is_in_function = kind_of(cursor.semantic_parent) in _FUNCTIONS
    return kind_of(cursor) in _PARAMETERS or (is_variable and is_in_function)


def _qualified_name(cursor: Any) -> str:
    """Leaves out functions, unscoped enums and unnamed scopes. A constructor's is its class's."""
    around = takewhile(
        lambda up: kind_of(up) not in _FUNCTIONS, _parents(cursor, "semantic_parent")
    )
    scopes = (
        _name(each) for each in around if kind_of(each) != "ENUM_DECL" or each.is_scoped_enum()
    )
    names = [*reversed([name for name in scopes if name.isidentifier()]), _name(cursor)]
    return "::".join(names[:-1] if kind_of(cursor) == "CONSTRUCTOR" else names)


def _parents(cursor: Any, link: str) -> Iterator[Any]:
    while kind_of(cursor := getattr(cursor, link)) not in ("", "TRANSLATION_UNIT"):
        yield cursor


def _name(cursor: Any) -> str:
    name = str(cursor.spelling)
    return name if name.startswith("operator") else name.partition("<")[0]


def kind_of(cursor: Any) -> str:
    """The bindings raise for the kinds that they have no name for."""
    try:
        return "" if cursor is None else str(cursor.kind.name)
    except ValueError:
        return "UNEXPOSED_DECL"
