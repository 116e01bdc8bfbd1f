"""What sort of IR a file holds."""

from app.queries.workspace.document import Document
from app.queries.workspace.project import Project
from indexer.languages.output.pass_logs.syntax import LogSyntax
from indexer.registry import IR, MIR, recognize


def is_ir_text(name: str, text: str) -> bool:
    return recognize(name, text) in (IR, MIR)


def _syntax(document: Document) -> LogSyntax | None:
    syntax = document.syntax if document.language is IR else None
    return syntax if isinstance(syntax, LogSyntax) else None


def log_in(document: Document) -> LogSyntax | None:
    return syntax if (syntax := _syntax(document)) and syntax.dumps else None


def is_module(document: Document) -> bool:
    """It holds one, and nothing else."""
    syntax = _syntax(document)
    return bool(syntax and document.file.lines and not syntax.dumps and len(syntax.modules) == 1)


def is_valid_module(project: Project, document: Document) -> bool:
    if document.awaits_verdict:
        return False
    findings = project.findings.get(document.file, ())
    return is_module(document) and not any(e.is_error or e.fails or e.is_unjudged for e in findings)
