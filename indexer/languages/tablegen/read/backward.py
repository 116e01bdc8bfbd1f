"""Looks back from a token, so that values that are only skimmed need no tree to be understood."""

from indexer.languages.tablegen.read.tokens import Tokens
from indexer.languages.tablegen.tree import Path
from indexer.model.records import Style

MAX_TOKENS = 400
"""It looks no further for an opening bracket."""
MAX_STEPS = 12
NESTING = dict.fromkeys("([{<", 1) | dict.fromkeys(")]}>", -1)

_TYPED_AS_LAST_ARGUMENT = frozenset(
    {"!if", "!cond", "!head", "!tail", "!listconcat", "!listremove", "!listflatten", "!foreach"}
)
_TYPED_AS_LIST_ARGUMENT = frozenset({"!filter", "!sort"})


def opener_before(tokens: Tokens, at: int) -> int:
    """Returns the bracket that is open at the token, which may be its closer, or else 0."""
    opened = 0
    for before in range(at - 1, max(at - MAX_TOKENS, 0), -1):
        if (opened := opened + NESTING.get(tokens.words[before], 0)) > 0:
            return before
    return 0


def _last_comma(tokens: Tokens, opener: int, closer: int) -> int:
    """Returns the comma before the last argument between the brackets, or else the opener."""
    opened = 0
    for at in range(closer - 1, opener, -1):
        opened += NESTING.get(tokens.words[at], 0)
        if not opened and tokens.words[at] == ",":
            return at
    return opener


def path_ending_at(tokens: Tokens, at: int) -> tuple[int, Path] | None:
    """Returns the token that gives the value its type, and the fields that are read after it.

    A list counts as one of its items, since only an item can have a field.
    """
    words, styles = tokens.words, tokens.styles
    fields: list[str] = []
    for _ in range(MAX_STEPS):
        word = words[at]
        if styles[at] == Style.NAME:
            if words[at - 1] != ".":
                return at, tuple(reversed(fields))
            fields.append(word)
            at -= 2
        elif word == ",":
            at -= 1
        elif word not in (")", "]", ">") or not (opener := opener_before(tokens, at)):
            return None
        else:
            before = words[opener - 1]
            if word == ">":  # It ends `Class<...>`, `!cast<Class>` or `list<Class>`.
                at = opener - 1 if styles[opener - 1] == Style.NAME else at - 1
            elif word == "]":
                is_index = styles[opener - 1] == Style.NAME or before in (")", "]", ">")
                at = opener - 1 if is_index else at - 1
            elif before in _TYPED_AS_LIST_ARGUMENT:
                at = _last_comma(tokens, opener, at)
            else:
                at = at - 1 if before in _TYPED_AS_LAST_ARGUMENT else opener - 1
        if at < 0:
            break
    return None
