"""Files and folders as a commit has them.

An old file is analyzed in a child and laid over the index, so its names lead to today's code.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from posixpath import basename, dirname, normpath
from typing import TYPE_CHECKING

from msgspec import structs

from app.queries.files import outline
from app.queries.files.code.chunks import Chunks
from app.queries.files.code.loose import MAX_COLOURED_CHARACTERS, LooseText
from app.queries.files.code.pagination import MAX_WHOLE_CHARACTERS, MAX_WHOLE_LINES
from app.queries.history.commit_files import has_page
from app.queries.history.commits import FOLDER_MODE, REGULAR_MODES
from app.queries.history.renames import path_at
from app.queries.history.repository import Repository
from app.queries.workspace.document import Document
from app.queries.workspace.project import Project
from app.values.code import Action, Chunk, Destination, TokenStyle
from app.values.files import FileInfo, Listing
from app.values.history import OldEntry, OldFile, OldFolder
from indexer.caching import cached
from indexer.errors import UserError
from indexer.model.paths import nearness
from indexer.model.records import Kind
from indexer.tree.sources import decode

if TYPE_CHECKING:
    from indexer.stages.text_indexer import TextIndexer


def old_folder(repository: Repository, path: str, hash: str) -> OldFolder:
    name, entries = repository.to_git(path), []
    for own, (mode, _, size) in repository.entries(hash, f"{name}/" if name else "").items():
        inner = repository.from_git(own)
        if inner and mode in REGULAR_MODES:
            entries.append(OldEntry(inner, size))
        elif inner and mode == FOLDER_MODE and _shows_a_file(repository, own, hash):
            entries.append(OldEntry(inner, None))
    gone = repository.moved_out((each.path for each in entries if not each.is_folder), hash)
    entries = [each for each in entries if each.path not in gone]
    entries.sort(key=lambda each: (not each.is_folder, each.path.lower()))
    return OldFolder(
        path, entries, repository.commit(hash), repository.serves(path), has_page(repository, hash)
    )


def _shows_a_file(repository: Repository, folder: str, hash: str) -> bool:
    names = repository.clone.files(hash)
    first, end = (bisect_left(names, folder + mark) for mark in "/0")  # "0" follows "/".
    paths = filter(None, map(repository.from_git, names[first:end]))
    if repository.serves(repository.from_git(folder) or ""):
        return any(paths)
    return bool((every := set(paths)) - repository.moved_out(every, hash))


def old_file(project: Project, repository: Repository, path: str, hash: str) -> OldFile:
    content = repository.content(path, hash)
    whole = decode(content)
    shown = "\n".join((whole or "")[:MAX_WHOLE_CHARACTERS].split("\n")[:MAX_WHOLE_LINES])
    plain = LooseText(path, shown, is_coloured=False)
    chunks, entries, functions, problem = plain.chunks(), [], [], None
    if len(shown) > MAX_COLOURED_CHARACTERS:
        problem = "it is too large to colour"
    elif shown:
        try:
            laid, document = _laid_over(project, path, shown)
        except UserError as error:
            problem = str(error)
        else:
            lines = range(1, document.lines.count + 1)
            chunks = _OldLinks(repository, hash, laid, document).chunks()
            entries = outline.outline(document, lines)
            functions = outline.function_lines(document, lines)
    if shown != (whole or ""):
        problem = "only its start is shown, and Raw has all"
    about = path, "", plain.language.name, len(content), plain.lines.count, problem
    listing = Listing(FileInfo(*about, whole is None, (), False), chunks)
    present = path_at(repository, path, repository.checkout.commit)
    is_served = present.partition("/")[2] in project.index.file_by_path
    return OldFile(
        listing, repository.commit(hash), is_served, has_page(repository, hash), entries, functions
    )


def _new_indexer() -> "TextIndexer":
    from indexer.stages.text_indexer import TextIndexer

    return TextIndexer(verify=False)


def _laid_over(project: Project, path: str, text: str) -> tuple[Project, Document]:
    indexer, inner = project.kept.value(old_file, (), _new_indexer), path.partition("/")[2]
    used = [each.index for each in project.used]
    index = indexer.index_within(project.index, inner, text.encode(errors="replace"), used)
    laid = Project(index, project.used)
    return laid, laid.document(index.file_by_path[inner])


class _OldLinks:
    """No other page knows the old text, so no link may name a position or a symbol of its own."""

    def __init__(
        self, repository: Repository, hash: str, project: Project, document: Document
    ) -> None:
        self._repository, self._hash, self._document = repository, hash, document
        self._chunks = Chunks(project, document)
        spans = document.spans
        included = document.pointing_to(document.stored_targets.of_kind(Kind.FILE))
        targets = zip(spans.start[included].tolist(), spans.target[included].tolist(), strict=True)
        self._headers = {start: document.targets[target].name for start, target in targets}
        """For the start of each name of an included file, that name."""

    def chunks(self) -> Iterator[Chunk]:
        first = 1
        while first <= self._document.lines.count:
            chunk = self._chunks.painted(first)
            code, known = chunk.code, dict[tuple[TokenStyle, str], TokenStyle]()
            styles = []
            for start, end, style in zip(code.starts, code.ends, code.styles, strict=True):
                key = style, self._document.text[start:end]
                if key not in known:
                    known[key] = structs.replace(style, destination=self._to(*key, start))
                styles.append(known[key])
            code = structs.replace(code, styles=styles)
            yield replace(chunk, code=code, folded_lines={}, folded_parts=[], annotations={})
            first += chunk.count

    def _to(self, style: TokenStyle, word: str, start: int) -> Destination | None:
        to, own = style.destination, self._document.path
        if not to or to.action is Action.LIST_TESTED:
            return None
        if start in self._headers:
            if header := self._header(self._headers[start]):
                return Destination(Action.JUMP, path=header, revision=self._hash)
            is_borrowed = to.path and not to.path.startswith(f"{self._repository.name}/")
            return to if is_borrowed else None
        if to.action in (Action.JUMP, Action.JUMP_TO_TESTED, Action.JUMP_TO_GUESSED):
            return to
        if style.is_definition:
            return Destination(Action.JUMP, path=own, line=self._document.lines.line_of(start))
        return Destination(
            Action.CHOOSE if to.action is Action.CHOOSE else Action.SEARCH, name=word
        )

    def _header(self, written: str) -> str | None:
        """Gives the file beside this one, or else the nearest whose path ends so."""
        own, paths = self._document.path, self._files_by_base.get(basename(written), ())
        beside = normpath(f"{dirname(own)}/{written}")
        fitting = [each for each in paths if each == beside or each.endswith(f"/{written}")]
        return max(fitting, key=lambda each: (each == beside, nearness(own, each)), default=None)

    @cached
    def _files_by_base(self) -> dict[str, list[str]]:
        wanted, found = set(map(basename, self._headers.values())), defaultdict(list)
        for name in self._repository.clone.files(self._hash):
            if (base := name.rpartition("/")[2]) in wanted and (
                path := self._repository.from_git(name)
            ):
                found[base].append(path)
        gone = self._repository.moved_out(chain.from_iterable(found.values()), self._hash)
        return {base: [e for e in paths if e not in gone] for base, paths in found.items()}
