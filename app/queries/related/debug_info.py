"""An instruction, and the source line that its debug location names."""

import time
from collections.abc import Iterator
from posixpath import basename

from app.queries.ir.locations import Locations
from app.queries.ir.sources import compiled_lines, find_source, sources_of
from app.queries.related.subject import IN_IR, Related, Subject, exactly
from app.queries.search import tree
from app.queries.search.evaluation import Evaluation, OutOfTimeError
from app.queries.symbols import Location


def related(subject: Subject) -> Iterator[Related]:
    if at := subject.at:
        yield from _source(at) if at.file.language == "llvm" else _compiled_to(at, subject.deadline)


def _source(at: Location) -> Iterator[Related]:
    document, locations = at.document, at.document.derived(Locations)
    span = document.span_at(at.offset)
    pointed = [] if span is None else locations.at(int(document.spans.start[span]))
    # A node's scope is a location too, but a line that has its own means that one.
    for level, frame in enumerate(locations.on_line(at.line) or pointed):
        source = find_source(at.project, at.file, frame.path)
        if source and 0 < frame.line <= source.file.lines:
            place = Location(at.project, source.file, frame.line, max(frame.column, 1))
            yield Related("source", place, None, source.resolution, "inlined at" if level else "")


def _compiled_to(at: Location, deadline: float) -> Iterator[Related]:
    project = at.project
    query = tree.And((IN_IR, exactly(f'{basename(at.file.path)}"'), exactly("!DIFile(")))
    modules = Evaluation(project, deadline).candidates(query).maybe
    for id in sorted(modules, key=project.file_order.item):
        if time.monotonic() > deadline:
            raise OutOfTimeError
        module = project.document(project.index.file_by_id[id])
        if all(source.file.id != at.file.id for source in sources_of(project, module).values()):
            continue
        for source, lines in compiled_lines(project, module).items():
            for line in lines.get(at.line, ()) if source.file.id == at.file.id else ():
                code = module.line_text(line).lstrip()
                if not code.startswith("#dbg_") and "@llvm.dbg." not in code:
                    column = len(module.line_text(line)) - len(code) + 1
                    place = Location(project, module.file, line, column)
                    yield Related("compiled_to", place, None, source.resolution)
