"""What a file defines, in order."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from msgspec.structs import replace

from app.queries.symbols.symbol import MAX_SIGNATURE
from app.queries.workspace.document import Document
from app.values.files import MAX_OUTLINE, Definition, OutlineEntry
from indexer.languages.mangling import split_readable
from indexer.languages.syntax import Section
from indexer.model.records import Kind, Linkage, Role

MAX_NAME = 2000

_LEFT_OUT = {Kind.FILE, Kind.NAMESPACE, Kind.ENUMERATOR, Kind.COMDAT, Kind.PARAMETER}


def outline(document: Document, shown: range) -> list[OutlineEntry]:
    """The first MAX_OUTLINE shared symbols on those lines, but for classes only declared."""
    if sections := document.syntax.sections if document.language.syntax.HAS_SECTIONS else ():
        return list(islice(_of_sections(document, sections, shown), MAX_OUTLINE))
    spans = document.spans
    shared = document.stored_targets.other_than(_LEFT_OUT, (Linkage.BUILTIN, Linkage.LOCAL))
    chosen = (document.pointing_to(shared) & (spans.role <= Role.DECLARATION)).nonzero()[0]
    begin, end = document.lines.lines_of(spans.start[chosen]).searchsorted(
        [shown.start, shown.stop]
    )
    chosen = chosen[begin:end][:MAX_OUTLINE]
    targets = spans.target[chosen].tolist()
    lines = document.lines.lines_of(spans.start[chosen]).tolist()
    document.load_sites(targets)
    readable = document.index.names.readable([document.targets[each].name for each in targets])
    entries = []
    inside = None
    for target, line, role in zip(targets, lines, spans.role[chosen].tolist(), strict=True):
        for site in document.leading_sites(target)[:1]:
            if role == Role.DEFINITION or site.kind is not Kind.CLASS:
                parts = split_readable(readable[site.name]) if site.name in readable else site
                names = parts.name[:MAX_NAME], parts.qualifier[:MAX_NAME]
                sigil = "" if site.name in readable else document.targets[target].sigil
                about = *names, sigil, site.kind, Role(role)
                entries.append(OutlineEntry(line, *about, site.qualifier == inside))
                if site.kind is Kind.CLASS:
                    inside = f"{site.qualifier}{site.name}::"
                elif not site.qualifier.startswith(inside or ""):
                    inside = None
    return _with_owners(list(dict.fromkeys(entries)))  # A macro may make overloads on one line.


def _with_owners(entries: list[OutlineEntry]) -> list[OutlineEntry]:
    """Namesakes get their classes, or their whole qualifiers where the classes are namesakes."""
    qualifiers = defaultdict[str, set[str]](set)
    for entry in entries:
        qualifiers[entry.name].add(entry.qualifier)
    owners = {}
    for name, several in qualifiers.items():
        if len(several) > 1:
            classes = {e: split_readable(e[:-2]).name + "::" for e in several if e.endswith("::")}
            counts = Counter(classes.values())
            for qualifier, short in classes.items():
                owners[name, qualifier] = short if counts[short] == 1 else qualifier
    return [replace(each, owner=owners.get((each.name, each.qualifier), "")) for each in entries]


def _of_sections(
    document: Document, sections: Sequence[Section], shown: range
) -> Iterator[OutlineEntry]:
    """Each subject is a heading, and one that says nothing new looks like a declaration."""
    lines = document.lines.lines_of(np.array([each.start for each in sections], np.int32))
    first, stop = lines.searchsorted([shown.start, shown.stop]).tolist()
    subject = ""
    readable = document.index.names.readable({each.subject for each in sections[first:stop]})
    for each, line in zip(sections[first:stop], lines[first:stop].tolist(), strict=True):
        if each.subject and each.subject != subject:
            subject = each.subject
            name = readable.get(subject, subject)[:MAX_NAME]
            yield OutlineEntry(line, name, "", "", Kind.FUNCTION, Role.DEFINITION, False)
        role = Role.DEFINITION if each.is_new else Role.DECLARATION
        names = each.title[:MAX_NAME], f"{subject[:MAX_NAME]} "
        yield OutlineEntry(line, *names, "", Kind.UNKNOWN, role, True)


def function_lines(document: Document, shown: range) -> list[tuple[int, int, str | None]]:
    """The first line, last line and name of each function that reaches into those lines."""
    if not shown:
        return []
    start, end = document.lines.extent(shown[0])[0], document.lines.extent(shown[-1])[1]
    scopes = document.scopes_within(start, end + 1)
    document.load_sites(scope.target for scope in scopes)
    line_of = document.lines.line_of
    return [
        (line_of(scope.start), line_of(scope.end - 1), document.scope_name(scope))
        for scope in scopes
    ]


def definitions_in(document: Document) -> list[Definition]:
    """The definitions of shared symbols, in order. A long line or signature is cut."""
    keys = {key for link in document.links.values() for key in link.symbols[:1]}
    found = []
    for site in (
        each for each in document.index.sites.in_file(document.file) if each.symbol in keys
    ):
        start, end = document.lines.extent(site.line)
        span = document.spans.at(start + site.column - 1)
        if site.role is Role.DEFINITION and site.kind is not Kind.FILE and span is not None:
            length = int(document.spans.end[span] - document.spans.start[span])
            text = document.text[start : min(end, start + site.column + MAX_SIGNATURE)]
            first, last = site.heading
            signature = " ".join(document.text[first : min(last, first + MAX_SIGNATURE)].split())
            about = site.name, site.qualifier, site.kind, site.line, site.column
            found.append(Definition(*about, length, text, signature))
    return sorted(found, key=lambda each: (each.line, each.column))
