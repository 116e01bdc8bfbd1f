"""What has changed since the last index was written."""

import json
from dataclasses import dataclass, field

from indexer.registry import LANGUAGES, language_named, recognize
from indexer.stages.versions import ALL
from indexer.store.pack import digest_of
from indexer.store.reader import File, Index
from indexer.tree import sources
from indexer.tree.sources import Source

CLOCK_TICK_NS = 2 * 10**9
"""The coarsest of file systems' clocks. A file can change again within one, and keep its times."""
RETRIED = "; the next run tries again"
"""It ends the problem of a file whose worker has failed, which may not be the file's fault.

There is one such try, since each writes a new index.
"""


@dataclass
class Changes:
    added: list[Source] = field(default_factory=list)
    """New, changed or outdated, in order of path."""
    removed: list[File] = field(default_factory=list)
    """Gone, changed or outdated."""
    touched: list[tuple[File, Source]] = field(default_factory=list)
    """The same content, with other times."""
    kept: list[File] = field(default_factory=list)
    """The same content, whether or not they were touched."""
    retried: set[str] = field(default_factory=set)
    """The paths of those that are added only because their worker had failed."""

    def __bool__(self) -> bool:
        return bool(self.added or self.removed or self.touched)


def compare(
    last: Index | None, found: list[Source], recipes: dict[str, str], *, has_build: bool
) -> Changes:
    if last is None:
        return Changes(added=found)
    earlier = json.loads(last.properties["recipes"])
    outdated = {name for name, recipe in recipes.items() if earlier.get(name) != recipe}
    changes = _compare(last, found, outdated)
    compiled = {language.name for language in LANGUAGES if language.is_compiled}
    if has_build and not compiled <= outdated and _touches_compiled_files(changes):
        # The compiler's answers for a file depend on all that is included before it.
        return _compare(last, found, outdated | compiled)
    return changes


def _touches_compiled_files(changes: Changes) -> bool:
    added = (recognize(source.path, "") for source in changes.added)
    removed = (language_named(file.language) for file in changes.removed)
    return any(language.is_compiled for language in (*added, *removed))


def _compare(last: Index, found: list[Source], outdated: set[str]) -> Changes:
    changes = Changes()
    settled_ns = int(last.properties["started_ns"]) - CLOCK_TICK_NS
    unseen = dict(last.file_by_path)
    for source in found:
        file = unseen.get(source.path)
        if file is None or not outdated.isdisjoint((ALL, file.language)):
            changes.added.append(source)
            continue
        times = source.size, source.modified_ns, source.changed_ns
        is_touched = times != (file.size, file.modified_ns, file.changed_ns)
        if (is_touched or source.changed_ns > settled_ns) and not _has_same_content(file, source):
            changes.added.append(source)
            continue
        if (file.problem or "").endswith(RETRIED):
            changes.added.append(source)
            changes.retried.add(source.path)
            continue
        del unseen[source.path]
        changes.kept.append(file)
        if is_touched:
            changes.touched.append((file, source))
    changes.removed = list(unseen.values())
    return changes


def _has_same_content(file: File, source: Source) -> bool:
    content = sources.read(source) if source.size == file.size else None
    return isinstance(content, bytes) and digest_of(content) == file.digest
