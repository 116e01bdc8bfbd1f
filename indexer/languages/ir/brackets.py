"""Steps over bracketed tokens. An open bracket never reaches past a call or a function, which
keeps the work linear on broken text."""

from indexer.languages.ir import shapes as s

_NEVER_BRACKETED = s.CALLS + s.DEFINE + s.DECLARE + s.END


def skip_brackets(shape: str, at: int) -> int:
    """The token after the bracket that closes this one, or where it clearly was left open."""
    depth = 0
    while (mark := shape[at]) not in _NEVER_BRACKETED:
        at += 1
        if mark in s.OPENING:
            depth += 1
        elif mark in s.CLOSING:
            depth -= 1
            if not depth:
                break
    return at


def split_arguments(shape: str, opening: int) -> list[tuple[int, int]]:
    """The first and last token of each argument in a function's heading."""
    arguments = []
    first = at = opening + 1
    while True:
        mark = shape[at]
        if mark in s.OPENING:
            at = skip_brackets(shape, at)
            continue
        if mark in ",)" or mark in _NEVER_BRACKETED:
            if at > first and shape[first] != s.ELLIPSIS:
                arguments.append((first, at - 1))
            if mark != ",":
                return arguments
            first = at + 1
        at += 1
