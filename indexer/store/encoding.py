"""How records become blobs, and back."""

import threading
from typing import Any, TypeVar, cast, overload

import msgspec
import numpy as np
import zstandard
from numpy.typing import NDArray

from indexer.errors import DamagedIndexError
from indexer.model.dataflow import INSTRUCTION_COLUMNS, OPERAND_COLUMNS, Dataflow
from indexer.model.records import Column, Spans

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


def to_planes(column: NDArray[np.integer[Any]]) -> list[bytes]:
    """Splits a column into its lowest bytes, then the next, as far as its largest number needs."""
    size = (int(column.max(initial=1)).bit_length() + 7) // 8
    width = 4 if size <= 4 else 8
    joined = column.astype(f"<u{width}").tobytes()
    return [compress(joined[place::width]) for place in range(size)]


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
