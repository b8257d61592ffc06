"""A zip made as it is sent. The same content gives the same bytes."""

import struct
import zipfile
import zlib
from collections.abc import Iterable, Iterator

# What reading a damaged or encrypted zip raises.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)
_PIECE_CHARACTERS = 2**20
# A size or a place from here on needs ZIP64.
_LARGE = 0xFFFFFFFF
# The version needed, flags (sizes follow the data; names are UTF-8), deflate, and the first moment of 1980.
_TRAITS = struct.pack("<5H", 20, 0x808, zipfile.ZIP_DEFLATED, 0, 0x21)


def encoded(lines: Iterable[str]) -> Iterator[bytes]:
    pending, size = [], 0
    for line in lines:
        pending.append(line)
        size += len(line)
        if size >= _PIECE_CHARACTERS:
            yield "".join(pending).encode()
            pending, size = [], 0
    yield "".join(pending).encode()


def zipped(files: Iterable[tuple[str, Iterable[str]]]) -> Iterator[bytes]:
    """`files` are names and their lines.

    zipfile must choose ZIP64 before it knows a file's size, and Java's ZipInputStream fails on a small file
    that has it. This uses ZIP64 only where a size turns out to need it, as Java's and Go's own writers do.
    """
    place, listed = 0, []
    for name, lines in files:
        path = name.encode()
        header = b"PK\3\4" + _TRAITS + struct.pack("<3L2H", 0, 0, 0, len(path), 0) + path
        unsent = header
        # At the default level, compressing would take longer than all the rest.
        deflater, checksum, packed, size = zlib.compressobj(1, wbits=-15), 0, 0, 0
        for piece in encoded(lines):
            deflated = deflater.compress(piece)
            checksum, packed, size = zlib.crc32(piece, checksum), packed + len(deflated), size + len(piece)
            # The header waits for the first piece, so that a download's moment is fixed once it has begun.
            yield unsent + deflated
            unsent = b""
        deflated = deflater.flush()
        packed += len(deflated)
        ending = b"PK\7\10" + struct.pack(
            "<L2Q" if max(packed, size) >= _LARGE else "<3L", checksum, packed, size
        )
        yield deflated + ending
        listed.append(_listed(path, checksum, packed, size, place))
        place += len(header) + packed + len(ending)
    directory = b"".join(listed)
    yield directory + _end(len(listed), len(directory), place)


def _listed(path: bytes, checksum: int, packed: int, size: int, place: int) -> bytes:
    """A file's entry in the central directory."""
    traits, extra = _TRAITS, b""
    if max(packed, size, place) >= _LARGE:
        traits, extra = b"\x2d" + _TRAITS[1:], struct.pack("<2H3Q", 1, 24, size, packed, place)
        packed = size = place = 0xFFFFFFFF
    fields = struct.pack(
        "<3L5H2L", checksum, packed, size, len(path), len(extra), 0, 0, 0, 0o100644 << 16, place
    )
    return b"PK\1\2\x2d\3" + traits + fields + path + extra


def _end(count: int, length: int, place: int) -> bytes:
    large = b""
    if count >= 0xFFFF or max(length, place) >= _LARGE:
        large = b"PK\6\6" + struct.pack("<Q2H2L4Q", 44, 45, 45, 0, 0, count, count, length, place)
        large += b"PK\6\7" + struct.pack("<LQL", 0, place + length, 1)
        count, length, place = 0xFFFF, 0xFFFFFFFF, 0xFFFFFFFF
    return large + b"PK\5\6" + struct.pack("<4H2LH", 0, 0, count, count, length, place, 0)
