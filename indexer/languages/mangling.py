"""Mangled names as people read them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from pycxxfilt import demangle

MAX_MANGLED = 2000
MAX_READABLE = 600
_PREFIXES = ("_Z", "_R", "?", "\\01_Z", "\\01__Z", "\\01?")
_NOISE = re.compile(r"\(anonymous namespace\)::|\[abi:\w+\]|::h[0-9a-f]{16}$| \(\.[\w.]+\)$")
_RUST_HASH = re.compile(r"::h[0-9a-f]{16}(?: \(\.[\w.]+\))?$")
_RUST_MARKS = {
    "SP": "@",
    "BP": "*",
    "RF": "&",
    "LT": "<",
    "GT": ">",
    "LP": "(",
    "RP": ")",
    "C": ",",
}
_RUST_ESCAPE = re.compile(rf"\$(?:({'|'.join(_RUST_MARKS)})|u([2-7][0-9a-f]))\$")
_OPERATOR = re.compile(r"\boperator(?:\(\)|\[\]|<=>|<<=?|>>=?|->\*?|[-+*/%^&|~!=<>,]{1,2}| [^(]+)")
_TYPE_WORD = re.compile(r"\w+\b(?!::)|[*&]")
_BRACKETS = re.compile(r"[<>()]")


@dataclass(frozen=True)
class Parts:
    qualifier: str
    """The qualifier has no template arguments, as in `std::vector::`."""
    name: str
    parameters: list[str] | None
    is_const: bool = False


def readable_names(names: Iterable[str]) -> dict[str, tuple[str, str]]:
    """The last name and the whole of each that is mangled. Native code: only workers call it."""
    found = {}
    for name in names:
        if name.startswith(_PREFIXES) and len(name) <= MAX_MANGLED:
            try:
                readable = demangle(name.removeprefix("\\01"))
            except ValueError:
                continue
            if readable:
                readable = _unescaped_rust(readable)[:MAX_READABLE]
                found[name] = split_readable(readable).name, readable
    return found


def _unescaped_rust(readable: str) -> str:
    """Rust's legacy names are valid in C++ too, and spell their punctuation as escapes."""

    def character(escape: re.Match[str]) -> str:
        return _RUST_MARKS[escape[1]] if escape[1] else chr(int(escape[2], 16))

    if not (hashed := _RUST_HASH.search(readable)):
        return readable
    path = re.sub(r"(^|::)_(?=\$)", r"\1", readable[: hashed.start()]).replace("..", "::")
    return _RUST_ESCAPE.sub(character, path) + hashed[0]


def split_readable(readable: str) -> Parts:
    text = _NOISE.sub("", _NOISE.sub("", readable).replace("::<", "<"))
    operator = _OPERATOR.search(_without_arguments(text, of="()"))
    if operator:
        text = text.replace(operator[0], "operator", 1)
    text = _without_arguments(text.replace(" -> ", " "), of="<>")
    head, parameters, tail = _last_parentheses(text)
    words = _without_arguments(head, of="()").replace("()", "").split() or [""]
    qualifier, separator, name = words[-1].lstrip("*&").rpartition("::")
    name = operator[0] if operator and name == "operator" else name
    return Parts(qualifier + separator, name, parameters, "const" in tail)


def split_parameters(text: str) -> list[str]:
    """Splits a signature's first list of parameters, and drops their template arguments."""
    flat = _without_arguments(_OPERATOR.sub("", text).replace("->", ""), of="<>")
    start = flat.find("(")
    end = next((n for n, depth in _depths(flat, "()") if n > start and depth == 0), len(flat))
    return _last_parentheses(flat[start : end + 1])[1] or []


def split_list(text: str) -> list[str]:
    """Splits names at the commas between them. A demangled one has commas of its own."""
    names: list[str] = []
    for piece in text.split(", "):
        plain = _OPERATOR.sub("", names[-1]) if names else ""
        if plain.count("(") > plain.count(")") or plain.count("<") > plain.count(">"):
            names[-1] += f", {piece}"
        else:
            names.append(piece)
    return names


def likeness(signature: str, parts: Parts) -> int | None:
    """How well a signature in C++ fits a demangled name. None if the arities differ."""
    wanted, given = parts.parameters or [], split_parameters(signature)
    if len(given) != len(wanted) and "..." not in signature:
        return None
    score = int(("const" in signature.rpartition(")")[2]) == parts.is_const)
    for pair in zip(wanted, given, strict=False):
        ours, theirs = (set(_TYPE_WORD.findall(each)) for each in pair)
        score += 3 * len(ours & theirs) - 2 * len(ours ^ theirs)
    return score


def _depths(text: str, pair: str) -> Iterable[tuple[int, int]]:
    """Each bracket's place, and the depth after it."""
    depth = 0
    for bracket in _BRACKETS.finditer(text):
        if bracket[0] == pair[0] or (bracket[0] == pair[1] and depth):
            depth += 1 if bracket[0] == pair[0] else -1
            yield bracket.start(), depth


def _without_arguments(text: str, of: str) -> str:
    """Angle brackets go with their contents. Parentheses stay, empty."""
    pieces, kept_from = [], 0
    for place, depth in _depths(text, of):
        if depth == 1 and text[place] == of[0]:
            pieces.append(text[kept_from:place] + ("()" if of == "()" else ""))
            kept_from = len(text)
        elif depth == 0:
            kept_from = place + 1
    return "".join(pieces) + text[kept_from:]


def _last_parentheses(text: str) -> tuple[str, list[str] | None, str]:
    starts = [n for n, depth in _depths(text, "()") if depth == 1 and text[n] == "("]
    inside, closer, tail = text[starts[-1] + 1 :].rpartition(")") if starts else ("", "", "::")
    if (closer and "::" in tail) or not starts:
        return text, None, ""
    listed = _without_arguments(inside if closer else tail, of="()").split(",")
    parameters = [each.strip() for each in listed if each.strip() not in ("", "void")]
    return text[: starts[-1]], parameters, tail if closer else ""
