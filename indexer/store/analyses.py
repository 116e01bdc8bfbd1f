"""What a file says by itself, and the links of its targets."""

from msgspec import Struct

from indexer.model.findings import Finding
from indexer.model.records import NOWHERE, Analyzed, Role, Scope, Spans, Target
from indexer.store.buckets import name_keys, pack_entries
from indexer.store.columns import Links, Targets, encode_links, encode_targets
from indexer.store.encoding import decode, decode_spans, encode, encode_spans
from indexer.store.parts import File, Packed, Part, Step
from indexer.store.snapshot import Snapshot

_NO_SPANS = encode_spans(Spans.from_flat([]))
_NO_TARGETS = encode_targets([])
_NO_LINKS = encode_links({})


class StoredAnalysis(Struct, frozen=True, gc=False):
    """A file's records as they are stored. They travel so to the workers of the later steps."""

    spans: bytes
    targets: bytes
    scopes: bytes | None

    def unpacked(self, text: str) -> Analyzed:
        spans, targets = decode_spans(self.spans), Targets(self.targets)
        return Analyzed(text, spans, targets, _scopes_in(self.scopes))


def add_analysis(packed: Packed, spans: Spans, targets: list[Target], scopes: list[Scope]) -> None:
    if len(spans):
        packed.records[Part.SPANS] = [encode_spans(spans)]
    if scopes:
        packed.records[Part.SCOPES] = [encode(scopes)]
    if targets:
        packed.records[Part.TARGETS] = [encode_targets(targets)]
        defining = spans.target[(spans.role == Role.DEFINITION) & (spans.target != NOWHERE)]
        names = [target.name for target in targets]
        defined = set(map(names.__getitem__, defining.tolist()))
        only_used = set(names) - defined
        is_defined = [True] * len(defined) + [False] * len(only_used)
        keys = name_keys([*defined, *only_used])
        packed.entries[Part.NAMED_IN] = pack_entries(keys, is_defined)


def analysis_in(packed: Packed) -> StoredAnalysis:
    spans, targets = packed.blob(Part.SPANS), packed.blob(Part.TARGETS)
    return StoredAnalysis(spans or _NO_SPANS, targets or _NO_TARGETS, packed.blob(Part.SCOPES))


def pack_findings(findings: list[Finding]) -> Packed:
    return Packed(Step.FINDINGS, {Part.FINDINGS: [encode(findings)]} if findings else {})


def _scopes_in(blob: bytes | None) -> list[Scope]:
    return decode(blob, list[Scope]) if blob else []


class Analyses:
    """A file that has not been analyzed has no spans and no targets."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._blob = snapshot.blob

    def spans(self, file: File) -> Spans:
        return decode_spans(self._blob(Part.SPANS, file.id) or _NO_SPANS)

    def targets(self, file: File) -> Targets:
        return Targets(self.stored_targets(file))

    def stored_targets(self, file: File) -> bytes:
        return self._blob(Part.TARGETS, file.id) or _NO_TARGETS

    def scopes(self, file: File) -> list[Scope]:
        return _scopes_in(self._blob(Part.SCOPES, file.id))

    def links(self, file: File) -> Links:
        return Links(self._blob(Part.LINKS, file.id) or _NO_LINKS)

    def findings(self, file: File) -> list[Finding]:
        blob = self._blob(Part.FINDINGS, file.id)
        return decode(blob, list[Finding]) if blob else []

    def stored(self, file: File) -> StoredAnalysis:
        return StoredAnalysis(
            self._blob(Part.SPANS, file.id) or _NO_SPANS,
            self.stored_targets(file),
            self._blob(Part.SCOPES, file.id),
        )
