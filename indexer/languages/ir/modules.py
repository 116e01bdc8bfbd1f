"""Finds the modules in a file: `split-file` tests and pass logs hold several."""

import re
from dataclasses import dataclass
from enum import Enum, auto

_SEPARATOR = re.compile(r"^(?:.|//)--- (.*)\n?", re.MULTILINE)
_BANNER = re.compile(r"^(?:[;#] ?)?\*\*\* (IR (?:Dump|Pass|Deleted) .*)\n?", re.MULTILINE)
_CODE = re.compile(r"^[ \t]*+[^;\s]", re.MULTILINE)
_ENTITY = re.compile(
    r"^[ \t]*+(?:(?:define|declare) [^@\n]*+@|target (?:triple|datalayout)|[@%!^]\S++ ?=)",
    re.MULTILINE,
)


class Nature(Enum):
    FILE = auto()
    PART = auto()
    """One part of a `split-file` test."""
    DUMP = auto()
    """What a pass printed: a module, a function or only a loop."""


@dataclass(frozen=True)
class Module:
    """Whole lines of a file, without the separator or banner above them."""

    start: int
    end: int
    nature: Nature
    title: str = ""
    """The part's file name, or the banner's words."""


def split_modules(text: str) -> list[Module]:
    """Parts in other languages, and banners with nothing under them, are left out."""
    if "split-file" in text and (parts := _sections(text, _SEPARATOR, Nature.PART)):
        return [
            part
            for part in parts
            if part.title.endswith(".ll") or _ENTITY.search(text, part.start, part.end)
        ]
    if "*** IR " in text and (first := _BANNER.search(text)):
        dumps = _sections(text, _BANNER, Nature.DUMP)
        dumps = [dump for dump in dumps if _CODE.search(text, dump.start, dump.end)]
        if _ENTITY.search(text, 0, first.start()):
            dumps.insert(0, Module(0, first.start(), Nature.DUMP))
        return dumps
    return [Module(0, len(text), Nature.FILE)]


def _sections(text: str, divider: re.Pattern[str], nature: Nature) -> list[Module]:
    dividers = list(divider.finditer(text))
    ends = [line.start() for line in dividers[1:]] + [len(text)]
    return [
        Module(line.end(), end, nature, line[1].strip(" \t*"))
        for line, end in zip(dividers, ends, strict=False)
    ]
