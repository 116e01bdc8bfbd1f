"""Which segments to merge.

A segment is merged with those after it once it is not much larger than they are. So an entry is
written again only a few times, and what an edit writes does not grow with the index.
"""

import math
from collections.abc import Sequence

GROWTH = 4
"""Each segment that is left is so many times as large as all after it together."""


def last_to_merge(sizes: Sequence[int], too_large: float = math.inf) -> int:
    """Gives the number of segments from the first that is too small for those after it."""
    count = later = 0
    for place, size in enumerate(reversed(sizes), 1):
        if size >= too_large:
            break
        if size <= GROWTH * later:
            count = place
        later += size
    return count
