"""One version of a text that the editor has open."""

import math
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock

from pygls.uris import to_fs_path

from app.lsp.texts import View
from indexer.deadline import Deadline, deadline_in

_SUFFIX_OF_LANGUAGE = {"llvm": ".ll", "mir": ".mir"}


@dataclass(eq=False)
class Buffer:
    """All that is known of the text is kept here, and so goes with it at the next key."""

    uri: str
    text: str
    version: int
    language_id: str
    is_replaced: bool = False
    lock: Lock = field(default_factory=Lock)
    own_view: tuple[str, Future[View | None]] | None = None
    """LLXR's reading of it, after the generation of the indexes that this is joined to."""
    indexed_view: View | None = None
    """The text beside its file in the index."""
    _deadlines: set[Deadline] = field(default_factory=set)

    @property
    def name(self) -> str:
        """Tells LLXR the language, which the editor may know better than the file's name."""
        name = Path(to_fs_path(self.uri) or self.uri).name
        return name if "." in name else name + _SUFFIX_OF_LANGUAGE.get(self.language_id, "")

    @property
    def folder(self) -> Path | None:
        """A buffer that was never saved may have none."""
        file = Path(to_fs_path(self.uri) or "")
        return file.parent if file.is_absolute() else None

    @contextmanager
    def while_current(self, seconds: float = math.inf) -> Iterator[None]:
        """A deadline that also ends when the text is replaced."""
        with deadline_in(seconds) as deadline:
            self._deadlines.add(deadline)
            if self.is_replaced:
                deadline.withdraw()
            try:
                yield
            finally:
                self._deadlines.discard(deadline)

    def retire(self) -> None:
        """Stops all work on it."""
        self.is_replaced = True
        for deadline in self._deadlines.copy():
            deadline.withdraw()
