"""OpenGrok's search fields, in Lucene's syntax, as a query of ours."""

import re
from collections.abc import Iterator, Sequence

from app.errors import BadQueryError
from app.query_language.parse import MAX_LENGTH
from app.query_language.tokens import (
    FIELDS,
    REGEX,
    Form,
    Token,
    escaped,
    opens_group,
    quoted,
    tokenize,
)
from indexer.registry import IR

_OPERATORS = {"&&": "AND", "||": "OR", "!": "NOT"}
_FUZZY = re.compile(r"(?<=\w)~[\d.]*$")
_WILD_WORD = re.compile(r"(?=.*\w)\w*[*?][\w*?]*")
_CODE_AFTER_BANG = re.compile(r"DI[A-Z]|llvm\.|[\w.]+(?:[(<]|->|::)|[\w.]+ +!\d")
"""Metadata, an operator of TableGen, or a condition of C++."""
_LUCENE_ONLY = re.compile(
    rf"""
      (?<![^\s(:+-]) {REGEX.pattern}
    | \\(?P<escaped>[ -/:-@\[-`{{-~])
    | (?P<quoted>"(?:[^"\\]|\\.)*")
    | (?<![^\s(+!-]) (?P<group>{"|".join(FIELDS)}):\(
    | (?<![^\s(]) ! (?=(?P<negated>[^\W\d][\w.]*|["(]))
    | (?<=[\w*?")]) (?P<boost>\^\d+(?:\.\d+)?) (?![^\s)])
    """,
    re.VERBOSE,
)
# An escaped character passes the tokenizer as a private one, and so does the field of a group.
_PRIVATE = 0xF0000
_UNESCAPED = {_PRIVATE + code: code for code in range(128)}
_GROUP_MARK = chr(_PRIVATE + 128)

_OF_ANALYZER = {
    "c": "( lang:c OR path:*.h )",
    "asm": "( lang:gas OR lang:nasm )",
    "plsql": "lang:sql",
    "vb": "lang:vb.net",
    **dict.fromkeys(("troff", "mandoc"), "lang:groff"),
    **dict.fromkeys(
        ("elf", "image", "jar", "javaclass", "tar", "zip", "gzip", "bzip2", "file"), "lang:binary"
    ),
}
"""The analyzers whose names no language of ours has, or that cover other files."""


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
    fields = {"full": full, "defs": defs, "refs": refs, "path": path, "lang": language}
    fields["hist"] = hist
    # Alone, `!word` would find nothing in OpenGrok, so it is the text.
    may_negate = len(f"{q} {full} {defs} {refs}".split()) > 1
    translated = (
        _translate(name, text, may_negate or name == "path") for name, text in fields.items()
    )
    parts = [q.strip(), *map(" ".join, translated)]
    if not any(parts):
        return ""
    names = [name.strip() for each in projects for name in each.split(",") if name.strip()]
    parts.append(" OR ".join(f"project:{quoted(name)}" for name in names))
    parts = [part for part in parts if part]
    if full.lower() != full:
        parts.append("case:no")
    return " ".join(f"( {part} )" if " OR " in part and parts[1:] else part for part in parts)


def _translate(field: str, text: str, may_negate: bool) -> Iterator[str]:
    if len(text) > MAX_LENGTH:
        raise BadQueryError(f"a query may have {MAX_LENGTH:,} characters")
    fields = [field]
    for token in tokenize(_in_our_syntax(text, may_negate)):
        if token.form is Form.OPERATOR or (token.form is Form.WORD and token.value in _OPERATORS):
            if token.value == "(":
                fields.append(fields[-1])
            elif token.value == ")" and fields[1:]:
                fields.pop()
            yield _OPERATORS.get(token.value, token.value)
        elif token.value.startswith(_GROUP_MARK) and token.value[1:] in FIELDS:
            fields[-1] = token.value[1:]
        else:
            yield _term(token, token.field or fields[-1])


def _in_our_syntax(text: str, may_negate: bool) -> str:
    def rewritten(found: re.Match[str]) -> str:
        if found["escaped"]:
            return chr(_PRIVATE + ord(found["escaped"]))
        if found["quoted"]:
            return re.sub(r"\\([ -/:-@\[-`{-~])", lambda m: chr(_PRIVATE + ord(m[1])), found[0])
        if found["group"]:
            return f"( {_GROUP_MARK}{found['group']} "
        if found["negated"]:
            return "-" if may_negate and not _is_code(text, found) else "!"
        return "" if found["boost"] else found[0]

    return _LUCENE_ONLY.sub(rewritten, text)


def _is_code(text: str, bang: re.Match[str]) -> bool:
    """Tells whether the `!` belongs to the text that is looked for, as in `!tbaa` or `(!ok)`."""
    before = bang.start() - 1
    is_in_word = text[before : before + 1] == "(" and not _starts_group(text, before)
    is_metadata = IR.syntax.explain(f"!{bang['negated']}", "")
    return bool(is_in_word or is_metadata or _CODE_AFTER_BANG.match(text, bang.end()))


def _starts_group(text: str, position: int) -> bool:
    return not text[:position].rstrip("(")[-1:].isalnum() and opens_group(text, position)


def _term(token: Token, field: str) -> str:
    if field in ("lang", "type") and token.value.lower() in _OF_ANALYZER:
        return _OF_ANALYZER[token.value.lower()]
    return ("" if field == "full" else f"{field}:") + _value(token, field)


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
        if field == "hist" and re.search("[*?]", value := value.strip("*")):
            raise BadQueryError("hist takes wildcards only at the ends of a word", token.position)
        if field == "full" and _WILD_WORD.fullmatch(value):
            return "/" + value.replace("?", r"\w").replace("*", r"\w*") + "/"
    value = value.translate(_UNESCAPED)
    if field == "path":
        # To OpenGrok a dot is a word, so `". c"` is `.c`.
        value = re.sub("/+", "/", re.sub(r" ?\. ?", ".", value)).lstrip("/") or "/"
        if "*" in value or "?" in value:
            return "/" + escaped(value).replace(r"\*", ".*").replace(r"\?", ".") + "/"
    return quoted(value)
