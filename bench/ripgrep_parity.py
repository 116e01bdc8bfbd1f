"""Whether search finds the lines that ripgrep finds, for varied queries drawn from a tree."""

import argparse
import random
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from app.queries.browser import Browser
from app.queries.workspace.catalog import Catalog
from app.queries.workspace.project import Project
from app.query_language.tokens import quoted

MOST_LINES = 50_000
"""A query that finds more is drawn again, to keep the run short."""

Lines = set[tuple[str, int]]


def _escaped(text: str) -> str:
    return re.sub(r"([\\.+*?()|\[\]{}^$])", r"\\\1", text)


def _generalized(text: str) -> str:
    return re.sub(r"\d+", "[0-9]+", _escaped(text)).replace(" ", " +")


FORMS: list[Callable[[str, list[str]], tuple[str, bool]]] = [
    lambda line, words: (words[0], False),
    lambda line, words: (words[0].lower(), False),
    lambda line, words: (words[0][1:-1], False),
    lambda line, words: (line.strip()[:30], False),
    lambda line, words: (line[len(line) // 2 :][:14], False),
    lambda line, words: (_generalized(line.strip()[:30]), True),
    lambda line, words: (f"{words[0]}|{words[-1]}", True),
    lambda line, words: (rf"\b{words[0][:6]}[a-z]*\b", True),
    lambda line, words: ("^" + _generalized(line[:25]), True),
    lambda line, words: (f"({words[0]})?.*{_escaped(line[-12:])}$", True),
]
"""From a line and its long words to a pattern, and whether that is a regex."""


def _drawn_lines(project: Project, chance: random.Random) -> Iterator[tuple[str, list[str]]]:
    languages = [
        name for name in ("llvm", "cpp", "tablegen") if name in project.paths.ids_by_language
    ]
    while True:
        file = project.index.file_by_id[
            chance.choice(project.paths.ids_by_language[chance.choice(languages)])
        ]
        line = chance.choice(project.index.texts.text(file).split("\n"))
        if len(line) > 20 and (words := re.findall(r"[A-Za-z_]\w{6,}", line, re.ASCII)):
            yield line, words


def ripgrep(tree: Path, pattern: str, is_regex: bool) -> Lines:
    flags = ["--smart-case", "--no-ignore", "--text", "--line-number", "--null", "--no-config"]
    command = ["rg", *flags, *([] if is_regex else ["--fixed-strings"]), "--regexp", pattern, "."]
    found = subprocess.run(command, cwd=tree, capture_output=True, check=False)
    if found.returncode > 1:
        sys.exit(found.stderr.decode())
    rows = re.findall(rb"(?m)^\./(.*?)\0(\d+):", found.stdout)
    return {(path.decode(errors="backslashreplace"), int(line)) for path, line in rows}


def llxr(catalog: Catalog, query: str) -> Lines:
    hits = (hit for results in Browser(catalog).search.all_results(query) for hit in results.hits)
    return {(hit.path.partition("/")[2], line.number) for hit in hits for line in hit.lines}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("--db", type=Path, required=True)
    parser.add_argument("--queries", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    catalog = Catalog.open([arguments.db])
    (project,) = catalog.projects.values()
    drawn = _drawn_lines(project, random.Random(arguments.seed))
    asked = same = lines = 0
    while asked < arguments.queries:
        pattern, is_regex = FORMS[asked % len(FORMS)](*next(drawn))
        theirs = ripgrep(arguments.tree, pattern, is_regex)
        if len(theirs) > MOST_LINES:
            continue
        query = "/" + pattern.replace("/", "\\/") + "/" if is_regex else quoted(pattern)
        ours = llxr(catalog, query)
        asked, same, lines = asked + 1, same + (ours == theirs), lines + len(theirs)
        print(f"{'same' if ours == theirs else 'DIFFERENT':9} {len(theirs):6} {query!r}")
        for path, line in sorted(ours ^ theirs)[:3]:
            print(f"    only {'LLXR' if (path, line) in ours else 'ripgrep'}: {path}:{line}")
    print(f"{same} of {asked} queries gave the same lines, {lines:,} in all")
    sys.exit(same != asked)


if __name__ == "__main__":
    main()
