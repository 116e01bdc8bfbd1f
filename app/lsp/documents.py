"""What is told within one document: hovers, highlights, its outline, its folds and renaming."""

from collections.abc import Callable
from dataclasses import dataclass

from lsprotocol import types

from app.lsp.kinds import symbol_kind
from app.lsp.markup import markup
from app.lsp.texts import MAX_COLUMN, View
from app.lsp.workspace import Workspace
from app.rendering.cards import card_markdown
from app.values.files import MAX_OUTLINE, Mark
from app.values.places import Location
from indexer.errors import UserError
from indexer.model.records import Role

AtPosition = types.TextDocumentPositionParams

_WRITING = Role.DEFINITION, Role.WRITE


def _range(view: View, mark: Mark) -> types.Range | None:
    return view.range_of(mark.line, mark.column, mark.length)


@dataclass(frozen=True)
class Documents:
    workspace: Workspace
    warn: Callable[[str], None]

    def _view(self, document: types.TextDocumentIdentifier) -> View | None:
        return next(self.workspace.views(document.uri), None)

    def _asked(self, params: AtPosition | types.RenameParams) -> tuple[View, Location] | None:
        view = self._view(params.text_document)
        at = view.location_of(params.position) if view else None
        return (view, at) if view and at else None

    def hover(self, params: AtPosition) -> types.Hover | None:
        if not (asked := self._asked(params)):
            return None
        view, at = asked
        text, token = (
            card_markdown(view.browser.symbols.hover(at), view.path),
            view.browser.files.token(at),
        )
        content = markup(text, shows_markdown=self.workspace.abilities.markdown)
        return types.Hover(content, _range(view, token) if token else None) if text else None

    def highlights(self, params: AtPosition) -> list[types.DocumentHighlight]:
        if not (asked := self._asked(params)):
            return []
        view, kinds = asked[0], types.DocumentHighlightKind
        return [
            types.DocumentHighlight(found, kinds.Write if mark.role in _WRITING else kinds.Read)
            for mark in view.browser.files.marks(asked[1])
            if (found := _range(view, mark))
        ]

    def outline(
        self, params: types.DocumentSymbolParams
    ) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
        view = self._view(params.text_document)
        symbols = self._symbols(view) if view else []
        if self.workspace.abilities.nested_symbols:
            return symbols
        uri = params.text_document.uri
        return [
            types.SymbolInformation(
                types.Location(uri, each.range),
                each.name,
                each.kind,
                container_name=each.detail or None,
            )
            for each in symbols
        ]

    def _symbols(self, view: View) -> list[types.DocumentSymbol]:
        knows_all = self.workspace.abilities.all_kinds_in_outline
        entries, symbols = view.browser.files.outline(view.path), []
        if len(entries) >= MAX_OUTLINE:
            self.warn(f"LLXR's outline has only the first {MAX_OUTLINE:,} entries.")
        ends = {
            each.first: each.last for each in view.browser.files.regions(view.path) if each.function
        }
        for entry in entries:
            if own := view.range_of(entry.line, 1, MAX_COLUMN):
                last = view.range_of(ends.get(entry.line, entry.line), 1, MAX_COLUMN) or own
                kind = symbol_kind(entry.kind, knows_all=knows_all)
                about = kind, types.Range(own.start, last.end), own
                detail = entry.qualifier.strip() if entry.qualifier != entry.sigil else None
                symbols.append(
                    types.DocumentSymbol(entry.sigil + entry.name or "?", *about, detail)
                )
        return symbols

    def folds(self, params: types.FoldingRangeParams) -> list[types.FoldingRange]:
        if not (view := self._view(params.text_document)):
            return []
        folds = []
        for region in view.browser.files.regions(view.path):
            first, last = view.line_here(region.first), view.line_here(region.last)
            if first is not None and last is not None and first < last:
                kind = types.FoldingRangeKind.Comment if region.is_comment else None
                folds.append(types.FoldingRange(first, last, kind=kind))
        return folds

    def prepare_rename(self, params: AtPosition) -> types.Range | None:
        asked = self._asked(params)
        if (
            not asked
            or not self._can_rename(asked[0])
            or not asked[0].browser.files.marks(asked[1])
        ):
            return None
        token = asked[0].browser.files.token(asked[1])
        return _range(asked[0], token) if token else None

    def rename(self, params: types.RenameParams) -> types.WorkspaceEdit:
        if not (asked := self._asked(params)) or not self._can_rename(asked[0]):
            raise UserError("names can be changed only in a module of IR")
        view, edits = asked[0], []
        for mark, text in view.browser.files.renamed(asked[1], params.new_name):
            if not (found := _range(view, mark)):
                raise UserError(f"line {mark.line} has characters that LLXR reads otherwise")
            edits.append(types.TextEdit(found, text))
        return types.WorkspaceEdit({view.uri: edits})

    @staticmethod
    def _can_rename(view: View) -> bool:
        return view.is_own and view.browser.files.can_rename_in(view.path)
