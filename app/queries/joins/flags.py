"""A word of a RUN line, and the option, debug type, legacy pass, feature or processor it names.

An option under `tools/` or `utils/` counts only for that tool, and a library's only for LLVM's
tools. The test's triple, or else its folder, chooses among back ends.
"""

from collections.abc import Iterator
from posixpath import basename, dirname, splitext

from app.queries.joins.back_ends import back_ends
from app.queries.joins.declarations import IN_CPP, Declared, declarations
from app.queries.joins.rule import Join, exactly, is_test, lit_test, regex
from app.queries.joins.subtargets import IN_TABLEGEN, subtargets
from app.queries.joins.triples import back_end_folder, back_end_folders, back_end_holding
from app.queries.symbols.subject import Subject
from app.queries.symbols.symbol import Symbol, nearest_first, symbol_with_key
from app.queries.workspace.document import Document
from app.queries.workspace.positions import Position
from app.queries.workspace.project import Project
from indexer.caching import cached
from indexer.languages.ir.directives import target_attributes, target_triples
from indexer.languages.lit.arguments import Argument, Sort, arguments, is_llvm_tool, may_name
from indexer.model.records import Kind, Resolution, Role
from indexer.registry import C_FAMILY, IR, TABLEGEN
from indexer.store.parts import File

_FOLDERS_OF_TOOLS = ("tools", "utils", "examples", "unittests")
_LIBRARIES_OF_TOOLS = {"TableGen": "llvm-tblgen", "Tooling": "clang-check"}
"""These have a command line of their own, and no compiler is linked with them."""


def prepare_for_pages(project: Project) -> None:
    """The first page of a test would wait seconds for what its RUN lines can name."""
    project.prepare()
    back_ends(project)
    for sort in IN_CPP:
        declarations(project, sort)


@cached
def arguments_in(test: Document) -> list[Argument]:
    attributes = target_attributes(test.text) if test.language is IR else ()
    return [*arguments(lit_test(test)), *attributes] if is_test(test) else []


@cached
def _own_triple(test: Document) -> str:
    return next((each.name for each in target_triples(test.text)), "")


def _back_end(project: Project, test: Document, argument: Argument) -> str | None:
    """The folder that the test is for. It is empty if the tree lacks it, and None if unknown."""
    if triple := argument.triple or _own_triple(test):
        return back_end_folder(project, triple) or ""
    folders = test.file.path.lower().split("/")
    return next(
        (each for each in back_end_folders(project) if basename(each).lower() in folders), None
    )


def _tool_of(file: File) -> str | None:
    """The program that the file belongs to, or None for a library."""
    *folders, name = file.path.split("/")
    if "lib" in folders or "include" in folders:
        return next(filter(None, map(_LIBRARIES_OF_TOOLS.get, folders)), None)
    inner = (n for n, folder in reversed(list(enumerate(folders))) if folder in _FOLDERS_OF_TOOLS)
    return next(([*folders, splitext(name)[0]][n + 1] for n in inner), None)


@cached
def _takes_library_options(project: Project) -> dict[str | None, bool]:
    """The tree's tools that declare options do, but not those that have a table in TableGen."""
    tools = {_tool_of(file): True for file in declarations(project, Sort.OPTION).by_file}
    tables = project.files_ending("Opts.td", "Options.td")
    return tools | {_tool_of(file): False for file in tables}


def _options(project: Project, flag: Argument) -> list[Declared]:
    named = declarations(project, Sort.OPTION).by_name
    suffixed = [each for each in named.get(flag.name[0], ()) if each.takes_suffix]
    for found in named.get(flag.name, ()), suffixed if flag.name[1:].isdigit() else ():
        if own := [each for each in found if _tool_of(each.file) == flag.tool]:
            return own
        shared = [each for each in found if not _tool_of(each.file)]
        if shared and _takes_library_options(project).get(flag.tool, is_llvm_tool(flag.tool)):
            return shared
    return []


