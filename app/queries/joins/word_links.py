"""The words of a test, and the names in quoted code, that become links on their page."""

from collections.abc import Iterator
from itertools import islice
from operator import itemgetter
from zlib import crc32

from app.queries.joins import banners, flags, passes, triples
from app.queries.joins.rule import Join, is_test, lit_test
from app.queries.symbols.quoted_names import quoted_names
from app.queries.symbols.resolve import meaning_of_quoted
from app.queries.timelines.ir_files import log_in
from app.queries.workspace.document import Document
from app.queries.workspace.project import Project
from app.values.code import Action, Code, Destination, Range, TokenStyle
from indexer.languages.lit import tools
from indexer.languages.syntax import Usage
from indexer.model.records import Style

MAX_LINKS = 2000
"""The most words of one range that are looked up. The others still have their cards."""

_Link = tuple[int, int, Destination, int]
"""A start, an end, where it leads, and a number that it shares with those that mean the same."""


def with_word_links(project: Project, document: Document, code: Code) -> Code:
    """A word with one other end leads there, and one with several to their list."""
    joins: dict[Range, dict[object, Join]] = {}
    projects = (project, *project.used) if is_test(document) else ()
    for extent, found in (each for one in projects for each in _joined(one, document, code)):
        for join in found:
            joins.setdefault(extent, {}).setdefault(join.position, join)
    joins |= _passes_of_banners(project, document, code)
    links: list[_Link] = []
    for (start, end), ends in sorted(joins.items()):
        first, *others = (join.position for join in ends.values())
        if others:
            to = Destination(Action.LIST_TESTED, "", document.path, *document.lines.position(start))
        else:
            to = Destination(Action.JUMP_TO_TESTED, "", first.location.path, first.line)
        links.append((start, end, to, crc32(str(first.location).encode())))
    links += _quoted_links(project, document, code)
    return _overlaid(code, sorted(links, key=itemgetter(0))) if links else code


def _quoted_links(project: Project, document: Document, code: Code) -> Iterator[_Link]:
    for name in quoted_names(document, code.offset, code.end)[:MAX_LINKS]:
        symbols = meaning_of_quoted(project, document, name).symbols
        if len(symbols) == 1:
            home = symbols[0].home
            to = Destination(Action.JUMP_TO_GUESSED, "", home.location.path, home.line)
        elif symbols or name.usage is not Usage.CALLBACK:
            action = Action.CHOOSE if symbols else Action.SEARCH
            to = Destination(action, "", document.path, *document.lines.position(name.start))
        else:
            continue
        yield name.start, name.end, to, crc32(f"{name.owner} {name.name}".encode())


def _passes_of_banners(
    project: Project, log: Document, code: Code
) -> dict[Range, dict[object, Join]]:
    named = syntax.passes_within(code.offset, code.end) if (syntax := log_in(log)) else ()
    return {
        (each.name_start, each.name_start + len(each.name)): {None: join}
        for each in islice(named, MAX_LINKS)
        if code.offset <= each.name_start <= code.end - len(each.name)
        for join in banners.sources_of_pass(project, each.name, may_search=False)
    }


def _joined(project: Project, test: Document, code: Code) -> Iterator[tuple[Range, list[Join]]]:
    def is_shown(start: int, end: int) -> bool:
        return code.offset <= start < end <= code.end

    known: dict[object, list[Join]] = {}
    for each in [e for e in flags.arguments_in(test) if is_shown(e.start, e.end)][:MAX_LINKS]:
        if (key := (each.sort, each.name, each.tool, each.triple)) not in known:
            known[key] = flags.joins_of(project, test, each)
        yield (each.start, each.end), known[key]
    for word in [e for e in tools.passes(lit_test(test)) if is_shown(e.start, e.end)][:MAX_LINKS]:
        if word.name not in known:
            known[word.name] = passes.joins_of(project, word.name)
        yield (word.start, word.end), known[word.name]
    for word in triples.triples_in(test):
        end = min(word.name_start + len(word.name), word.end)
        if is_shown(word.name_start, end):
            yield (word.name_start, end), triples.joins_of(project, word.name)


def _overlaid(code: Code, links: list[_Link]) -> Code:
    """Cuts the tokens around the links, which are in order. A link keeps the colour under it."""
    tokens: list[tuple[int, int, TokenStyle]] = []
    rest = list(zip(code.starts, code.ends, code.styles, strict=True))[::-1]
    for start, end, destination, identity in links:
        if tokens and start < tokens[-1][1]:
            continue
        colour = Style.ARGUMENT
        while rest and rest[-1][0] < end:
            first, last, style = rest.pop()
            if first < start:
                tokens.append((first, min(last, start), style))
            if last > start and style.colour is Style.STRING:
                colour = style.colour
            if last > end:
                rest.append((end, last, style))
        tokens.append((start, end, TokenStyle(colour, destination, identity)))
    return Code(code.offset, code.text, *zip(*tokens, *reversed(rest), strict=True))
