"""Splits TableGen into tokens and colours them."""

import re

from indexer.model import NOWHERE, Role, Style

_KEYWORDS = """assert class def defm defset deftype defvar dump else false field foreach if in
    include let multiclass then true"""
_RESERVED = {
    **dict.fromkeys(_KEYWORDS.split(), Style.KEYWORD),
    **dict.fromkeys(["bit", "bits", "code", "dag", "int", "list", "string"], Style.TYPE),
}
_TOKEN = re.compile(
    r"""\s*+(?:(?P<COMMENT>//[^\n]*(?:\n[ \t]*//[^\n]*)*|/\*)
    |(?P<STRING>"(?:[^"\\\n]|\\.)*+"?|\[\{(?s:.*?)(?:\}\]|\Z))
    |(?P<PREPROCESSOR>\#(?:(?:ifn?def|define)[ \t]+\w+|else\b|endif\b))
    |(?P<NUMBER>[-+]?(?:0x[0-9a-fA-F]+|0b[01]+|[0-9]++)(?!\w))
    |(?P<KEYWORD>![a-z]\w*)|(?P<LABEL>\$\w+)|(?P<NAME>\w+)|(\.\.\.|\S))""",
    re.VERBOSE,
)
_STYLE_OF_GROUP = {group: Style[name].value for name, group in _TOKEN.groupindex.items()}
_COMMENT_MARK = re.compile(r"/\*|\*/")
_ROLES: dict[int, Role] = {Style.COMMENT: Role.COMMENT, Style.STRING: Role.STRING}
# Plain numbers, for the loop over every token.
_TEXT, _COMMENT = Role.TEXT.value, Style.COMMENT.value
_SKIPPED = frozenset({_COMMENT, Style.PREPROCESSOR.value})


class Tokens:
    """Columns, by token, since a back end has a million. The last word is empty."""

    def __init__(self, text: str) -> None:
        self.words: list[str] = []
        self.rows: list[list[int]] = []
        """Start, end, style (0 for punctuation), role and target."""
        self.skipped: list[list[int]] = []
        """The same, for comments and directives."""
        self.docs: dict[int, tuple[int, int]] = {}
        """The comment on the lines right above a token."""
        end, above = 0, None
        while match := _TOKEN.match(text, end):
            group = match.lastindex or 0
            word, (start, end) = match[group], match.span(group)
            style = _RESERVED.get(word) or _STYLE_OF_GROUP.get(group, 0)
            if word == "/*":
                end = _comment_end(text, start)
            row = [start, end, style, _ROLES.get(style, _TEXT), NOWHERE]
            if style in _SKIPPED:
                above = row if style == _COMMENT else None
                self.skipped.append(row)
                continue
            if above:
                previous = self.rows[-1][1] if self.rows else 0
                is_next = text.count("\n", above[1], start) == 1
                if is_next and (not previous or "\n" in text[previous : above[0]]):
                    self.docs[len(self.words)] = above[0], above[1]
                above = None
            self.words.append(word)
            self.rows.append(row)
        self.words.append("")
        self.rows.append([len(text), len(text), 0, Role.TEXT, NOWHERE])


def _comment_end(text: str, start: int) -> int:
    depth = 0
    for mark in _COMMENT_MARK.finditer(text, start):
        depth += 1 if mark[0] == "/*" else -1
        if not depth:
            return mark.end()
    return len(text)
