import io
import random
import struct
import zipfile
import zlib

import pytest

from common import zipping

_chance = random.Random(2)
FILES = {
    f"ß/{size}.tsv": ["".join(_chance.choices("abcä字\t", k=40)) + "\n" for _ in range(size)]
    for size in (3, 0, 500, 1)
}
WRITTEN = {name: "".join(lines).encode() for name, lines in FILES.items()}


@pytest.mark.parametrize("large", [0xFFFFFFFF, 1000])
def test_a_zip_reads_from_its_directory_and_as_a_stream(large, monkeypatch):
    monkeypatch.setattr(zipping, "_LARGE", large)
    rest = b"".join(zipping.zipped(FILES.items()))
    with zipfile.ZipFile(io.BytesIO(rest)) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == WRITTEN
    # As Java reads it: the sizes after a file are taken to be wide only if the file was large.
    for name, content in WRITTEN.items():
        assert rest[:4] + rest[28:30] == b"PK\3\4\0\0"
        data, inflater = rest[30 + len(name.encode()) :], zlib.decompressobj(-15)
        assert inflater.decompress(data) == content
        rest, ending = inflater.unused_data, struct.Struct("<4sL2Q" if len(content) >= large else "<4s3L")
        assert ending.unpack_from(rest) == (
            b"PK\7\10",
            zlib.crc32(content),
            len(data) - len(rest),
            len(content),
        )
        rest = rest[ending.size :]
    assert rest.startswith(b"PK\1\2")
