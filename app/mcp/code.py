"""The tools that find and read code. Each docstring is what a model is told of its tool."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from app.errors import BadQueryError
from app.mcp.answers import CHARACTERS, clipped, fitting, listed, place, within
from app.mcp.parameters import Characters, Column, Cursor, FilePath, LineNumber, Name
from app.mcp.subjects import MAX_NAMESAKES, described, named, position, subject, whole_path
from app.queries.browser import Browser
from app.query_language.parse import parse
from app.query_language.tokens import escaped, in_folder
from app.rendering.prose import counted
from app.values.places import Page
from app.values.search import Line, SearchHit
from app.values.symbols import Hover, Occurrence, Related, SymbolInfo
from indexer.model.records import Resolution, Role

LINES_PER_FILE = 5
MAX_FILES = 100
SITES = 5

Relation = Literal[
    "", "base", "derived", "overrides", "overridden_by", "declares", "declared_by", "generates",
    "generated_by", "emits", "emitted_by", "handles", "handled_by", "compiled_to", "source",
    "tests", "tested_by", "triggers", "triggered_by", "matches", "matched_by", "selects",
    "selected_by", "folds", "folded_into", "requires", "required_by",
]  # fmt: skip


def _line(path: str, line: Line) -> str:
    inner = (
        [f"\n    {number}: {clipped(text)}" for number, text in line.shape.inner]
        if line.shape
        else []
    )
    about = [line.scope and f"in {line.scope}", line.section, line.by_spelling and "by spelling"]
    tags = "".join(f"  [{each}]" for each in about if each)
    text = clipped(line.text, line.columns[0][0] if line.columns else 1)
    return f"{path}:{line.number}: {text}{tags}{''.join(inner)}"


def _hit(hit: SearchHit[Line]) -> str:
    rest = hit.total - len(hit.lines)
    more = [f"  [{rest:,} more in this file: search with this path]"] * bool(rest)
    return "\n".join([*(_line(hit.path, each) for each in hit.lines), *more]) or hit.path


def search(
    browser: Browser,
    q: str,
    path: Annotated[str, Field(description="A folder, or a file to have all of.")] = "",
    cursor: Cursor = "",
    max_characters: Characters = CHARACTERS,
) -> str:
    """Search the indexed code, in place of grep. Gives `path:line: text`, definitions first.

    Terms are combined file by file, with OR, -term and parentheses:
    - `word`, `"any text"`, `/regex/`. Case matters only with a capital. Quote flags: `"-O2"`.
    - `defs:NAME`, `refs:NAME`: symbols, also those that macros and TableGen make. NAME may be
      qualified, and have * and ?.
    - `shape:"and X, (sub 0, X)"`: LLVM IR by opcodes and operands, as InstCombine's comments write
      a fold. X is any value, C an integer constant, _ anything; `call @llvm.ctpop(X)` is a call.
      With `role:comment` it searches tests' CHECK lines, which is what the optimizer leaves.
    - Filters: `path:lib/IR`, `path:*.td`, `lang:cpp` (or llvm, tablegen), `kind:class`,
      `role:call`, `project:NAME`, `finding:error`.
    """
    parse(q)
    hints: list[str] = []
    if path and browser.files.is_file(path := whole_path(browser, path)):
        return _search_file(browser, q, path, cursor, max_characters)
    q = f"( {q} ) {in_folder(path)}" if path else q

    def ask(limit: int) -> Page[SearchHit[Line]]:
        results = browser.search.results(q, cursor, min(limit, MAX_FILES), LINES_PER_FILE)
        hints[:] = [f"[{each}]" for each in results.hints]
        return Page(results.hits, 0, next=results.next, truncated=results.truncated)

    found = listed(ask, _hit, max_characters, "No line matches.")
    return "\n".join([*hints, *([] if cursor else _totals(browser, q)), found])


def _search_file(browser: Browser, query: str, path: str, cursor: str, characters: int) -> str:
    """Lines Matching would add the mentions of a name, so this pages through the file's own hit."""
    results = browser.search.results(f"( {query} ) path:/^{escaped(path)}$/")
    lines = [line for hit in results.hits if hit.path == path for line in hit.lines]
    if cursor and not cursor.isdecimal():
        raise BadQueryError("the cursor is of a search without this path")
    start = int(cursor[:9] or 0)

    def ask(limit: int) -> Page[Line]:
        following = str(start + limit) if start + limit < len(lines) else None
        return Page(
            lines[start : start + limit], len(lines), next=following, truncated=results.truncated
        )

    found = listed(ask, lambda line: _line(path, line), characters, f"No line of {path} matches.")
    return "\n".join([*(f"[{each}]" for each in results.hints), found])


