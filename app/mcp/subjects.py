"""From an agent's words for a file or a symbol to the facade's. An error tells how to mend them."""

from contextlib import suppress

from app.errors import BadQueryError, NotFoundError
from app.mcp.answers import clipped, place
from app.queries.browser import Browser
from app.values.places import Location, Where
from app.values.symbols import SymbolFilter, SymbolInfo
from indexer.languages.edits import places_of

MAX_NAMESAKES = 8


def _known(browser: Browser, path: str) -> str:
    return path if not path or browser.files.is_file(path) else browser.files.folder(path).path


def whole_path(browser: Browser, path: str) -> str:
    """An agent may know a file by its path in a checkout, which will do if only one file fits."""
    is_absolute, path = path.strip().startswith("/"), path.strip().removeprefix("./").strip("/")
    try:
        return _known(browser, path)
    except NotFoundError as error:
        projects = [each.name for each in browser.workspace.projects()]
        for project in projects:
            with suppress(NotFoundError):
                return _known(browser, f"{project}/{path}")
        near = [each.path for each in browser.search.places_meant(path)]
        fitting = [each for each in near if each.endswith(f"/{path}")]
        fitting += [e for e in near if is_absolute and path.endswith("/" + e.partition("/")[2])]
        if len(fitting) == 1:
            return fitting[0]
        advice = f"Did you mean {' or '.join(near)}?" if near else "read() lists a folder."
        start = " or ".join(f"{each}/" for each in projects)
        raise NotFoundError(f"{error}. A path starts with {start}. {advice}") from error


def described(symbol: SymbolInfo) -> str:
    home = f" at {place(symbol.home)}" if symbol.home else ""
    return f"{symbol.kind.label} {symbol.demangled or symbol.qualified_name}{home}"


def position(browser: Browser, name: str, path: str, line: int, column: int) -> Location:
    if not (path and line):
        raise BadQueryError("give name alone, or path and line with the name that stands there")
    lines = browser.files.text(path := whole_path(browser, path)).split("\n")
    if line > browser.files.info(path).lines:
        raise BadQueryError(f"{path} has only {browser.files.info(path).lines:,} lines")
    text, word = lines[line - 1], name.rpartition("::")[2].removesuffix("()")
    if column and not word:
        return Location(path, line, column)
    found = sorted(places_of(word, text) if word else [], key=lambda each: abs(each - column))
    if not found:
        near = sorted(
            range(max(line - 20, 1), min(line + 20, len(lines)) + 1), key=lambda n: abs(n - line)
        )
        other = next((n for n in near if word and places_of(word, lines[n - 1])), None)
        wanted = f"{name} is not on that line" if name else "give the name that is meant too"
        raise BadQueryError(
            f"{wanted}, but on line {other}" if other else f"{wanted}. It reads: {clipped(text)}"
        )
    places = [Location(path, line, each) for each in found]
    is_own = (
        at for at in places if (token := browser.files.token(at)) and token.length <= len(word) + 1
    )
    return next(is_own, places[0])


def named(browser: Browser, name: str, path: str = "") -> list[SymbolInfo]:
    """With a path, only those that have a site in that file or folder count."""
    name, within = name.strip(), whole_path(browser, path) if path else ""
    intrinsic = "Intrinsic::" + name.removeprefix("@").removeprefix("llvm.").replace(".", "_")
    for spelling in name, name.removesuffix("()"), *([intrinsic] if "llvm." in name else []):
        if fitting := browser.symbols.named(spelling, MAX_NAMESAKES + 1, within):
            return fitting
        if found := browser.symbols.named(spelling, 1):
            raise NotFoundError(f"{name} is not defined in {path}, but as {described(found[0])}")
    name = name.removesuffix("()")
    near = browser.symbols.find(name.rpartition("::")[2] or name, SymbolFilter(), limit=5).items
    hints = (
        [f"{each}.".replace("try defs:", "try ") for each in browser.search.hints(f'defs:"{name}"')]
        if '"' not in name
        else []
    )
    hints += [f"Near names: {', '.join(each.qualified_name for each in near)}."] * bool(near)
    hints += ["A local needs path and line. search() finds any text."]
    raise NotFoundError(f"no symbol is named {name}. {' '.join(hints)}")


def subject(browser: Browser, name: str, path: str, line: int, column: int) -> tuple[Where, str]:
    """Gives also a heading, which says what was taken to be meant, and what else might be."""
    where: Where
    if name.strip() and not line:
        symbols = named(browser, name, path)
        where = symbols[0].id
    else:
        where = position(browser, name, path, line, column)
        symbols = browser.symbols.resolve(where).symbols
    lines = [described(each) for each in symbols[:1]]
    if others := symbols[1:MAX_NAMESAKES]:
        lines.append("[Others could be meant. Ask for one by its path, line and name:")
        lines += (f"  {described(each)}" for each in others)
        lines[-1] += " and more]" if len(symbols) > MAX_NAMESAKES else "]"
    return where, "".join(f"{each}\n" for each in lines)
