"""Finds the LLVM that `--llvm` means, and those that are installed."""

import os
import re
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from ctypes.util import find_library
from dataclasses import dataclass
from functools import cache
from glob import glob
from pathlib import Path

from indexer.errors import UserError
from indexer.processes.child import Failure
from indexer.verifier.library import Library
from indexer.verifier.llvm import Judge, Llvm
from indexer.verifier.program import Program
from indexer.verifier.verdict import judge

_PREFIXES = (
    "/usr/lib/llvm-{}",
    "/usr/lib64/llvm{}",
    "/usr/lib/llvm{}",
    "/usr/lib/llvm/{}",
    "/opt/homebrew/opt/llvm@{}",
    "/usr/local/opt/llvm@{}",
)
_LIBRARIES = ("libLLVM.so*", "libLLVM-[0-9]*.so*", "libLLVM.dylib")
_IS_LIBRARY = re.compile(r"\.(?:so|dylib)(?:\.|$)")
_TOOL = re.compile(r"llvm-(?:as|config)(?:-?(\d+))?")
_VALID, _UNPARSED, _UNVERIFIED = b"@g = global i8 0", b"@g = oops", b"@g = appending global i8 0"


@dataclass(frozen=True)
class Choice:
    """Which LLVM judges."""

    backend: Library | Program
    version: str
    built_ns: int = 0
    """A rebuild keeps its version, so this is what outdates the findings."""

    @property
    def is_bundled(self) -> bool:
        return self.backend.path is None

    @property
    def major(self) -> int:
        """It is 0 if unknown."""
        head = self.version.partition(".")[0]
        return int(head) if head.isdecimal() else 0

    def start(self) -> Judge:
        return self.backend if isinstance(self.backend, Program) else Llvm(self.backend)


def choose_llvm(given: str | None, stated_major: int | None = None) -> Choice:
    """`given` is a version, a libLLVM, an `llvm-as` or a folder.

    Without it, the version that the tree states judges if it is installed, or else llvmlite's.
    A tree gives only a number, which is looked up in the system's folders and never in the tree.
    """
    if not given:
        stated = _installed_version(stated_major) if stated_major else None
        return stated or _bundled()
    if re.fullmatch(r"\d+(?:\.\d+)*", given, re.ASCII):
        return _of_version(int(given.partition(".")[0]))
    path = Path(os.path.expanduser(given))
    if path.is_dir():
        found = [*_programs_in(path), *_libraries_in(path)]
    else:
        found = [path] if path.is_file() else [each for each in _on_path() if each.name == given]
    if not found:
        why = "has no llvm-as and no libLLVM" if path.is_dir() else "was not found"
        raise UserError(
            f"--llvm takes a version, an llvm-as, a libLLVM or a build folder, and {given} {why}"
        )
    return _tried(str(found[0].absolute()))


def assembler_for(library: Choice) -> Choice | None:
    """An installed `llvm-as` of the same version. For llvmlite, the newest will also do."""
    major = "*" if library.is_bundled else str(library.major)
    in_prefixes = (each for prefix in _prefixes(major) for each in _programs_in(prefix))
    on_path = (each for each in _tools_on_path(major) if each.name.startswith("llvm-as"))
    found = list(_usable(map(str, [*in_prefixes, *on_path])))
    same = next((each for each in found if each.major == library.major), None)
    newest = max(found, key=lambda each: each.major, default=None)
    return same or (newest if library.is_bundled else None)


def opt_of(llvm: Choice) -> Path | None:
    """Finds the `opt` that belongs to an `llvm-as`, or to the folder of a library."""
    if not llvm.backend.path:
        return None
    own = Path(llvm.backend.path)
    if isinstance(llvm.backend, Program):
        beside = own.with_name(own.name.replace("llvm-as", "opt"))
        found = [own.resolve().with_name("opt"), *([beside] if beside != own else [])]
    else:
        prefixes = own.parent.parent, *_prefixes(str(llvm.major))
        found = [each / "bin/opt" for each in prefixes if each != Path("/usr")]
    return next((each for each in found if each.is_file()), None)


def installed() -> list[Choice]:
    """One of each version, the newest first."""
    by_major = {each.major: each for each in reversed(list(_usable(_candidates("*"))))}
    return [by_major[major] for major in sorted(by_major, reverse=True)]


def _installed_version(major: int) -> Choice | None:
    return next((each for each in _usable(_candidates(str(major))) if each.major == major), None)


