"""Laying the spans of an embedded language into the comments that hold it."""

import numpy as np

from indexer.model import Role, Spans


def with_embedded(host: Spans, guest: Spans) -> Spans:
    """Each comment is cut around the guest's spans. One that lies in no comment is left out."""
    if not len(host):
        return host
    around = np.minimum(host.end.searchsorted(guest.start, side="right"), len(host) - 1)
    is_inside = (host.start[around] <= guest.start) & (guest.end <= host.end[around])
    is_inside &= host.role[around] == Role.COMMENT
    outer, inner = _table(host), _table(guest)[:, is_inside]
    resumed = outer[:, around[is_inside]]
    resumed[0] = inner[1]
    table = np.concatenate((outer, resumed, inner), axis=1)
    table = table[:, table[0].argsort(kind="stable")]
    starts, ends, _, roles, _ = table
    np.minimum(ends[:-1], starts[1:], out=ends[:-1])
    return Spans(*np.ascontiguousarray(table[:, (starts < ends) | (roles != Role.COMMENT)]))


def _table(spans: Spans) -> np.ndarray:
    return np.array([spans.start, spans.end, spans.style, spans.role, spans.target], np.int32)
