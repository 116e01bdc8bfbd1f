"""A module beside its source."""

from posixpath import basename

from app.errors import NotFoundError
from app.queries.files.code.pagination import pagination
from app.queries.files.page import listing
from app.queries.joins.debug_sources import Markers, compiled_from, debug_info, sources_of
from app.queries.workspace.document import Document
from app.queries.workspace.project import Project
from app.values.files import Beside, Origin, Part

SHOWN_LINES = 10_000
"""The most lines of the module on one page."""


def beside(project: Project, module: Document, source_path: str | None, line: int) -> Beside:
    """Without a path, it takes the source of the line, or else that of most of the module.

    Without a line, it shows the part that has the first code from that source.
    """
    compiled = compiled_from(project, module)
    sources = sorted(compiled, key=lambda each: -sum(map(len, compiled[each].values())))
    paths = [project.path_of(each.file) for each in sources]
    fitting = [s for s, path in zip(sources, paths, strict=True) if source_path in (None, path)]
    if not fitting:
        wanted = source_path or "a source in the tree"
        raise NotFoundError(f"no code in {module.path} comes from {wanted}")
    on_line = _extents(module, line, line) if 0 < line <= module.lines.count else {}
    of_line = (s for s in fitting if any(on_line.keys() & some for some in compiled[s].values()))
    chosen = next(of_line, fitting[0])
    markers, source = compiled[chosen], project.document(chosen.file)
    part = _part_with(module, line or module.lines.line_of(min(map(min, markers.values()))))
    return Beside(
        listing(project, module, part),
        part,
        listing(project, source, Part(1, 1, source.lines.count)),
        chosen.is_guess,
        list(dict.fromkeys(paths)),
        _lines(module, markers, part),
        _origins(project, module, part, source.path),
    )


def _origins(project: Project, module: Document, part: Part, shown: str) -> dict[int, Origin]:
    """Of the levels of inlining it takes the innermost that the tree has, or else the innermost."""
    sources, info, lines = sources_of(project, module), debug_info(module), module.lines

    def origin_of(recorded: str, line: int) -> Origin:
        source = sources.get(recorded)
        path = project.path_of(source.file) if source and line <= source.file.lines else None
        return Origin(basename(recorded), line, path)

    found: dict[int, Origin] = {}
    if info is None:
        return found
    for each in info.located(lines.extent(part.first)[0], lines.extent(part.last)[1]):
        levels = [origin_of(f.file.path, f.line) for f in info.frames_of(each.node_start) if f.line]
        for origin in ([level for level in levels if level.path] or levels)[:1]:
            if origin.path != shown:
                numbers = range(lines.line_of(each.start), lines.line_of(each.end - 1) + 1)
                found |= dict.fromkeys(numbers, origin)
    return found


def _part_with(module: Document, line: int) -> Part:
    """It lies within one part of the module's own page, so that the two have the same chunks."""
    extents = [
        (first, min(first + SHOWN_LINES - 1, each.last))
        for each in pagination(module).parts
        for first in range(each.first, each.last + 1, SHOWN_LINES)
    ]
    number = sum(first <= line for first, _ in extents)
    return Part(number, *extents[number - 1])


def _extents(module: Document, first: int, last: int) -> dict[int, tuple[int, int]]:
    """Gives the first and last offset of all that is located on the lines, by its marker."""
    info, lines = debug_info(module), module.lines
    found = info.located(lines.extent(first)[0], lines.extent(last)[1]) if info else ()
    return {each.marker: (each.start, each.end - 1) for each in found}


def _lines(module: Document, markers: Markers, part: Part) -> dict[int, list[int]]:
    """Outside the part, a wrapped instruction counts only with the line of its marker."""
    extents, line_of = _extents(module, part.first, part.last), module.lines.line_of

    def lines_at(marker: int) -> range:
        start, end = extents.get(marker, (marker, marker))
        return range(line_of(start), line_of(end) + 1)

    return {number: [n for e in some for n in lines_at(e)] for number, some in markers.items()}
