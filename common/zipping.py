"""A zip made as it is sent. The same content gives the same bytes."""

import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator

# What reading a damaged or encrypted zip raises.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)
_PIECE_CHARACTERS = 2**20


class _Outbox(io.RawIOBase):
    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self._written += data
        return len(data)

    def take(self) -> bytes:
        taken, self._written = bytes(self._written), bytearray()
        return taken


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
    """`files` are names and their lines."""
    outbox = _Outbox()
    # At the default level, compressing would take longer than all the rest.
    with zipfile.ZipFile(outbox, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, lines in files:
            with archive.open(name, "w", force_zip64=True) as file:
                for piece in encoded(lines):
                    file.write(piece)
                    yield outbox.take()
            archive.getinfo(name).external_attr = 0o644 << 16
    yield outbox.take()
