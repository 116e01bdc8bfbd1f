"""Drawing requests from the indexed tree. This process reads the index, so no server is warmed."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from random import Random
from urllib.parse import quote, urlencode

from app.queries.symbols.lookup import symbols_named
from app.queries.symbols.resolve import meaning_of
from app.queries.workspace.catalog import Catalog
from indexer.model.records import Linkage
from indexer.registry import C_FAMILY, LANGUAGES
from indexer.store.parts import File

TRIES_FOR_EACH = 20
"""A small tree may not have as many different things as were asked for."""


def url(route: str, **parameters: str) -> str:
    return f"{route}?{urlencode(parameters)}"


class Drawer:
    """Never gives the same thing twice. Each language is as likely as any other."""

    def __init__(self, db: Path, chance: Random) -> None:
        self._catalog = Catalog.open([db])
        (self._project,) = self._catalog.projects.values()
        self._chance = chance
        self._given: set[str] = set()
        self.files = self._project.index.files
        others = {language.name for language in LANGUAGES if language.analyze} - set(C_FAMILY)
        groups = [C_FAMILY, *((name,) for name in sorted(others))]
        grouped = ([file for file in self.files if file.language in group] for group in groups)
        self._by_language = [files for files in grouped if files] or [self.files]

    def words(self, count: int) -> list[str]:
        return self._distinct(count, self._word)

    def names(self, count: int) -> list[str]:
        return self._distinct(count, lambda: self._symbol()[0])

    def prefixes(self, count: int) -> list[str]:
        """Names as they are while being typed."""
        return self._distinct(count, lambda: self._symbol()[0][: self._chance.randint(3, 10)])

    def references(self, count: int) -> list[str]:
        return self._distinct(count, lambda: self._symbol()[1])

    def pages(self, count: int, lines: range) -> list[str]:
        files = [file for file in self.files if file.lines in lines]
        return list(map(self.page, self._chance.sample(files, min(count, len(files)))))

    def page(self, file: File) -> str:
        return quote(f"/xref/{self._project.index.project}/{file.path}")

    def text(self, file: File) -> str:
        return self._project.index.texts.text(file)

    def most_used_class(self) -> tuple[str, str] | None:
        """Its name and its references, from among the commonest capitalized words of a sample."""
        files = [file for file in self.files if file.language in C_FAMILY]
        words: Counter[str] = Counter()
        for file in self._chance.sample(files, min(500, len(files))):
            words.update(re.findall(r"\b[A-Z][a-z]\w+", self.text(file)))
        classes = [
            symbol
            for word, _ in words.most_common(50)
            for symbol in symbols_named(self._catalog, word, 3)
            if symbol.kind.label == "class"
        ]
        best = max(classes, key=lambda symbol: symbol.usage.certain.total(), default=None)
        return (best.name, _references(best.id, best.name)) if best else None

    def _distinct(self, count: int, draw: Callable[[], str]) -> list[str]:
        def unseen() -> Iterator[str]:
            for _ in range(count * TRIES_FOR_EACH):
                if (drawn := draw()) and drawn not in self._given:
                    self._given.add(drawn)
                    yield drawn

        return list(islice(unseen(), count))

    def _file(self) -> File:
        return self._chance.choice(self._chance.choice(self._by_language))

    def _word(self) -> str:
        words = re.findall(r"\b[A-Za-z_]\w{5,60}\b", self.text(self._file()), re.ASCII)
        return self._chance.choice(sorted(set(words))) if words else ""

    def _symbol(self) -> tuple[str, str]:
        """The name and the references of something that a file uses; empty if the draw missed."""
        document = self._project.document(self._file())
        shared = [
            n for n, target in enumerate(document.targets) if target.linkage is not Linkage.LOCAL
        ]
        if shared:
            for symbol in meaning_of(self._project, document, self._chance.choice(shared)).symbols:
                return symbol.name[:200], _references(symbol.id, symbol.name)
        return "", ""


def _references(id: str, name: str) -> str:
    """The server ignores `name`, which tells the reader of a report what was slow."""
    return url("/api/references", id=id, name=name[:40])
