"""The tool for git's history. Its docstring is what a model is told of it."""

from app.mcp.answers import CHARACTERS, clipped, listed, within
from app.mcp.parameters import Characters, Cursor, FilePath, LineNumber
from app.mcp.subjects import whole_path
from app.queries.browser import Browser
from app.values.history import Commit, CommitSearch

MAX_COMMITS = 50
_ALL = 2**31


def _commit(commit: Commit | None) -> str:
    if commit is None:
        return "not committed"
    return f"{commit.hash[:12]} {commit.date[:10]} {commit.author}: {clipped(commit.summary)}"


def history(
    browser: Browser,
    path: FilePath,
    first: LineNumber = 0,
    last: LineNumber = 0,
    message: str = "",
    author: str = "",
    code: str = "",
    cursor: Cursor = "",
    max_characters: Characters = CHARACTERS,
) -> str:
    """The commits of a file or a folder, the newest first, through renames.

    `message` and `author` are substrings in any case, and `code` is as for git log -S.
    With `first`, and perhaps `last`, it gives instead the commit that last changed those lines.
    """
    path = whole_path(browser, path)
    if not first:
        search = CommitSearch(message, author, code)
        return listed(
            lambda limit: browser.history.log(path, None, cursor, min(limit, MAX_COMMITS), search),
            lambda entry: _commit(entry.commit),
            max_characters,
            "No commit fits.",
        )
    hunks = browser.history.blame(path, None, None, _ALL).items
    lines = [
        f"{path}:{hunk.line}-{hunk.line + hunk.lines - 1}: {_commit(hunk.commit)}"
        for hunk in hunks
        if hunk.line <= max(first, last) and first < hunk.line + hunk.lines
    ]
    return within(lines, max_characters, "ask for fewer lines") or f"{path} has no line {first}."
