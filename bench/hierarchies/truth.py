"""What libclang says that a translation unit's classes derive from, and its methods override."""

from collections.abc import Iterator
from ctypes import POINTER, byref, c_uint
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from clang import cindex  # type: ignore[import-untyped, unused-ignore]
from msgspec.structs import replace

from bench.accuracy.truth import Oracle
from bench.accuracy.uses import Position, UseReader, kind_of

Pair = tuple[Position, Position]
"""A class or a method, and one that it derives from or overrides, directly or not."""

_CLASSES = ("CLASS_DECL", "STRUCT_DECL")
_METHODS = ("CXX_METHOD", "DESTRUCTOR", "CONVERSION_FUNCTION")


@dataclass
class Truth:
    """Each symbol is known by the position of its name. An instance has that of its template."""

    classes: set[Position] = field(default_factory=set)
    methods: set[Position] = field(default_factory=set)
    """These and the classes are outside templates, and all that they extend is known."""
    virtual_methods: set[Position] = field(default_factory=set)
    derived: set[Pair] = field(default_factory=set)
    overrides: set[Pair] = field(default_factory=set)
    overrides_in_instances: set[Pair] = field(default_factory=set)
    """Those by templates' methods. libclang shows only the ones that are overridden in turn."""


def add_unit(truth: Truth, oracle: Oracle, file: Path) -> bool:
    """Returns False, and adds nothing, if the file does not compile."""
    if not (unit := _parse(oracle, file, "")):
        return False
    position = UseReader(oracle.tree, ()).position
    classes = {at: each for each in _classes(unit.cursor) if (at := position(each.location))}
    if not (asked := _parse(oracle, file, _questions(list(classes.values())))):
        return False
    answers = list(asked.cursor.get_children())[-len(classes) :] if classes else []
    for derived, answer in zip(classes, answers, strict=True):
        bits = answer.underlying_typedef_type.get_canonical().spelling.split(",")
        bases = (base for base, bit in zip(classes, bits, strict=True) if "true" in bit)
        truth.derived.update((derived, base) for base in bases if base != derived)
    truth.classes.update(classes)

    def written(methods: Iterator[Any]) -> Iterator[tuple[Position, Any]]:
        """What the compiler declares by itself has the location of its class."""
        for each in methods:
            if each.location != each.semantic_parent.location and (at := position(each.location)):
                tilde = 1 if kind_of(each) == "DESTRUCTOR" else 0
                yield replace(at, column=at.column + tilde), each

    members = (member for each in classes.values() for member in each.get_children())
    for at, method in written(each for each in members if kind_of(each) in _METHODS):
        truth.methods.add(at)
        if method.is_virtual_method():
            truth.virtual_methods.add(at)
        for base_at, base in written(_overridden(method)):
            truth.overrides.add((at, base_at))
            truth.virtual_methods.add(base_at)
            if _is_instance(base.semantic_parent):
                further = (each for each, _ in written(_overridden(base)) if each != base_at)
                truth.overrides_in_instances.update((base_at, each) for each in further)
    return True


def _parse(oracle: Oracle, file: Path, appended: str) -> Any:
    """Gives None for an error. As in Clang's build, a file finds the headers one folder up."""
    if not cindex.Config.loaded:
        cindex.Config.set_library_file(str(oracle.llvm / "lib/libclang.so"))
    unit = cindex.Index.create().parse(
        str(file),
        [*oracle.arguments(), f"-I{file.parent.parent}", "-fno-access-control", "-w"],
        [(str(file), file.read_bytes() + appended.encode())],
        cindex.TranslationUnit.PARSE_SKIP_FUNCTION_BODIES,
    )
    has_error = any(each.severity >= cindex.Diagnostic.Error for each in unit.diagnostics)
    return None if has_error else unit


def _classes(scope: Any) -> Iterator[Any]:
    """Yields the classes that have a name, a body, and no template."""
    for child in scope.get_children():
        if kind_of(child) in ("NAMESPACE", "LINKAGE_SPEC"):
            yield from _classes(child)
        elif kind_of(child) in _CLASSES and child.is_definition() and not _is_instance(child):
            name = next(
                iter(cindex.TokenGroup.get_tokens(child.translation_unit, _at(child))), None
            )
            if name is not None and name.spelling == child.spelling:
                yield child
                yield from _classes(child)


def _at(cursor: Any) -> Any:
    return cindex.SourceRange.from_locations(cursor.location, cursor.location)


def _is_instance(class_: Any) -> bool:
    return "<" in class_.type.spelling


def _questions(classes: list[Any]) -> str:
    """libclang does not show an instance's bases, so the compiler is asked about each pair."""
    names = [f"struct ::{e.type.spelling.replace('(anonymous namespace)::', '')}" for e in classes]
    tests = ", ".join(f"__is_base_of({name}, Derived)" for name in names)
    lines = [
        "template <bool...> struct LlxrBits;",
        f"template <class Derived> using LlxrBases = LlxrBits<{tests}>;",
        *(f"using LlxrAnswer{n} = LlxrBases<{name}>;" for n, name in enumerate(names)),
    ]
    return "\n" + "\n".join(lines)


def _overridden(method: Any) -> Iterator[Any]:
    """Yields all that it overrides, directly or not. The bindings lack this function."""
    cursors, count = POINTER(cindex.Cursor)(), c_uint()
    cindex.conf.lib.clang_getOverriddenCursors(method, byref(cursors), byref(count))
    for number in range(count.value):
        base = cindex.Cursor.from_buffer_copy(cursors[number])
        base._tu = method.translation_unit
        yield base
        yield from _overridden(base)
