"""`python -m bench.editor TREE INDEX`: definitions against the API's, and the wait for findings."""

import sys
import time
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import median
from urllib.parse import urlencode

from app.queries.browser import Browser
from app.values.places import Location
from bench.editor.client import Editor, editing
from bench.speed.server import Client, serving
from bench.speed.table import duration, percentile
from indexer.model.records import Role

FILES, NAMES_IN_EACH, EDITS = 40, 5, 20


def draw(tree: Path, db: Path, chance: Random) -> dict[Path, list[Location]]:
    browser, drawn = Browser.open([db]), {}
    project = browser.workspace.projects()[0].name
    for file in chance.sample(sorted(tree.rglob("*.cpp")), FILES):
        path = f"{project}/{file.relative_to(tree)}"
        uses = [
            e
            for e in browser.files.tokens(path)
            if e.target and Role.DECLARATION < e.role < Role.COMMENT
        ]
        chosen = chance.sample(uses, min(NAMES_IN_EACH, len(uses)))
        drawn[file] = [Location(path, each.line, each.column) for each in chosen]
    return drawn


def time_definitions(editor: Editor, client: Client, drawn: dict[Path, list[Location]]) -> None:
    """Each server is asked each position once, in turn. A file is opened before it is asked."""
    own, api = [], []
    for file, places in drawn.items():
        editor.write(file, file.read_text(errors="replace"))
        editor.diagnostics(file)
        for at in places:
            started = time.perf_counter()
            editor.ask_at("definition", file, at.line - 1, at.column - 1)
            own.append(time.perf_counter() - started)
            api.append(client.get(f"/api/definitions?{urlencode(vars(at))}").seconds)
    for name, share in ("median", 50), ("p95", 95):
        ours, theirs = percentile(own, share), percentile(api, share)
        print(f"A definition, {name}: {duration(ours)}, {ours / theirs:.2f} of the API's")


def time_findings(editor: Editor, tree: Path) -> None:
    """The module is the first valid one of about 5,000 lines. Each edit breaks or mends it."""
    for file in sorted(tree.rglob("*.ll")):
        text = file.read_text(errors="replace")
        if 4800 <= text.count("\n") <= 5200:
            editor.write(file, text)
            if not editor.diagnostics(file):
                break
    seconds = []
    for number in range(EDITS):
        operand = "%v" if number % 2 else "1"
        added = f"define i8 @edit{number}() {{\n  %v = add i8 {operand}, 1\n  ret i8 %v\n}}\n"
        started = time.perf_counter()
        editor.write(file, text + added)
        assert len(editor.diagnostics(file)) == number % 2
        seconds.append(time.perf_counter() - started)
    waits = f"median {duration(median(seconds))}, slowest {duration(max(seconds))}"
    print(f"Findings after an edit of {file.relative_to(tree)}: {waits}")


def main(tree: Path, db: Path) -> None:
    drawn = draw(tree, db, Random(1))
    with editing(tree, "--db", db) as editor, serving(db) as server, closing(Client(server)) as api:
        api.get("/healthz")
        time_definitions(editor, api, drawn)
        time_findings(editor, tree)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]))
