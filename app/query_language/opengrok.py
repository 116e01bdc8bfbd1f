"""OpenGrok's search fields, in Lucene's syntax, as a query of ours."""

import re
from collections.abc import Iterator, Sequence

from app.errors import BadQueryError
from app.query_language.parse import MAX_LENGTH
from app.query_language.tokens import Form, Token, quoted, tokenize

_OPERATORS = {"&&": "AND", "||": "OR", "!": "NOT"}
_FUZZY = re.compile(r"(?<=\w)~[\d.]*$")
_ESCAPED_PUNCTUATION = re.compile(r"\\(\W)")
_WILD_WORD = re.compile(r"(?=.*\w)\w*[*?][\w*?]*")


def query_from_fields(
    *,
    full: str = "",
    defs: str = "",
    refs: str = "",
    path: str = "",
    language: str = "",
    hist: str = "",
    projects: Sequence[str] = (),
    q: str = "",
) -> str:
    """`q` is a query of ours already. The result is empty if only projects are given."""
    if hist.strip():
        raise BadQueryError("hist is not supported, since LLXR indexes no history")
    fields = {"full": full, "defs": defs, "refs": refs, "path": path, "lang": language}
    parts = [q.strip(), *(" ".join(_translate(field, text)) for field, text in fields.items())]
    if not any(parts):
        return ""
    names = [name.strip() for each in projects for name in each.split(",") if name.strip()]
    parts.append(" OR ".join(f"project:{quoted(name)}" for name in names))
    parts = [part for part in parts if part]
    if full.lower() != full:
        parts.append("case:no")
    return " ".join(f"( {part} )" if " OR " in part and parts[1:] else part for part in parts)


def _translate(field: str, text: str) -> Iterator[str]:
    if len(text) > MAX_LENGTH:
        raise BadQueryError(f"a query may have {MAX_LENGTH:,} characters")
    for token in tokenize(text):
        if token.form is Form.OPERATOR or (token.form is Form.WORD and token.value in _OPERATORS):
            yield _OPERATORS.get(token.value, token.value)
        else:
            own = token.field or field
            yield ("" if own == "full" else f"{own}:") + _value(token, own)


def _value(token: Token, field: str) -> str:
    value = token.value
    if token.form is Form.REGEX:
        if field in ("defs", "refs"):
            raise BadQueryError(
                f"{field} takes the wildcards * and ?, but no regex", token.position
            )
        return f"/{value}/"
    if token.form is Form.WORD:
        if fuzzy := _FUZZY.search(value):
            raise BadQueryError("fuzzy search is not supported", token.position + fuzzy.start())
        if field == "full" and _WILD_WORD.fullmatch(value):
            return "/" + value.replace("?", r"\w").replace("*", r"\w*") + "/"
        value = _ESCAPED_PUNCTUATION.sub(r"\1", value)
    if field == "path":
        value = re.sub("/+", "/", value).lstrip("/") or "/"
        if "*" in value or "?" in value:
            glob = re.escape(value).replace(r"\*", ".*").replace(r"\?", ".")
            return "/" + glob.replace("/", r"\/") + "/"
    return quoted(value)
