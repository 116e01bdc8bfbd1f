"""What is worked out about the findings of a whole tree, at the end of each run."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from indexer.model.baseline import new_among
from indexer.model.findings import Finding, Verification, VerifierCheck
from indexer.model.records import Analyzed
from indexer.store.batch import Batch
from indexer.store.parts import Part
from indexer.store.reader import Index
from indexer.store.summaries import CHECKS, VERIFICATION
from indexer.verifier.checks import find_checks, may_hold_messages


def summarize(
    batch: Batch,
    verification: Verification,
    last: Index | None,
    used: Sequence[Index],
    *,
    keeps_new: bool,
) -> None:
    """`last` is the complete index that this one is to replace.

    With `keeps_new`, a finding that was new there stays so, or each save would clear the list.
    """
    index = Index(batch.snapshot())
    if not last or used or last.settings.uses or not _has_same_checks(index, last):
        own = find_checks(_holding_messages(index), _messages(index))
        batch.set_summary(
            CHECKS, own + [e for other in used for e in borrowed_checks(index, other)]
        )
    batch.set_summary(
        VERIFICATION, _compared(verification, index, last, keeps_new) if last else verification
    )


def _has_same_checks(index: Index, last: Index) -> bool:
    """They follow from the messages, and from the files that may hold those."""
    analyzed = index.snapshot.differing(last.snapshot, [Part.SPANS])
    files = (each.file_by_id.get(id) for id in analyzed for each in (index, last))
    if any(file and may_hold_messages(file.path) for file in files):
        return False
    has_same_findings = not index.snapshot.differing(last.snapshot, [Part.FINDINGS])
    return has_same_findings or _messages(index) == _messages(last)


def borrowed_checks(index: Index, used: Index) -> list[VerifierCheck]:
    """Gives those of a used project's checks that could have raised a finding here."""
    messages = _messages(index)
    found = find_checks(_holding_messages(used), messages) if messages else []
    return [replace(each, project=used.project) for each in found if each.messages]


def _messages(index: Index) -> set[str]:
    found = index.summaries.findings.values()
    return {each.message for some in found for each in some if each.is_from_llvm}


def _holding_messages(index: Index) -> Iterator[tuple[str, Analyzed]]:
    for file in index.files:
        if may_hold_messages(file.path):
            yield file.path, index.analyses.stored(file).unpacked(index.texts.text(file))


def _compared(
    verification: Verification, index: Index, last: Index, keeps_new: bool
) -> Verification:
    """Adds what is new since the last index, unless that one was not verified."""
    if not (last.summaries.verification.judge or last.snapshot.files_having(Part.FINDINGS)):
        return verification
    before = last.summaries.verification
    was_new = before.new if keeps_new else {}
    changed = index.snapshot.differing(last.snapshot, [Part.FINDINGS])
    paths = {index.file_by_id[id].path for id in changed if id in index.file_by_id}
    new = {}
    for path in sorted(paths | was_new.keys()):
        now, then = ([each.identity for each in _findings_at(path, e)] for e in (index, last))
        not_known = set(was_new.get(path, ()))
        if places := new_among(now, [each for n, each in enumerate(then) if n not in not_known]):
            new[path] = sorted(places)
    since = before.compared_with if keeps_new and before.compared_with else last.indexed
    return replace(verification, compared_with=since, new=new)


def _findings_at(path: str, index: Index) -> list[Finding]:
    file = index.file_by_path.get(path)
    return index.analyses.findings(file) if file else []
