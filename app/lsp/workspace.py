"""The editor's buffers and the files on disk, each joined to the browser that knows it."""

import stat
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from threading import Lock

from lsprotocol import types
from pygls.uris import from_fs_path, to_fs_path
from pygls.workspace import PositionCodec

from app.lsp.texts import View
from app.queries.browser import Browser
from app.values.places import Location
from indexer.errors import UserError
from indexer.pipeline import Options
from indexer.processes.pool import InProcess
from indexer.sources import decode
from indexer.text_indexing import TextIndexer

BUFFER_PROJECT = "~buffer"
KEPT_VIEWS = 64

_SUFFIX_OF_LANGUAGE = {"llvm": ".ll", "mir": ".mir"}


@dataclass(frozen=True, eq=False)
class Buffer:
    uri: str
    text: str
    version: int
    language_id: str
    lock: Lock = field(default_factory=Lock)
    views: dict[str, View | None] = field(default_factory=dict)
    """What LLXR has read of it, by the generation of the indexes that it is joined to."""

    @property
    def name(self) -> str:
        """It tells LLXR the language, which the editor may know better than the file's name."""
        name = Path(to_fs_path(self.uri) or self.uri).name
        return name + _SUFFIX_OF_LANGUAGE.get(self.language_id, "") * ("." not in name)


class Workspace:
    """Its methods may be called from any thread."""

    def __init__(self, browser: Callable[[], Browser], scratch: Path) -> None:
        """Files of a project whose tree is not known are written into `scratch`, to be read."""
        self.buffers: dict[str, Buffer] = {}
        self.codec = PositionCodec()
        self.folders: list[Path] = []
        self.browser, self._scratch = browser, scratch
        self._roots: dict[str, Path] = {}
        self._indexer = TextIndexer(Options(BUFFER_PROJECT, verify=False, executor=InProcess()))
        self._project_at = lru_cache(1024)(lambda folder, _: self.browser().project_at(folder))
        self._root_near = lru_cache(1024)(self._find_root)
        self._indexed = lru_cache(KEPT_VIEWS)(self._read)

    def views(self, uri: str) -> Iterator[View]:
        """Yields a buffer of IR as it is now, and then the file as it was indexed."""
        if own := self._own_view(uri):
            yield own
        if (path := self._path_of(uri)) and (view := self._indexed_view(path, uri)):
            yield view

    def _own_view(self, uri: str) -> View | None:
        if not (buffer := self.buffers.get(uri)):
            return None
        browser = self.browser()
        with buffer.lock:
            if browser.generation not in buffer.views:
                view = None
                if browser.is_ir(buffer.name, buffer.text):
                    joined, path = browser.with_text(buffer.name, buffer.text, self._indexer)
                    view = View(joined, path, uri, buffer.text, self.codec, is_own=True)
                buffer.views.clear()
                buffer.views[browser.generation] = view
            return buffer.views[browser.generation]

    def buffers_adding(self, name: str) -> int:
        """Counts the open files in which a line that is not indexed has the name."""
        paths = ((self._path_of(uri), uri) for uri in list(self.buffers))
        views = (self._indexed_view(path, uri) for path, uri in paths if path)
        return sum(any(name in line for line in e.drift.added) for e in views if e and e.drift)

    def _path_of(self, uri: str) -> str | None:
        """Finds the indexed file, and remembers where its tree is."""
        file, browser = Path(to_fs_path(uri) or ""), self.browser()
        if file.is_relative_to(self._scratch):
            return file.relative_to(self._scratch).as_posix()
        for folder in file.parents if file.is_absolute() else ():
            if project := self._project_at(folder, browser.generation):
                path = f"{project}/{file.relative_to(folder).as_posix()}"
                if browser.is_file(path):
                    self._roots[project] = folder
                    return path
        return None

    def _root_of(self, project: str, asked: View | None) -> Path | None:
        """Of several checkouts, that of the asking file comes first, and then the workspace."""
        file = to_fs_path(asked.uri) if asked else None
        places = [*([Path(file).parent] if file else []), *self.folders]
        return self._root_near(
            project, tuple(places), self.browser().generation
        ) or self._roots.get(project)

    def _find_root(self, project: str, places: tuple[Path, ...], generation: str) -> Path | None:
        own = (each for each in places if not each.is_relative_to(self._scratch))
        near = (folder for each in own for folder in (each, *each.parents))
        return next((e for e in near if self._project_at(e, generation) == project), None)

    def _indexed_view(self, path: str, uri: str) -> View | None:
        generation = self.browser().generation
        if buffer := self.buffers.get(uri):
            return self._indexed(path, uri, buffer, generation)
        with suppress(OSError, UserError):
            status = Path(to_fs_path(uri) or "").stat()
            return self._indexed(path, uri, (status.st_mtime_ns, status.st_size), generation)
        return None

    def _read(self, path: str, uri: str, state: object, generation: str) -> View:
        """`state` is the buffer, or else it changes with the file."""
        browser = self.browser()
        if isinstance(state, Buffer):
            text = state.text
        else:  # Bitcode is binary, so none of its lines is the same.
            text = decode(Path(to_fs_path(uri) or "").read_bytes()) or ""
        return View(browser, path, uri, text, self.codec)

    def view_of(self, path: str, asked: View | None = None) -> View | None:
        """Takes the path in an answer. It is None if the file is gone."""
        if asked and path == asked.path:
            return asked
        project, _, inner = path.partition("/")
        root = self._root_of(project, asked)
        file = root / inner if root else self._copy(path)
        return self._indexed_view(path, self._uri_of(file))

    def _uri_of(self, file: Path) -> str:
        """Editors escape a URI in different ways, so an open file keeps its own."""
        own = (uri for uri in list(self.buffers) if to_fs_path(uri) == str(file))
        return next(own, None) or from_fs_path(str(file)) or ""

    def _copy(self, path: str) -> Path:
        file, content = self._scratch / path, self.browser().text(path).encode()
        if not file.is_file() or file.read_bytes() != content:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.unlink(missing_ok=True)
            file.write_bytes(content)
            file.chmod(stat.S_IRUSR)
        return file

    def locate(
        self, at: Location, asked: View | None, length: int = 0, *, is_use: bool = False
    ) -> types.Location | None:
        """It is None if that line has changed since it was indexed, or if a use may have."""
        view = self.view_of(at.path, asked)
        if not view or (is_use and view.is_doubtful(at.line)):
            return None
        found = view.range_of(at.line, at.column, length)
        return types.Location(view.uri, found) if found else None
