"""Symbols whose declarations were edited.

A symbol's id follows from its signature, and only the buffer is linked again. So once `f(int)` has
become `f(long)`, the other files still use the symbol that the index has.
"""

from app.errors import NotFoundError
from app.lsp.texts import View
from app.queries.browser import Browser
from app.values.places import SymbolId
from app.values.symbols import SymbolRef
from indexer.model.records import Kind

LOCAL_KINDS = Kind.LOCAL, Kind.PARAMETER, Kind.LABEL
MAX_OVERLOADS = 200


def is_new(symbol: SymbolRef, view: View, indexed: Browser) -> bool:
    """Tells whether the buffer gives its project a symbol that the index lacks."""
    is_in_project = any(view.path.startswith(f"{each.name}/") for each in indexed.status)
    if not view.is_own or not is_in_project or symbol.kind in LOCAL_KINDS:
        return False
    try:
        indexed.symbols.resolve(symbol.id)
    except NotFoundError:
        return True
    return False


def replaced_by(symbol: SymbolRef, view: View, indexed: Browser) -> list[SymbolId]:
    """Gives the symbols of that qualified name which the indexed file has and the buffer lacks."""
    if not indexed.files.is_file(view.path):
        return []
    before, after = (
        each.symbols.named(symbol.name, MAX_OVERLOADS, view.path)
        for each in (indexed, view.browser)
    )
    kept = {each.id for each in after}
    return [e.id for e in before if e.qualified_name == symbol.qualified_name and e.id not in kept]
