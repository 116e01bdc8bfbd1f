"""How an index stores its options."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct, ValidationError, convert, structs, to_builtins

from indexer.errors import UserError
from indexer.options.given import Recorded, is_version
from indexer.tree.ignored import KeptIgnored


class _Stored(Struct, frozen=True):
    options: Recorded
    folder: int
    """The inode of the index's folder."""


@dataclass(frozen=True)
class OptionsCodec:
    """A path in the tree, or beside the index, is stored so that it can move with them."""

    root: Path
    db: Path

    def encode(self, recorded: Recorded) -> str:
        options = _with_paths(recorded, self._relative)
        stored = _Stored(options, self._folder if recorded != Recorded() else 0)
        return json.dumps(to_builtins(stored))  # It escapes the bytes of a name that are not UTF-8.

    def decode(self, stored: str) -> Recorded:
        return _with_paths(_parsed(stored).options, self._absolute)

    def untrusted(self, stored: str, kept: Recorded) -> Recorded:
        """Gives those of the `kept` options that only the user may choose.

        An index that was written elsewhere must choose no program. One that may have come with the
        tree must not widen what is read either.
        """
        if _parsed(stored).folder == self._folder:
            return Recorded()
        program = kept.llvm if kept.llvm and not is_version(kept.llvm) else None
        if not self.db.resolve().is_relative_to(self.root.resolve()):
            return Recorded(llvm=program)
        keeps_all = kept.keeps_ignored is KeptIgnored.ALL
        return Recorded(
            llvm=program,
            compile_commands=kept.compile_commands,
            uses=kept.uses,
            keeps_ignored=KeptIgnored.ALL if keeps_all else KeptIgnored.ANALYZED,
            follow_links=kept.follow_links,
        )

    @property
    def _folder(self) -> int:
        return self.db.resolve().parent.stat().st_ino

    @property
    def _bases(self) -> dict[str, Path]:
        return {"$TREE/": self.root.resolve(), "$INDEX/": self.db.resolve().parent}

    def _relative(self, path: str) -> str:
        for mark, base in self._bases.items():
            if Path(path).is_relative_to(base):
                return mark + Path(path).relative_to(base).as_posix()
        return path

    def _absolute(self, path: str) -> str:
        for mark, base in self._bases.items():
            if path.startswith(mark):
                return str(base / path.removeprefix(mark))
        return path


def _with_paths(recorded: Recorded, change: Callable[[str], str]) -> Recorded:
    return structs.replace(
        recorded,
        llvm=recorded.llvm and change(recorded.llvm),
        compile_commands=recorded.compile_commands and change(recorded.compile_commands),
        uses=tuple(map(change, recorded.uses)),
    )


def _parsed(stored: str) -> _Stored:
    try:
        return convert(json.loads(stored), _Stored)
    except (ValueError, ValidationError) as error:
        raise UserError(
            f"the recorded options cannot be read ({error}): pass --forget all"
        ) from error
