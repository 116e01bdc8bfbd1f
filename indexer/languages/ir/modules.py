"""Finds the modules in a file. Tests and bundles hold several."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from indexer.languages.lit.parts import Part, sections, split_parts

MEMBER_TITLE = "; Module {} of {} in this file\n"
"""It stands above each module that came out of the same bitcode."""

ENTITY = re.compile(
    r"^[ \t]*+(?:(?:define|declare) [^@\n]*+@|target (?:triple|datalayout)|[@%!^]\S++ ?=)",
    re.MULTILINE,
)
_MEMBER = re.compile(
    r"^; (__CLANG_OFFLOAD_BUNDLE____START__ .*|Module \d+ of \d+ in this file)\n", re.MULTILINE
)
_HEADS = "\n; ModuleID = ", "\nsource_filename = "


class Nature(Enum):
    FILE = auto()
    PART = auto()
    """One part of a `split-file` test."""
    DUMP = auto()
    """What a pass printed: a module, a function or only a loop."""
    MEMBER = auto()
    """One module of a bundle, of bitcode that has several, or of a file in another language."""
    APPENDED = auto()
    """One of several modules that were written to one file, which no tool then reads."""


@dataclass(frozen=True)
class Module:
    """Whole lines of a file, without the separator or banner above them."""

    start: int
    end: int
    nature: Nature
    title: str = ""
    """The part's file name, or the name of the pass."""


def split_modules(text: str) -> list[Module]:
    """Parts that hold no IR are left out."""
    if parts := split_parts(text):
        return [Module(p.start, p.end, Nature.PART, p.name) for p in parts if _is_ir(text, p)]
    if text.startswith("; Module 1 of ") or "; __CLANG_OFFLOAD_BUNDLE____START__" in text:
        members = sections(text, _MEMBER)
        if members and not ENTITY.search(text, 0, members[0].start):
            return [Module(each.start, each.end, Nature.MEMBER) for each in members]
    if starts := _later_starts(text):
        return [Module(*each, Nature.APPENDED) for each in pairwise([0, *starts, len(text)])]
    return [Module(0, len(text), Nature.FILE)]


def _is_ir(text: str, part: Part) -> bool:
    return part.name.endswith(".ll") or bool(ENTITY.search(text, part.start, part.end))


def _later_starts(text: str) -> list[int]:
    """A module's head starts another if a function and the same head came before. Not in a test."""
    for head in _HEADS:
        found = [each.start() for each in re.finditer(re.escape(head), "\n" + text)]
        starts = [b for a, b in pairwise(found) if text.find("\ndefine ", a, b) >= 0]
        if starts and "RUN:" not in text:
            return starts
    return []
