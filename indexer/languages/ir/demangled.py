"""The names in IR that went through c++filt, which leaves them demangled and unquoted.

In `define i32 @math::half(int)(i32 %n)`, the name is all up to the last list of parameters.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

MAX_NAME = 4000

_SIGN = re.compile(r"@[-\w$.]*+(?:::|<|\([^()\n]*+[()](?:[(:)]| const)|[*&]| [\w:*& ]++[<(:])")
_PLAIN = re.compile(r"[-\w$.\\]*+")
_FUNCTION = re.compile(
    r'^(?:define|declare| [^@\n;"]*?\b(?:call|invoke)) ([^@\n;"]*+)@(?!")', re.MULTILINE
)
_VARIABLE = re.compile(r'^@(?!")([^=;\n]+?) += ', re.MULTILINE)
_BRACKET = re.compile(r"operator(?:\(\)|<=>|<<=?|>>=?|->\*?|[<>]=?|,)|->|[<>(),\n]")
_GOES_ON = re.compile(r"(?: (?:const|volatile|&&?|\[clone [^\]]*\]|\(\.[\w.]+\)))*+(?:\(|::)")
_SIGIL = re.compile(r';.*|"[^"\n]*+"|[@$]([-\w$.]*+)')


def function_name_at(text: str, start: int) -> str:
    """Takes the offset behind the `@` of a heading or a call. It is empty if no list follows."""
    depth = opening = 0
    for bracket in _BRACKET.finditer(text, start, start + 2 * MAX_NAME):
        mark = bracket[0]
        if mark in ("<", "("):
            opening = bracket.start() if depth == 0 else opening
            depth += 1
        elif mark in (">", ")"):
            depth -= 1
        if mark == "\n" or depth < 0 or (mark == "," and depth == 0):
            break
        if mark == ")" and depth == 0 and not _GOES_ON.match(text, bracket.end()):
            name = text[start:opening].rstrip()
            if not name.endswith("decltype"):
                return name
    return ""


def demangled_names(text: str, start: int, end: int) -> set[str]:
    """It is empty for any IR that LLVM can read."""
    if not _SIGN.search(text, start, end):
        return set()
    names = set(_VARIABLE.findall(text, start, end))
    for head in _FUNCTION.finditer(text, start, end):
        if head[1].count("(") == head[1].count(")"):
            names.add(function_name_at(text, head.end()))
    return {name for name in names if is_demangled(name)}


def is_demangled(name: str) -> bool:
    return not _PLAIN.fullmatch(name)


def demangled_tokens(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yields the extent of each such name with its sigil, outside comments and strings."""
    if not (names := demangled_names(text, start, end)):
        return
    lengths: defaultdict[str, set[int]] = defaultdict(set)
    for name in names:
        lengths[name[: plain.end()] if (plain := _PLAIN.match(name)) else ""].add(len(name))
    while found := _SIGIL.search(text, start, end):
        start, first = found.end(), found.start() + 1
        fitting = [n for n in lengths.get(found[1], ()) if text[first : first + n] in names]
        if fitting:
            start = first + max(fitting)
            yield found.start(), start
