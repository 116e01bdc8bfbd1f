"""Checks snippets whose comments say what their names must resolve to.

`@def A token` marks where symbol A is defined, `@decl A token` a declaration and `@ref A token` a
certain use. `@maybe A token` wants A among candidates, and `@none - token` wants no symbol. The
token's first occurrence on the line is meant, or with `token#2` its second.
"""

import re
from dataclasses import dataclass

from indexer.languages.cpp import analyze
from indexer.linking.cpp import Linker, exports_of
from indexer.linking.table import build_table
from indexer.model import Analysis, Linkage, Linked, Resolution, Role

MARKER = re.compile(r"// @(def|decl|ref|maybe|none) (\S+) ([^\s#]+)(?:#(\d))?")
LANGUAGES = {"c": "c", "m": "objc"}


@dataclass
class File:
    path: str
    text: str
    analysis: Analysis
    linked: Linked

    def at(self, offset):
        """The role, resolution and symbols of the span that covers the offset."""
        spans = self.analysis.spans
        (span,) = ((spans.start <= offset) & (offset < spans.end)).nonzero()[0]
        target, role = int(spans.target[span]), Role(spans.role[span])
        assert target >= 0, self.text[offset:].partition("\n")[0]
        if self.analysis.targets[target].linkage == Linkage.LOCAL:
            return role, Resolution.EXACT, ((self.path, target),)
        link = self.linked.links[target]
        return role, link.resolution, link.symbols


def language_of(path, text):
    return "objc" if "@interface" in text else LANGUAGES.get(path.rpartition(".")[2], "cpp")


def link_tree(texts):
    analyses = {path: analyze(text, language_of(path, text)) for path, text in texts.items()}
    linker = Linker(build_table((p, exports_of(p, analyses[p])) for p in sorted(analyses)))
    return {
        path: File(path, texts[path], each, linker.link(path, each.targets, each.questions))
        for path, each in analyses.items()
    }


def markers(file):
    offset = 0
    for line in file.text.splitlines(keepends=True):
        for verb, symbol, token, nth in MARKER.findall(line):
            words = list(re.finditer(rf"(?<!\w){re.escape(token)}(?!\w)", line))
            yield verb, symbol, line, file.at(offset + words[int(nth or 1) - 1].start())
        offset += len(line)


def check(texts):
    """Takes C++ text, or texts by path. Gives the marked symbols by name, and the files."""
    files = link_tree({"main.cpp": texts} if isinstance(texts, str) else texts)
    found = [marker for file in files.values() for marker in markers(file)]
    assert found
    symbols = {name: answer[2][0] for verb, name, _, answer in found if verb in ("def", "decl")}
    assert len(set(symbols.values())) == len(symbols), "two symbols were merged"
    for verb, name, line, (role, resolution, keys) in found:
        where = f"@{verb} {name} in: {line}"
        if verb == "none":
            assert resolution == Resolution.NONE, where
        elif verb == "maybe":
            assert resolution == Resolution.CANDIDATES, where
            assert symbols[name] in keys, where
        else:
            assert keys == (symbols[name],), where
            assert resolution in (Resolution.EXACT, Resolution.INFERRED), where
            assert (role == Role.DEFINITION) == (verb == "def"), where
            assert (role == Role.DECLARATION) == (verb == "decl"), where
    return symbols, files
