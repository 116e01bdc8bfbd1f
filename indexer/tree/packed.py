"""Files that are compressed with gzip or Zstandard."""

import gzip
import io
import zlib
from collections.abc import Iterator
from functools import partial
from posixpath import splitext

import zstandard

from indexer.tree.sources import MAX_FILE_BYTES

LIKELY_RATIO = 40
"""About how many times larger a pass log is once unpacked."""

TOO_LARGE = f"it is larger than {MAX_FILE_BYTES >> 20} MiB once unpacked"

_GZIP, _ZSTANDARD = b"\x1f\x8b\x08", b"\x28\xb5\x2f\xfd"
_PIECE_BYTES = 2**16


def is_packed(content: bytes) -> bool:
    return content.startswith((_GZIP, _ZSTANDARD))


def format_of(content: bytes) -> str | None:
    if not is_packed(content):
        return None
    return "gzip" if content.startswith(_GZIP) else "Zstandard"


def inner_path(path: str) -> str:
    stem, suffix = splitext(path)
    return stem if suffix.lower() in (".gz", ".zst", ".zstd") else path


def unpack(content: bytes) -> tuple[bytes, str | None]:
    """Gives as much as can be had within the size limit, and why that is not all."""
    unpacked = io.BytesIO()
    try:
        for piece in (_from_gzip if content.startswith(_GZIP) else _from_zstandard)(content):
            unpacked.write(piece)
            if unpacked.tell() > MAX_FILE_BYTES:
                return unpacked.getbuffer()[:_PIECE_BYTES].tobytes(), TOO_LARGE
    except (OSError, EOFError, zlib.error, zstandard.ZstdError):
        return unpacked.getvalue(), "its compressed data is damaged or cut short"
    return unpacked.getvalue(), None


def _from_gzip(content: bytes) -> Iterator[bytes]:
    return iter(partial(gzip.GzipFile(fileobj=io.BytesIO(content)).read1, _PIECE_BYTES), b"")


def _from_zstandard(content: bytes) -> Iterator[bytes]:
    """The library's reader takes a cut file for a whole one. A few bytes may hold megabytes."""
    source, decompressor = io.BytesIO(content), zstandard.ZstdDecompressor()
    while source.tell() < len(content):
        frame = decompressor.decompressobj()
        while not frame.eof:
            if not (some := source.read(512)):
                raise EOFError
            yield frame.decompress(some)
        source.seek(-len(frame.unused_data), io.SEEK_CUR)
