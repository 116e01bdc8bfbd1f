"""The places that spell a qualified name, whatever it means there and however it is laid out."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

MAX_BETWEEN = 1000
"""The most characters that are read of what precedes a `::`."""

_GAP = r"(?:\s|\\\n|/\*.{0,1000}?\*/|//[^\n]{0,1000}\n)*+"
_AFTER_SCOPE = rf"::{_GAP}(?:template\b{_GAP})?"
# These read backwards, so each is matched against reversed text.
_GAP_BEFORE = re.compile(r"(?:\n[^\n]*//|\n\\|\s|/\*.*?\*/)*+", re.DOTALL)
_WORD_BEFORE = re.compile(r"[\w$]*")
_ANGLE_OR_END = re.compile(r">(?!-)|[<;{}]")


def spellings(text: str, parts: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yields the extent of the last part. Comments and strings are searched like code.

    A part may have `*` and `?` as wildcards. An empty first part stands for the global scope.
    """
    *scopes, name = parts
    is_wild = "*" in name or "?" in name
    last = r"~?[\w$]+" if is_wild else re.escape(name) + r"(?!(?<=[\w$])[\w$])"
    for found in re.finditer(f"{_AFTER_SCOPE}({last})", text, re.DOTALL):
        if not is_wild or fnmatchcase(found[1], name):
            before = text[max(found.start() - MAX_BETWEEN, 0) : found.start()]
            if _follows(f"::{before[::-1]}", scopes):
                yield found.span(1)


def _follows(backwards: str, scopes: Sequence[str]) -> bool:
    position = 0
    for scope in reversed(scopes):
        if not backwards.startswith("::", position):
            return False
        position += len("::")
        if not scope:
            return not _word(backwards, position) and not backwards.startswith(">", position)
        position = _past_gap(backwards, _past_arguments(backwards, _past_gap(backwards, position)))
        word = _word(backwards, position)
        if not word or not fnmatchcase(word[::-1], scope):
            return False
        position += len(word)
        if backwards.startswith("::", following := _past_gap(backwards, position)):
            position = following
    return True


def _word(backwards: str, position: int) -> str:
    return found[0] if (found := _WORD_BEFORE.match(backwards, position)) else ""


def _past_gap(backwards: str, position: int) -> int:
    return found.end() if (found := _GAP_BEFORE.match(backwards, position)) else position


def _past_arguments(backwards: str, position: int) -> int:
    """Passes over a template's arguments, if they end here."""
    depth = 0
    if backwards.startswith(">", position):
        for mark in _ANGLE_OR_END.finditer(backwards, position):
            if mark[0] not in "<>":
                break
            depth += 1 if mark[0] == ">" else -1
            if depth <= 0:
                return mark.end()
    return position