def _totals(browser: Browser, query: str) -> list[str]:
    """Only a shape is counted, since there the number is the question."""
    if "shape:" not in query or not (totals := (facets := browser.search.facets(query)).shapes):
        return []
    tables = {"Folders": totals.folders, "Types": totals.types} | totals.constants
    at_least = "" if facets.is_exact else "At least "
    lines = [f"{at_least}{totals.matches:,} matches in {counted(facets.files, 'file')}."]
    for title, counts in tables.items():
        first = "; ".join(f"{name[:60]} ({number:,})" for name, number in counts[:6])
        lines += [f"{title}: {first}{'; …' * (len(counts) > 6)}"] * bool(counts)
    return lines


def _sites(symbol: SymbolInfo) -> list[str]:
    lines = [f"{described(symbol)}, {counted(symbol.reference_count, 'reference')}"]
    lines += [f"  {clipped(' '.join(symbol.signature.split()))}"] if symbol.signature else []
    for word, places, total in (
        ("defined", symbol.definitions, symbol.definition_count),
        ("declared", symbol.declarations, symbol.declaration_count),
    ):
        others = [place(each) for each in places[:SITES] if each != symbol.home]
        rest = f" and {total - SITES:,} more" * (total > SITES)
        lines += [f"  also {word} at {', '.join(others)}{rest}"] * bool(others)
    return lines


def _about(hover: Hover) -> Iterator[str]:
    yield from (hover.doc or "").splitlines()
    yield from hover.debug_location
    for note in hover.notes:
        names = [name for name, _ in (*note.places, *note.symbols)]
        yield from filter(
            None, [" ".join([note.text, note.code, *names, note.query or ""]).strip()]
        )
    for group in hover.related:
        yield from map(_relation, group.first)
        yield from [f'[More: related(relation="{group.relation}")]'] * group.has_more


def definition(
    browser: Browser,
    name: Name = "",
    path: FilePath = "",
    line: LineNumber = 0,
    column: Column = 0,
    max_characters: Characters = CHARACTERS,
) -> str:
    """Where a symbol is defined, with its signature and doc comment.

    Give `name` alone, or `path`, `line` and the `name` on that line. It works in C, C++, TableGen
    and IR, and leads from a generated name or an intrinsic to its TableGen record.
    """
    if name.strip() and not line:
        symbols = named(browser, name, path)
        hover = browser.symbols.hover(symbols[0].id)
    else:
        at = position(browser, name, path, line, column)
        symbols, hover = browser.symbols.resolve(at).symbols, browser.symbols.hover(at)
    lines = [each for symbol in symbols[:MAX_NAMESAKES] for each in _sites(symbol)]
    if len(symbols) > 1:
        lines.insert(0, "Several symbols could be meant, the likeliest first:")
    if len(symbols) > MAX_NAMESAKES:
        lines.append("[There are more: qualify the name, or search for defs:NAME.]")
    lines += _about(hover) if len(symbols) < 2 else []
    unknown = "LLXR knows no symbol there. It may be outside the tree: try search with refs:NAME."
    return within(lines, max_characters, "raise max_characters") or unknown


def _use(use: Occurrence) -> str:
    scope = f"  [in {use.scope}]" if use.scope else ""
    guess = "  [maybe]" * (use.resolution is Resolution.CANDIDATES)
    return f"{place(use.location)}: {clipped(use.text, use.location.column)}{scope}{guess}"


