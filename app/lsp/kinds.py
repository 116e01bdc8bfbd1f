"""LLXR's kinds of symbol, in the protocol's."""

from lsprotocol.types import SymbolKind

from indexer.model import Kind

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


def symbol_kind(kind: Kind) -> SymbolKind:
    return _KINDS.get(kind, SymbolKind.Variable)
