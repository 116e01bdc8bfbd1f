"""Comparing paths within a tree, whose separator is always "/"."""

from posixpath import commonprefix


def nearness(path: str, other: str) -> int:
    """How many leading folders the two share."""
    return commonprefix([path, other]).count("/")


def shared_tail(path: str, other: str) -> int:
    """How many trailing parts the two share, the file's name included."""
    return nearness(f"/{path}"[::-1], f"/{other}"[::-1])
