"""A card, for an editor that shows Markdown or for one that does not."""

from lsprotocol.types import MarkupContent, MarkupKind
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

_PARSER = MarkdownIt()


def markup(markdown: str, *, shows_markdown: bool) -> MarkupContent:
    if shows_markdown:
        return MarkupContent(MarkupKind.Markdown, markdown)
    return MarkupContent(
        MarkupKind.PlainText, _plain(SyntaxTreeNode(_PARSER.parse(markdown))).strip()
    )


def _plain(node: SyntaxTreeNode) -> str:
    inner = "".join(map(_plain, node.children))
    match node.type:
        case "text" | "code_inline":
            return node.content
        case "fence" | "code_block":
            return f"{node.content}\n"
        case "softbreak" | "hardbreak":
            return "\n"
        case "paragraph":
            return f"{inner}\n\n"
        case "list_item":
            return f"{node.info}{node.markup} {inner}"
        case "link":
            return f"{inner} ({node.attrs['href']})"
    return inner
