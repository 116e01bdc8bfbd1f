"""Finds the includes and macros of a file without reading its code."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from indexer.languages.cpp.library import included_path
from indexer.languages.cpp.macros.branches import Branches
from indexer.languages.cpp.read.tokens import COMMENT_PATTERN, DIRECTIVE_PATTERN, QUOTED_PATTERN

_DIRECTIVES = re.compile(
    rf"""[^#/"']*+(?:({DIRECTIVE_PATTERN})|{COMMENT_PATTERN}|{QUOTED_PATTERN}|.|\Z)""", re.DOTALL
)
_INCLUDE = re.compile(r'#[ \t]*(?:include_next|include|import)\b[ \t]*(<[^>\n]*>|"[^"\n]*")')
_DEFINITION = re.compile(r"#[ \t]*(define|undef)[ \t]+(\w+)")


class Define(NamedTuple):
    directive: str
    start: int
    depth: int
    """The number of conditions around it."""


@dataclass
class Scan:
    includes: set[str] = field(default_factory=set)
    """The paths as they are written."""
    macros: dict[str, Define] = field(default_factory=dict)
    """The macros that hold at the end."""
    undefined: set[str] = field(default_factory=set)


def scan(text: str) -> Scan:
    found, branches = Scan(), Branches[Define]()
    for each in _DIRECTIVES.finditer(text):
        if not (line := each[1]) or branches.follow(line):
            continue
        if include := _INCLUDE.match(line):
            found.includes.add(included_path(include[1]))
        elif definition := _DEFINITION.match(line):
            name = definition[2]
            if definition[1] == "undef":
                branches.set(name, None)
                found.undefined.add(name)
            elif not (branches.is_default(name) and branches.values.get(name)):
                branches.set(name, Define(line, each.start(1), branches.depth))
    found.macros = {name: define for name, define in branches.values.items() if define}
    return found
