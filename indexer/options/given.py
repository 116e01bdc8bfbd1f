"""What a run is told, and what its index records for the runs that follow."""

import os
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct, structs

from indexer.errors import UserError
from indexer.processes.pool import Executor
from indexer.tree.exclusions import globs_meant_by
from indexer.tree.ignored import KeptIgnored


@dataclass(frozen=True)
class Options:
    """The flags of one run. An option that is None or empty stays as the index has recorded it."""

    name: str | None = None
    jobs: int | None = None
    excludes: Sequence[str] = ()
    verify: bool | None = None
    llvm: str | None = None
    compile_commands: Path | None = None
    uses: Sequence[Path] = ()
    keeps_ignored: KeptIgnored | None = None
    follow_links: bool | None = None
    forget: Sequence[str] = ()
    """The recorded options to drop first, as `--forget` takes them."""
    replace: bool = False
    """The index may be that of another tree."""
    served: Sequence[Path] = ()
    """Indexes among which to find the used projects of an index that records no paths."""
    executor: Executor | None = None
    """By default, `jobs` processes on this machine."""


class Recorded(Struct, frozen=True, omit_defaults=True):
    """The options in force. Paths are absolute."""

    excludes: dict[str, tuple[str, ...]] = {}
    """The globs that each pattern stands for."""
    verify: bool = True
    llvm: str | None = None
    compile_commands: str | None = None
    uses: tuple[str, ...] = ()
    keeps_ignored: KeptIgnored = KeptIgnored.ANALYZED
    follow_links: bool = False

    @property
    def globs(self) -> list[str]:
        return sorted({glob for globs in self.excludes.values() for glob in globs})

    def paths(self) -> Iterator[tuple[str, str]]:
        """Yields each path after the name of its flag."""
        if self.llvm and os.path.isabs(self.llvm):
            yield "llvm", self.llvm
        if self.compile_commands:
            yield "compile-commands", self.compile_commands
        yield from (("uses", index) for index in self.uses)

    def as_flags(self) -> str:
        return shlex.join(self._words())

    def _words(self) -> Iterator[str]:
        for pattern in self.excludes:
            yield from ("--exclude", pattern)
        if self.keeps_ignored is not KeptIgnored.ANALYZED:
            yield "--gitignore" if self.keeps_ignored is KeptIgnored.NONE else "--all-ignored"
        if self.follow_links:
            yield "--follow-links"
        if not self.verify:
            yield "--no-verify"
        if self.llvm:
            yield from ("--llvm", self.llvm)
        if self.compile_commands:
            yield from ("--compile-commands", self.compile_commands)
        for index in self.uses:
            yield from ("--uses", index)


_FIELD_OF_FLAG = {
    "exclude": "excludes",
    "gitignore": "keeps_ignored",
    "all-ignored": "keeps_ignored",
    "follow-links": "follow_links",
    "no-verify": "verify",
    "llvm": "llvm",
    "compile-commands": "compile_commands",
    "uses": "uses",
}


def after_forgetting(recorded: Recorded, forget: Sequence[str], root: Path) -> Recorded:
    """Takes `all`, the name of a flag, or `exclude=PATTERN`."""
    for word in forget:
        flag, _, pattern = word.removeprefix("--").partition("=")
        if word == "all":
            recorded = Recorded()
        elif flag == "exclude" and pattern:
            recorded = _without_pattern(recorded, pattern, root)
        elif flag in _FIELD_OF_FLAG and not pattern:
            field = _FIELD_OF_FLAG[flag]
            recorded = structs.replace(recorded, **{field: getattr(Recorded(), field)})
        else:
            names = ", ".join(_FIELD_OF_FLAG)
            raise UserError(f"--forget takes all, exclude=PATTERN, or one of {names}; not {word}")
    return recorded


def _without_pattern(recorded: Recorded, pattern: str, root: Path) -> Recorded:
    meant = {glob.rstrip("/") for glob in globs_meant_by(pattern, root)}
    kept = {
        typed: globs
        for typed, globs in recorded.excludes.items()
        if meant.isdisjoint(glob.rstrip("/") for glob in globs)
    }
    return structs.replace(recorded, excludes=kept)


def in_force(options: Options, kept: Recorded, root: Path) -> Recorded:
    """A pattern joins those that are recorded, so that no new one lets in what was left out."""
    excludes = dict(kept.excludes)
    for pattern in options.excludes:
        globs = globs_meant_by(pattern, root)
        excludes[globs[0]] = tuple(dict.fromkeys((*excludes.get(globs[0], ()), *globs)))
    database = options.compile_commands
    return Recorded(
        excludes=excludes,
        verify=kept.verify if options.verify is None else options.verify,
        llvm=_judge_from_anywhere(options.llvm) if options.llvm else kept.llvm,
        compile_commands=os.path.abspath(database) if database else kept.compile_commands,
        uses=tuple(map(os.path.abspath, options.uses)) or kept.uses,
        keeps_ignored=options.keeps_ignored or kept.keeps_ignored,
        follow_links=kept.follow_links if options.follow_links is None else options.follow_links,
    )


def still_kept(options: Options, kept: Recorded, root: Path) -> Recorded:
    """Gives the recorded options that this run has neither repeated nor replaced."""
    given = {
        "gitignore": options.keeps_ignored,
        "follow-links": options.follow_links,
        "no-verify": options.verify,
        "llvm": options.llvm or None,
        "compile-commands": options.compile_commands,
        "uses": options.uses or None,
    }
    told = [flag for flag, value in given.items() if value is not None]
    return after_forgetting(kept, [*told, *(f"exclude={e}" for e in options.excludes if e)], root)


def _judge_from_anywhere(llvm: str) -> str:
    """A version, and a name on the PATH, stay as they are."""
    path = os.path.expanduser(llvm)
    is_path = "/" in path or (os.path.exists(path) and not is_version(path))
    return os.path.abspath(path) if is_path else llvm


def is_version(llvm: str) -> bool:
    return llvm.replace(".", "").isdecimal()
