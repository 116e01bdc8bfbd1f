"""A file's text, in blocks, and the trigrams that tell which blocks to search.

Blocks are numbered across the index, and the numbers only grow. A batch adds a segment for its own
blocks, since even a few files touch most trigrams. The postings of dead blocks stay until their
segment is made again; readers ignore them.
"""

import struct
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import pairwise
from operator import attrgetter

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from pyroaring import BitMap

from indexer.caching import cached
from indexer.model.lines import Lines
from indexer.model.records import Repeat
from indexer.model.repeats import Repeats
from indexer.store.batch import Batch
from indexer.store.chores import Chore
from indexer.store.encoding import compress, decode, decompress, encode
from indexer.store.manifest import TextSegment
from indexer.store.merging import last_to_merge
from indexer.store.parts import File, Packed, Part, Problem, Step, digest_of
from indexer.store.snapshot import Snapshot
from indexer.store.trigrams import Postings, blocks_in, trigrams_of

BLOCK_CHARACTERS = 32 * 1024
MAX_TRIGRAMS = 12
"""The most trigrams that one search decodes. Commoner ones cost more and rule out little."""
SEGMENTS_AT_ONCE = 4
MAX_SMALL_SEGMENTS = 8
LARGE_BLOCKS = 2000
"""A segment of so many blocks is never merged with others."""
MAX_DEAD_SHARE = 0.3

_NO_REPEATS = Repeats()


class PackedText(Struct, gc=False):
    language: str
    size: int
    """That of the content, which may have changed since the walk."""
    digest: bytes
    lines: int
    is_disassembled: bool
    trigrams: list[bytes]
    """Those of each block."""
    packed: Packed


class StoredText(Struct, frozen=True, gc=False):
    """A file's text as it is stored. It travels so to the workers of the later steps."""

    blocks: list[bytes]
    repeats: bytes | None

    def unpacked(self) -> str:
        stored = b"".join(map(decompress, self.blocks)).decode()
        return _repeats_in(self.repeats).restored(stored) if self.repeats else stored


def pack_text(
    language: str,
    content: bytes,
    text: str,
    repeats: Sequence[Repeat] = (),
    *,
    problem: Problem | None = None,
    is_disassembled: bool = False,
) -> PackedText:
    """The blocks end at line ends, and leave out the repeats."""
    starts, blocks = [], []
    for start, block in _blocks(Repeats(repeats).to_store(text) if repeats else text):
        starts.append(start)
        blocks.append(block)
    records = {Part.TEXT: list(map(compress, blocks))} if blocks else {}
    if len(starts) > 1:
        records[Part.BLOCK_STARTS] = [pack_block_starts(starts)]
    if repeats:
        records[Part.REPEATS] = [encode(repeats)]
    if not _is_plain(text, content):
        records[Part.ORIGINAL] = [compress(content)]
    trigrams = [trigrams_of(block).tobytes() for block in blocks]
    packed = Packed(Step.TEXT, records, problem=problem)
    about = language, len(content), digest_of(content), Lines(text).count, is_disassembled
    return PackedText(*about, trigrams, packed)


def text_in(packed: Packed) -> StoredText:
    return StoredText(packed.records.get(Part.TEXT, []), packed.blob(Part.REPEATS))


def pack_block_starts(starts: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(starts)}I", *starts)


def _blocks(text: str) -> Iterator[tuple[int, bytes]]:
    start = 0
    while start < len(text):
        end = text.find("\n", start + BLOCK_CHARACTERS) + 1 or len(text)
        yield start, text[start:end].encode()
        start = end


def _is_plain(text: str, content: bytes) -> bool:
    """Tells whether the content is the text in UTF-8, without a copy of a large text."""
    position = 0
    for _, block in _blocks(text):
        if not content.startswith(block, position):
            return False
        position += len(block)
    return position == len(content)


def _repeats_in(blob: bytes) -> Repeats:
    return Repeats(decode(blob, list[Repeat]))


class TextWriter:
    """Numbers the blocks that a batch adds, and writes their trigrams."""

    def __init__(self, batch: Batch) -> None:
        self._batch, self._manifest = batch, batch.manifest
        self._postings: list[Postings] = []

    def add(self, trigrams: Sequence[bytes]) -> int:
        """Takes those of each block of a file, and gives the number of the first block."""
        first = self._manifest.next_block
        self._manifest.next_block += len(trigrams)
        for block, own in enumerate(trigrams, first):
            self._post(block, own)
        return first

    def _post(self, block: int, trigrams: bytes) -> None:
        if not self._postings or not self._postings[-1].has_room_for(block):
            if len(self._postings) == SEGMENTS_AT_ONCE:
                self.finish()
            self._postings.append(Postings(block))
        self._postings[-1].add(block, trigrams)

    def finish(self) -> None:
        waiting, self._postings = self._postings, []
        chores = (Chore(Postings.pages, (each,), each.size) for each in waiting)
        for postings, pages in zip(waiting, self._batch.do_chores(chores), strict=True):
            record = self._batch.write_record(pages)
            self._manifest.text_segments.append(TextSegment(record, postings.first_block))

    def tidy(self, *, wholly: bool) -> None:
        """Makes segments again from the text, if there are many small ones or much is dead."""
        manifest, now = self._manifest, self._batch.snapshot()
        segments, dead = manifest.text_segments, manifest.dead_blocks
        live = sum(map(attrgetter("blocks"), now.files.by_id.values()))
        bounds = [*(each.first_block for each in segments), manifest.next_block]
        count = last_to_merge([stop - first for first, stop in pairwise(bounds)], LARGE_BLOCKS)
        if dead and (wholly or dead > MAX_DEAD_SHARE * (live + dead)):
            self._make_again(now, len(segments))
            manifest.dead_blocks = 0
        elif count > MAX_SMALL_SEGMENTS:
            self._make_again(now, count)

    def _make_again(self, now: Snapshot, count: int) -> None:
        segments = self._manifest.text_segments
        dropped = segments[len(segments) - count :]
        del segments[len(segments) - count :]
        self._batch.drop_records(each.record for each in dropped)
        first_block = dropped[0].first_block if dropped else 0
        for file in sorted(now.files.by_id.values(), key=attrgetter("first_block")):
            if file.first_block + file.blocks > first_block:
                for block, blob in enumerate(now.blobs(Part.TEXT, file.id), file.first_block):
                    if block >= first_block:
                        self._post(block, trigrams_of(decompress(blob)).tobytes())
        self.finish()


