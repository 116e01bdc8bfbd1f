"""`llxr search`."""

import signal
from pathlib import Path

from app import models
from app.commands.terminal import complain, printable
from app.errors import NotReadyError
from app.queries.browser import Browser
from app.query_language.parse import parse
from app.query_language.stages import stages_of
from app.rendering.prose import unfinished
from app.values.caveats import note_caveats, noted_caveats


def run(query: str, dbs: list[Path], *, as_json: bool) -> int:
    """It prints every match, however long that takes.

    Where nothing matches so far in an unfinished first index, that is an error, and not "none".
    """
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # As grep does: status 1 means "no match".
    parse(query)  # A mistake in it is reported before any index is opened.
    files: list[models.FileHits] = []
    found = truncated = False
    hints: list[str] = []
    spelled = 0
    browser = Browser.open(dbs)
    for results in browser.search.all_results(query):
        truncated = results.truncated
        note_caveats(results)
        hints += map(str, results.hints)
        for hit in results.hits:
            found = True
            spelled += sum(line.by_spelling for line in hit.lines)
            if as_json:
                files.append(models.FileHits.of(hit))
            else:
                lines = [f"{hit.path}:{line.number}:{line.text}" for line in hit.lines]
                print("\n".join(map(printable, lines or [hit.path])), flush=True)
    for hint in hints:
        complain(hint)
    stages = stages_of(query, has_lines=bool(files))
    pending = browser.workspace.pending(stages)
    if as_json:
        answer = models.SearchResults(
            files=files, truncated=truncated, hints=hints, next=None, pending=pending
        )
        print(answer.model_dump_json(ensure_ascii=True, by_alias=True), flush=True)
    else:
        if spelled:
            complain(f"{spelled:,} of these lines matched by spelling alone; --json marks them")
        for caveat in noted_caveats():
            complain(caveat)
    if not found and browser.workspace.lacking(stages):
        raise NotReadyError(f"nothing matches so far, but {unfinished(pending)}")
    if pending:
        complain(f"this may still change: {unfinished(pending)}")
    return 0 if found else 1
