"""Checks snippets, in any language, whose comments say what their names must resolve to.

A marker is a comment of the form `// @VERB SYMBOL TOKEN`, with `;` for `//` in IR. SYMBOL is any
label that the snippet chooses. Different labels must turn out to be different symbols.

    @def A x      x defines A. In IR and in tests/cases it may also declare A. If x is the use of
                  a macro, it generates the names that it pastes.
    @decl A x     x declares A.
    @ref A x      x certainly refers to A, or to a symbol that the definition of A generates.
    @free A x     x certainly refers to A, which the snippet does not declare.
    @maybe A x    A is among the candidates for x.
    @none - x     x refers to nothing.
    @makes a b    The file generates these names. It may generate none that is not listed.

TOKEN means its first occurrence on the line, and `x#2` the second. `-` means the line's next
definition that has no written name.
"""

import re
from dataclasses import dataclass, replace

from indexer.languages.linking.own import link_own
from indexer.languages.linking.surroundings import Asking
from indexer.languages.linking.table import build_table
from indexer.model.records import NOWHERE, Analysis, Kind, Linkage, Linked, Resolution, Role
from indexer.registry import LINKINGS, recognize
from indexer.stages.read import analyze, offers_of

_MARKER = re.compile(
    r'(?://|;) @(def|decl|ref|free|maybe|none) (\S+) ([^\s"]*"[^"]*"|\S+?)(?:(?<!%)#(\d))?(?!\S)'
)
_MAKES = re.compile(r"// @makes\b(.*)")


def analyze_and_link(texts):
    """Takes texts by path, and returns a File for each path."""
    languages = {path: recognize(path, text) for path, text in texts.items()}
    analyses = _analyze_all(texts, languages)
    links = {
        path: link_own(path, language.name, analyses[path])
        for path, language in languages.items()
        if not language.linking
    }
    for linking in LINKINGS:
        own = {path: each for path, each in analyses.items() if languages[path].linking is linking}
        exports = {path: each.exports for path, each in (links | own).items()}
        table = build_table(sorted(exports.items()))
        if linking.borrows:
            analyzed = build_table((path, analyses[path].exports) for path in sorted(texts))
            table = {**table, **{n: each for n, each in analyzed.items() if linking.borrows(n)}}
        linker = linking.linker(table)
        links |= {path: linker.link(path, a.targets, a.questions) for path, a in own.items()}
    return {path: File(path, texts[path], analyses[path], links[path]) for path in sorted(texts)}


def _analyze_all(texts, languages):
    offers = {path: offers_of(path, text, languages[path]) for path, text in texts.items()}
    analyses = {}
    for are_fragments in (False, True):
        table = build_table(sorted(offers.items()))
        for path, language in sorted(languages.items()):
            if language.is_fragment(path) == are_fragments:
                how = language.preprocessing
                asking = how and Asking(how.oracle(table), path)
                analyses[path] = analyze(path, texts[path], language, asking)
                offers[path] |= analyses[path].offers
    return analyses


def rows(analysis):
    """Returns the start, end, role and target of each span."""
    spans = analysis.spans
    columns = spans.start, spans.end, spans.role, spans.target
    return list(zip(*(column.tolist() for column in columns), strict=True))


@dataclass(frozen=True)
class Marker:
    verb: str
    symbol: str
    token: str
    line: int
    column: int | None
    """It is None where the definition has no written name."""


@dataclass(frozen=True)
class Answer:
    role: Role
    resolution: Resolution
    keys: tuple
    generated: tuple = ()


