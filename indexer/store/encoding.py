"""How records become blobs, and back."""

import threading
from collections.abc import Iterable
from typing import Final, TypeVar, cast
from zlib import crc32

import msgspec
import numpy as np
import zstandard

from indexer.errors import DamagedIndexError
from indexer.model.dataflow import INSTRUCTION_COLUMNS, OPERAND_COLUMNS, Dataflow
from indexer.model.records import Column, Spans, symbol_key

Record = TypeVar("Record")


class SiteTrait:
    """The bits of a site's `traits`. They are stored, so add new ones at the end only."""

    C_LINKAGE: Final = 1
    GENERATED: Final = 2


class _Codecs(threading.local):
    """Each thread keeps its own codecs. They cannot be shared, and are costly to make."""

    def __init__(self) -> None:
        self.compressor = zstandard.ZstdCompressor(level=6, write_checksum=True)
        self.decompressor = zstandard.ZstdDecompressor()


_codecs = _Codecs()


def compress(content: bytes) -> bytes:
    return _codecs.compressor.compress(content)


def decompress(blob: bytes) -> bytes:
    try:
        return _codecs.decompressor.decompress(blob)
    except zstandard.ZstdError as error:
        raise DamagedIndexError(error) from error


def encode(records: object) -> bytes:
    return compress(msgspec.msgpack.encode(records))


def decode(blob: bytes, shape: type[Record]) -> Record:
    return msgspec.msgpack.decode(decompress(blob), type=shape)


def encode_spans(spans: Spans) -> bytes:
    """Stores five columns of small numbers, each split into as many planes of bytes as it needs."""
    gaps = spans.start - np.concatenate(([0], spans.end[:-1]), dtype=np.int32)[: len(spans)]
    columns = gaps, spans.end - spans.start, spans.style, spans.role, spans.target + 1
    return msgspec.msgpack.encode([to_planes(column) for column in columns])


def decode_spans(blob: bytes) -> Spans:
    gaps, lengths, (style,), (role,), target = msgspec.msgpack.decode(blob)
    start, end, targets = from_planes(lengths), from_planes(gaps), from_planes(target)
    # In place: on a large file, each temporary array costs as much as the arithmetic.
    end += start
    np.cumsum(end, out=end)
    np.subtract(end, start, out=start)
    targets -= 1
    return Spans(start, end, _bytes_as_column(style), _bytes_as_column(role), targets)


def _bytes_as_column(plane: bytes) -> Column:
    return cast(Column, np.frombuffer(decompress(plane), np.int8))


def to_planes(column: Column) -> list[bytes]:
    """Splits a column into its lowest bytes, then the next, as far as its largest number needs."""
    values = column.astype("<u4").view(np.uint8).reshape(-1, 4)
    size = (int(column.max(initial=1)).bit_length() + 7) // 8
    return [compress(values[:, place].tobytes()) for place in range(size)]


def from_planes(planes: list[bytes]) -> Column:
    *lower, highest = (np.frombuffer(decompress(plane), np.uint8) for plane in planes)
    column = highest.astype(np.int32)
    for plane in reversed(lower):
        column <<= 8
        column |= plane
    return column


def encode_dataflow(dataflow: Dataflow) -> bytes:
    """All its numbers are split into four planes of bytes at once, which decodes the fastest."""
    instructions = dataflow.instructions.copy()
    instructions[:2] = np.diff(instructions[:2], prepend=0)
    numbers = np.concatenate((instructions.ravel(), dataflow.operands.ravel()), dtype="<i4")
    return encode(
        (dataflow.words, len(dataflow), numbers.view(np.uint8).reshape(-1, 4).T.tobytes())
    )


def decode_dataflow(blob: bytes) -> Dataflow:
    words, count, planes = decode(blob, tuple[list[str], int, bytes])
    places = np.empty((len(planes) // 4, 4), np.uint8)
    for place, plane in enumerate(np.frombuffer(planes, np.uint8).reshape(4, -1)):
        places[:, place] = plane
    numbers, split = places.view("<i4").ravel(), count * INSTRUCTION_COLUMNS
    instructions = numbers[:split].reshape(INSTRUCTION_COLUMNS, -1)
    instructions[:2] = instructions[:2].cumsum(axis=1)
    return Dataflow(words, instructions, numbers[split:].reshape(OPERAND_COLUMNS, -1))


def hash_names(names: Iterable[str]) -> bytes:
    """Keeps 32 bits of each looked-up name. A collision only makes one more file be relinked."""
    return np.array(sorted({crc32(name.encode()) for name in names}), dtype="<u4").tobytes()


def namesake_key(name: str) -> int:
    """Returns a key that stands for all symbols of this name, its sigil included."""
    return symbol_key("namesakes", name)
