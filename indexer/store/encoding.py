"""How records become blobs, and back."""

import threading
from collections.abc import Iterable
from typing import TypeVar
from zlib import crc32

import msgspec
import numpy as np
import zstandard

from indexer.errors import DamagedIndexError
from indexer.model import Column, Spans, symbol_key

Record = TypeVar("Record")


class _Codecs(threading.local):
    """Making one costs as much as using it on a small file, and threads cannot share them."""

    def __init__(self) -> None:
        self.compressor = zstandard.ZstdCompressor(level=3, write_checksum=True)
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
    """Five columns of small numbers, each split into as many planes of bytes as it needs."""
    gaps = spans.start - np.concatenate(([0], spans.end[:-1]), dtype=np.int32)[: len(spans)]
    columns = gaps, spans.end - spans.start, spans.style, spans.role, spans.target + 1
    return msgspec.msgpack.encode([_planes(column) for column in columns])


def decode_spans(blob: bytes) -> Spans:
    gaps, lengths, style, role, target = map(_column, msgspec.msgpack.decode(blob))
    end = np.cumsum(gaps + lengths, dtype=np.int32)
    return Spans(end - lengths, end, style, role, target - 1)


def _planes(column: Column) -> list[bytes]:
    values = column.view(np.uint32)
    bits = int(values.max(initial=1)).bit_length()
    return [compress((values >> shift).astype(np.uint8).tobytes()) for shift in range(0, bits, 8)]


def _column(planes: list[bytes]) -> Column:
    low, *higher = (np.frombuffer(decompress(plane), np.uint8).astype(np.int32) for plane in planes)
    for place, plane in enumerate(higher, 1):
        low |= plane << 8 * place
    return low


def hash_names(names: Iterable[str]) -> bytes:
    """32 bits for each looked-up name. A collision only links one more file again."""
    return np.array(sorted({crc32(name.encode()) for name in names}), dtype="<u4").tobytes()


def namesake_key(name: str) -> int:
    """Stands for whichever symbols have this name, its sigil included."""
    return symbol_key("namesakes", name)
