"""LLXR's kinds of symbol, in the protocol's."""

from lsprotocol.types import SymbolKind

from indexer.model.records import Kind

_KINDS = {
    Kind.NAMESPACE: SymbolKind.Namespace,
    Kind.CLASS: SymbolKind.Class,
    Kind.MULTICLASS: SymbolKind.Class,
    Kind.ENUM: SymbolKind.Enum,
    Kind.TYPE: SymbolKind.Struct,
    Kind.FUNCTION: SymbolKind.Function,
    Kind.IFUNC: SymbolKind.Function,
    Kind.METHOD: SymbolKind.Method,
    Kind.MACRO: SymbolKind.Constant,
    Kind.FIELD: SymbolKind.Field,
    Kind.ENUMERATOR: SymbolKind.EnumMember,
    Kind.FILE: SymbolKind.File,
    Kind.RECORD: SymbolKind.Object,
    Kind.UNKNOWN: SymbolKind.Event,  # A pass, in the outline of a log.
}
_IN_FIRST_PROTOCOL = {
    SymbolKind.Struct: SymbolKind.Class,
    SymbolKind.EnumMember: SymbolKind.Constant,
    SymbolKind.Object: SymbolKind.Constant,
    SymbolKind.Event: SymbolKind.Function,
}


def symbol_kind(kind: Kind, *, knows_all: bool = True) -> SymbolKind:
    """An editor that does not know all gets one of the kinds that the protocol began with."""
    found = _KINDS.get(kind, SymbolKind.Variable)
    return found if knows_all else _IN_FIRST_PROTOCOL.get(found, found)
