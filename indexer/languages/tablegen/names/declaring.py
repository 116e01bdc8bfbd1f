"""Builds the declarations that a generated header would hold, as the C++ linker reads them."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from msgspec import msgpack
from msgspec.structs import replace

from indexer.languages.cpp import analysis as cpp
from indexer.languages.cpp.link.entities import Place, Scope, key_of
from indexer.languages.cpp.link.members import home_of
from indexer.languages.cpp.records import NO_TREE, Declaration, Frame, Op, Trait
from indexer.model.records import Declared, Generated, Kind

_decode = msgpack.Decoder(list[Declaration]).decode
_BOOL = Op.BUILTIN, "bool"


class Name(NamedTuple):
    name: str
    declaration: Declaration


class Where(NamedTuple):
    """The scope in which generated text is included."""

    context: str
    includer: str = ""
    """The file that includes it, where that matters: its private names are that file's."""

    def inside(self, class_name: str) -> "Where":
        return Where(self.context + Frame.CLASS + class_name, self.includer)

    def enumerator(self, name: str, enum: str = "") -> Name:
        return Name(name, _declaration(self, Kind.ENUMERATOR, enum))

    def variable(self, name: str, type_: str) -> Name:
        return Name(name, _declaration(self, Kind.GLOBAL, type_))

    def flag(self, name: str) -> Name:
        """Declares `bool name;` in a class."""
        return Name(name, Declaration(Kind.FIELD, self.context, Trait.DEFINED, _BOOL))

    def test(self, name: str) -> Name:
        """Declares `bool name() const` in a class."""
        traits = Trait.DEFINED | Trait.CONST
        return Name(name, Declaration(Kind.METHOD, self.context, traits, _BOOL, " const"))

    def code(self, text: str) -> Iterator[Name]:
        """Yields what the C++ text defines. It is slower than the methods above."""
        for name, export in cpp.analyze(text, "cpp").exports.items():
            for each in _decode(export) if name.isidentifier() else ():
                context = self.context + each.context
                yield Name(name, replace(each, context=context, includer=self.includer))

    def methods(self, class_name: str, text: str) -> Iterator[Name]:
        """Yields the methods that the text adds to a class. They may return the unknown `RetTy`."""
        names = self.code(f"template <class RetTy> struct {class_name} {{ {text} }};")
        return (each for each in names if each.declaration.kind is Kind.METHOD)


def namespace(*names: str) -> Where:
    """An empty name is passed over, and `a::b` counts as two."""
    parts = (part for name in names for part in name.split("::") if part)
    return Where("".join(Frame.NAMESPACE + part for part in parts))


@lru_cache(maxsize=1024)
def _declaration(where: Where, kind: Kind, type_: str) -> Declaration:
    tree = (Op.TYPE, type_) if type_ else NO_TREE
    return Declaration(kind, where.context, Trait.DEFINED, tree, includer=where.includer)


def namespaces_of(context: str) -> Iterator[Name]:
    outer = ""
    for frame in context.split(Frame.SEPARATOR)[1:]:
        if Frame.SEPARATOR + frame[0] != Frame.NAMESPACE:
            break
        yield Name(frame[1:], Declaration(Kind.NAMESPACE, outer, Trait.DEFINED))
        outer += Frame.SEPARATOR + frame


@lru_cache(maxsize=1024)
def _place(context: str, path: str) -> Place:
    frames = context.split(Frame.SEPARATOR)[1:]
    prefix = "".join(f"{frame[1:]}::" for frame in frames if frame[1:])
    scope = Scope(is_class=Frame.CLASS in context, prefix=prefix)
    return Place(path, (scope,), path if Frame.ANONYMOUS in context else "")


def symbol_of(path: str, name: str, declaration: Declaration) -> Generated:
    """It has the key that the C++ linker gives to the same declaration."""
    place = _place(declaration.context, declaration.includer or path)
    owner, kind = place.scopes[0], declaration.kind
    key = key_of(owner, name, kind, declaration.signature, home_of(place.path, declaration, place))
    return Generated(name, key, Declared(owner.prefix, kind))
