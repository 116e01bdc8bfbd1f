"""Steps over bracketed tokens. An open bracket never reaches past a call or a function, which
keeps the work linear on broken text."""

from sys import maxsize

from indexer.languages.ir import categories as c

_NEVER_BRACKETED = c.CALLS + c.DEFINE + c.DECLARE + c.END


def skip_brackets(category: str, at: int, stop: int = maxsize) -> int:
    """The token after the bracket that closes this one, or where it clearly was left open."""
    depth = 0
    while at < stop and (mark := category[at]) not in _NEVER_BRACKETED:
        at += 1
        if mark in c.OPENING:
            depth += 1
        elif mark in c.CLOSING:
            depth -= 1
            if not depth:
                break
    return at


def split_arguments(category: str, opening: int, stop: int = maxsize) -> list[tuple[int, int]]:
    """The first and last token of each item in the list that the bracket opens."""
    arguments, closing = [], c.CLOSING[c.OPENING.index(category[opening])]
    first = at = opening + 1
    while True:
        mark = category[at] if at < stop else c.END
        if mark in c.OPENING:
            at = skip_brackets(category, at, stop)
            continue
        if mark in (",", closing) or mark in _NEVER_BRACKETED:
            if at > first and category[first] != c.ELLIPSIS:
                arguments.append((first, at - 1))
            if mark != ",":
                return arguments
            first = at + 1
        at += 1
