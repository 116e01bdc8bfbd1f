"""How a tree differs from its index."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from indexer.stages.versions import Versions
from indexer.store.parts import File, Step, digest_of
from indexer.store.snapshot import Snapshot
from indexer.tree import sources
from indexer.tree.sources import Source

CLOCK_TICK_NS = 2 * 10**9
"""The coarsest of file systems' clocks. A file can change again within one, and keep its times."""


@dataclass
class Changes:
    to_read: list[Source] = field(default_factory=list)
    """New, changed, or with an outdated text."""
    removed: list[File] = field(default_factory=list)
    touched: list[tuple[File, Source]] = field(default_factory=list)
    """The same content, with other times."""

    def __bool__(self) -> bool:
        return bool(self.to_read or self.removed or self.touched)


def compare(
    last: Snapshot, found: Iterable[Source], versions: Versions, *, is_whole: bool
) -> Changes:
    """Unless `is_whole`, only some of the tree's files were looked at, and none is gone."""
    changes, known = Changes(), last.files.by_path
    settled_ns = last.manifest.walked_ns - CLOCK_TICK_NS
    done, seen = last.ledger.versions(Step.TEXT).tolist(), set()
    for source in found:
        file = known.get(source.path)
        seen.add(source.path)
        if file is None or done[file.id] != versions.wanted(Step.TEXT, file):
            changes.to_read.append(source)
            continue
        times = source.size, source.modified_ns, source.changed_ns
        is_touched = times != (file.size, file.modified_ns, file.changed_ns)
        if (file.problems and file.problems[0].step is Step.TEXT and file.problems[0].may_pass) or (
            (is_touched or source.changed_ns > settled_ns) and not _has_same_content(file, source)
        ):
            changes.to_read.append(source)
        elif is_touched:
            changes.touched.append((file, source))
    if is_whole:
        changes.removed = [known[path] for path in known.keys() - seen]
    return changes


def _has_same_content(file: File, source: Source) -> bool:
    content = sources.read(source) if source.size == file.size else None
    return isinstance(content, bytes) and digest_of(content) == file.digest
