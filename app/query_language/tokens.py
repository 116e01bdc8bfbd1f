"""Cutting a query into words, quoted texts, regexes and operators."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from app.errors import BadQueryError

FIELDS = (
    "full",
    "defs",
    "refs",
    "shape",
    "path",
    "lang",
    "type",
    "kind",
    "role",
    "project",
    "finding",
    "hist",
    "case",
)

# In `path::append` the word is a qualifier, but `defs:::main` asks for a global.
_FIELD = re.compile(rf"(defs|refs):|({'|'.join(FIELDS)}):(?!:)")
_SIGN = re.compile(r"""[-+](?=[^\W\d_]|["/(])""")
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"', re.DOTALL)
REGEX = re.compile(r"/((?:[^/\\\[]|\\.|\[\^?\]?(?:[^\]\\]|\\.)*+\]|\[)++)/(?=[\s)]|$)")
_WORD = re.compile(r'(?:[^\s"]|"(?:[^"\\]|\\.)*")+', re.DOTALL)
_OPERATORS = ("AND", "OR", "NOT")


class Form(Enum):
    WORD = auto()
    QUOTED = auto()
    REGEX = auto()
    OPERATOR = auto()
    """AND, OR, NOT or a parenthesis."""


@dataclass(frozen=True)
class Token:
    form: Form
    value: str
    position: int
    field: str | None = None


def tokenize(query: str) -> Iterator[Token]:
    position = depth = 0
    is_signed = False
    while position < len(query):
        character = query[position]
        if character.isspace():
            position += 1
        elif not is_signed and _SIGN.match(query, position):
            if character == "-":
                yield Token(Form.OPERATOR, "NOT", position)
            position, is_signed = position + 1, True
            continue
        elif character == "(" and (is_signed or opens_group(query, position)):
            yield Token(Form.OPERATOR, "(", position)
            position, depth = position + 1, depth + 1
        elif character == ")" and (depth or not query[position + 1 : position + 2].strip()):
            yield Token(Form.OPERATOR, ")", position)
            position, depth = position + 1, max(depth - 1, 0)
        else:
            token, position = _term(query, position, depth)
            yield token
        is_signed = False


def opens_group(query: str, position: int) -> bool:
    """It is text if the same word closes it, as in `(void)x`, unless a field or a quote follows."""
    rest = query[position:].lstrip("(")
    if _FIELD.match(rest.lstrip("-+")) or rest.startswith('"') or REGEX.match(rest):
        return True
    depth = 0
    for character in query[position:].split(maxsplit=1)[0]:
        depth += (character == "(") - (character == ")")
        if depth == 0:
            return False
    return True


def _term(query: str, start: int, depth: int) -> tuple[Token, int]:
    """The token, and where it ends."""
    prefix = _FIELD.match(query, start)
    field, position = (prefix[1] or prefix[2], prefix.end()) if prefix else (None, start)
    if query.startswith('"', position):
        quoted = _QUOTED.match(query, position)
        if not quoted:
            raise BadQueryError("this quote is never closed", position)
        if query.startswith("~", quoted.end()):
            raise BadQueryError("proximity search is not supported", quoted.end())
        return Token(
            Form.QUOTED, re.sub(r'\\(["\\])', r"\1", quoted[1]), start, field
        ), quoted.end()
    if field in (None, "full", "path", "hist") and (regex := REGEX.match(query, position)):
        return Token(Form.REGEX, regex[1], start, field), regex.end()
    found = _WORD.match(query, position)
    word = found[0] if found else ""
    if query.startswith('"', position + len(word)):
        raise BadQueryError("this quote is never closed", position + len(word))
    closers = min(depth, word.count(")") - word.count("("), len(word) - len(word.rstrip(")")))
    word = word[: len(word) - max(closers, 0)]
    is_operator = word in _OPERATORS and not field
    return Token(Form.OPERATOR if is_operator else Form.WORD, word, start, field), position + len(
        word
    )


def position_in_query(query: str, token: Token, position: int) -> int:
    """Takes a position in the value of a token that has a field."""
    at = token.position + len(f"{token.field}:") + (token.form is Form.QUOTED)
    for _ in range(position):
        at += 1 + (token.form is Form.QUOTED and query.startswith(('\\"', "\\\\"), at))
    return at


def escaped(text: str) -> str:
    """Writes a regex that matches exactly this text, and that may stand between slashes."""
    return re.sub(r"([\\.+*?()|\[\]{}^$/])", r"\\\1", text)


def in_folder(path: str) -> str:
    """The term for the files under it."""
    return f"path:/^{escaped(path + '/')}/"


def quoted(text: str) -> str:
    """Writes a query that means exactly this text."""
    if re.fullmatch(r"[\w@%!#$.*?][\w@%!#$.*?/-]*(?:::[\w~*?]+)*", text) and text not in _OPERATORS:
        return text
    return '"' + re.sub(r'(["\\])', r"\\\1", text) + '"'