def _of_version(major: int) -> Choice:
    if found := _installed_version(major):
        return found
    if (bundled := _bundled()).major == major:
        return bundled
    raise UserError(
        f"LLVM {major} was not found: install it (on Debian, llvm-{major}),"
        " or give --llvm its llvm-as or its build folder"
    )


@cache
def _bundled() -> Choice:
    """Unlike an installed LLVM, it cannot change while LLXR runs, so it is tried once."""
    return _tried(None)


def _usable(paths: Iterable[str]) -> Iterator[Choice]:
    seen = set()
    for path in paths:
        if (real := os.path.realpath(path)) not in seen:
            seen.add(real)
            with suppress(UserError):
                yield _tried(path)


def _candidates(major: str) -> Iterator[str]:
    """Yields whatever may be of the version, which can be `*`. Libraries, the quicker, lead."""
    for prefix in _prefixes(major):
        yield from map(str, [*_libraries_in(prefix), *_programs_in(prefix)][:1])
    for path in _tools_on_path(major):
        yield from map(str, _configured(path) if path.name.startswith("llvm-config") else [path])
    if conda := os.environ.get("CONDA_PREFIX"):
        yield from map(str, _libraries_in(Path(conda)))
    # `find_library` runs the C compiler and the linker that it finds on the path.
    is_path_absolute = all(map(os.path.isabs, os.get_exec_path()))
    if major != "*" and is_path_absolute and (name := find_library(f"LLVM-{major}")):
        yield name


def _prefixes(major: str) -> list[Path]:
    return [Path(each) for form in _PREFIXES for each in sorted(glob(form.format(major)))]


def _tools_on_path(major: str) -> Iterator[Path]:
    for path in _on_path():
        tool = _TOOL.fullmatch(path.name)
        if tool and (major == "*" or tool[1] in (None, major)):
            yield path


def _on_path() -> Iterator[Path]:
    """Yields LLVM's tools. Those of conda's environment count even if it is not on the path.

    A relative folder does not, since it may be in the tree that is being read.
    """
    conda = os.environ.get("CONDA_PREFIX")
    for folder in filter(os.path.isabs, [*os.get_exec_path(), f"{conda}/bin" if conda else ""]):
        yield from sorted(Path(folder).glob("*llvm-[ac]*"))


def _configured(config: Path) -> list[Path]:
    command: list[str | Path] = [config, "--libdir", "--bindir"]
    try:
        asked = subprocess.run(command, capture_output=True, text=True, timeout=10, check=True)
        libraries, programs = map(Path, asked.stdout.splitlines())
    except (OSError, ValueError, subprocess.SubprocessError):
        return []
    return [*_libraries_in(libraries), *_programs_in(programs)][:1]


def _programs_in(folder: Path) -> list[Path]:
    """A build for several configurations has a `bin` in a folder for each."""
    places = ("bin", ".", "Release/bin", "RelWithDebInfo/bin", "Debug/bin")
    return [each for place in places if (each := folder / place / "llvm-as").is_file()]


def _libraries_in(folder: Path) -> list[Path]:
    forms = (inner + name for inner in ("lib/", "lib64/", "") for name in _LIBRARIES)
    return [each for form in forms for each in sorted(folder.glob(form)) if each.is_file()]


def _tried(path: str | None) -> Choice:
    """Raises UserError unless it tells good IR from bad, since it might otherwise pass anything."""
    is_program = path and not _IS_LIBRARY.search(os.path.basename(path))
    backend = Program(path) if path and is_program else Library(path)
    with closing(Choice(backend, "").start()) as llvm:
        answer = llvm.ask(("version", b"")).answer
        if isinstance(answer, Failure):
            raise UserError(f"cannot use {path or 'llvmlite'} as LLVM: {answer.reason}")
        good, unparsed, unverified = (judge(llvm, ir) for ir in (_VALID, _UNPARSED, _UNVERIFIED))
    if not (good.is_accepted and unparsed.is_parse_error and unverified.errors):
        raise UserError(f"cannot use {path} as LLVM: it does not judge IR as llvm-as does")
    return Choice(backend, answer.text, _built_ns(Path(path)) if path else 0)


def _built_ns(path: Path) -> int:
    """A program that is linked to shared libraries changes with them."""
    shared = path.resolve().parent.parent.glob("lib/libLLVM*.so*")
    return max((each.stat().st_mtime_ns for each in (path, *shared) if each.exists()), default=0)
