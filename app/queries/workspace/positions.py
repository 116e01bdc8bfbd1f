"""A point and a range in an indexed file."""

from dataclasses import dataclass

from app.queries.workspace.document import Document
from app.queries.workspace.project import Project
from app.values.places import Location
from indexer.model.records import Role
from indexer.store.parts import File


@dataclass(frozen=True)
class Position:
    """It does not keep its file in memory."""

    project: Project
    file: File
    line: int
    column: int

    @staticmethod
    def of_offset(project: Project, document: Document, offset: int) -> "Position":
        return Position(project, document.file, *document.lines.position(offset))

    @property
    def location(self) -> Location:
        return Location(self.project.path_of(self.file), self.line, self.column)

    @property
    def document(self) -> Document:
        return self.project.document(self.file)

    @property
    def offset(self) -> int:
        return self.document.lines.extent(self.line)[0] + self.column - 1


@dataclass(frozen=True)
class TextRange:
    project: Project
    document: Document
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]

    @property
    def position(self) -> Position:
        return Position.of_offset(self.project, self.document, self.start)

    @property
    def role(self) -> Role:
        span = self.document.spans.at(self.start)
        return Role.TEXT if span is None else Role(self.document.spans.role[span])

    @property
    def scope(self) -> str | None:
        """The qualified name of the function around it."""
        return self.document.scope_name(self.document.scope_at(self.start))
