"""Converting the compiler's offsets, which count bytes, to offsets in the decoded text."""

from bisect import bisect_right

from indexer.caching import cached
from indexer.tree.sources import decode_range


class Offsets:
    """Each conversion decodes only the bytes since the nearest offset that was converted before."""

    def __init__(self, content: bytes) -> None:
        self._content = content
        self._in_bytes = [0]
        self._in_text = [0]

    @cached
    def _has_one_byte_characters(self) -> bool:
        return len(decode_range(self._content, 0, len(self._content))) == len(self._content)

    def in_text(self, offset: int) -> int:
        """`offset` must lie between two characters, as the start of a token does."""
        if self._has_one_byte_characters:
            return offset
        after = bisect_right(self._in_bytes, offset)
        skipped = decode_range(self._content, self._in_bytes[after - 1], offset)
        converted = self._in_text[after - 1] + len(skipped)
        self._in_bytes.insert(after, offset)
        self._in_text.insert(after, converted)
        return converted
