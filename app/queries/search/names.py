"""Matching `defs:NAME` and `refs:NAME`."""

import fnmatch
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
import re2
from pyroaring import BitMap

from app.queries.search.matches import Ranges, as_ranges, roles_of, spans_of
from app.queries.workspace.document import Document
from app.queries.workspace.project import Project
from indexer.caching import cached
from indexer.languages.mangling import split_readable
from indexer.model.records import Kind, Role
from indexer.registry import SIGILS
from indexer.store.names import has_wildcard
from indexer.store.reader import Index
from indexer.store.site_pages import Site
from indexer.store.uses import namesake_key

MAX_WILDCARD_NAMES = 5000

_Made = dict[int, list[tuple[int, int, int]]]
"""Lines, columns and kinds, by the id of their file."""


@dataclass(frozen=True)
class NamePattern:
    """`foo`, `@foo` or `Outer::foo`, with `*` and `?` as wildcards."""

    written: str

    @cached
    def _parts(self) -> tuple[str, str, str]:
        written = self.written
        if len(written) > 1 and written[0] in SIGILS:
            return written[0], "", written[1:].strip('"')
        qualifier, separator, name = written.rpartition("::")
        return "", qualifier + separator, name

    @property
    def sigil(self) -> str:
        return self._parts[0]

    @property
    def qualifier(self) -> str:
        return self._parts[1]

    @property
    def name(self) -> str:
        return self._parts[2]

    @cached
    def is_wild(self) -> bool:
        return "*" in self.written or "?" in self.written

    @cached
    def _spellings(self) -> set[str]:
        """In IR, `::` and `$` are also ordinary parts of a name."""
        return {self.name, self.written}

    @cached
    def _name_glob(self) -> re.Pattern[str]:
        return re.compile(fnmatch.translate(self.name.replace("[", "[[]")))

    @cached
    def _qualifier_glob(self) -> "re2._Regexp":
        anchored = self.qualifier.startswith("::")
        return re2.compile(
            ("" if anchored else "(.*::)?") + _regex(self.qualifier.removeprefix("::"))
        )

    def completed(self, name: str) -> "NamePattern":
        return NamePattern(self.sigil + self.qualifier + name)

    def names_in(self, project: Project) -> list[str]:
        """The names that fit. A list longer than MAX_WILDCARD_NAMES was cut."""
        if self.is_wild:
            return sorted(
                {*project.index.names.matching(self.name, MAX_WILDCARD_NAMES + 1), self.written}
            )
        return sorted(self._spellings - {""}) + sorted(self.mangled_in(project.index))

    def mangled_in(self, index: Index) -> set[str]:
        """The mangled names that read as this one, which may then have its parameters too."""
        if index not in self._mangled:
            whole = self.written.replace(" ", "") if "(" in self.written else None
            short = split_readable(self.written).name if whole else self.name
            named = {} if self.sigil or self.is_wild else index.names.mangled(short)
            self._mangled[index] = {
                name
                for name, text in named.items()
                if (whole in text.replace(" ", "") if whole else self._fits_readable(text))
            }
        return self._mangled[index]

    def made_in(self, index: Index) -> _Made:
        """Its definitions that do not spell it, such as a `defm` or the record of a C++ name."""
        if index not in self._made:
            made: _Made = {}
            fits = cache(self._fits_qualifier)
            for site in self._generated_sites(index):
                if fits(site.qualifier):
                    made.setdefault(site.file.id, []).append((site.line, site.column, site.kind))
            self._made[index] = made
        return self._made[index]

    def _generated_sites(self, index: Index) -> Iterator[Site]:
        """A qualifier without a wildcard finds them far quicker than a name with one."""
        qualifier = self.qualifier.removeprefix("::")
        if not qualifier or has_wildcard(qualifier) or not has_wildcard(self.name):
            return index.sites.generated(index.names.symbols_matching(self.name))
        return (
            site
            for site in index.sites.within(qualifier)
            if site.is_generated
            and site.role is Role.DEFINITION
            and self._name_glob.fullmatch(site.name)
        )

    @cached
    def _made(self) -> dict[Index, _Made]:
        return {}

    @cached
    def _mangled(self) -> dict[Index, set[str]]:
        return {}

    def _fits_readable(self, text: str) -> bool:
        return not self.qualifier or self.fits(split_readable(text).qualifier, self.name)

    def fits(self, qualifier: str, name: str) -> bool:
        """`qualifier` is a C++ qualifier or a sigil."""
        if name == self.written:
            return True
        if not (self._name_glob.fullmatch(name) if self.is_wild else name == self.name):
            return False
        return self._fits_qualifier(qualifier)

    def _fits_qualifier(self, qualifier: str) -> bool:
        if self.qualifier:
            return bool(self._qualifier_glob.fullmatch(qualifier))
        return not self.sigil or qualifier == self.sigil

    def targets_in(self, document: Document) -> list[int]:
        found = self._targets_named(document)
        for name in self.mangled_in(document.index):
            found += document.stored_targets.named(name)
        return found

    def _targets_named(self, document: Document) -> list[int]:
        known = document.stored_targets
        if self.is_wild and not (self.sigil or self.qualifier):
            void = set(filter(document.is_void, known.of_kind(Kind.IMPLICIT)))
            names = enumerate(known.names())
            return [n for n, name in names if self._name_glob.match(name) and n not in void]
        if self.is_wild:
            targets = list(enumerate(known))
        else:
            targets = [(n, known[n]) for name in self._spellings for n in known.named(name)]
        targets = [(number, target) for number, target in targets if not document.is_void(number)]
        if not self.qualifier:
            return [number for number, target in targets if self.fits(target.sigil, target.name)]
        document.load_sites(number for number, _ in targets)
        return [
            number
            for number, target in targets
            if target.name == self.written
            or any(self.fits(site.qualifier, site.name) for site in document.leading_sites(number))
        ]

    def words_in(self, document: Document) -> Ranges:
        """Where it stands as a whole word in the text, whatever it means there."""
        joiner = f"[{re.escape(document.language.name_joiners)}]"
        joined = joiner != "[]"
        word = rf"(?:\w|{joiner})" if joined else r"\w"
        # Wildcards here cannot cross words, and RE2 keeps them from taking long.
        pattern = _regex(self.written, any_character=word)
        search = re2.compile(pattern) if self.is_wild else re.compile(pattern)
        before = re.compile(rf"(?<=\w)|(?<=\w{joiner})" if joined else r"(?<=\w)")
        after = re.compile(rf"\w|{joiner}\w" if joined else r"\w")
        text = document.text
        return as_ranges(
            [
                (start, end)
                for start, end in (found.span() for found in search.finditer(text))
                if start < end
                and (self.sigil or not before.match(text, start))
                and not after.match(text, end)
            ]
        )


