"""The edits that give a value or a block another name."""

import re
from collections.abc import Iterator

import numpy as np

from indexer.errors import UserError
from indexer.model.records import Analyzed, Kind, Role, Target

_PLAIN = re.compile(r"[-a-zA-Z$._][-a-zA-Z$._0-9]*")
_LOCALS = Kind.LOCAL, Kind.PARAMETER, Kind.LABEL
_GLOBALS = Kind.FUNCTION, Kind.GLOBAL, Kind.ALIAS, Kind.IFUNC

Edit = tuple[int, int, str]
"""A start, an end, and the text to put between them."""


def renaming(file: Analyzed, number: int, typed: str) -> list[Edit]:
    """A numbered value that gets a name leaves a gap, so the later numbers move up."""
    target = file.targets[number]
    name = typed.strip().removeprefix(target.sigil).removesuffix(":").strip('"')
    _require_free(file, target, name)
    edits = list(_respelled(file, number, name))
    if _is_numbered(file, number):
        if target.kind in _GLOBALS:
            raise UserError("a numbered global cannot be renamed")
        own = int(target.name)
        numbered = {n: int(file.targets[n].name) for n in _numbered_beside(file, target)}
        gap = own - max((each for each in numbered.values() if each < own), default=-1)
        later = ((n, each - gap) for n, each in numbered.items() if each > own)
        edits += (edit for n, new in later for edit in _respelled(file, n, new))
    return sorted(edits)


def _require_free(file: Analyzed, target: Target, name: str) -> None:
    if target.kind not in (*_LOCALS, *_GLOBALS) or (target.sigil + target.name)[:6] == "@llvm.":
        raise UserError("only a value or a label can be renamed")
    if target.kind in _GLOBALS and name.startswith("llvm."):
        raise UserError("a name that starts with llvm. is an intrinsic's")
    if not name or name.isdigit() or not name.isprintable() or '"' in name or "\\" in name:
        raise UserError("a name must be no number, and have no quote and no backslash")
    for other in file.targets:
        is_beside = other.scope == target.scope and other.kind is not Kind.TYPE
        if is_beside and (other.sigil, other.name) == (target.sigil, name) and other != target:
            raise UserError(f"{target.sigil}{name} is taken")
        if other.kind is Kind.COMDAT and other.name == target.name and target.kind in _GLOBALS:
            raise UserError(f"@{target.name} shares its name with a comdat")


def _spans_of(file: Analyzed, number: int) -> list[tuple[int, int, int]]:
    own = np.flatnonzero(file.spans.target == number)
    columns = (each[own].tolist() for each in (file.spans.start, file.spans.end, file.spans.role))
    return list(zip(*columns, strict=True))


def _is_numbered(file: Analyzed, number: int) -> bool:
    """`%"7"` is a name."""
    is_digits = file.targets[number].name.isascii() and file.targets[number].name.isdigit()
    return is_digits and all('"' not in file.text[a:b] for a, b, _ in _spans_of(file, number))


def _numbered_beside(file: Analyzed, target: Target) -> Iterator[int]:
    for number, other in enumerate(file.targets):
        if other.scope == target.scope and other.kind in _LOCALS and _is_numbered(file, number):
            yield number


def _respelled(file: Analyzed, number: int, name: str | int) -> Iterator[Edit]:
    spelling = str(name) if isinstance(name, int) or _PLAIN.fullmatch(name) else f'"{name}"'
    for start, end, role in _spans_of(file, number):
        if start < end:
            yield start + (file.text[start] in "%@"), end, spelling
        elif role == Role.DEFINITION and isinstance(name, str):
            raise UserError("its definition has no written name: write one there first")
