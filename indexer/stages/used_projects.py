"""What a project takes from the indexes that it uses: the headers that it reaches, and no more."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from posixpath import dirname

from msgspec import msgpack

from indexer.languages.linking.table import build_table
from indexer.registry import LINKINGS, Linking, language_named
from indexer.store.link_state import Told
from indexer.store.parts import File
from indexer.store.reader import Index

Exports = dict[str, dict[str, bytes]]
"""What each file exports or offers, by its path."""
Digests = dict[str, int]
"""For each name, a number that changes with what the used projects say of it."""


@dataclass
class Borrowed:
    offers: Exports = field(default_factory=dict)
    exports: dict[Linking, Exports] = field(default_factory=dict)
    generated: Exports = field(default_factory=dict)


class UsedIndexes:
    def __init__(self, indexes: Sequence[Index], own_paths: Iterable[str]) -> None:
        """Of files with one path, the project's own counts, and then that of the first index."""
        self._files: dict[str, tuple[Index, File]] = {
            file.path: (index, file)
            for index in reversed(indexes)
            for file in index.files
            if language_named(file.language).linking
        }
        for path in own_paths:
            self._files.pop(path, None)
        self._exports: Exports = {}

    def __bool__(self) -> bool:
        return bool(self._files)

    def borrow(self, own: Exports) -> Borrowed:
        """`own` are the project's exports or offers, which tell what its files include."""
        borrowed, folders = Borrowed(), set[str]()
        for linking in reversed(LINKINGS):
            # TableGen's files stand beside the headers that include what they generate.
            reached = self._reached(linking, own, beside=folders)
            borrowed.exports[linking] = {path: self._exports_of(path) for path in reached}
            folders = set(map(dirname, reached))
            for path in reached:
                index, file = self._files[path]
                borrowed.offers[path] = index.link_state.told(Told.OFFERS, file)
                borrowed.generated[path] = index.link_state.told(Told.GENERATED, file)
        return borrowed

    def _exports_of(self, path: str) -> dict[str, bytes]:
        if path not in self._exports:
            index, file = self._files[path]
            self._exports[path] = index.link_state.told(Told.EXPORTS, file)
        return self._exports[path]

    def _reached(self, linking: Linking, own: Exports, beside: set[str]) -> set[str]:
        names = linking.include_names
        paths = [
            path
            for path, (_, file) in self._files.items()
            if language_named(file.language).linking is linking
        ]
        every = sorted([*paths, *(path for path in own if names.file(path) in own[path])])
        graph = linking.include_graph(build_table((p, {names.file(p): b""}) for p in every))
        reached = {path for path in paths if dirname(path) in beside}
        waiting = [*own, *reached]
        while waiting:
            path = waiting.pop()
            exports = own[path] if path in own else self._exports_of(path)
            for written in msgpack.decode(exports.get(names.includes(path), b"\x90")):
                found = set(graph.resolve(path, written)).difference(own, reached)
                reached |= found
                waiting += found
        return reached


def digests_of(files: Iterable[Exports]) -> Digests:
    digests: Digests = {}
    for exports in files:
        for path, own in exports.items():
            for name, export in own.items():
                digest = blake2b(b"%b\0%b" % (path.encode(), export), digest_size=6).digest()
                digests[name] = digests.get(name, 0) ^ int.from_bytes(digest)
    return digests


def differing(old: Digests, new: Digests) -> set[str]:
    return {name for name, _ in old.items() ^ new.items()}
