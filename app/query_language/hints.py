"""Notices where a query probably means something else than was intended. Its meaning stays."""

import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from itertools import pairwise

from app.errors import BadQueryError
from app.query_language.parse import parse
from app.query_language.shapes import doubts_about, query_for_pasted, read_shape, unlikely_constants
from app.query_language.tokens import FIELDS, Form, Token, quoted, tokenize
from app.query_language.words import canonical_language
from app.values.search import Hint

_TOOL = re.compile(
    r"%?(?:opt|llc|lli|lld|ld\.lld|clang(?:\+\+|-cl)?|gcc|lit|llvm-\w+|FileCheck)(?:-\d+)?|RUN:"
)
_PLAINLY_A_FLAG = re.compile(r".*[=-].*|[A-Z]|O[0-3sz]|W(?:all|error|extra)|f(?:PI[CE]|pi[ce])")
_REGEX_WITH_FLAGS = re.compile(r"/((?:[^/\\]|\\.)+)/([gimsx]{1,3})(?![^\s)])")
_REGEX_IN_TEXT = re.compile(r"\w\.[*+]|\.[*+]\w|\\[bdsw(.]|\[\w-\w\]|^\w+(?:\|\w+)+$|^\^[A-Za-z]")
_GLUED = re.compile(r'"[^"\\]*"=(?:"[^"\\]*"|\w+)')
_OPERATORS = {"or": "OR", "||": "OR", "not": "NOT", "&&": "AND"}
_GROUP = re.compile(r"\(([^()]+)\)")
_FIELD_OF_OTHER_NAME = {
    **dict.fromkeys(("def", "definition", "definitions", "sym"), "defs"),
    **dict.fromkeys(("ref", "reference", "references", "symbol", "uses"), "refs"),
    **dict.fromkeys(("file", "files", "f", "filename", "dir", "folder", "paths"), "path"),
    **dict.fromkeys(("language", "langs"), "lang"),
    **dict.fromkeys(("repo", "proj", "projects"), "project"),
    **dict.fromkeys(("content", "text"), "full"),
    **dict.fromkeys(("shapes", "pattern"), "shape"),
    "findings": "finding",
    **{field: field for field in FIELDS},
}


def hints_for(query: str, languages: Collection[str]) -> list[Hint]:
    """The query must parse. `languages` are those that the indexes hold."""
    tokens = list(tokenize(query))
    if flags := next(_regex_flags(query, tokens), None):
        return [flags]
    if pasted := query_for_pasted(query):
        return [Hint("Each word is sought as text. IR can be sought by its shape", pasted)]
    hints = [*_about_flags(query, tokens), *_about_joints(query, tokens)]
    for token in tokens:
        if token.field in ("lang", "type"):
            hints += _about_language(query, token, languages)
        elif token.field == "shape":
            hints += _about_shape(query, token, tokens)
        elif token.form is Form.WORD:
            hints += _about_word(query, token)
    return [each if _parses(each.query) else Hint(each.text) for each in hints]


def _parses(query: str | None) -> bool:
    try:
        return bool(query and parse(query))
    except BadQueryError:
        return False


def _replaced(query: str, token: Token, text: str) -> str:
    """The token must be a word, whose value is as it is written."""
    end = token.position + len(f"{token.field}:" if token.field else "") + len(token.value)
    return query[: token.position] + text + query[end:]


def _about_flags(query: str, tokens: list[Token]) -> Iterator[Hint]:
    negated = [
        word
        for sign, word in pairwise(tokens)
        if sign.form is Form.OPERATOR and query[sign.position] == "-"
        if word.form is Form.WORD and not word.field and ":" not in word.value.partition("=")[0]
    ]
    others = [each for each in tokens if each.form is not Form.OPERATOR and each not in negated]
    is_command = not others or any(_TOOL.fullmatch(each.value) for each in others)
    if is_command or any(_PLAINLY_A_FLAG.fullmatch(each.value) for each in negated):
        likely = query
        for each in reversed(negated):
            end = each.position + len(each.value)
            likely = likely[: each.position - 1] + quoted(f"-{each.value}") + likely[end:]
        if negated:
            first = negated[0].value
            yield Hint(
                f"-{first} leaves out the files that hold {first}. A flag needs quotes", likely
            )


def _about_joints(query: str, tokens: list[Token]) -> Iterator[Hint]:
    """Looks at what stands between terms."""
    for before, token in pairwise([None, *tokens]):
        assert token
        start, is_inner = token.position, before and token is not tokens[-1]
        if token.form is Form.WORD and not token.field and is_inner and token.value in _OPERATORS:
            meant = _OPERATORS[token.value]
            yield Hint(
                f"{token.value} is text. The operator is {meant}", _replaced(query, token, meant)
            )
        elif (
            query[start - 1 : start] == "+"
            and token.form is Form.WORD
            and not token.field
            and tokens == [token]
        ):
            yield Hint("A leading + is dropped. A feature needs quotes", quoted(query.strip()))
    if glued := next((e for e in _GLUED.finditer(query) if _starts_token(e, tokens)), None):
        likely = query[: glued.start()] + quoted(glued[0]) + query[glued.end() :]
        yield Hint(f"{glued[0]} is read as two terms, without its quotes", likely)


