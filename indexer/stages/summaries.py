"""What is worked out about the findings of a whole tree, at the end of each run."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from indexer.model.baseline import new_among
from indexer.model.findings import Verification, VerifierCheck
from indexer.model.records import Analyzed
from indexer.store.reader import Index
from indexer.verifier.checks import find_checks, may_hold_messages


def verifier_checks(index: Index, used: Sequence[Index]) -> list[VerifierCheck]:
    own = find_checks(_holding_messages(index), _messages(index))
    return own + [check for other in used for check in borrowed_checks(index, other)]


def has_same_checks(index: Index, last: Index) -> bool:
    """They follow from the messages, and from the files that may hold those."""

    def sources(each: Index) -> list[tuple[str, bytes]]:
        return [(file.path, file.digest) for file in each.files if may_hold_messages(file.path)]

    is_alike = index.properties["recipes"] == last.properties["recipes"] and not last.uses
    return is_alike and sources(index) == sources(last) and _messages(index) == _messages(last)


def borrowed_checks(index: Index, used: Index) -> list[VerifierCheck]:
    """Gives those of a used project's checks that could have raised a finding here."""
    messages = _messages(index)
    found = find_checks(_holding_messages(used), messages) if messages else []
    return [replace(each, project=used.project) for each in found if each.messages]


def _messages(index: Index) -> set[str]:
    return {e.message for found in index.findings().values() for e in found if e.is_from_llvm}


def _holding_messages(index: Index) -> Iterator[tuple[str, Analyzed]]:
    for file in index.files:
        if may_hold_messages(file.path):
            parts = index.text(file), index.spans(file), index.targets(file), index.scopes(file)
            yield file.path, Analyzed(*parts)


def compared(verification: Verification, index: Index, last: Index | None) -> Verification:
    """Adds what is new since the last index, unless that one was not verified."""
    before = {file.path: found for file, found in last.findings().items()} if last else {}
    if not last or not (before or last.verification().judge):
        return verification
    new = {}
    for file, found in index.findings().items():
        if found != (earlier := before.get(file.path, [])):
            now, then = ([each.identity for each in some] for some in (found, earlier))
            new[file.path] = sorted(new_among(now, then))
    return replace(verification, compared_with=last.indexed, new=new)
