"""The facade. Pages, the API and the commands ask this, and nothing behind it.

It takes and gives the plain values of `app.values`. A question that cannot be answered raises one
of `app.errors`. A method whose name ends in `_page` gives all that one page shows.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from app.errors import BadQueryError, ChangedFileError, NotFoundError
from app.queries import joins as related
from app.queries.files import editing, folders, outline
from app.queries.files import page as files
from app.queries.files.beside import beside
from app.queries.files.code.chunks import Chunks
from app.queries.files.code.paint import Painter, unpainted
from app.queries.files.control_flow import control_flow
from app.queries.files.edited_lines import drift
from app.queries.findings import listing as findings
from app.queries.findings.triage import triage
from app.queries.history.facade import History
from app.queries.joins import builtins, chains, generated
from app.queries.joins.fields import fields_of
from app.queries.joins.shape_links import matchers_like
from app.queries.search import results, suggest
from app.queries.search.advice import inherited_names
from app.queries.search.facets import count_facets
from app.queries.search.run import Search, Show, lines_matching
from app.queries.search.starting_points import starting_points
from app.queries.symbols import symbol_page, trees
from app.queries.symbols.hover import hover
from app.queries.symbols.lookup import find_symbols, symbols_named
from app.queries.symbols.references import Certainty, references
from app.queries.symbols.resolve import Meaning, symbol_with_id
from app.queries.symbols.subject import Subject
from app.queries.timelines.ir_differences import module_diff
from app.queries.timelines.ir_files import is_ir_text, is_module, is_valid_module
from app.queries.timelines.timeline import Log
from app.queries.workspace.catalog import Catalog
from app.queries.workspace.document import version_of
from app.queries.workspace.paging import Window
from app.queries.workspace.pastes import is_paste
from app.queries.workspace.project import Project
from app.queries.workspace.trees_on_disk import project_at
from app.query_language.hints import hints_for
from app.query_language.parse import parse
from app.query_language.tokens import quoted
from app.query_language.tree import Text
from app.values.chains import ChainPage
from app.values.code import Chunk, Code, Row
from app.values.files import (
    Beside,
    Definition,
    Drift,
    FileInfo,
    FilePage,
    Folder,
    Mark,
    OutlineEntry,
    ProjectInfo,
    Readme,
    Region,
    Token,
)
from app.values.findings import CheckCoverage, FileFinding, FindingFilter, Grouping, Triage
from app.values.graphs import ControlFlow
from app.values.history import ModuleDiff
from app.values.places import Location, Page, SymbolId, Where
from app.values.records import RecordFields
from app.values.search import Facets, FileCount, Hint, Line, Results, SearchPage, Suggestions
from app.values.status import ProjectStatus
from app.values.symbols import (
    Branch,
    ChainRef,
    DefinitionsPage,
    Hover,
    Occurrence,
    Related,
    RelatedPage,
    Resolved,
    SymbolFilter,
    SymbolInfo,
    SymbolPage,
    SymbolRef,
)
from app.values.timeline import Fate, LoggedFunction, Step, TimelinePage
from indexer.model.records import Role
from indexer.store.parts import digest_of

if TYPE_CHECKING:
    from indexer.stages.text_indexer import TextIndexer

Shown = TypeVar("Shown")

MAX_PAINTED_CHARACTERS = 100_000
LIMIT = 100


class Browser:
    """It answers from one generation of some indexes, whatever becomes of their files."""

    def __init__(
        self,
        catalog: Catalog,
        seconds: float = math.inf,
        checkouts: Sequence[Path] = (),
        status: Sequence[ProjectStatus] | None = None,
    ) -> None:
        """`seconds` is the time that each search may take. History comes from the `checkouts`."""
        self.history = History(catalog, checkouts)
        self._catalog = catalog
        self._seconds = seconds
        self.generation = catalog.generation
        self.has_projects = bool(catalog.projects)
        self.status = status or [
            ProjectStatus(e.name, e.index.pending) for e in catalog.projects.values()
        ]

    @staticmethod
    def open(paths: Iterable[Path], seconds: float = math.inf) -> "Browser":
        """Each path is an index or a folder of them."""
        return Browser(Catalog.open(paths), seconds)

    @staticmethod
    def from_text(
        name: str, text: str, indexer: "TextIndexer | None" = None
    ) -> tuple["Browser", str]:
        """A browser for a text that is in no index, and the path to ask it about.

        The name tells the language. The text is analyzed, linked and verified as any file is, by
        default in new child processes. A caller with many texts should keep an indexer.
        """
        from indexer.stages.text_indexer import TextIndexer

        content = text.encode(errors="replace")
        project = Project((indexer or TextIndexer()).index(name, content))
        return Browser(Catalog([project])), project.path_of(project.index.files[0])

    def with_text(self, name: str, text: str, indexer: "TextIndexer") -> tuple["Browser", str]:
        """It is like `from_text`, but the text's names lead into these projects."""
        index = indexer.index(name, text.encode(errors="replace"))
        browser = Browser(self._catalog.with_guest(index), self._seconds)
        return browser, f"{index.project}/{index.files[0].path}"

    @staticmethod
    def is_ir(name: str, text: str) -> bool:
        """Tells whether it is IR, MIR or a log of those, which needs no other file to be read."""
        return is_ir_text(name, text)

    # Projects, folders and files

    def project_at(self, folder: Path) -> str | None:
        """Tells which project a folder on this machine is the tree of."""
        return project_at(self._catalog, folder)

    def projects(self) -> list[ProjectInfo]:
        return [
            ProjectInfo(
                each.name,
                each.index.indexed,
                len(each.index.files),
                each.verification,
                list(each.index.settings.uses),
                each.missing,
                each.checkout.commit,
                len(each.checkout.differing),
            )
            for each in self._catalog.projects.values()
        ]

    def starting_points(self, project: str) -> list[Hint]:
        return starting_points(self._catalog.project(project))

    def counterparts(self, path: str) -> dict[str, str]:
        """Maps each project to the same path there, or to as much of the path as it has."""
        return self._catalog.counterparts(path)

    def folder(self, path: str) -> Folder:
        """The root lists the projects, and a file lists only itself."""
        return folders.list_folder(self._catalog, path)

    def readme(self, folder: Folder) -> Readme | None:
        return folders.readme_of(self._catalog, folder)

    def require_version(self, path: str, version: str) -> None:
        """Raises ChangedFileError unless the file is still what a page showed."""
        project, inner = self._catalog.split(path)
        file = project.index.file_by_path.get(inner)
        if not file or version_of(file) != version:
            raise ChangedFileError(f"{path} has changed since that page was loaded")

    def is_file(self, path: str) -> bool:
        project, inner = self._catalog.split(path)
        return inner in project.index.file_by_path

    def file(self, path: str) -> FileInfo:
        return files.file_info(self._catalog.locate(path)[1])

    def text(self, path: str) -> str:
        return self._catalog.locate(path)[1].text

    def content(self, path: str) -> bytes:
        """The bytes as they were saved."""
        project, document = self._catalog.locate(path)
        return project.index.texts.content(document.file)

    def has_content(self, path: str, content: bytes) -> bool:
        """It is quicker than comparing with `content`."""
        return self._catalog.locate(path)[1].file.digest == digest_of(content)

    def drift(self, path: str, lines: Sequence[str]) -> Drift:
        return drift(self._catalog.locate(path)[1], lines)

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
        return editing.can_rename_in(self._catalog.locate(path)[1])

    def renamed(self, at: Location, name: str) -> list[tuple[Mark, str]]:
        """Gives the edits that rename a value or a label of IR."""
        return editing.renamed(Subject.named(self._catalog, at), name)

    def definitions_in(self, path: str) -> list[Definition]:
        return outline.definitions_in(self._catalog.locate(path)[1])

    def file_page(self, path: str, line: int = 1) -> FilePage:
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

    def valid_module(self, path: str) -> str:
        """Gives the text of a file that is one module, against which LLVM has said nothing."""
        project, document = self._catalog.locate(path)
        if not is_valid_module(project, document):
            raise BadQueryError(f"the file {path} is not one valid module of IR")
        return document.text

    def module_diff(self, old: str, new: str, *, whole: bool = False) -> ModuleDiff | None:
        """It is None unless each file is one module of IR."""
        before, after = self._catalog.locate(old), self._catalog.locate(new)
        are_modules = is_module(before[1]) and is_module(after[1])
        return module_diff(before, after, whole=whole) if are_modules else None

    # Pass logs

    def logged_functions(self, path: str) -> list[LoggedFunction]:
        return self._log(path).functions()

    def logged_function_at(self, path: str, line: int) -> str | None:
        return self._log(path).function_around(line)

    def timeline(
        self, path: str, function: str, cursor: str | None = None, limit: int = LIMIT
    ) -> Page[Step]:
        return self._window(cursor, limit).cut(self._log(path).steps(function))

    def fate(self, path: str, line: int) -> Fate | None:
        """It is None if no instruction is on the line."""
        return self._log(path).fate(line)

    def timeline_page(
        self,
        path: str,
        function: str,
        step: int | None = None,
        line: int | None = None,
        whole: bool | None = None,
    ) -> TimelinePage:
        """`step` is the line of the chosen pass's banner, and `line` that of an instruction."""
        return self._log(path).page(function, step, line, whole)

    # Symbols

    def symbols(
        self, typed: str, only: SymbolFilter, cursor: str | None = None, limit: int = LIMIT
    ) -> Page[SymbolInfo]:
        """Finds symbols by name, prefix, initials or substring, the best first."""
        page = find_symbols(self._catalog, typed, only, self._window(cursor, limit))
        return page.map(lambda symbol: symbol.as_info())

    def symbols_named(self, name: str, limit: int, within: str = "") -> list[SymbolInfo]:
        """Gives the shared symbols of exactly that name, the best first."""
        return [each.as_info() for each in symbols_named(self._catalog, name, limit, within)]

    def resolve(self, where: Where) -> Resolved:
        meaning = self._meaning(where)
        return Resolved(meaning.resolution, [symbol.as_info() for symbol in meaning.symbols])

    def hover(self, where: Where) -> Hover:
        return hover(Subject.named(self._catalog, where))

    def definitions(
        self, where: Where, cursor: str | None = None, limit: int = LIMIT
    ) -> Page[Location]:
        found = self._meaning(where).definitions
        return self._window(cursor, limit).cut(found).map(lambda position: position.location)

    def references(
        self,
        where: Where,
        cursor: str | None = None,
        limit: int = LIMIT,
        *,
        possible: bool = False,
        role: Role | None = None,
        project: str = "",
    ) -> Page[Occurrence]:
        """Where there are candidates, the first is meant. `possible` adds uncertain uses."""
        if project:
            self._catalog.project(project)
        if not (symbol := self._meaning(where).best):
            return Page([], 0)
        certainty = Certainty.CERTAIN | Certainty.POSSIBLE if possible else Certainty.CERTAIN
        window = self._window(cursor, limit)
        uses, total = references(symbol, certainty, window, role, project)
        return window.page([use.as_occurrence() for use in uses], total)

    def goto_undeclared(self, at: Location) -> Location | str:
        """Gives the record that makes an undeclared name, or else a query that finds the name."""
        subject = Subject.named(self._catalog, at)
        for record in generated.declared_by(subject):
            return record.position.location
        token = subject.token
        if not token or (target := token.document.target_at(token.start)) is None:
            raise NotFoundError(f"no name is at line {at.line}, column {at.column} of {at.path}")
        name = token.document.targets[target]
        if builtin := builtins.named(subject.project, name.name):
            return builtin.home.location
        within = f" project:{subject.project.name}" * is_paste(subject.project.name)
        return f"refs:{quoted(name.sigil + name.name)}{within}"

    def tree(self, id: SymbolId, name: str) -> Branch:
        """`name` is a relation of a hierarchy, such as "derived", or "callers" or "callees"."""
        return trees.grow(symbol_with_id(self._catalog, id), name, self.generation)

    def calls(
        self, id: SymbolId, incoming: bool, limit: int = LIMIT
    ) -> Page[tuple[SymbolRef, list[Occurrence]]]:
        """Gives each caller, or each callee, with its calls."""
        return trees.calls(symbol_with_id(self._catalog, id), self._window(None, limit), incoming)

    def symbol_page(
        self,
        id: SymbolId,
        show: str = "",
        role: Role | None = None,
        cursor: str | None = None,
        project: str = "",
    ) -> SymbolPage:
        symbol = symbol_with_id(self._catalog, id)
        return symbol_page.symbol_page(symbol, show, role, self.generation, cursor, project)

    def definitions_page(self, at: Location, cursor: str | None = None) -> DefinitionsPage:
        return symbol_page.definitions_page(self._meaning(at), self.generation, cursor)

    # Joins between languages

    def related(
        self, where: Where, relation: str = "", cursor: str | None = None, limit: int = LIMIT
    ) -> Page[Related]:
        subject = Subject.named(self._catalog, where)
        page = related.joins(subject, self._window(cursor, limit), relation)
        return page.map(lambda join: join.as_value())

    def related_page(self, where: Where, relation: str, cursor: str | None = None) -> RelatedPage:
        subject = Subject.named(self._catalog, where)
        return related.related_page(subject, self._window(cursor, LIMIT), relation)

    def fields(self, where: Where) -> RecordFields | None:
        """Evaluates a TableGen record. A name that is generated from one stands for it."""
        symbol = self._meaning(where).best
        return fields_of(next(iter(generated.records_behind(symbol)), symbol))

    def chains_named(self, name: str) -> list[ChainRef]:
        """Takes the name of an intrinsic, a node or a builtin."""
        return chains.chains_sought(self._catalog, Text(name))

    def intrinsic_page(self, project: str, name: str, target: str = "") -> ChainPage:
        """With a target's name, it has that one alone, in full."""
        return chains.intrinsic_page(self._catalog.project(project), name, target)

    def node_page(self, project: str, opcode: str, target: str = "") -> ChainPage:
        return chains.node_page(self._catalog.project(project), opcode, target)

    # Search

    def search(
        self, query: str, cursor: str | None = None, limit: int = LIMIT, lines_per_file: int = 0
    ) -> Results[Line]:
        """`limit` counts files. 0 lines for each means all."""
        window = self._window(cursor, limit)
        found = self._search(query).page(window, lines_per_file, results.plain_lines)
        return replace(found, hints=self.hints(query) + found.hints)

    def hints(self, query: str) -> list[Hint]:
        """It is empty unless the query probably means something else than was intended."""
        projects = list(self._catalog.projects.values())
        languages = {name for each in projects for name in each.ids_by_language}
        return inherited_names(projects, parse(query)) + hints_for(query, languages)

    def facets(self, query: str) -> Facets:
        return count_facets(self._search(query), self._seconds)

    def matchers(self, query: str) -> Page[list[Row]]:
        """Guesses which `PatternMatch` expressions look for a shape of the query."""
        return matchers_like(self._catalog, parse(query))

    def cursor_before(self, query: str, cursor: str, limit: int) -> str | None:
        """Gives the cursor of the previous page of results. It is None for the first page."""
        window = self._window(cursor, limit)
        place = self._search(query).place_before(window.start, limit)
        return window.cursor(place) if place else None

    def search_and_count(
        self, query: str, skip: int, limit: int, lines_per_file: int
    ) -> tuple[Results[Line], FileCount]:
        """Serves a client that pages by counting files, and wants to know how many match."""
        search = self._search(query)
        found = search.page(Window.first(limit), lines_per_file, results.plain_lines, skip)
        return found, search.count()

    def search_all(self, query: str) -> Iterator[Results[Line]]:
        """Every match, a file at a time, however long it takes."""
        search = Search(self._catalog, parse(query), math.inf)
        yield Results([], False, None, self.hints(query))
        yield from results.all_results(search)

    def search_page(
        self, query: str, cursor: str | None, limit: int, skip: int = 0, context: int = 0
    ) -> SearchPage:
        search, window = self._search(query), self._window(cursor, limit)
        page = results.search_page(self._catalog, search, window, skip, context)
        return replace(page, chains=chains.chains_sought(self._catalog, search.query))

    def lines_matching(
        self, path: str, query: str, cursor: str | None = None, limit: int = LIMIT
    ) -> Page[Line]:
        """`defs:X` and `refs:X` both give every line on which X occurs."""
        return self._lines_matching(path, query, cursor, limit, results.plain_lines)

    def lines_matching_page(
        self, path: str, query: str, cursor: str | None, limit: int
    ) -> Page[Row]:
        return self._lines_matching(path, query, cursor, limit, partial(results.painted_rows, 0))

    def places_meant(self, typed: str) -> list[Location]:
        """Takes a path, or `path:line`. A place's line is 0 if none was given."""
        return suggest.places_meant(self._catalog, typed)

    def suggestions(self, typed: str, limit: int) -> Suggestions:
        return suggest.suggest(self._catalog, typed, limit)

    def completions(
        self, word: str, projects: Sequence[str], limit: int, of_paths: bool = False
    ) -> dict[str, dict[str, int]]:
        """Names or paths, each with its number of files in each project, by default all of them."""
        chosen = [self._catalog.project(name) for name in projects or self._catalog.projects]
        return suggest.completions(chosen, word, limit, of_paths=of_paths)

    # Findings

    def findings(
        self, only: FindingFilter, cursor: str | None = None, limit: int = LIMIT
    ) -> Page[FileFinding]:
        """The unexpected first, and otherwise in order of path and line."""
        page = self._window(cursor, limit).cut(findings.list_findings(self._catalog, only))
        return page.map(lambda found: found.as_value())

    def findings_page(
        self, only: FindingFilter, by: Grouping = Grouping.MESSAGE, cursor: str | None = None
    ) -> Triage:
        return triage(self._catalog, only, by, cursor)

    def check_coverage(self) -> list[CheckCoverage]:
        """Only projects that hold the verifier's source are listed."""
        coverages = map(findings.check_coverage, self._catalog.projects.values())
        return [each for each in coverages if each.total]

    def _log(self, path: str) -> Log:
        return Log(*self._catalog.locate(path))

    def _window(self, cursor: str | None, limit: int) -> Window:
        return Window.at(self.generation, cursor, limit)

    def _meaning(self, where: Where) -> Meaning:
        subject = Subject.named(self._catalog, where)
        if subject.folder is not None:
            raise NotFoundError("the path is that of a folder")
        return subject.meaning

    def _search(self, query: str) -> Search:
        return Search(self._catalog, parse(query), self._seconds)

    def _lines_matching(
        self, path: str, query: str, cursor: str | None, limit: int, show: Show[Shown]
    ) -> Page[Shown]:
        project, document = self._catalog.locate(path)
        matches, truncated = lines_matching(project, document, parse(query), self._seconds)
        window = self._window(cursor, limit)
        lines = matches.lines(slice(window.start, window.stop))
        return window.page(show(project, document, lines), len(matches), truncated)
