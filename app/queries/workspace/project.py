"""An open index, with the documents that were read last."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from posixpath import basename, dirname

import numpy as np
from numpy.typing import NDArray
from pyroaring import BitMap

from app.queries.workspace.document import Document
from app.queries.workspace.pastes import is_paste
from app.queries.workspace.recent import Recent, weight
from app.queries.workspace.verifier_checks import VerifierChecks
from app.queries.workspace.vocabulary import Vocabulary
from indexer.caching import cached
from indexer.deadline import check_deadline
from indexer.model.findings import Finding, Verification
from indexer.model.lines import Lines
from indexer.model.records import symbol_key
from indexer.stages.summaries import borrowed_checks
from indexer.store.parts import Builtin, File
from indexer.store.reader import Index
from indexer.tree.checkout import Checkout

SMALL_FILES_BYTES = 3 * 2**20
LARGE_FILES_BYTES = 28 * 2**20
"""So much text is kept of each sort. Decoded, it takes about ten times the room."""

_TESTS = re.compile(r"/(?:unit)?test(?:s|ing|data|suite)?(?:/|$)", re.IGNORECASE)


class Project:
    def __init__(self, index: Index, used: Sequence["Project"] = ()) -> None:
        """`used` are those of the projects that it uses which are served."""
        self.index = index
        self.used = used
        self.users: Sequence[Project] = ()
        self.name = index.project
        self._id_prefix = f"{self.name}." if is_paste(self.name) else ""
        self._salt = symbol_key(self.name)
        self._small, self._large = Recent(SMALL_FILES_BYTES), Recent(LARGE_FILES_BYTES)
        """They are kept apart, since the page of a large file reads many small ones."""

    @property
    def missing(self) -> list[str]:
        """The names of the projects that it uses and that are not served."""
        return [
            name
            for name in self.index.settings.uses
            if all(name != each.name for each in self.used)
        ]

    def owner_of(self, file: File) -> "Project":
        """A symbol's sites and uses may be in the projects that this one uses, or that use it."""
        if self.index.file_by_id.get(file.id) is file:
            return self
        others = (*self.used, *self.users)
        return next((e for e in others if e.index.file_by_id.get(file.id) is file), self)

    def path_of(self, file: File) -> str:
        return f"{self.owner_of(file).name}/{file.path}"

    def document(self, file: File) -> Document:
        check_deadline()
        if (owner := self.owner_of(file)) is not self:
            return owner.document(file)
        recent = self._large if weight(file) > SMALL_FILES_BYTES else self._small
        return recent.get(file, self._open)

    def _open(self, file: File) -> Document:
        return Document(self.index, file, [each.index for each in self.used])

    def has(self, path: str) -> bool:
        """A file or a folder."""
        files = self.index.files
        after = bisect_left(files, f"{path}/", key=lambda file: file.path)
        is_folder = after < len(files) and files[after].path.startswith(f"{path}/")
        return is_folder or path in self.index.file_by_path

    def prepare(self) -> None:
        """Works out now what the first requests would otherwise wait for."""
        for name, member in vars(Project).items():
            if isinstance(member, cached):
                getattr(self, name)

    def id_of(self, key: int) -> str:
        """No catalog lists a paste, so its ids must name it."""
        return f"{self._id_prefix}{key ^ self._salt:016x}"

    def key_of(self, id: str) -> int:
        return int(id.removeprefix(self._id_prefix), 16) ^ self._salt

    def file_id(self, file: File) -> str:
        """What the ids of the file's local symbols begin with."""
        return self.id_of(symbol_key(file.path))

    @cached
    def files_by_id(self) -> dict[str, File]:
        return {self.file_id(file): file for file in self.index.files}

    @cached
    def files_by_name(self) -> dict[str, list[File]]:
        """The files, grouped by the last part of their paths."""
        files: dict[str, list[File]] = {}
        for file in self.index.files:
            files.setdefault(basename(file.path), []).append(file)
        return files

    @cached
    def file_ids(self) -> BitMap:
        return BitMap(self.index.file_by_id)

    @cached
    def ids_by_language(self) -> dict[str, BitMap]:
        return self._ids_by(lambda file: file.language)

    @cached
    def ids_by_folder(self) -> dict[str, BitMap]:
        """Maps each folder to the ids of the files directly in it."""
        return self._ids_by(lambda file: dirname(self.path_of(file)))

    def _ids_by(self, group: Callable[[File], str]) -> dict[str, BitMap]:
        groups: defaultdict[str, BitMap] = defaultdict(BitMap)
        for file in self.index.files:
            groups[group(file)].add(file.id)
        return dict(groups)

    @cached
    def test_ids(self) -> BitMap:
        folders = self.ids_by_folder.items()
        return BitMap.union(BitMap(), *(ids for name, ids in folders if _TESTS.search(name)))

    @cached
    def checkout(self) -> Checkout:
        return self.index.summaries.checkout

    @cached
    def ignored_ids(self) -> BitMap:
        return BitMap(file.id for file in self.index.files if file.path in self.checkout.ignored)

    def standing(self, file: File) -> tuple[bool, bool]:
        """Sources come first, then tests, and last what git ignores."""
        return file.id in self.ignored_ids, file.id in self.test_ids

    @cached
    def file_order(self) -> NDArray[np.int64]:
        """Maps each file's id to its rank, by its standing and then its path."""
        files = sorted(self.index.files, key=self.standing)
        order = np.zeros(self.file_ids.max() + 1, dtype=np.int64)
        order[[file.id for file in files]] = range(len(files))
        return order

    @cached
    def path_listing(self) -> str:
        """Each path on a line, so that one scan searches them all."""
        return "".join(self.path_of(file).replace("\n", " ") + "\n" for file in self.index.files)

    @cached
    def lower_path_listing(self) -> str:
        return self.path_listing.encode().lower().decode()

    @cached
    def _path_lines(self) -> Lines:
        return Lines(self.path_listing)

    def files_at(self, offsets: Iterable[int]) -> BitMap:
        """The ids of the files whose lines in `path_listing` hold the offsets."""
        lines = np.unique(self._path_lines.lines_of(np.fromiter(offsets, dtype=np.int32)))
        return BitMap(self.index.files[line - 1].id for line in lines.tolist())

    @cached
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.index.names.segments)

    @cached
    def builtins_by_name(self) -> dict[str, list[Builtin]]:
        grouped = defaultdict(list)
        for builtin in self.builtins.values():
            grouped[builtin.name].append(builtin)
        return grouped

    @cached
    def findings(self) -> dict[File, list[Finding]]:
        return self.index.summaries.findings

    @cached
    def verification(self) -> Verification:
        return self.index.summaries.verification

    @cached
    def new_findings(self) -> dict[File, set[Finding]] | None:
        """None if no index came before this one."""
        new = self.verification.new
        found = {f: {some[n] for n in new.get(f.path, ())} for f, some in self.findings.items()}
        return found if self.verification.compared_with else None

    @cached
    def checks(self) -> VerifierChecks:
        stored = self.index.summaries.checks
        checks = [each for each in stored if not each.project]
        for used in self.used:
            if self.index.settings.uses.get(used.name) == used.index.generation:
                checks += (each for each in stored if each.project == used.name)
            else:  # It was rebuilt, so the stored lines may have moved.
                checks += borrowed_checks(self.index, used.index)
        return VerifierChecks(checks, self.findings)

    @cached
    def builtins(self) -> dict[int, Builtin]:
        return {builtin.symbol: builtin for builtin in self.index.uses.builtins()}


def is_test_path(path: str) -> bool:
    return bool(_TESTS.search(dirname(path)))
