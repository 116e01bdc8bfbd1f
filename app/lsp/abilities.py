"""The optional parts of the protocol, which only an editor that has declared them is sent."""

from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from lsprotocol import types


@dataclass(frozen=True)
class Abilities:
    markdown: bool = False
    nested_symbols: bool = False
    related_information: bool = False
    all_kinds_in_outline: bool = False
    """An editor that lists its kinds of symbol promises to cope with any other."""
    all_kinds_in_workspace: bool = False


def abilities_of(client: types.ClientCapabilities) -> Abilities:
    def declares(name: str) -> bool:
        return bool(_capability(client, name))

    formats = _capability(client, "text_document.hover.content_format") or []
    return Abilities(
        markdown=types.MarkupKind.Markdown in formats,
        nested_symbols=declares(
            "text_document.document_symbol.hierarchical_document_symbol_support"
        ),
        related_information=declares("text_document.publish_diagnostics.related_information"),
        all_kinds_in_outline=declares("text_document.document_symbol.symbol_kind.value_set"),
        all_kinds_in_workspace=declares("workspace.symbol.symbol_kind.value_set"),
    )


def _capability(client: types.ClientCapabilities, dotted_name: str) -> Any:
    try:
        return attrgetter(dotted_name)(client)
    except AttributeError:  # The editor has left out a group on the way.
        return None
