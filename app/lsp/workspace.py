"""The editor's buffers and the files on disk, each joined to the browser that knows it."""

import stat
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from lsprotocol import types
from pygls.uris import from_fs_path, to_fs_path
from pygls.workspace import PositionCodec

from app.lsp.abilities import Abilities
from app.lsp.buffers import Buffer
from app.lsp.texts import View
from app.queries.browser import Browser
from app.values.places import Location
from indexer.errors import UserError
from indexer.processes.shared import result_of
from indexer.stages.text_indexer import TextIndexer
from indexer.tree.sources import decode

BUFFER_PROJECT = "~buffer"
KEPT_VIEWS = 64


class Workspace:
    """Its methods may be called from any thread."""

    def __init__(self, browser: Callable[[], Browser], scratch: Path) -> None:
        """Files of a project whose tree is not known are written into `scratch`, to be read."""
        self.buffers: dict[str, Buffer] = {}
        self.codec = PositionCodec()
        self.abilities = Abilities()
        self.folders: list[Path] = []
        self.browser, self._scratch = browser, scratch
        self._roots: dict[str, Path] = {}
        self._indexer = TextIndexer(BUFFER_PROJECT, verify=False)
        self._readers = ThreadPoolExecutor()
        self._project_at = lru_cache(1024)(
            lambda folder, _: self.browser().workspace.project_at(folder)
        )
        self._root_near = lru_cache(1024)(self._find_root)
        self._saved = lru_cache(KEPT_VIEWS)(self._read_file)

    def views(self, uri: str) -> Iterator[View]:
        """Yields the buffer as it is now, if that was read, and then the file as it was indexed.

        A buffer that was read into its project needs no second view. One of IR is read beside the
        projects, so only its indexed file leads to what other modules define.
        """
        own, path = self._own_view(uri), self._indexed_path(uri)
        if own:
            yield own
        if path and not (own and own.path == path) and (view := self._indexed_view(path, uri)):
            yield view

    def put(self, buffer: Buffer) -> None:
        replaced, self.buffers[buffer.uri] = self.buffers.get(buffer.uri), buffer
        if replaced:
            replaced.retire()

    def close(self, uri: str) -> None:
        if buffer := self.buffers.pop(uri, None):
            buffer.retire()

    def _own_view(self, uri: str) -> View | None:
        """The reading outlives a request that is cancelled, since the next one needs it too."""
        if not (buffer := self.buffers.get(uri)):
            return None
        browser = self.browser()
        with buffer.lock:
            if not buffer.own_view or buffer.own_view[0] != browser.generation:
                reading = self._readers.submit(self._read_buffer, buffer, browser)
                buffer.own_view = browser.generation, reading
            _, reading = buffer.own_view
        return result_of(reading)

    def _read_buffer(self, buffer: Buffer, browser: Browser) -> View | None:
        """It is None where the index has this very text, or a fragment in its place.

        Read without its includers, a fragment would lose the symbols that they make of it.
        """
        with buffer.while_current():
            path = self._path_of(buffer.uri)
            if not path or browser.is_ir(buffer.name, buffer.text):
                joined, path = browser.with_text(buffer.name, buffer.text, self._indexer)
            elif self._is_as_indexed(buffer) or self._is_indexed_fragment(buffer):
                return None
            else:
                joined = browser.with_file(path, buffer.text, self._indexer)
        return View(joined, path, buffer.uri, buffer.text, self.codec, is_own=True)

    def _is_as_indexed(self, buffer: Buffer) -> bool:
        path, content = self._indexed_path(buffer.uri), buffer.text.encode(errors="replace")
        return bool(path and self.browser().files.has_content(path, content))

    def _is_indexed_fragment(self, buffer: Buffer) -> bool:
        path = self._indexed_path(buffer.uri)
        return bool(path and self.browser().files.is_fragment(path))

    def others_adding(self, name: str, asked: View) -> int:
        """Counts the other open files in which a line that is not indexed has the name."""
        count = 0
        for uri, buffer in list(self.buffers.items()):
            if uri == asked.uri or not (path := self._path_of(uri)):
                continue
            view = self._indexed_view(path, uri) if self._indexed_path(uri) else None
            count += any(name in line for line in (view.unread_lines if view else [buffer.text]))
        return count

    def _indexed_path(self, uri: str) -> str | None:
        path = self._path_of(uri)
        return path if path and self.browser().files.is_file(path) else None

    def _path_of(self, uri: str) -> str | None:
        """Finds the file's place in a project, indexed or not, and remembers where its tree is."""
        file, browser = Path(to_fs_path(uri) or ""), self.browser()
        if file.is_relative_to(self._scratch):
            return file.relative_to(self._scratch).as_posix()
        places = []
        for folder in file.parents if file.is_absolute() else ():
            if project := self._project_at(folder, browser.generation):
                places.append(path := f"{project}/{file.relative_to(folder).as_posix()}")
                if browser.files.is_file(path):
                    self._roots[project] = folder
                    return path
        return places[0] if places else None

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
        browser = self.browser()
        if buffer := self.buffers.get(uri):
            view = buffer.indexed_view
            if not view or (view.path, view.browser.generation) != (path, browser.generation):
                view = buffer.indexed_view = View(browser, path, uri, buffer.text, self.codec)
            return view
        with suppress(OSError, UserError):
            status = Path(to_fs_path(uri) or "").stat()
            return self._saved(path, uri, (status.st_mtime_ns, status.st_size), browser.generation)
        return None

    def _read_file(self, path: str, uri: str, stamp: tuple[int, int], generation: str) -> View:
        """Bitcode is binary, so none of its lines is the same."""
        text = decode(Path(to_fs_path(uri) or "").read_bytes()) or ""
        return View(self.browser(), path, uri, text, self.codec)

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
        file, content = self._scratch / path, self.browser().files.text(path).encode()
        if not file.is_file() or file.read_bytes() != content:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.unlink(missing_ok=True)
            file.write_bytes(content)
            file.chmod(stat.S_IRUSR)
        return file

    def locate(self, at: Location, asked: View | None, length: int = 0) -> types.Location | None:
        """It is None if that line has changed since it was indexed."""
        view = self.view_of(at.path, asked)
        found = view.range_of(at.line, at.column, length) if view else None
        return types.Location(view.uri, found) if view and found else None
