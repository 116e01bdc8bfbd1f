"""The version at which each step is wanted. A file that has another is done again.

Raise a number here, or a language's `version`, when a change alters what is stored. The test of
golden output fails until you have, and have recorded the new output with `python -m tests.golden`.
"""

from collections.abc import Callable, Iterable
from functools import cache
from importlib.metadata import version as version_of_library
from zlib import crc32

import numpy as np

from indexer.registry import Language, language_named
from indexer.stages.judge import Judge
from indexer.store.ledger import Numbers
from indexer.store.parts import File, Step

TEXT_VERSION = 3
SHAPES_VERSION = 2
FINDINGS_VERSION = 2

_library_version = cache(version_of_library)


class Versions:
    def __init__(self, judge: Callable[[], Judge], *, verifies: bool, build: object = None) -> None:
        """The judge is asked for only if a file needs it. `build` has the compile commands."""
        self._judge, self._verifies, self._build = judge, verifies, repr(build) if build else None
        self._known: dict[tuple[Step, str, bool], int] = {}

    def wanted(self, step: Step, file: File) -> int:
        """It is 0 if the file needs no such step."""
        key = step, file.language, file.is_disassembled
        if (number := self._known.get(key)) is None:
            parts = self._parts(step, language_named(file.language), file.is_disassembled)
            number = self._known[key] = crc32(repr(parts).encode()) | 1 if parts else 0
        return number

    def wanted_by_id(self, files: Iterable[File], width: int) -> dict[Step, Numbers]:
        alike: dict[tuple[str, bool], tuple[File, list[int]]] = {}
        for file in files:
            alike.setdefault((file.language, file.is_disassembled), (file, []))[1].append(file.id)
        wanted = {step: np.zeros(width, np.uint32) for step in Step}
        for example, ids in alike.values():
            places = np.array(ids)
            for step, numbers in wanted.items():
                numbers[places] = self.wanted(step, example)
        return wanted

    def _parts(self, step: Step, language: Language, is_disassembled: bool) -> object:
        """Gives all that the step's outcome depends on, beside files. It is None for no step."""
        own = language.version, language_named(language.holds).version
        match step:
            case Step.TEXT:  # Pygments tells the other languages apart.
                judge = self._judge().llvm if is_disassembled else None
                return TEXT_VERSION, _library_version("pygments"), judge
            case Step.OFFERS | Step.SURROUNDINGS if language.preprocessing:
                return own
            case Step.ANALYSIS | Step.LINKS if language.analyze:
                return own, [_library_version(each) for each in language.libraries]
            case Step.COMPILED if language.is_compiled:
                return self._build
            case Step.SHAPES if language.analyze:
                return SHAPES_VERSION
            case Step.PATTERNS if language.linking and language.linking.patterns_of:
                return own
            case Step.FINDINGS if language.is_verified and (self._verifies or is_disassembled):
                return FINDINGS_VERSION, self._verifies, self._judge()
        return None
