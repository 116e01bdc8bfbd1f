"""The literal texts that every match of a regex holds, so that the text index can narrow it."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class AllOf:
    parts: tuple["Needed", ...]


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Needed", ...]


Needed = str | AllOf | AnyOf
ANYTHING = AllOf(())

_PIECE = re.compile(
    r"""
      \\Q(?P<quoted>.*?)(?:\\E|$)
    | (?P<flags>\(\?[a-zA-Z-]*\))
    | (?P<open>\((?:\?P?<\w+>|\?[a-zA-Z-]*:)?)
    | (?P<close>\)) | (?P<bar>\|)
    | (?P<optional>(?:[*?]|\{0(?:,\d*)?\})\??)
    | (?P<repeated>(?:\+|\{[1-9]\d*(?:,\d*)?\})\??)
    | \[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]
    | \\[pPx]\{[^}]*\} | \\[pP]. | \\x.. | \\\d{1,3} | \\[a-zA-Z] | [.^$]
    | \\?(?P<literal>.)
    """,
    re.VERBOSE | re.DOTALL,
)


class _Group:
    def __init__(self) -> None:
        self.alternatives: list[Needed] = []
        self.atoms: list[Needed] = []
        """A str is one character, which joins those beside it."""

    def end_alternative(self) -> None:
        parts: list[Needed] = []
        for atom in self.atoms:
            if isinstance(atom, str) and parts and isinstance(parts[-1], str):
                parts[-1] += atom
            else:
                parts.append(atom)
        self.alternatives.append(AllOf(tuple(parts)))
        self.atoms = []

    def close(self) -> Needed:
        self.end_alternative()
        return AnyOf(tuple(self.alternatives))


def needed_by_regex(pattern: str) -> Needed:
    """RE2 must accept the pattern. The result may demand less than it could, but never more."""
    groups = [_Group()]
    for piece in _PIECE.finditer(pattern):
        atoms, form = groups[-1].atoms, piece.lastgroup
        if form in ("literal", "quoted"):
            atoms += piece[form]
        elif form == "open":
            groups.append(_Group())
        elif form == "close" and groups[1:]:
            closed = groups.pop().close()
            groups[-1].atoms.append(closed)
        elif form == "bar":
            groups[-1].end_alternative()
        elif form in ("optional", "repeated") and atoms[-1:] != [ANYTHING]:
            atoms[len(atoms) - (form == "optional") :] = [ANYTHING]
        elif form in ("optional", "repeated") and _follows_repeat(pattern, piece.start()):
            return ANYTHING
        elif form != "flags":
            atoms.append(ANYTHING)
    return groups[0].close()


def _follows_repeat(pattern: str, position: int) -> bool:
    """RE2 lets one repeat follow another past what is empty, as in `a+(?i)*`."""
    return pattern.endswith((")", "\\E"), 0, position)
