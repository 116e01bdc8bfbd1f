"""What a run of the indexer prints at its end."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from app.commands.terminal import say
from app.rendering.prose import counted, readable_size, tally
from indexer.stages.pipeline import Summary

PATHS_PER_REASON = 5
LANGUAGES_SHOWN = 6


def say_summary(summary: Summary, db: Path, seconds: float, *, verbose: bool) -> None:
    for line in _summary_lines(summary, db, seconds, verbose):
        say(line)


def say_update(summary: Summary, seconds: float) -> None:
    """Plain text gets no line, since it may be the log that the line would go to."""
    if summary.has_new_symbols:
        work = f"analyzed {counted(summary.analyzed, 'file')}"
        if summary.linked:
            work += f", and linked {summary.linked:,}"
        say(f"Updated {summary.project} in {seconds:.1f} s: {work}")


def _summary_lines(summary: Summary, db: Path, seconds: float, verbose: bool) -> Iterator[str]:
    files = summary.languages.total()
    yield (
        f"Indexed {summary.project}: {counted(files, 'file')},"
        f" {readable_size(summary.size)}, in {seconds:.1f} s,"
        f" into {db} ({readable_size(summary.stored_bytes)})"
    )
    common = summary.languages.most_common(LANGUAGES_SHOWN)
    if others := files - sum(count for _, count in common):
        common.append(("other", others))
    yield "  " + ", ".join(f"{count:,} {language}" for language, count in common)
    if not summary.analyzed and not summary.linked:
        yield "  Nothing had to be analyzed"
    elif summary.analyzed < files:
        yield f"  Analyzed {counted(summary.analyzed, 'file')}, and linked {summary.linked:,}"
    if summary.verified > summary.analyzed:
        yield f"  Verified {counted(summary.verified, 'file')}"
    if summary.findings:
        new = sum(map(len, summary.verification.new.values()))
        of_new = f"; {new:,} new at the last change" if new else ""
        yield f"Findings: {tally(summary.findings)}{of_new}"
    if mismatch := summary.findings and summary.verification.mismatch:
        yield f"  {mismatch}"
    yield from _by_reason("Skipped", ((s.path, s.reason) for s in summary.skipped), verbose)
    yield from _by_reason("Partly understood", summary.problems, verbose)
    yield from _build_lines(summary, verbose)


def _build_lines(summary: Summary, verbose: bool) -> Iterator[str]:
    if not (build := summary.build):
        return
    yield f"Exact answers from libclang {build.version}: {counted(build.exact_files, 'file')}"
    if build.failures:
        yield f"Failed to compile, and kept the build-free answers: {len(build.failures):,}"
        yield from _listed([f"{path}: {error}" for path, error in build.failures], verbose)


def _by_reason(title: str, entries: Iterable[tuple[str, str]], verbose: bool) -> Iterator[str]:
    paths = defaultdict(list)
    for path, reason in entries:
        paths[reason].append(path)
    for reason, affected in paths.items():
        yield f"{title} ({reason}): {len(affected):,}"
        yield from _listed(affected, verbose)


def _listed(entries: list[str], verbose: bool) -> Iterator[str]:
    shown = entries if verbose else entries[:PATHS_PER_REASON]
    yield from (f"  {entry}" for entry in shown)
    if len(shown) < len(entries):
        yield f"  and {len(entries) - len(shown):,} more; --verbose lists them"