def _starts_token(found: re.Match[str], tokens: list[Token]) -> bool:
    return any(each.position == found.start() for each in tokens)


def _regex_flags(query: str, tokens: list[Token]) -> Iterator[Hint]:
    """Such a regex is not read as one, so it may have been cut into several words."""
    for token in tokens:
        start = token.position + len(f"{token.field}:" if token.field else "")
        is_text = token.form is Form.WORD and token.field in (None, "full", "path")
        if is_text and (found := _REGEX_WITH_FLAGS.match(query, start)):
            likely = query[: found.start(2)] + query[found.end() :] + " case:no" * ("i" in found[2])
            text = f"A regex takes no flags, so {found[0]} is plain text"
            yield Hint(text, likely if _parses(likely) else None)


def _about_language(query: str, token: Token, languages: Collection[str]) -> Iterator[Hint]:
    if canonical_language(token.value) not in languages:
        close = (
            get_close_matches(token.value.lower(), languages, 1) if token.form is Form.WORD else []
        )
        known = "" if close else f". The languages here are {', '.join(sorted(languages))}"
        likely = _replaced(query, token, f"{token.field}:{quoted(close[0])}") if close else None
        yield Hint(f"No file is in the language {token.value}{known}", likely)


def _about_shape(query: str, token: Token, tokens: list[Token]) -> Iterator[Hint]:
    shape, later = read_shape(token.value), tokens[tokens.index(token) + 1 :]
    yield from map(Hint, doubts_about(shape))
    start, end = token.position, later[0].position if later else len(query)
    for name in unlikely_constants(shape):
        freed = re.sub(rf"(?<![\w%@.]){name}\b", f"%{name}", query[start:end])
        likely = query[:start] + freed + query[end:]
        yield Hint(f"{name} matches only a constant, and %{name} any value", likely)
    if token.form is not Form.WORD:
        return
    if later and not later[0].field and later[0].value not in ("AND", "OR", "NOT", ")"):
        start = token.position + len("shape:")
        end = next((each.position for each in later if each.field), len(query))
        likely = f"{query[:start]}{quoted(query[start:end].strip())} {query[end:]}".strip()
        yield Hint("A shape of several words needs quotes", likely)


def _is_unclosed_regex(query: str, token: Token) -> bool:
    """A path may well start with a slash, so there it takes another sign of a regex."""
    is_alone = query[token.position :].replace("\\/", "").count("/") == 1
    is_path = token.field == "path" and not re.search(r"[\\^$|]", token.value)
    is_option = query.count(" /") > 1  # As those of Windows' tools are written.
    return bool(re.match(r"/[^/*=]", token.value)) and is_alone and not (is_path or is_option)


def _about_word(query: str, token: Token) -> Iterator[Hint]:
    value, field = token.value, token.field
    head, _, rest = value.partition(":")
    if field and value.startswith("("):
        if field != "full" and (group := _GROUP.match(query, token.position + len(field) + 1)):
            words = (w if w in ("AND", "OR", "NOT") else f"{field}:{w}" for w in group[1].split())
            likely = f"{query[: token.position]}( {' '.join(words)} ){query[group.end() :]}"
            yield Hint(f"{field}: takes one value, and no group", likely)
    elif field in ("defs", "refs") and value.startswith("/"):
        pattern = re.sub("/[a-z]?$", "", value[1:])
        glob = (
            f"*{pattern}*".replace("*^", "").replace("$*", "").replace(".*", "*").replace(".", "?")
        )
        role = " role:definition" * (field == "defs")
        is_glob = re.fullmatch(r"[\w:*?]+", glob)
        likely = f"{field}:{re.sub(r'[*]+', '*', glob)}" if is_glob else f"/{pattern}/{role}"
        yield Hint(f"{field}: takes * and ?, but no regex", _replaced(query, token, likely))
    elif field in (None, "full", "path") and _is_unclosed_regex(query, token):
        closed = f"{field}:{value}/" if field else f"{value}/"
        yield Hint(
            "This regex has no closing /, so it is plain text", _replaced(query, token, closed)
        )
    elif field == "path" and re.search(r"\\\.|^\^|\$$", value) and "*" not in value:
        likely = _replaced(query, token, "path:/" + re.sub(r"(?<!\\)/", r"\\/", value) + "/")
        yield Hint(f"{value} is plain text. A regex stands between slashes", likely)
    elif field not in (None, "full"):
        return
    elif rest[:1] not in ("", ":") and (meant := _FIELD_OF_OTHER_NAME.get(head.lower())):
        yield Hint(
            f"{head}: is no filter, so it is text", _replaced(query, token, f"{meant}:{rest}")
        )
    elif head == "ext" and rest:
        yield Hint("ext: is no filter, so it is text", _replaced(query, token, f"path:*.{rest}"))
    elif _REGEX_IN_TEXT.search(value) and "/" not in value:
        yield Hint(
            f"{value} is plain text. A regex stands between slashes",
            _replaced(query, token, f"/{value}/"),
        )
