"""Laying the spans of an embedded language into the comments that hold it."""

import numpy as np
from numpy.typing import NDArray

from indexer.model.records import Column, Role, Spans


def in_comments(spans: Spans, starts: Column, ends: Column) -> NDArray[np.bool_]:
    """Tells, for each range, whether it lies within one comment."""
    if not len(spans):
        return np.zeros(len(starts), np.bool_)
    around = np.minimum(spans.end.searchsorted(starts, side="right"), len(spans) - 1)
    is_inside: NDArray[np.bool_] = (spans.start[around] <= starts) & (ends <= spans.end[around])
    is_inside &= spans.role[around] == Role.COMMENT
    return is_inside


def with_embedded(host: Spans, guest: Spans) -> Spans:
    """Each comment is cut around the guest's spans. One that lies in no comment is left out."""
    outer, inner = _table(host), _table(guest)[:, in_comments(host, guest.start, guest.end)]
    resumed = outer[:, host.end.searchsorted(inner[0], side="right")]
    resumed[0] = inner[1]
    table = np.concatenate((outer, resumed, inner), axis=1)
    table = table[:, table[0].argsort(kind="stable")]
    starts, ends, _, roles, _ = table
    np.minimum(ends[:-1], starts[1:], out=ends[:-1])
    return Spans(*np.ascontiguousarray(table[:, (starts < ends) | (roles != Role.COMMENT)]))


def _table(spans: Spans) -> np.ndarray:
    return np.array([spans.start, spans.end, spans.style, spans.role, spans.target], np.int32)
