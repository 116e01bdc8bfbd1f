"""Code to HTML: colour and links in one pass."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from html import escape
from itertools import pairwise

from markupsafe import Markup
from pygments.token import STANDARD_TYPES

from app.rendering.prose import tone
from app.rendering.urls import Urls
from app.values.code import Action, Annotation, Code, Destination, Range, Row, TokenStyle
from app.values.history import DiffLine
from indexer.languages.plain import TOKEN_OF_STYLE
from indexer.model.records import STYLE_OF_KIND, Kind, Style

CLASS_OF_STYLE = {style: STANDARD_TYPES[token] for style, token in TOKEN_OF_STYLE.items()} | {
    Style.DIRECTIVE: "directive",
    Style.DISABLED_DIRECTIVE: "directive never",
    Style.ARGUMENT: "word",
    Style.PATTERN: "pattern",
}
NAME_COLOURS = 6
_TITLE_OF_STYLE = {Style.DISABLED_DIRECTIVE: ' title="No RUN line enables this prefix"'}
_CLASS_OF_ACTION = {
    Action.JUMP: "",
    Action.CHOOSE: " several",
    Action.DESCRIBE: "",
    Action.DESCRIBE_UNUSED: " unused",
    Action.SEARCH: " unknown",
    Action.JUMP_TO_TESTED: " tested",
    Action.LIST_TESTED: " tested several",
    Action.JUMP_TO_GUESSED: " guessed",
}


def class_of_kind(kind: Kind) -> str:
    return CLASS_OF_STYLE[STYLE_OF_KIND.get(kind, Style.NAME)]


class CodeHtml:
    def __init__(self, urls: Urls, page: str | None = None) -> None:
        """`page` is the path of the file whose lines are the page's anchors."""
        self._urls = urls
        self._page = page
        self._tags: dict[TokenStyle, tuple[str, str]] = {}

    def whole(self, code: Code) -> Markup:
        return Markup(self.part(code, code.offset, code.end))

    def part(self, code: Code, start: int, end: int) -> str:
        """No element runs over a line end, so the result can be split into lines."""
        first, stop = bisect_right(code.ends, start), bisect_left(code.starts, end)
        edges = [start, *[0] * (2 * (stop - first)), end]
        edges[1:-1:2], edges[2:-1:2] = code.starts[first:stop], code.ends[first:stop]
        edges[1], edges[-2] = max(edges[1], start), min(edges[-2], end)
        pieces = _escaped_pieces(code, edges)
        known, make = self._tags.get, self._make_tags
        tags = [known(style) or make(style) for style in code.styles[first:stop]]
        pieces[1::2] = [
            f"{opening}{token}{closing}"
            if "\n" not in token
            else opening + token.replace("\n", f"{closing}\n{opening}") + closing
            for token, (opening, closing) in zip(pieces[1::2], tags, strict=True)
        ]
        return "".join(pieces)

    def marked(
        self, code: Code, extent: Range, bold: Sequence[Range], annotation: Annotation | None
    ) -> str:
        """Renders part of one line, with its findings underlined. `bold` must be in order."""
        start, end = extent
        bold = bold[bisect_left(bold, (start,)) : bisect_left(bold, (end,))]
        underlines = _underlines(annotation) if annotation else []
        ranges = [*bold, *((first, last) for first, last, _ in underlines)]
        edges = {edge for each in ranges for edge in each if start < edge < end}
        pieces = []
        for first, last in pairwise(sorted({start, end, *edges})):
            html = self.part(code, first, last)
            if name := next((name for a, b, name in underlines if a <= first < b), None):
                html = f'<u class="{name}">{html}</u>'
            pieces.append(f"<b>{html}</b>" if any(a <= first < b for a, b in bold) else html)
        return "".join(pieces)

    def row(self, row: Row) -> Markup:
        """A button stands for each part of the line that is cut away."""
        position, line_end = row.extent
        pieces = []
        for code in row.pieces:
            if position < code.offset:
                pieces.append(_cut(position, code.offset))
            pieces.append(self._piece(row, code))
            position = code.end
        if position < line_end:
            pieces.append(_cut(position, line_end))
        return Markup("".join(pieces))

    def _piece(self, row: Row, code: Code) -> str:
        """In the match of a shape it is the operands that stand out, each in its name's colour."""
        if not row.in_shape:
            return self.marked(code, (code.offset, code.end), row.matches, row.annotation)
        pieces, position = list[str](), code.offset
        for name, number, (start, end) in sorted(row.in_shape.names, key=lambda each: each[2]):
            start, end = max(start, position), min(end, code.end)
            if start < end:
                opening = f'<mark class="name-{number % NAME_COLOURS}" data-name="{escape(name)}">'
                before, own = (
                    self.marked(code, e, [], row.annotation)
                    for e in ((position, start), (start, end))
                )
                pieces += before, opening, own, "</mark>"
                position = end
        return "".join(pieces) + self.marked(code, (position, code.end), [], row.annotation)

    def changed(self, line: DiffLine) -> Markup:
        html = self.marked(line.code, (line.code.offset, line.code.end), line.changed, None)
        return Markup(html + "…" * line.is_cut)

    def _make_tags(self, style: TokenStyle) -> tuple[str, str]:
        classes = CLASS_OF_STYLE[style.colour]
        if style.destination is None:
            tags = f'<span class="{classes}"{_TITLE_OF_STYLE.get(style.colour, "")}>', "</span>"
        else:
            classes += _CLASS_OF_ACTION[style.destination.action] + " def" * style.is_definition
            href = self._href(style.destination)
            tags = f'<a class="{classes}" href="{href}" data-s="{style.identity:x}">', "</a>"
        self._tags[style] = tags
        return tags

    def _href(self, to: Destination) -> str:
        if to.symbol_id:
            return self._urls.symbol(to.symbol_id)
        if to.revision:
            return self._urls.to("xref", to.path, r=to.revision)
        if to.name:
            return self._urls.to(
                "search", q=f"defs:{to.name}" if to.action is Action.CHOOSE else to.name
            )
        if to.action in (Action.JUMP, Action.JUMP_TO_TESTED, Action.JUMP_TO_GUESSED):
            is_here = to.path == self._page
            return f"#{to.line}" if is_here else self._urls.xref(to.path, to.line)
        if to.action is Action.LIST_TESTED:
            at = {"path": to.path, "line": to.line, "column": to.column}
            return escape(self._urls.to("related", relation="tests", **at))
        route = "definitions" if to.action is Action.CHOOSE else "goto"
        return f"{self._urls.to(route, to.path)}?line={to.line}&amp;column={to.column}"


def _escaped_pieces(code: Code, edges: list[int]) -> list[str]:
    """The text between each two edges. It is escaped all at once, which is several times faster."""
    start = edges[0]
    # A browser drops a NUL, which would shift the columns after it. NUL can then separate pieces.
    text = code.text[start - code.offset : edges[-1] - code.offset].replace("\0", "\ufffd")
    pieces = [text[first - start : last - start] for first, last in pairwise(edges)]
    return escape("\0".join(pieces), quote=False).split("\0")


def _underlines(annotation: Annotation) -> list[tuple[int, int, str]]:
    """The start, the end and the class of each."""
    origin, findings = annotation.offset - 1, (each.finding for each in annotation.findings)
    return [(origin + f.column, origin + f.column + f.length, tone(f)) for f in findings]


def _cut(start: int, end: int) -> str:
    return (
        f'<button class="cut" data-start="{start}" data-end="{end}"'
        f' title="Show {end - start:,} more characters">…</button>'
    )
