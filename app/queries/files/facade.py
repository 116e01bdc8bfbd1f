"""The part of the facade that knows folders and files."""

from collections.abc import Iterator, Sequence

from app.errors import ChangedFileError
from app.queries.files import editing, folders, outline
from app.queries.files import page as files
from app.queries.files.beside import beside
from app.queries.files.code.chunks import Chunks
from app.queries.files.code.paint import Painter, unpainted
from app.queries.files.control_flow import control_flow
from app.queries.files.same_lines import same_lines
from app.queries.symbols.subject import Subject
from app.queries.workspace.catalog import Catalog
from app.queries.workspace.document import version_of
from app.values.caveats import passing_on_caveats
from app.values.code import Chunk, Code
from app.values.files import (
    Beside,
    Definition,
    FileInfo,
    FilePage,
    Folder,
    Mark,
    OutlineEntry,
    Readme,
    Region,
    Token,
)
from app.values.graphs import ControlFlow
from app.values.places import Location
from indexer.store.parts import digest_of

MAX_PAINTED_CHARACTERS = 100_000


@passing_on_caveats
class Files:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def folder(self, path: str) -> Folder:
        """The root lists the projects, and a file lists only itself."""
        return folders.list_folder(self._catalog, path)

    def paths_in(self, project: str) -> list[str]:
        """Gives those of all the project's files, in order."""
        own = self._catalog.project(project)
        return [own.path_of(file) for file in own.index.files]

    def readme(self, folder: Folder) -> Readme | None:
        return folders.readme_of(self._catalog, folder)

    def require_version(self, path: str, version: str) -> None:
        """Raises ChangedFileError unless the file is still what a page showed."""
        project, inner = self._catalog.split(path)
        file = project.index.file_by_path.get(inner)
        if not file or version_of(file) != version:
            raise ChangedFileError(f"{path} has changed since that page was loaded")

    def has(self, path: str) -> bool:
        """It takes a folder too."""
        project, inner = self._catalog.split(path)
        return not inner or project.has(inner)

    def is_file(self, path: str) -> bool:
        project, inner = self._catalog.split(path)
        return inner in project.index.file_by_path

    def is_fragment(self, path: str) -> bool:
        """Tells whether its includers decide what it declares, as with a .def file."""
        document = self._catalog.stored(path)[1]
        return document.language.is_fragment(document.file.path)

    def is_provisional(self, path: str) -> bool:
        """Tells whether the index has yet to link the file, so that it only knows its own names."""
        return self._catalog.stored(path)[1].awaits_links

    def info(self, path: str) -> FileInfo:
        return files.file_info(self._catalog.stored(path)[1])

    def text(self, path: str) -> str:
        return self._catalog.stored(path)[1].text

    def text_of_lines(self, path: str, first: int, last: int) -> str:
        """Each line ends in a newline. Those past the file's end are left out."""
        document = self._catalog.stored(path)[1]
        numbers = range(first, min(last, document.lines.count) + 1)
        return "".join(f"{document.line_text(number)}\n" for number in numbers)

    def content(self, path: str) -> bytes:
        """The bytes as they were saved."""
        project, document = self._catalog.stored(path)
        return project.index.texts.content(document.file)

    def has_content(self, path: str, content: bytes) -> bool:
        """It is quicker than comparing with `content`."""
        return self._catalog.stored(path)[1].file.digest == digest_of(content)

    def same_lines(self, path: str, lines: Sequence[str]) -> dict[int, int]:
        """Maps each of the lines whose code is unchanged to the file's. Both count from 0."""
        return same_lines(self._catalog.stored(path)[1], lines)

    def tokens(self, path: str) -> Iterator[Token]:
        return files.tokens(self._catalog.locate(path)[1])

    def outline(self, path: str) -> list[OutlineEntry]:
        document = self._catalog.locate(path)[1]
        return outline.outline(document, range(1, document.lines.count + 1))

    def regions(self, path: str) -> list[Region]:
        return editing.regions(self._catalog.locate(path)[1])

    def token(self, at: Location) -> Mark | None:
        return editing.token_mark(self._catalog.locate(at.path)[1], at)

    def marks(self, at: Location) -> list[Mark]:
        """Gives the places in the same file that have the symbol at the position."""
        return editing.marks(Subject.named(self._catalog, at))

    def can_rename_in(self, path: str) -> bool:
        return self._catalog.locate(path)[1].syntax.can_rename

    def renamed(self, at: Location, name: str) -> list[tuple[Mark, str]]:
        """Gives the edits that rename a value or a label of IR."""
        return editing.renamed(Subject.named(self._catalog, at), name)

    def definitions_in(self, path: str) -> list[Definition]:
        return outline.definitions_in(self._catalog.locate(path)[1])

    def page(self, path: str, line: int = 1) -> FilePage:
        return files.file_page(*self._catalog.locate(path), line)

    def chunk(self, path: str, first_line: int) -> Chunk:
        return Chunks(*self._catalog.locate(path)).painted(first_line)

    def code(self, path: str, start: int, end: int) -> Code:
        """Between two offsets. A range that is too long comes without its tokens."""
        project, document = self._catalog.locate(path)
        end = min(end, len(document.text))
        if not 0 < end - start <= MAX_PAINTED_CHARACTERS:
            return unpainted(document, start, end)
        return Painter(project, document, [(start, end)]).paint(start, end)

    def beside(self, path: str, source: str | None = None, line: int = 0) -> Beside:
        return beside(*self._catalog.locate(path), source, line)

    def control_flow(self, path: str, line: int, function: str = "") -> ControlFlow:
        project, document = self._catalog.locate(path)
        return control_flow(document, line, project.findings.get(document.file, []), function)
