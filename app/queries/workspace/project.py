"""An open index, with the documents that were read last."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from operator import attrgetter

from app.queries.workspace.document import Document
from app.queries.workspace.kept import Kept
from app.queries.workspace.pastes import is_paste
from app.queries.workspace.paths import Paths
from app.queries.workspace.recent import Recent, weight
from app.queries.workspace.verifier_checks import VerifierChecks
from app.queries.workspace.vocabulary import Vocabulary
from indexer.caching import cached
from indexer.deadline import check_deadline
from indexer.model.findings import Finding, Verification
from indexer.model.records import symbol_key
from indexer.model.stages import Stage
from indexer.stages.summaries import borrowed_checks
from indexer.store.parts import Builtin, File, Part
from indexer.store.reader import Index
from indexer.tree.checkout import Checkout

SMALL_FILES_BYTES = 3 * 2**20
LARGE_FILES_BYTES = 28 * 2**20
"""So much text is kept of each sort. Decoded, it takes about ten times the room."""


class Project:
    def __init__(
        self, index: Index, used: Sequence["Project"] = (), kept: Kept | None = None
    ) -> None:
        """`used` are the served projects that it uses. `kept` is an earlier generation's."""
        self.kept = kept or Kept()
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

    @property
    def knows_all_uses(self) -> bool:
        """Until it does, no shared symbol may be called unreferenced."""
        return not any(Stage.SYMBOLS in each.index.pending for each in (self, *self.users))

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
        for owner in self, self.paths:
            for name, member in vars(type(owner)).items():
                if isinstance(member, cached):
                    getattr(owner, name)

    def id_of(self, key: int) -> str:
        """No catalog lists a paste, so its ids must name it."""
        return f"{self._id_prefix}{key ^ self._salt:016x}"

    def key_of(self, id: str) -> int:
        return int(id.removeprefix(self._id_prefix), 16) ^ self._salt

    def file_id(self, file: File) -> str:
        """What the ids of the file's local symbols begin with."""
        return self.id_of(symbol_key(file.path))

    def file_with_id(self, id: str) -> File | None:
        """Undoes `file_id`."""
        return self.index.file_by_id.get(self.paths.id_by_key.get(self.key_of(id), 0))

    def files_named(self, name: str) -> list[File]:
        """Takes the last part of a path."""
        return [self.index.file_by_id[id] for id in self.paths.ids_by_name.get(name, ())]

    def files_ending(self, *endings: str) -> list[File]:
        """Gives the files whose names end so, in order of path."""
        ids = self.paths.ids_ending(endings)
        return list(map(self.index.file_by_id.__getitem__, ids))

    @cached
    def paths(self) -> Paths:
        index, ignored = self.index, self.checkout.ignored
        inputs = index.snapshot.files.listing, self.name, ignored
        return self.kept.value(Paths, inputs, lambda: Paths(self.name, index.files, ignored))

    @cached
    def checkout(self) -> Checkout:
        return self.index.summaries.checkout

    @cached
    def vocabulary(self) -> Vocabulary:
        """The last one is kept until the next is made, which shares most of its parts."""
        segments = self.index.names.segments
        tokens = [each.token for each in segments]
        if self.index.snapshot.hides_files:
            return Vocabulary(segments, self.index.names.is_hidden)
        return self.kept.value(Vocabulary, tokens, lambda: Vocabulary(segments))

    def with_records(self, part: Part, files: Iterable[File]) -> list[tuple[File, int]]:
        """Gives keys for `kept`, each of which changes with its file or with that part of it."""
        return [(file, self.index.snapshot.ledger.record(part, file.id)) for file in files]

    @cached
    def builtins_by_name(self) -> dict[str, list[Builtin]]:
        grouped = defaultdict(list)
        for builtin in self.builtins.values():
            grouped[builtin.name].append(builtin)
        return grouped

    @cached
    def findings(self) -> dict[File, list[Finding]]:
        """Those of each file that has some, in order of path."""
        files = sorted(self.index.snapshot.files_having(Part.FINDINGS), key=attrgetter("path"))
        keys, read = self.with_records(Part.FINDINGS, files), self.index.analyses.findings
        found = self.kept.each(Finding, keys, lambda key: read(key[0]))
        return {file: findings for (file, _), findings in found.items()}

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