@dataclass(frozen=True)
class File:
    path: str
    text: str
    analysis: Analysis
    linked: Linked

    def at(self, offset):
        """Returns the answer for the span that covers the offset."""
        (row,) = (row for row in rows(self.analysis) if row[0] <= offset < row[1])
        return self._answer(row)

    def _answer(self, row):
        start, _, role, target = row
        assert target != NOWHERE, self.text[start:].partition("\n")[0]
        if self.analysis.targets[target].linkage is Linkage.LOCAL:
            return Answer(Role(role), Resolution.EXACT, ((self.path, target),))
        link = self.linked.links[target]
        generated = tuple(each.key for each in self.linked.generated.get(target, ()))
        return Answer(Role(role), link.resolution, link.symbols, generated)

    def marked(self):
        """Yields each marker with the answer for its token."""
        lines, unused = self.text.split("\n"), rows(self.analysis)
        for marker in markers(self.text):
            start = sum(len(line) + 1 for line in lines[: marker.line - 1])
            if marker.column is None:
                end = start + len(lines[marker.line - 1])
                found = [r for r in unused if start <= r[0] == r[1] <= end and r[3] != NOWHERE]
                unused = [row for row in unused if row not in found[:1]]
            else:
                start += marker.column - 1
                found = [row for row in unused if row[:2] == (start, start + len(marker.token))]
            assert found, f"{self.path} has no span for {marker}"
            if marker.verb == "def" and found[0][2] > Role.DECLARATION:
                yield marker, self._made_by_macro_at(start)
            else:
                yield marker, self._answer(found[0])

    def _made_by_macro_at(self, start):
        made = (row for row in rows(self.analysis) if row[:2] == (start, start))
        first, *others = (self._answer(row) for row in made if row[2] <= Role.DECLARATION)
        return replace(first, generated=tuple(each.keys[0] for each in others))


def markers(text):
    for number, line in enumerate(text.split("\n"), 1):
        for verb, symbol, token, nth in _MARKER.findall(line):
            column = None if token == "-" else _columns(token, line)[int(nth or 1) - 1]
            yield Marker(verb, symbol, token, number, column)


def _columns(token, line):
    # A numbered name of IR, such as `%0`, ends at its last digit even if a letter follows.
    continuation = r"\d" if re.fullmatch(r"\W\d+", token) else r"\w"
    pattern = rf"(?<!\w){re.escape(token)}(?!{continuation})"
    return [match.start() + 1 for match in re.finditer(pattern, line)]


def check(texts, path="main.cpp", def_may_declare=False):
    """Takes one text and its path, or texts by path. Returns the keys by label, and the files."""
    files = analyze_and_link({path: texts} if isinstance(texts, str) else texts)
    found = [(file, *pair) for file in files.values() for pair in file.marked()]
    assert found or any(_MAKES.search(file.text) for file in files.values()), "nothing is marked"
    for file in files.values():
        made = {
            each.name
            for some in file.linked.generated.values()
            for each in some
            if each.declared.kind is Kind.RECORD
        }
        assert made == set(" ".join(_MAKES.findall(file.text)).split()), file.path

    introduced = {m.symbol: answer for _, m, answer in found if m.verb in ("def", "decl", "free")}
    symbols = {label: answer.keys[0] for label, answer in introduced.items()}
    assert len(set(symbols.values())) == len(symbols), "two symbols were merged"
    for file, marker, answer in found:
        where = f"{file.path}: {marker}"
        if marker.verb == "none":
            assert answer.resolution is Resolution.NONE, where
        elif marker.verb == "maybe":
            assert answer.resolution is Resolution.CANDIDATES, where
            assert symbols[marker.symbol] in answer.keys, where
        else:
            generated = introduced[marker.symbol].generated if marker.verb == "ref" else ()
            assert answer.keys in [(key,) for key in (symbols[marker.symbol], *generated)], where
            assert answer.resolution in (Resolution.EXACT, Resolution.INFERRED), where
            assert answer.role in _roles(
                marker.verb, def_may_declare or file.path.endswith((".ll", ".llir"))
            ), where
    return symbols, files


def _roles(verb, def_may_declare):
    introducing = {Role.DEFINITION, Role.DECLARATION}
    if verb == "def":
        return introducing if def_may_declare else {Role.DEFINITION}
    return {Role.DECLARATION} if verb == "decl" else set(Role) - introducing
