"""What a file's records depend on beside its content, so that a change redoes what it outdates."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from hashlib import blake2b
from importlib.metadata import version
from pathlib import Path

from indexer import registry
from indexer.registry import LANGUAGES, Language

ALL = "all"
"""Stands in place of a language's name for the code that every file depends on."""

_ROOT = Path(__file__).parent.parent
_IMPORT = re.compile(r"^ *(?:from ([\w.]+) )?import (\([^)]*\)|.*)", re.MULTILINE)
_PIPELINE = "indexer.stages.pipeline"


def recipes(*, judge: str, build: str) -> dict[str, str]:
    """A digest for ALL and for each language. `judge` names the LLVM, and `build` the commands."""
    digests = {ALL: _digest(common_code(), version("pygments"))}  # It tells the languages apart.
    for each in LANGUAGES:
        settings = judge * each.is_verified, build * each.is_compiled
        digests[each.name] = _digest(code_of(each), *settings, *map(version, each.libraries))
    return digests


def code_of(language: Language) -> set[Path]:
    """The source files that make the language's records."""
    linking = (language.linking.exports_of, language.linking.linker) if language.linking else ()
    offers_of = language.preprocessing.offers_of if language.preprocessing else None
    functions = language.analyze, language.checked, offers_of, *linking
    modules = [_module_of(each) for each in functions if each]
    return _with_imports({*_files_of(modules), *_other_code(language)}, passing_over=set())


def common_code() -> set[Path]:
    """The pipeline and all that it imports, but for what a language's record names."""
    named = {file for language in LANGUAGES for file in _other_code(language)}
    return _with_imports(set(_files_of([_PIPELINE])), passing_over=named)


def _module_of(function: Callable[..., object]) -> str:
    return (function.func if isinstance(function, partial) else function).__module__


def _other_code(language: Language) -> Iterator[Path]:
    for package in language.other_code:
        yield from _ROOT.joinpath(*package.split(".")).rglob("*.py")


def _with_imports(files: set[Path], passing_over: set[Path]) -> set[Path]:
    """The registry imports every language, so its own imports are not followed."""
    found: set[Path] = set()
    while files:
        found |= files
        followed = files - set(_files_of([registry.__name__]))
        files = {each for file in followed for each in _imports(file)} - found - passing_over
    return found


@cache
def _imports(file: Path) -> list[Path]:
    """Parsing all of the indexer would take most of a second in each run."""
    modules: list[str] = []
    for statement in _IMPORT.finditer(file.read_text(encoding="utf-8")):
        module, names = statement.groups("")
        listed = re.findall(r"[\w.]+", names)
        modules += [module, *(f"{module}.{name}" for name in listed)] if module else listed
    return list(_files_of(modules))


def _files_of(modules: Iterable[str]) -> Iterator[Path]:
    """Yields the file of each module that is the indexer's own."""
    for module in modules:
        if module.startswith("indexer."):
            path = _ROOT.joinpath(*module.split("."))
            yield from filter(Path.is_file, (path.with_suffix(".py"), path / "__init__.py"))


def _digest(files: set[Path], *settings: str) -> str:
    digest = blake2b(repr(settings).encode(), digest_size=8)
    for file in sorted(files):
        digest.update(file.read_bytes())
    return digest.hexdigest()
