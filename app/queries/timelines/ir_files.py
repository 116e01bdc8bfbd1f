"""What sort of IR a file holds."""

from app.queries.workspace.document import Document
from app.queries.workspace.project import Project
from app.values.files import Folder
from indexer.languages.output.pass_logs.folders import is_dump_file
from indexer.languages.output.pass_logs.syntax import LogSyntax
from indexer.registry import IR, MIR, recognize
from indexer.tree.sources import decoded, with_plain_line_ends


def is_ir_text(name: str, text: str) -> bool:
    return recognize(name, text) in (IR, MIR)


def _syntax(document: Document) -> LogSyntax | None:
    syntax = document.syntax if document.language is IR else None
    return syntax if isinstance(syntax, LogSyntax) else None


def log_in(document: Document) -> LogSyntax | None:
    return syntax if (syntax := _syntax(document)) and syntax.log else None


def holds_dumps(folder: Folder) -> bool:
    return any(not each.is_folder and is_dump_file(each.name) for each in folder.entries)


def module_as_saved(project: Project, document: Document) -> bytes:
    """Decoding changes the bytes of a string, so it is undone where LLVM can read the file."""
    content = project.index.texts.content(document.file)
    found = decoded(content)
    is_plain = not found.mark_bytes and with_plain_line_ends(found.characters) == document.text
    return content if is_plain else document.text.encode()


def is_module(document: Document) -> bool:
    """It holds one, and nothing else."""
    syntax = _syntax(document)
    return bool(syntax and document.file.lines and not syntax.log and len(syntax.modules) == 1)


def is_valid_module(project: Project, document: Document) -> bool:
    if document.awaits_verdict:
        return False
    findings = project.findings.get(document.file, ())
    return is_module(document) and not any(e.is_error or e.fails or e.is_unjudged for e in findings)