def _regex(glob: str, any_character: str = ".") -> str:
    wildcards = {"*": any_character + "*", "?": any_character}
    return "".join(wildcards.get(character) or re2.escape(character) for character in glob)


def files_naming(project: Project, names: list[str], *, defining: bool) -> BitMap:
    files = BitMap()
    for name in names:
        files.update(project.index.names.files_naming(name, defining=defining))
    return files


def files_mentioning(project: Project, pattern: NamePattern) -> BitMap:
    """The files in which a symbol of the qualified name can occur."""
    index = project.index
    named = [
        site
        for role in (Role.DEFINITION, Role.DECLARATION)
        for each in (project, *project.used)
        for site in each.index.sites.named(pattern.name, role)
    ]
    sites = [site for site in named if pattern.fits(site.qualifier, site.name)]
    own = (site.file.id for site in sites if project.owner_of(site.file) is project)
    files = BitMap([*own, *index.names.files_naming(pattern.written)])
    files |= files_naming(project, list(pattern.mangled_in(index)), defining=False)
    for key in {namesake_key(pattern.name), *(site.symbol for site in sites)} if sites else ():
        files.update(mention.file.id for mention in index.uses.mentions(key))
    return files


def made_at(pattern: NamePattern, document: Document) -> list[tuple[int, Kind]]:
    """The starts of the names that make its symbols in a file, and the kinds of those symbols."""
    made = pattern.made_in(document.index).get(document.file.id, ())
    return [
        (document.lines.extent(line)[0] + column - 1, Kind(kind)) for line, column, kind in made
    ]


def occurrences(pattern: NamePattern, document: Document, *, defining: bool) -> Ranges:
    spans = document.spans
    chosen = document.pointing_to(pattern.targets_in(document))
    if defining:
        chosen &= spans.role == Role.DEFINITION
    if made := made_at(pattern, document):
        makes = np.isin(spans.start, [start for start, _ in made])
        chosen |= makes & (spans.role == Role.DEFINITION)
    ranges: Ranges = np.column_stack((spans.start[chosen], spans.end[chosen]))
    return ranges


def mentions(pattern: NamePattern, document: Document) -> Ranges:
    """The places where it is a word in a comment, a string or plain text."""
    words = pattern.words_in(document)
    return words[roles_of(document, spans_of(document, words)) >= Role.COMMENT]