def meant_by(project: Project, test: Document, argument: Argument) -> list[Declared]:
    """What the test's own back end declares outranks what others do."""
    sort, name, back_end = argument.sort, argument.name, _back_end(project, test, argument)
    if sort in IN_TABLEGEN:
        folders = back_end_folders(project) if back_end is None else filter(None, [back_end])
        named = (subtargets(project, folder).by_name.get(name, ()) for folder in folders)
        return [each for in_folder in named for each in in_folder if each.sort is sort]
    named_so = declarations(project, sort).by_name.get(name, [])
    found = _options(project, argument) if sort is Sort.OPTION else named_so
    if back_end is None:
        return found
    near = [each for each in found if back_end_holding(project, each.file) in (back_end, None)]
    return sorted(near, key=lambda each: not back_end_holding(project, each.file)) or found


def joins_of(project: Project, test: Document, argument: Argument) -> list[Join]:
    found = meant_by(project, test, argument)
    # One debug type is shared by many files. Of anything else, only one is meant.
    is_sure = argument.sort is Sort.DEBUG_TYPE or len({dirname(e.file.path) for e in found}) == 1
    resolution = Resolution.EXACT if is_sure else Resolution.CANDIDATES
    joins = []
    for each in found:
        symbol = _symbol(project, each)
        at = Position(project, each.file, each.line, each.column)
        at = symbol.home if symbol and each.sort is Sort.PASS else at
        joins.append(Join("tests", at, symbol, resolution, each.sort))
    return joins


def _symbol(project: Project, declared: Declared) -> Symbol | None:
    """A pass's class may be anywhere, and any other symbol is within its declaration."""
    sites = project.index.sites.named(declared.symbol, Role.DEFINITION) if declared.symbol else []
    if declared.sort is Sort.PASS:
        classes = (s for s in sites if s.kind is Kind.CLASS and s.file.language in C_FAMILY)
        sites = nearest_first(classes, declared.file)
    else:
        lines = range(declared.line, declared.last_line + 1)
        sites = [site for site in sites if site.file is declared.file and site.line in lines]
    return symbol_with_key(project, sites[0].symbol) if sites else None


def tests(subject: Subject) -> Iterator[Join]:
    if at := subject.at:
        test, offset = at.document, at.offset
        named = (each for each in arguments_in(test) if each.start <= offset < each.end)
        joins = (join for each in named for join in joins_of(subject.project, test, each))
        yield from {join.position: join for join in joins}.values()


def _declared_by(subject: Subject) -> Iterator[Declared]:
    """Yields what the symbol stands for, or else what is declared around the position."""
    project, symbol, at = subject.project, subject.symbol, subject.at
    files = [each.file for each in symbol.definitions[:1]] if symbol else []
    tables = []
    for file in dict.fromkeys([*files, *([at.file] if at else [])]):
        if file.language in C_FAMILY:
            tables += [declarations(project, sort) for sort in IN_CPP]
        elif file.language == TABLEGEN.name and (folder := back_end_holding(project, file)):
            tables.append(subtargets(project, folder))
    for table in dict.fromkeys(tables):
        if symbol:
            for each in table.by_symbol.get(symbol.name, ()):
                is_near = each.sort is Sort.PASS or each.file in files
                if is_near and (own := _symbol(project, each)) and own.id == symbol.id:
                    yield each
        elif at:
            in_file = table.by_file.get(at.file, ())
            yield from (each for each in in_file if each.line <= at.line <= each.last_line)


def tested_by(subject: Subject) -> Iterator[Join]:
    """The first mention in each test."""
    project = subject.project
    for declared in _declared_by(subject):
        sort, name = declared.sort, declared.name
        clues = [regex(may_name(sort, name, takes_suffix=declared.takes_suffix))]
        if sort is Sort.OPTION and (tool := _tool_of(declared.file)):
            clues.append(exactly(tool))
        for test in subject.documents(*clues):
            alike = (e for e in arguments_in(test) if e.sort is sort and e.name.startswith(name))
            if first := next((e for e in alike if declared in meant_by(project, test, e)), None):
                position = Position.of_offset(project, test, first.start)
                yield Join("tested_by", position, label=name, length=first.end - first.start)
