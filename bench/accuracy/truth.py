"""Draws files and identifiers at random, and asks libclang what each identifier means."""

from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from random import Random
from typing import Any

from clang import cindex  # type: ignore[import-untyped, unused-ignore]
from msgspec import Struct, json

FOLDERS = ("llvm/lib", "clang/lib")

_NO_SINGLE_SYMBOL = {"NAMESPACE", "NAMESPACE_ALIAS", "OVERLOADED_DECL_REF"}
_FUNCTIONS = {"FUNCTION_DECL", "FUNCTION_TEMPLATE", "CXX_METHOD", "CONSTRUCTOR", "DESTRUCTOR"}
_FUNCTIONS |= {"CONVERSION_FUNCTION"}
_PARAMETERS = {"PARM_DECL", "TEMPLATE_TYPE_PARAMETER", "TEMPLATE_NON_TYPE_PARAMETER"}


class Position(Struct, frozen=True, array_like=True):
    path: str
    line: int
    column: int
    """From 1, in characters."""


class Use(Struct, frozen=True, array_like=True):
    name: str
    at: Position
    kind: str
    is_local: bool
    declarations: list[Position]
    """Where the symbol that it means is declared or defined. Never empty."""


@dataclass(frozen=True)
class Oracle:
    tree: Path
    llvm: Path
    """An installed LLVM of the tree's version, for libclang and the generated headers."""
    cache: Path | None

    def arguments(self) -> list[str]:
        folders = [self.tree / "llvm/include", self.tree / "clang/include", self.llvm / "include"]
        builtin = sorted(self.llvm.glob("lib/clang/*/include"))
        return ["-std=c++17", *(f"-I{f}" for f in folders), *(f"-isystem{f}" for f in builtin)]

    def sample(self, seed: int, count: int) -> Iterator[tuple[str, list[Use] | None]]:
        """The files in a random order, each with `count` uses, or None if it does not compile."""
        files = sorted(file for folder in FOLDERS for file in (self.tree / folder).rglob("*.cpp"))
        Random(seed).shuffle(files)
        for file in files:
            path = file.relative_to(self.tree).as_posix()
            yield path, self._cached_uses(path, seed, count)

    def _cached_uses(self, path: str, seed: int, count: int) -> list[Use] | None:
        if self.cache is None:
            return self._uses(path, seed, count)
        question = json.encode([path, seed, count, self.arguments()])
        digest = blake2b(question + (self.tree / path).read_bytes(), digest_size=12).hexdigest()
        answer = self.cache / f"{digest}.json"
        if not answer.exists():
            self.cache.mkdir(parents=True, exist_ok=True)
            answer.write_bytes(json.encode(self._uses(path, seed, count)))
        uses: list[Use] | None = json.decode(answer.read_bytes(), type=list[Use] | None)
        return uses

    def _uses(self, path: str, seed: int, count: int) -> list[Use] | None:
        if not cindex.Config.loaded:
            cindex.Config.set_library_file(str(self.llvm / "lib/libclang.so"))
        file = self.tree / path
        with_macros = cindex.TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
        unit = cindex.Index.create().parse(str(file), self.arguments(), options=with_macros)
        if any(each.severity >= cindex.Diagnostic.Error for each in unit.diagnostics):
            return None
        tokens = unit.get_tokens(extent=unit.get_extent(str(file), (0, file.stat().st_size)))
        names = [token for token in tokens if token.kind == cindex.TokenKind.IDENTIFIER]
        Random(f"{seed} {path}").shuffle(names)
        uses = []
        for token in names:
            if use := self._use(token, cindex.Cursor.from_location(unit, token.location)):
                uses.append(use)
                if len(uses) == count:
                    break
        return uses

    def _use(self, token: Any, cursor: Any) -> Use | None:
        symbol = cursor.referenced
        if symbol is None or symbol.spelling.partition("<")[0] != token.spelling:
            return None
        kind, at = _kind(symbol), self._position(token.location)
        cursors = [symbol, symbol.canonical, symbol.get_definition()]
        if kind == "CONSTRUCTOR":  # the name in `T(1)` is the class's as much as the constructor's
            cursors.append(symbol.semantic_parent)
        found = [self._position(each.location) for each in cursors if each is not None]
        declarations = list(dict.fromkeys(filter(None, found)))
        if at is None or found[0] is None or at in declarations or kind in _NO_SINGLE_SYMBOL:
            return None
        is_variable = kind in ("VAR_DECL", "UNEXPOSED_DECL")
        is_local = kind in _PARAMETERS or (
            is_variable and _kind(symbol.semantic_parent) in _FUNCTIONS
        )
        return Use(token.spelling, at, kind.lower(), is_local, declarations)

    def _position(self, location: Any) -> Position | None:
        """None outside the tree."""
        if location.file is None:
            return None
        file = Path(location.file.name).resolve()
        if not file.is_relative_to(self.tree):
            return None
        with file.open("rb") as source:
            source.seek(location.offset - location.column + 1)
            before = source.read(location.column - 1).decode(errors="replace")
        return Position(file.relative_to(self.tree).as_posix(), location.line, len(before) + 1)


def _kind(cursor: Any) -> str:
    """The bindings raise for the kinds that they have no name for."""
    try:
        return "" if cursor is None else str(cursor.kind.name)
    except ValueError:
        return "UNEXPOSED_DECL"
