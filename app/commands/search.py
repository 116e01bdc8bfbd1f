"""`llxr search`."""

import math
import signal
from pathlib import Path

from app import models
from app.commands.terminal import complain, printable
from app.queries.catalog import Catalog
from app.queries.search.parsing import parse
from app.queries.search.running import Search


def run(query: str, dbs: list[Path], *, as_json: bool) -> int:
    """Every match, however long it takes."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # As grep does: status 1 means "no match".
    parsed = parse(query)
    search = Search(Catalog.open(dbs), parsed, math.inf)
    hits = (search.hit(evaluation, file, 0) for _, evaluation, file in search.matching())
    if as_json:
        files = [models.FileHits.of(hit) for hit in hits]
        results = models.SearchResults(files=files, truncated=search.is_cut, next=None)
        print(results.model_dump_json(ensure_ascii=True), flush=True)
        return 0 if files else 1
    found = False
    for hit in hits:
        found = True
        lines = [f"{hit.path}:{line.number}:{line.text}" for line in hit.lines] or [hit.path]
        print("\n".join(map(printable, lines)), flush=True)
    if search.is_cut:
        complain("a line has too many matches, so lines just after it may be missing")
    return 0 if found else 1
