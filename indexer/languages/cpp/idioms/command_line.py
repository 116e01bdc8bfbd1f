"""What LLVM's sources let a command line name: options, debug types and legacy passes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from indexer.languages.cpp.idioms.excerpt import Excerpt, idiom

OPTION_MARKS = ("cl::opt", "cl::list", "cl::alias", "cl::bits", "cl::\n", " cl;", "::cl;")
DEBUG_TYPE_MARKS = ("define DEBUG_TYPE", "DEBUG_WITH_TYPE")
PASS_MARKS = ("INITIALIZE_PASS", "INITIALIZE_AG_PASS", "RegisterPass<")
"""A file that declares such a thing holds one of these, so that few files need to be read."""

MAX_STATEMENT = 5000
_MAX_ALIASES = 4
_MAX_JOINED_CONSTANTS = 4

_OPTION = re.compile(r"cl::\s*(?:opt|list|alias|bits)\b")
_UNQUALIFIED_OPTION = re.compile(r"\b(?:cl::)?(?:(?:opt|list|bits)(?=<)|alias\b)")
_USES_NAMESPACE = re.compile(r"using namespace (?:llvm::)?cl;")
_OPTION_HEAD = idiom(r"(?:cl :: )?\w+ (?:< [^;{}]*?>>? )?(?:(?:\w+ :: )*(\w+) )?[({]")
_ENUM_VALUE = idiom(r'clEnumValN \( [^,]+, "([^" ]+)"|clEnumVal \( (\w+)')
_DEFINE = re.compile(r"define[ \t]+(DEBUG_TYPE)[ \t]+(.*)")
_WITH_TYPE = re.compile(r"DEBUG_WITH_TYPE\(\s*([^,()]+),")
_INITIALIZE = re.compile(
    r"INITIALIZE_(?:AG_PASS(?:_BEGIN)?\s*\(\s*(\w+)\s*,\s*\w+"
    r"|PASS(?:_WITH_OPTIONS)?(?:_BEGIN)?\s*\(\s*(\w+))\s*,([^,()]+),"
)
_REGISTER = re.compile(r"RegisterPass<\s*(?:\w+::)*(\w+)\s*>\s*\w+\s*\(([^,()]+),")
_STATEMENT = re.compile(r"""(?:[^;"'/]++|"(?:[^"\\\n]|\\.)*+"|'\\?.'|//.*|[/'])*+""")


@dataclass(frozen=True)
class Declaration:
    name: str
    """What a command line calls it."""
    start: int
    end: int
    symbol: str = ""
    """The variable, the macro or the class that it stands for, if there is one."""
    takes_suffix: bool = False
    """Its value follows its name at once, as in `-O2`."""


def options(text: str) -> Iterator[Declaration]:
    """Each starts at its variable. The values of an option without a name are flags themselves."""
    for found in _in_code(_UNQUALIFIED_OPTION if _USES_NAMESPACE.search(text) else _OPTION, text):
        statement = _STATEMENT.match(text, found.start(), found.start() + MAX_STATEMENT)
        end = statement.end() if statement else found.end()
        excerpt = Excerpt(text, found.start(), end)
        if not (head := _OPTION_HEAD.match(excerpt.text)):
            continue
        start, variable = excerpt.offset(max(head.start(1), 0)), head[1] or ""
        arguments = _arguments(excerpt.text[head.end() + 1 :].split(" "))
        if name := next(filter(None, (_string(text, start, each) for each in arguments)), None):
            takes_suffix = any(each[-1:] in (["Prefix"], ["AlwaysPrefix"]) for each in arguments)
            yield Declaration(name, start, end, variable, takes_suffix)
        else:
            for value in excerpt.find(_ENUM_VALUE):
                yield Declaration(value[1] or value[2], start, end, variable)


def debug_types(text: str) -> Iterator[Declaration]:
    """Yields each `#define DEBUG_TYPE`, and the first `DEBUG_WITH_TYPE` of each other name."""
    named = set()
    for found in _in_code(_DEFINE, text):
        if name := _string(text, found.start(), _words(found[2])):
            named.add(name)
            yield Declaration(name, found.start(1), found.end(), found[1])
    for found in _in_code(_WITH_TYPE, text):
        if (name := _string(text, found.start(), _words(found[1]))) and name not in named:
            named.add(name)
            yield Declaration(name, *found.span(1))


def legacy_passes(text: str) -> Iterator[Declaration]:
    """Machine passes are registered in the same way."""
    for found in (*_in_code(_INITIALIZE, text), *_in_code(_REGISTER, text)):
        *classes, written = found.groups()
        if name := _string(text, found.start(), _words(written)):
            yield Declaration(name, *found.span(), next(filter(None, classes)))


def _in_code(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """A look at what precedes each match spares cutting whole files into tokens."""
    for found in pattern.finditer(text):
        before = text[max(found.start() - MAX_STATEMENT, 0) : found.start()]
        opened, mark, inside = before.rpartition("/*")
        is_in_block = mark and "*/" not in inside and _ends_in_code(f"{opened}/")
        if _ends_in_code(before) and not is_in_block:
            yield found


def _ends_in_code(text: str) -> bool:
    line = text.rpartition("\n")[2]
    return "//" not in line and line.count('"') % 2 == 0


def _words(code: str) -> list[str]:
    return Excerpt(code).text.split(" ")


def _arguments(words: list[str]) -> list[list[str]]:
    """The words start just inside the opening bracket."""
    arguments: list[list[str]] = [[]]
    depth = 0
    for word in words:
        depth += (word in ("(", "{")) - (word in (")", "}"))
        if depth < 0:
            break
        if word == "," and not depth:
            arguments.append([])
        else:
            arguments[-1].append(word)
    return arguments


def _string(text: str, offset: int, words: list[str], depth: int = 0) -> str | None:
    """Joins literals, and the macros and constants that the file defines above the offset."""
    if words[:2] == ["StringRef", "("]:
        words = words[2:-1]
    if not all(word.isidentifier() or word[:1] == '"' == word[-1:] for word in words):
        return None
    if sum(map(str.isidentifier, words)) > _MAX_JOINED_CONSTANTS:
        return None
    value = ""
    for word in words:
        piece = word[1:-1] if word[0] == '"' else _constant(text, offset, word, depth)
        if piece is None:
            return None
        value += piece
    return value


def _constant(text: str, offset: int, name: str, depth: int) -> str | None:
    definition = re.compile(
        rf"{name}(?<!\w{name})(?:(?<=define {name})[ \t]+(.*)|(?:\[\])?\s*=\s*(\"[^;]*);)"
    )
    found = list(definition.finditer(text, 0, offset))
    if not found or depth >= _MAX_ALIASES:
        return None
    return _string(text, offset, _words(found[-1][1] or found[-1][2] or ""), depth + 1)
