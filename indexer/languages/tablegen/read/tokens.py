"""Splits TableGen into tokens and colours them."""

import re
from collections.abc import Sequence

import numpy as np

from indexer.model.records import NOWHERE, Role, Spans, Style

MAX_COMMENT_DEPTH = 8
PUNCTUATION = 0

_KEYWORDS = """assert class def defm defset deftype defvar dump else false field foreach if in
    include let multiclass then true"""
_RESERVED = {
    **dict.fromkeys(_KEYWORDS.split(), Style.KEYWORD.value),
    **dict.fromkeys(["bit", "bits", "code", "dag", "int", "list", "string"], Style.TYPE.value),
}


def _block_comment(depth: int) -> str:
    inner = _block_comment(depth - 1) if depth > 1 else "/"
    return rf"/\*(?:[^*/]++|\*(?!/)|/(?!\*)|{inner})*+(?:\*/|\Z)"


_PATTERNS = {
    Style.COMMENT: r"//[^\n]*(?:\n[ \t]*//[^\n]*)*|" + _block_comment(MAX_COMMENT_DEPTH),
    Style.STRING: r'"(?:[^"\\\n]++|\\.)*+"?|\[\{(?s:.*?)(?:\}\]|\Z)',
    Style.PREPROCESSOR: r"#(?:(?:ifn?def|define)[ \t]+\w+|else\b|endif\b)",
    Style.NUMBER: r"[-+]?(?:0x[0-9a-fA-F]+|0b[01]+|[0-9]++)(?!\w)",
    Style.KEYWORD: r"![a-z]\w*",
    Style.LABEL: r"\$\w+",
    Style.NAME: r"\w+",
}
# The first two alternatives are a fast path for the commonest tokens.
_TOKEN = re.compile(rf"(\s*+)([,<>();=:]|[A-Za-z_]\w*|{'|'.join(_PATTERNS.values())}|\.\.\.|\S|\Z)")
_STYLED = re.compile("|".join(f"({pattern})" for pattern in _PATTERNS.values()) + "|")
_STYLE_OF_GROUP = [PUNCTUATION, *map(int, _PATTERNS)]


def _style(word: str) -> int:
    match = _STYLED.match(word)
    return _RESERVED.get(word) or _STYLE_OF_GROUP[(match and match.lastindex) or 0]


class Tokens:
    """Holds the tokens as columns, since a back end has a million. The last word is empty.

    No Python code runs for each token: a word is styled once, however often it occurs.
    """

    def __init__(self, text: str) -> None:
        pieces = _TOKEN.split(text)
        del pieces[::3]
        self._gaps, words = pieces[::2], pieces[1::2]
        offsets = np.fromiter(map(len, pieces), np.int32, len(pieces)).cumsum(dtype=np.int32)
        self._start, self._end = offsets[::2], offsets[1::2]
        styles = {word: _style(word) for word in set(words)}
        self._style = np.fromiter(map(styles.__getitem__, words), np.int32, len(words))
        is_code = (self._style != Style.COMMENT) & (self._style != Style.PREPROCESSOR)
        self._code = np.flatnonzero(is_code)

        self.words: list[str] = np.array(words, dtype=object)[self._code].tolist()
        self.styles: list[int] = self._style[self._code].tolist()
        self.targets = [NOWHERE] * len(self.words)
        self.roles: dict[int, Role] = {}
        """The role of each token whose role is not the usual one for its target."""

    def start(self, at: int) -> int:
        return int(self._start.item(self._code.item(at)))

    def end(self, at: int) -> int:
        return int(self._end.item(self._code.item(at)))

    def make_keyword(self, at: int) -> None:
        self._style[self._code.item(at)] = Style.KEYWORD

    def doc(self, at: int) -> tuple[int, int]:
        """Returns the extent of the comment on the lines right above a token."""
        above = self._code.item(at) - 1
        is_doc = (
            above >= 0
            and self._style.item(above) == Style.COMMENT
            and self._gaps[above + 1].count("\n") == 1
            and (not at or "\n" in "".join(self._gaps[self._code[at - 1] + 1 : above + 1]))
        )
        return (self._start.item(above), self._end.item(above)) if is_doc else (0, 0)

    def spans(self, styles: Sequence[int], roles: Sequence[int]) -> Spans:
        """Takes each target's style and usual role. An empty first span defines the file itself."""
        style, target = self._style.copy(), np.full_like(self._style, NOWHERE)
        target[self._code] = self.targets
        role = np.full_like(style, Role.TEXT)
        role[style == Style.COMMENT] = Role.COMMENT
        role[style == Style.STRING] = Role.STRING
        is_linked = target != NOWHERE
        role[is_linked] = np.take(roles, target[is_linked])
        role[self._code[list(self.roles)]] = list(self.roles.values())
        is_name = is_linked & (style == Style.NAME)
        style[is_name] = np.take(styles, target[is_name])
        rows = np.stack([self._start, self._end, style, role, target])[:, style != PUNCTUATION]
        first = [0, 0, Style.NAME, Role.DEFINITION, 0]
        return Spans(*np.ascontiguousarray(np.insert(rows, 0, first, axis=1)))
