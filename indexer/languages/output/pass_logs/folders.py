"""The folder that -ir-dump-directory writes: a file for each dump, which its name puts in order."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from indexer.languages.output.pass_logs.coverage import Coverage

_NAME = re.compile(r"(\d{1,9})-([0-9a-f]{16})-.+-(before|after|invalidated)\.ll")


class _Place(NamedTuple):
    module: str
    number: int
    """It counts all the passes that ran, printed or not."""
    is_after: bool


def _place_of(name: str) -> _Place | None:
    found = _NAME.fullmatch(name)
    return found and _Place(found[2], int(found[1]), found[3] != "before")


def is_dump_file(name: str) -> bool:
    return _place_of(name) is not None


def in_order(names: Iterable[str]) -> list[list[str]]:
    """Gives the dumps of each module, and leaves other files out."""
    modules: dict[str, list[str]] = {}
    for place, name in sorted((place, name) for name in names if (place := _place_of(name))):
        modules.setdefault(place.module, []).append(name)
    return list(modules.values())


def coverage_of_folder(modules: list[list[str]]) -> Coverage:
    for names in modules:
        numbers = [place.number for name in names if (place := _place_of(name))]
        if any(second > first + 1 for first, second in pairwise([0, *numbers])):
            return Coverage.SOME_PASSES
    return Coverage.EVERY_PASS
