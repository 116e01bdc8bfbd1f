"""Turns the symbols that a name may mean into a link."""

from collections.abc import Sequence

from indexer.model.records import Link, Resolution

MAX_CANDIDATES = 8

UNRESOLVED = Link(Resolution.NONE, open=True)
"""Nothing is known, so any symbol of that name might be meant."""
OUTSIDE_TREE = Link(Resolution.NONE)
"""The name belongs to something that was not indexed."""


def link_to(keys: Sequence[int], resolution: Resolution = Resolution.EXACT) -> Link:
    """A single key gets the resolution. Several are candidates, and must come best first."""
    if not keys:
        return UNRESOLVED
    if len(keys) == 1:
        return Link(resolution, tuple(keys))
    return Link(Resolution.CANDIDATES, tuple(keys[:MAX_CANDIDATES]), len(keys) > MAX_CANDIDATES)
