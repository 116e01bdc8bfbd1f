"""RUN and CHECK lines to HTML. The index has each as one comment, so they are painted apart."""

from app.queries.document import Document
from app.queries.ir.checks import DocumentChecks
from app.queries.project import Project
from app.rendering.code import escaped
from app.rendering.urls import Urls
from indexer.languages.filecheck import Part

_ATTRIBUTES = {
    Part.DIRECTIVE: 'class="directive"',
    Part.NEVER_CHECKED: 'class="directive never" title="No RUN line enables this prefix"',
    Part.WORD: 'class="word"',
    Part.REGEX: 'class="pattern"',
    Part.VARIABLE: 'class="pattern"',
    Part.FUNCTION: "",
}


class Directives:
    def __init__(self, urls: Urls, project: Project, document: Document) -> None:
        self._urls = urls
        self._document = document
        self._file_id = project.file_id(document.file)
        self._checks = document.derived(DocumentChecks)

    def paint(self, line: int) -> str | None:
        """None for any other line."""
        position, end = self._document.lines.extent(line)
        text = self._document.text
        html: list[str] = []
        for first, last, part in self._checks.pieces(position):
            html += escaped(text[position:first]), self._element(first, text[first:last], part)
            position = last
        tail = escaped(text[position:end])
        return f'<span class="c">{"".join(html)}{tail}</span>' if html else None

    def _element(self, start: int, text: str, part: Part) -> str:
        document, checks = self._document, self._checks
        if part is Part.VARIABLE and (variable := checks.variables.get(start)):
            if variable.start == start:
                classes = "no def" if variable.uses else "no def unused"
                href = self._urls.symbol(f"{self._file_id}-{checks.ids[variable]}")
            else:
                classes, href = "no", f"#{document.lines.line_of(variable.start)}"
            return f'<a class="{classes}" href="{href}" data-s="v{variable.start:x}">{text}</a>'
        if part is Part.FUNCTION and (target := checks.function_labelled(text)) is not None:
            line = document.definition_lines[target]
            return f'<a class="nf" href="#{line}" data-s="f{target:x}">{escaped(text)}</a>'
        return f"<span {_ATTRIBUTES[part]}>{escaped(text)}</span>"
