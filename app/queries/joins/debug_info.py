"""An instruction, and the source line that its debug location names."""

from collections.abc import Iterator
from posixpath import basename

from app.queries.joins.debug_sources import compiled_from, debug_info, find_source, sources_of
from app.queries.joins.rule import IN_IR, Join, exactly, is_in_ir
from app.queries.symbols.subject import Subject
from app.queries.workspace.positions import Position


def related(subject: Subject) -> Iterator[Join]:
    if at := subject.at:
        yield from _source(subject, at) if is_in_ir(subject) else _compiled_to(subject, at)


def _source(subject: Subject, at: Position) -> Iterator[Join]:
    if not (info := debug_info(at.document)) or not info.recorded_paths:
        return
    # A node's scope is a location too, but a line that has its own means that one.
    frames = info.frames_within(*at.document.lines.extent(at.line))
    if not frames and (token := subject.token):
        frames = info.frames_of(token.start)
    for level, frame in enumerate(frames):
        source = find_source(at.project, at.file, frame.file.path)
        if source and 0 < frame.line <= source.file.lines:
            place = Position(at.project, source.file, frame.line, max(frame.column, 1))
            yield Join("source", place, None, source.resolution, "inlined at" if level else "")


def _compiled_to(subject: Subject, at: Position) -> Iterator[Join]:
    project = at.project
    for module in subject.documents(IN_IR, exactly(f'{basename(at.file.path)}"')):
        sources, info = sources_of(project, module).values(), debug_info(module)
        if not info or all(source.file.id != at.file.id for source in sources):
            continue
        for source, lines in compiled_from(project, module).items():
            for marker in lines.get(at.line, ()) if source.file.id == at.file.id else ():
                if (located := info.located_at(marker)) and located.is_code:
                    place = Position.of_offset(project, module, located.start)
                    yield Join("compiled_to", place, None, source.resolution)
