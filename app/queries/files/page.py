"""The page of a file."""

from collections.abc import Iterator

from app.queries.files import outline
from app.queries.files.code.annotations import Annotations
from app.queries.files.code.chunks import Chunks
from app.queries.files.code.pagination import pagination
from app.queries.joins.debug_sources import has_source
from app.queries.timelines.ir_files import is_valid_module, log_in
from app.queries.workspace.document import Document, version_of
from app.queries.workspace.pastes import predates_notes
from app.queries.workspace.project import Project
from app.values.files import FileInfo, FilePage, Listing, Part, Token
from indexer.languages.syntax import Fold
from indexer.model.records import NOWHERE, Role, Style
from indexer.registry import BINARY


def file_info(document: Document) -> FileInfo:
    file, language = document.file, document.language
    about = document.path, version_of(file), language.name, file.size, file.lines, file.problem
    folds = language.syntax.FOLDS + (Fold.REPEATS,) * bool(document.repeats)
    return FileInfo(*about, language is BINARY, folds, language.syntax.HAS_CONTROL_FLOW)


def file_page(project: Project, document: Document, line: int) -> FilePage:
    """If the file is shown in parts, the line picks the part."""
    part = pagination(document).part_with(line)
    shown, is_log = range(part.first, part.last + 1), bool(log_in(document))
    return FilePage(
        listing(project, document, part),
        part,
        list(pagination(document).parts),
        list(project.findings.get(document.file, ())),
        Annotations(project, document).on(1),
        outline.outline(document, shown),
        outline.function_lines(document, shown),
        not is_log and has_source(project, document),
        is_log,
        is_valid_module(project, document),
        document.awaits_verdict,
        predates_notes(project.index),
    )


def listing(project: Project, document: Document, part: Part) -> Listing:
    return Listing(file_info(document), Chunks(project, document).of(part))


def tokens(document: Document) -> Iterator[Token]:
    spans = document.index.analyses.spans(document.file)
    columns = spans.start, spans.end, spans.style, spans.role, spans.target
    for start, end, style, role, number in zip(*(each.tolist() for each in columns), strict=True):
        target = None if number == NOWHERE else (number, document.targets[number])
        written = *document.lines.position(start), document.text[start:end]
        yield Token(*written, Style(style), Role(role), target)