def references(
    browser: Browser,
    name: Name = "",
    path: FilePath = "",
    line: LineNumber = 0,
    column: Column = 0,
    role: Literal["any", "call", "read", "write"] = "any",
    cursor: Cursor = "",
    max_characters: Characters = CHARACTERS,
) -> str:
    """The uses of one symbol, without its namesakes and without comments.

    Give `name` alone, or `path`, `line` and the `name` on that line. `role="call"` gives the
    callers. To narrow by folder, or to take all overloads together, search for `refs:NAME`.
    """
    where, heading = subject(browser, name, path, line, column)
    if not heading:
        raise BadQueryError("LLXR knows no symbol there: try search with refs:NAME")
    only, totals = None if role == "any" else Role[role.upper()], []

    def ask(limit: int) -> Page[Occurrence]:
        page = browser.symbols.references(where, cursor, limit, possible=True, role=only)
        totals.append(page.total)
        return page

    found = listed(ask, _use, max_characters - len(heading), "")
    return f"{heading}{counted(totals[0], 'use')}\n{found}".rstrip()


def _relation(related: Related) -> str:
    at = f"{related.location.path}/" if related.is_folder else place(related.location)
    name = related.symbol.qualified_name if related.symbol else ""
    guess = "[maybe]" * (related.resolution is Resolution.CANDIDATES)
    return " ".join(filter(None, [f"{related.relation}: {at}", name, related.label, guess]))


def related(
    browser: Browser,
    name: Name = "",
    path: FilePath = "",
    line: LineNumber = 0,
    column: Column = 0,
    relation: Relation = "",
    cursor: Cursor = "",
    max_characters: Characters = CHARACTERS,
) -> str:
    """What a symbol or a word on a line is joined to, across languages.

    Give `name` alone, or `path`, `line` and the `name` on that line. A pass goes by its class,
    such as `GVNPass`, or by its place in a RUN line. Relations come in pairs:
    base/derived, overrides/overridden_by, declares/declared_by (TableGen), emits/emitted_by,
    handles/handled_by (lowering), selects/selected_by (instructions), requires/required_by
    (features), compiled_to/source, tests/tested_by, triggers/triggered_by (verifier checks).
    """
    where, heading = subject(browser, name, path, line, column)
    nothing = f"Nothing is known as {relation}. Without `relation`, all are listed."
    return heading + listed(
        lambda limit: browser.joins.related(where, relation, cursor, limit),
        _relation,
        max_characters - len(heading),
        nothing if relation else "LLXR knows of no relation.",
    )


def read(
    browser: Browser,
    path: Annotated[str, Field(description="A file or a folder. Empty lists the projects.")] = "",
    first: LineNumber = 1,
    last: Annotated[int, Field(ge=0, description="The last line. By default as far as fits.")] = 0,
    max_characters: Characters = CHARACTERS,
) -> str:
    """Numbered lines of a file as it was indexed, or the entries of a folder.

    Bitcode comes disassembled. Find the line with search or definition first, and read around it.
    """
    path, first = whole_path(browser, path), max(first, 1)
    if path and browser.files.is_file(path):
        if (file := browser.files.info(path)).is_binary:
            return f"{path} is binary."
        items, unit = browser.files.text(path).split("\n")[: file.lines], "line"
    else:
        entries = browser.files.folder(path).entries
        items = [
            f"{e.path}/ ({counted(e.file_count, 'file')})" if e.is_folder else e.path
            for e in entries
        ]
        unit = "entry"
    if first > max(len(items), 1) or 0 < last < first:
        raise BadQueryError(f"first must be from 1 to {len(items):,}, and last no less than first")
    last = min(last or len(items), len(items))
    wanted = range(first, min(last, first + max_characters) + 1)
    lines = [f"{number}: {items[number - 1]}" for number in wanted]
    lines = lines[: fitting(lines, max_characters)]
    if lines and len(lines[0]) > max_characters:
        rest = len(lines[0]) - max_characters
        lines[0] = f"{lines[0][:max_characters]}… [{rest:,} more characters: raise max_characters]"
    if (following := first + len(lines)) <= last:
        lines.append(f"[It goes on to {unit} {len(items):,}: call again with first={following}.]")
    return "\n".join(lines) or f"{path} is empty."
