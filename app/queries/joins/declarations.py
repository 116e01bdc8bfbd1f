"""Where a tree declares the options, debug types and legacy passes that a command can name."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from pyroaring import BitMap

from app.queries.workspace.project import Project
from indexer.caching import cached
from indexer.languages.cpp.idioms import command_line
from indexer.languages.lit.arguments import Sort
from indexer.registry import C_FAMILY
from indexer.store.parts import File
from indexer.store.reader import Index


@dataclass(frozen=True)
class Declared:
    sort: Sort
    name: str
    file: File
    line: int
    column: int
    last_line: int
    symbol: str
    """The name of the variable, macro, class or record that it stands for. It may be empty."""
    takes_suffix: bool = False


class Declarations:
    def __init__(self, declared: Iterable[Declared]) -> None:
        self.by_name: dict[str, list[Declared]] = defaultdict(list)
        self.by_file: dict[File, list[Declared]] = defaultdict(list)
        self.by_symbol: dict[str, list[Declared]] = defaultdict(list)
        for each in declared:
            self.by_name[each.name].append(each)
            self.by_file[each.file].append(each)
            self.by_symbol[each.symbol].append(each)


Reader = Callable[[str], Iterator[command_line.Declaration]]

_READERS: dict[Sort, tuple[Reader, tuple[str, ...]]] = {
    Sort.OPTION: (command_line.options, command_line.OPTION_MARKS),
    Sort.DEBUG_TYPE: (command_line.debug_types, command_line.DEBUG_TYPE_MARKS),
    Sort.PASS: (command_line.legacy_passes, command_line.PASS_MARKS),
}
IN_CPP = tuple(_READERS)


@cached
def declarations(project: Project, sort: Sort) -> Declarations:
    index, (_, marks) = project.index, _READERS[sort]
    blocks = BitMap.union(BitMap(), *filter(None, map(index.texts.blocks_holding, marks)))
    ids = sorted(index.texts.files_of(blocks), key=project.paths.file_order.item)
    files = (file for id in ids if (file := index.file_by_id[id]).language in C_FAMILY)
    found = project.kept.each((Declared, sort), files, lambda file: list(_read(index, file, sort)))
    declared = chain.from_iterable(found.values())
    return project.kept.value((Declarations, sort), list(found), lambda: Declarations(declared))


def _read(index: Index, file: File, sort: Sort) -> Iterator[Declared]:
    read, _ = _READERS[sort]
    text = index.texts.text(file)  # As documents, these would crowd out those in use.
    for each in read(text):
        line = text.count("\n", 0, each.start) + 1
        column = each.start - text.rfind("\n", 0, each.start)
        place = file, line, column, line + text.count("\n", each.start, each.end)
        yield Declared(sort, each.name, *place, each.symbol, each.takes_suffix)
