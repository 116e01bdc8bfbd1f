"""Converting the compiler's offsets, which count bytes, to offsets in the decoded text."""

from bisect import bisect_right

from indexer.tree.sources import decoded, with_plain_line_ends


class Offsets:
    """Each conversion decodes only the bytes since the nearest offset that was converted before."""

    def __init__(self, content: bytes) -> None:
        characters, self._encoding, mark_bytes = decoded(content)
        self._content = content
        self._has_one_byte_characters = len(with_plain_line_ends(characters)) == len(content)
        self._in_bytes = [mark_bytes]
        self._in_text = [0]

    def in_text(self, offset: int) -> int:
        """`offset` must lie between two characters, as the start of a token does."""
        if self._has_one_byte_characters:
            return offset
        if not (after := bisect_right(self._in_bytes, offset)):  # It is within the mark.
            return 0
        skipped = self._content[self._in_bytes[after - 1] : offset].decode(self._encoding, "ignore")
        converted = self._in_text[after - 1] + len(with_plain_line_ends(skipped))
        self._in_bytes.insert(after, offset)
        self._in_text.insert(after, converted)
        return converted
