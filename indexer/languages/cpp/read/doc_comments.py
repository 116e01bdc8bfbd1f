"""Finds the comment that documents a declaration."""

from bisect import bisect_left

from indexer.languages.cpp.read.tokens import Tokens

_MAX_GAP = 80
"""The most characters that are examined between a comment and the code beside it."""


def find_doc_comment(text: str, tokens: Tokens, start: int, end: int) -> tuple[int, int]:
    """Returns the extent of the comments right above `start`, or else of the one after `end`."""
    comments = tokens.comments
    first = after = bisect_left(tokens.comment_starts, start)
    edge = start
    while first:
        comment_start, comment_end = comments[first - 1]
        if edge - comment_end > _MAX_GAP or text.count("\n", comment_end, edge) > 1:
            break
        if text[comment_end:edge].strip():
            break
        before = text[comment_start - _MAX_GAP if comment_start > _MAX_GAP else 0 : comment_start]
        if before.rpartition("\n")[2].strip():
            break
        first -= 1
        edge = comment_start
    if first < after:
        return edge, comments[after - 1][1]
    if after < len(comments) and 0 <= comments[after][0] - end < _MAX_GAP:
        gap = text[end : comments[after][0]]
        if "\n" not in gap and gap.strip() in ("", ";", ","):
            return comments[after]
    return 0, 0