class Texts:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._repeats: dict[int, Repeats] = {}

    def stored(self, file: File) -> StoredText:
        snapshot = self._snapshot
        return StoredText(snapshot.blobs(Part.TEXT, file.id), snapshot.blob(Part.REPEATS, file.id))

    def text(self, file: File) -> str:
        return self.stored(file).unpacked()

    def original(self, file: File) -> bytes | None:
        """Gives the bytes as they were saved, unless those are just the text in UTF-8."""
        blob = self._snapshot.blob(Part.ORIGINAL, file.id)
        return None if blob is None else decompress(blob)

    def content(self, file: File) -> bytes:
        original = self.original(file)
        return self.text(file).encode() if original is None else original

    def repeats(self, file: File) -> Repeats:
        if file.id not in self._repeats and (blob := self._snapshot.blob(Part.REPEATS, file.id)):
            self._repeats[file.id] = _repeats_in(blob)
        return self._repeats.get(file.id, _NO_REPEATS)

    def _block_starts(self, file: File) -> Sequence[int]:
        blob = self._snapshot.blob(Part.BLOCK_STARTS, file.id)
        return struct.unpack(f"<{file.blocks}I", blob) if blob else [0]

    def excerpt(self, file: File, start: int, end: int) -> str:
        """Gives a part of the text that starts in no repeat. Only its blocks are decoded."""
        if repeats := self.repeats(file):
            left_out = start - repeats.stored_offset(start)
            start, end = start - left_out, end - left_out
        starts = self._block_starts(file)
        first, stop = bisect_right(starts, start) - 1, bisect_left(starts, end)
        blobs = self._snapshot.blobs(Part.TEXT, file.id, first, stop)
        return b"".join(map(decompress, blobs)).decode()[
            start - starts[first] : end - starts[first]
        ]

    def pieces(self, file: File, among: BitMap | None) -> Iterator[tuple[int, str]]:
        """Yields the file's blocks that are in `among`, with their offsets in the stored text."""
        starts = self._block_starts(file)
        for page in range(file.blocks):
            if among is None or file.first_block + page in among:
                blob = self._snapshot.blob(Part.TEXT, file.id, page)
                yield starts[page], decompress(blob or b"").decode()

    def blocks_holding(self, text: str) -> BitMap | None:
        """Gives the blocks that may hold the text, ignoring case, or None if it is too short."""
        # Only ASCII is indexed without its case.
        wanted = [each for each in trigrams_of(text.encode()).tolist() if not each & 0x808080]
        if not wanted:
            return None
        found = BitMap()
        for segment in self._snapshot.manifest.text_segments:
            layer = self._snapshot.pages.layer_of(segment.record)
            postings = layer.pages_among(segment.record, wanted)
            if len(postings) == len(wanted):
                rarest = sorted(postings, key=len)[:MAX_TRIGRAMS]
                blocks = (bitmap_of(blocks_in(posting)) for posting in rarest)
                found |= reduce(BitMap.__and__, blocks).shift(segment.first_block)
        return found

    @cached
    def _file_of_block(self) -> NDArray[np.uint32]:
        """A dead block has 0."""
        files = self._snapshot.files.by_id.values()
        ids, firsts, counts = (
            np.fromiter(map(attrgetter(field), files), np.int64, len(files))
            for field in ("id", "first_block", "blocks")
        )
        blocks = np.arange(counts.sum()) + (firsts - counts.cumsum() + counts).repeat(counts)
        owners = np.zeros(self._snapshot.manifest.next_block, np.uint32)
        owners[blocks] = ids.repeat(counts)
        return owners

    def files_of(self, blocks: BitMap) -> BitMap:
        """Gives the ids of the files that these blocks belong to."""
        owners = self._file_of_block[np.frombuffer(blocks.to_array(), np.uint32)]
        return bitmap_of(owners[owners > 0])


def bitmap_of(numbers: NDArray[np.uint32]) -> BitMap:
    return BitMap(array("I", numbers.tobytes()))
