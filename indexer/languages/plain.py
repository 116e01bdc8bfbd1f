"""Colour for the languages that have no analyzer. Pygments is slow, so pages ask on demand."""

from functools import cache

from pygments.lexers import get_lexer_by_name
from pygments.token import Token, _TokenType
from pygments.util import ClassNotFound

from indexer.model.records import NOWHERE, Role, Spans, Style

MAX_COLOURED_CHARACTERS = 500_000
"""About a second of Pygments' time."""
MAX_COLOURED_LINE = 2_000
"""Some lexers take quadratic time in the length of a line."""

TOKEN_OF_STYLE = {
    Style.NAME: Token.Name.Other,
    Style.COMMENT: Token.Comment,
    Style.STRING: Token.Literal.String,
    Style.NUMBER: Token.Literal.Number,
    Style.KEYWORD: Token.Keyword,
    Style.TYPE: Token.Keyword.Type,
    Style.ATTRIBUTE: Token.Name.Attribute,
    Style.PREPROCESSOR: Token.Comment.Preproc,
    Style.FUNCTION: Token.Name.Function,
    Style.CLASS: Token.Name.Class,
    Style.NAMESPACE: Token.Name.Namespace,
    Style.VARIABLE: Token.Name.Variable,
    Style.FIELD: Token.Name.Property,
    Style.GLOBAL: Token.Name.Variable.Global,
    Style.CONSTANT: Token.Name.Constant,
    Style.LABEL: Token.Name.Label,
    Style.METADATA: Token.Name.Decorator,
    Style.HEADING: Token.Generic.Heading,
    Style.INSERTED: Token.Generic.Inserted,
    Style.DELETED: Token.Generic.Deleted,
}
_STYLE_OF_TOKEN = {token: style for style, token in TOKEN_OF_STYLE.items()} | {
    Token.Name.Builtin: Style.FUNCTION,
    Token.Name.Tag: Style.KEYWORD,
    Token.Operator.Word: Style.KEYWORD,
    Token.Generic.Subheading: Style.HEADING,
}
_ROLE_OF_STYLE = {Style.COMMENT: Role.COMMENT, Style.STRING: Role.STRING}


def colour(text: str, language: str) -> Spans:
    """No spans if the text is past the limits, or no lexer knows the language."""
    flat: list[int] = []
    if len(text) > MAX_COLOURED_CHARACTERS or max(map(len, text.split("\n"))) > MAX_COLOURED_LINE:
        return Spans.from_flat(flat)
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        return Spans.from_flat(flat)
    # Lexers that embed others report wrong offsets, so each token is looked up in the text.
    position = 0
    for _, token, value in lexer.get_tokens_unprocessed(text):
        start = text.find(value, position)
        if not value or start < 0:
            continue
        position = start + len(value)
        if style := _style(token):
            flat += start, position, style, _ROLE_OF_STYLE.get(style, Role.TEXT), NOWHERE
    return Spans.from_flat(flat)


@cache
def _style(token: _TokenType) -> Style | None:
    return _STYLE_OF_TOKEN.get(token) or (_style(token.parent) if token.parent else None)
