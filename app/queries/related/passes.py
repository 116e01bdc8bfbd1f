"""A pass that a RUN line names, and its class, through the tree's pass registries."""

import re
from collections.abc import Iterator

from app.queries.project import Project, once_per_project
from app.queries.related.subject import IN_IR, Related, Subject, regex
from app.queries.symbols import Symbol, nearest_first, symbol_with_key
from indexer.languages.detection import C_FAMILY
from indexer.model import Kind, Role
from indexer.store.reader import File

_ENTRY = re.compile(
    r'^[A-Z_]*(?:PASS|ANALYSIS)[A-Z_]*\(\s*"([^"]+)",\s*"?(?:\w+::)*(\w+)', re.MULTILINE
)
_PIPELINE = re.compile(r"""(?<!\S)--?(?:passes|p|aa-pipeline)[= ](?:'([^']*)'|"([^"]*)"|(\S+))""")
_IN_PIPELINE = re.compile(r"(?:print|verify)<[\w-]+>|(?:require<|invalidate<)?([\w-]+)(?:<[^>]*>)?")
_FLAG = re.compile(r"(?<!\S)--?([\w-]+)(?!\S)")
_OTHER_TOOL = re.compile(r"\b(?:llc|FileCheck|llvm-[\w-]+|lli)\b[^|]*")


@once_per_project
def _registered(project: Project) -> dict[str, list[tuple[str, File]]]:
    """For each pass, the name of each class that is registered for it, and where."""
    passes: dict[str, list[tuple[str, File]]] = {}
    for file in project.index.files:
        if file.path.endswith("PassRegistry.def"):
            for name, cls in _ENTRY.findall(project.document(file).text):
                passes.setdefault(name, []).append((cls, file))
    return passes


def _classes(project: Project, name: str) -> list[Symbol]:
    found = []
    for cls, registry in dict.fromkeys(_registered(project).get(name, ())):
        sites = [
            s
            for s in project.index.sites_named(cls, Role.DEFINITION)
            if s.kind is Kind.CLASS and s.file.language in C_FAMILY
        ]
        in_headers = [site for site in sites if site.file.path.endswith(".h")] or sites
        found += [
            symbol_with_key(project, site.symbol)
            for site in nearest_first(in_headers, registry)[:1]
        ]
    return list({each.id: each for each in found if each}.values())


def passes_in(line: str) -> Iterator[tuple[str, int, int]]:
    """Each word of a RUN line that could name a pass, in either syntax, with its extent."""
    if "RUN:" not in line:
        return
    for pipeline in _PIPELINE.finditer(line):
        for each in _IN_PIPELINE.finditer(line, *pipeline.span(pipeline.lastindex or 0)):
            yield (each[1], *each.span(1)) if each[1] else (each[0], *each.span())
    # Only opt takes a pass as a flag.
    for flag in _FLAG.finditer(_OTHER_TOOL.sub(lambda command: " " * len(command[0]), line)):
        yield flag[1], *flag.span()


def tests(subject: Subject) -> Iterator[Related]:
    if (at := subject.at) and at.file.language == "llvm":
        for name, start, end in passes_in(at.document.line_text(at.line)):
            if start < at.column <= end:
                yield from (Related.to("tests", each) for each in _classes(subject.project, name))


def tested_by(subject: Subject) -> Iterator[Related]:
    symbol, project = subject.symbol, subject.project
    if not symbol or symbol.kind is not Kind.CLASS:
        return
    for name, entries in _registered(project).items():
        if all(cls != symbol.name for cls, _ in entries):
            continue
        if all(each.id != symbol.id for each in _classes(project, name)):
            continue
        last = None
        for line in subject.find(regex(f"^.*RUN:.*{re.escape(name)}.*"), IN_IR):
            starts = [start for each, start, _ in passes_in(line.text) if each == name]
            if starts and line.document.file is not last:
                last = line.document.file
                yield Related("tested_by", line.location(starts[0]), label=name)
