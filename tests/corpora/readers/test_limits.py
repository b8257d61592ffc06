import gzip
import lzma
import struct
import tracemalloc
import zipfile

import pytest

from common.errors import InputError
from corpora.readers import Limits
from tests.corpora.readers.samples import cause, reading, zipped

BOMB = b"a" * 20_000_000
SMALL = Limits(unpacked_bytes=1_000_000)


def cause_and_peak(path, content, limits):
    tracemalloc.start()
    try:
        return cause(path, content, limits), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_too_many_bytes_refuse_the_whole_upload():
    with pytest.raises(InputError, match=r"10 bytes.*MONALIGN_MAX_UPLOAD_BYTES"):
        reading({"a.txt": "123456", "b.txt": "123456"}, Limits(upload_bytes=10))


def test_files_are_counted_over_all_zips():
    archive = zipped({"a.txt": "One.", "b.txt": "Two."})
    result = reading({"x.zip": archive, "y.zip": archive}, Limits(zip_files=3))
    assert len(result.documents) == 2
    assert "MONALIGN_MAX_ZIP_FILES" in result.skipped[0].cause


@pytest.mark.parametrize("path", ["a.zip", "a.docx", "a.xlsx", "a.gz", "a.xz"])
def test_a_bomb_is_not_unpacked(path):
    packers = {"a.gz": gzip.compress, "a.xz": lambda content: lzma.compress(content, preset=0)}
    bomb = packers.get(path, lambda content: zipped({"a.xml": content}))(BOMB)
    message, peak = cause_and_peak(path, bomb, SMALL)
    assert "MONALIGN_MAX_UNPACKED_BYTES" in message
    assert peak < len(BOMB) / 4


@pytest.mark.parametrize("path", ["a.zip", "a.docx"])
def test_nor_is_one_that_lies_about_its_size(path):
    liar = zipped({"[Content_Types].xml": BOMB}).replace(struct.pack("<I", len(BOMB)), struct.pack("<I", 9))
    message, peak = cause_and_peak(path, liar, SMALL)
    assert "damaged" in message
    assert peak < len(BOMB) / 4


def test_a_method_that_cannot_be_unpacked_piecemeal_is_refused():
    assert "Deflate" in cause("a.zip", zipped({"a.txt": "One."}, zipfile.ZIP_LZMA))


def test_a_file_after_a_bomb_still_comes_in():
    result = reading({"a.gz": gzip.compress(BOMB), "b.txt.gz": gzip.compress(b"Words.")}, SMALL)
    assert [document.name for document in result.documents] == ["b"]


def test_nesting_of_archives():
    twice = zipped({"b.zip": zipped({"a.txt": "One."})})
    assert reading({"a.zip": twice}, Limits(nesting=2)).documents
    assert "MONALIGN_MAX_NESTING" in cause("a.zip", twice, Limits(nesting=1))


@pytest.mark.parametrize("depth", [40, 200_000])
def test_nesting_of_json(depth):
    assert "MONALIGN_MAX_NESTING" in cause("a.json", f'{{"text": "One.", "x": {"[" * depth}{"]" * depth}}}')


def test_brackets_in_a_text_are_not_nesting():
    assert reading({"a.json": f'{{"text": "{"[" * 99}"}}'}).documents


def test_segment_length():
    limits = Limits(segment_characters=12)
    assert "MONALIGN_MAX_SEGMENT_CHARACTERS" in cause("a.txt", "It rained. It poured.", limits)
    assert reading({"a.txt": "It rained. It poured."}, limits, unit="sentence").documents


def test_limits_come_from_the_environment(monkeypatch):
    monkeypatch.setenv("MONALIGN_MAX_ZIP_FILES", "7")
    assert Limits.from_environment() == Limits(zip_files=7)
    monkeypatch.setenv("MONALIGN_MAX_NESTING", "deep")
    with pytest.raises(InputError, match="MONALIGN_MAX_NESTING"):
        Limits.from_environment()
