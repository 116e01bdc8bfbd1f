"""What the numbers of a module's attribute groups and metadata nodes stand for."""

import re
from zlib import crc32

MAX_DEPTH = 5
MAX_TEXT = 160

REFERENCE = re.compile(r"[!#]\d+")

_DEFINITION = re.compile(r"\n(?:attributes (#\d+) = |(!\d+) = (?:distinct )?(?=!\{))(.*)")
_MEMBER = re.compile(r'"[^"\n]*+"|(, )?(!\d+)|;.*')
_TYPE = re.compile(r"^(%\d+) = type ", re.MULTILINE)


class Definitions:
    """Without a text, it knows nothing. It never knows a node of debug info."""

    def __init__(self, text: str = "", start: int = 0, end: int = 0) -> None:
        found = _DEFINITION.findall(text, start, end)
        self._written = {group or node: said for group, node, said in found}
        self._meanings: dict[tuple[str, int], str] = {}
        self.numbered_types = frozenset(_TYPE.findall(text, start, end))

    def of(self, reference: str, depth: int = MAX_DEPTH) -> str | None:
        """Gives its text, with the nodes that it names in place. A long one ends in a checksum."""
        if reference not in self._written:
            return None

        def member(found: re.Match[str]) -> str:
            if not found[2]:
                return "" if found[0][0] == ";" else found[0]
            is_open = depth and found[2] != reference
            meaning = self.of(found[2], depth - 1) if is_open else "!"
            return (found[1] or "") + meaning if meaning else ""

        if (reference, depth) not in self._meanings:
            text = _MEMBER.sub(member, self._written[reference]).strip()
            rest = f"… {crc32(text.encode()):x}" if len(text) > MAX_TEXT else ""
            self._meanings[reference, depth] = text[:MAX_TEXT] + rest
        return self._meanings[reference, depth]

    def used_in(self, text: str) -> list[str | None]:
        return list(map(self.of, REFERENCE.findall(text)))


UNKNOWN = Definitions()
