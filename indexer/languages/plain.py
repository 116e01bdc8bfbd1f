"""The names and the colour of the languages that have no analyzer.

Pygments is slow, so pages ask for colour on demand.
"""

import re
from fnmatch import fnmatchcase
from functools import cache, lru_cache

from pygments.lexers import find_lexer_class_for_filename, get_lexer_by_name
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

_IN_COMPILER_TREES = {
    "*.S": "gas",
    "lit*.cfg": "python",
    "*.p[lm]": "perl",
    "*.cl": "common-lisp",  # OpenCL has been ruled out by then.
    "*.spt": None,  # SPIR-V as text
    "*.s[ct]": None,  # isl's constraints and schedule trees
    "*.mod": None,  # Fortran's modules, and Go's
    "*.[tx]": None,  # linker scripts
    "*.tmpl": None,
    "*.tst": None,
}
"""The names that Pygments takes for another language than a compiler's tree means by them."""
_SIGNS = {
    "groff": re.compile(r"""^[.'](?:\\"|[A-Z][A-Za-z]\b)""", re.MULTILINE),
    "batch": re.compile(r"(?im)^[ \t]*(?:@|rem\b|::|setlocal\b|set \w+=)|%[\w~]+%|%[~*]"),
}
"""What a text must show where its name is weak evidence: `libz.so.1`, or a debugger's `a.cmd`."""


def language_of(name: str, text: str) -> str | None:
    """Takes a file's name without its folder. Gives Pygments' word for its language."""
    language = _language_named(name)
    sign = _SIGNS.get(language or "")
    return None if sign and not sign.search(text) else language


@lru_cache(maxsize=1024)
def _language_named(name: str) -> str | None:
    for glob, language in _IN_COMPILER_TREES.items():
        if fnmatchcase(name, glob):
            return language
    lexer = find_lexer_class_for_filename(name) or find_lexer_class_for_filename(name.lower())
    return lexer.aliases[0] if lexer and lexer.aliases else None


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
