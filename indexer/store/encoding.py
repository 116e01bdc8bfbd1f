"""How records become blobs, and back."""

import threading
from typing import Any, TypeVar, overload

import msgspec
import numpy as np
import zstandard
from numpy.typing import NDArray

from indexer.errors import DamagedIndexError
from indexer.model.dataflow import INSTRUCTION_COLUMNS, OPERAND_COLUMNS, Dataflow
from indexer.model.records import NOWHERE, Column, Spans

Record = TypeVar("Record")
Number = TypeVar("Number", bound=np.integer[Any])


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


_LONG_GAP, _LONG_SPAN = 127, 255
_ROLES = 9
"""With so many, one byte has room for 28 styles."""
_STYLE_OF_LOOK, _ROLE_OF_LOOK = np.array(np.divmod(np.arange(256), _ROLES), np.int8) + 1


def encode_spans(spans: Spans) -> bytes:
    """Stores three bytes for each span, side by side, since lines of code repeat their shapes.

    They are the gap before it with a bit for whether it has a target, its style and role, and its
    length. The targets, and the gaps and lengths that do not fit, follow.
    """
    gaps, lengths, has_target = spans.start.copy(), spans.end - spans.start, spans.target >= 0
    gaps[1:] -= spans.end[:-1]
    rows = np.empty((len(spans), 3), np.uint8)
    rows[:, 0] = np.minimum(gaps, _LONG_GAP) << 1 | has_target
    rows[:, 1] = spans.style.astype(np.int32) * _ROLES + spans.role - (_ROLES + 1)
    rows[:, 2] = np.minimum(lengths, _LONG_SPAN)
    long = gaps[gaps >= _LONG_GAP].tolist(), lengths[lengths >= _LONG_SPAN].tolist()
    targets = to_planes(spans.target[has_target])
    return msgspec.msgpack.encode([compress(rows.tobytes()), targets, *long])


def decode_spans(blob: bytes) -> Spans:
    packed, planes, long_gaps, long_lengths = msgspec.msgpack.decode(blob)
    first, looks, third = np.frombuffer(decompress(packed), np.uint8).reshape(-1, 3).T.copy()
    start, end = third.astype(np.int32), (first >> 1).astype(np.int32)
    if long_gaps:
        end[first >= 2 * _LONG_GAP] = long_gaps
    if long_lengths:
        start[third == _LONG_SPAN] = long_lengths
    # In place: on a large file, each temporary array costs as much as the arithmetic.
    end += start
    np.cumsum(end, out=end)
    np.subtract(end, start, out=start)
    targets = np.full(len(start), NOWHERE, np.int32)
    targets[(first & 1).view(np.bool_).nonzero()[0]] = from_planes(planes)
    return Spans(start, end, _STYLE_OF_LOOK.take(looks), _ROLE_OF_LOOK.take(looks), targets)


def to_planes(column: NDArray[np.integer[Any]]) -> list[bytes]:
    """Splits a column into its lowest bytes, then the next, as far as its largest number needs."""
    width = 8 if column.dtype == np.uint64 else 4
    joined = column.astype(f"<u{width}", copy=False).tobytes()
    planes = [joined[place::width] for place in range(width)]
    zeros = bytes(len(column))
    while len(planes) > 1 and planes[-1] == zeros:
        planes.pop()
    return list(map(compress, planes))


@overload
def from_planes(planes: list[bytes]) -> Column: ...
@overload
def from_planes(planes: list[bytes], type: type[Number]) -> NDArray[Number]: ...
def from_planes(planes: list[bytes], type: Any = np.int32) -> NDArray[Any]:
    *lower, highest = (np.frombuffer(decompress(plane), np.uint8) for plane in planes)
    column = highest.astype(type)
    for plane in reversed(lower):
        column <<= 8
        column |= plane
    return column


def to_steps(numbers: NDArray[np.integer[Any]]) -> list[bytes]:
    """Stores each number of 32 bits as its distance from the one before, which may wrap around."""
    steps = numbers.astype(np.uint32)
    steps[1:] -= steps[:-1].copy()
    return to_planes(steps)


def from_steps(planes: list[bytes]) -> NDArray[np.uint32]:
    return from_planes(planes, np.uint32).cumsum(dtype=np.uint32)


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
