import datetime
import gzip
import lzma
from pathlib import PureWindowsPath

import pytest

from common.errors import InputError
from corpora.readers import ReadOptions, read_paths
from corpora.readers.files import distinct_parts
from tests.corpora.readers.samples import only_document, reading, texts, zipped

REWRITES = {f"{side}/{name}.txt": f"{side} {name}." for side in ("easy", "original") for name in "xyz"}


def places(result):
    return [(document.topic, document.side, document.name) for document in result.documents]


def segment_names(result):
    return [span.name for document in result.documents for span in document.segments]


@pytest.mark.parametrize("wrapper", ["", "corpus/", "home/corpus/"])
def test_a_zip_from_a_mac_has_its_folders_as_topics(wrapper):
    files = {f"{wrapper}storm/a.txt": "Wind.", f"{wrapper}flood/a.txt": "Rain.", f"{wrapper}flood/": ""}
    litter = {f"__MACOSX/{wrapper}storm/._a.txt": b"\0\5", ".DS_Store": b"\0\1", f"{wrapper}Thumbs.db": b"\0"}
    result = reading({"all.zip": zipped(files | litter)})
    assert places(result) == [("flood", "", "flood/a"), ("storm", "", "storm/a")]
    assert segment_names(result) == ["flood/a:1", "storm/a:1"]
    assert result.skipped == result.notices == []


def test_names_in_a_zip_without_the_utf8_flag():
    archive = zipped({"cafXYZ.txt": "Words."}).replace(b"fXYZ", "fe\u0301".encode()).replace(b"caf", b"Caf")
    assert only_document("a.zip", archive).name == "Café"


def test_zips_side_by_side_are_folders():
    files = {"simple.zip": zipped({"x.txt": "Short."}), "original.zip": zipped({"texts/x.txt": "Long."})}
    assert places(reading(files, folders="sides")) == [
        ("x", "simple", "simple/x"),
        ("x", "original", "original/x"),
    ]


def test_compression_and_zips_nest():
    inner = zipped({"a.txt.xz": lzma.compress(b"Words.")})
    assert texts("all.zip.gz", gzip.compress(zipped({"inner.zip": inner}))) == ["Words."]


@pytest.mark.parametrize("wrapper", ["", "corpus/"])
def test_folders_that_share_names_are_proposed_as_sides(wrapper):
    files = {wrapper + path: text for path, text in (REWRITES | {"original/lone.txt": "Alone."}).items()}
    result = reading(files, folders="auto")
    assert (result.folders, result.sides) == ("sides", ["original", "easy"])
    assert ("x", "easy", "easy/x") in places(result)
    assert result.unpartnered == [f"{wrapper}original/lone.txt"]


def test_topics_with_numbered_files_are_not_taken_for_sides():
    files = {f"{topic}/{n}.txt": f"{topic} {n}." for topic in ("fire", "flood", "storm") for n in (1, 2, 3)}
    assert reading(files, folders="auto").folders == "topics"
    assert reading(REWRITES).folders == "topics"


def test_the_first_side_can_be_named():
    assert reading(REWRITES, folders="sides", first_side="Easy").sides == ["easy", "original"]
    with pytest.raises(InputError, match="original, easy"):
        reading(REWRITES, folders="sides", first_side="hard")


def test_the_given_topic_is_for_files_without_one():
    result = reading({"a.txt": "One.", "storm/b.txt": "Two."}, topic="flood")
    assert [document.topic for document in result.documents] == ["flood", "storm"]


def test_the_same_file_twice_is_one_document_and_a_notice():
    result = reading([("a.txt", "One."), ("a.txt", "One.\r\n")])
    assert (len(result.documents), result.notices) == (1, ["Given more than once, and read once: a."])


def test_two_files_with_one_name_are_two_documents():
    result = reading([("a.txt", "One."), ("a.txt", "Two."), ("a-2.txt", "Three.")])
    assert segment_names(result) == ["a:1", "a-3:1", "a-2:1"]


def test_one_text_under_two_names_is_two_documents():
    assert segment_names(reading({"a.txt": "One.", "b.txt": "One."})) == ["a:1", "b:1"]


def test_the_topic_goes_in_front_only_where_names_collide():
    rows = "topic,id,text\nfire,a,One.\nflood,a,Two.\nflood,b,Three.\n"
    assert segment_names(reading({"t.csv": rows})) == ["fire/a:1", "flood/a:1", "b:1"]


@pytest.mark.parametrize("name", ["2009-05-01_flood", "20090501 flood", "2009.05.01", "news/2009-5-1"])
def test_a_date_leading_the_file_name_is_the_date(name):
    assert only_document(f"{name}.txt", "Words.").date == datetime.date(2009, 5, 1)


@pytest.mark.parametrize("name", ["2009-13-01", "00010203", "200905011", "flood"])
def test_other_numbers_are_no_date(name):
    assert only_document(f"{name}.txt", "Words.").date is None


@pytest.fixture
def folder(tmp_path):
    for path, text in REWRITES.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(text)
    return tmp_path


def test_a_folder_its_subfolders_and_their_files_give_the_same_sides(folder):
    expected = places(reading(REWRITES, folders="sides"))
    for paths in ([folder], [folder / "easy", folder / "original"], sorted(folder.glob("*/*"))):
        assert places(read_paths(paths, ReadOptions(folders="sides"))) == expected


def test_names_are_relative_to_the_one_folder_given(folder):
    assert places(read_paths([folder / "easy"], ReadOptions()))[0] == ("default", "", "x")


def test_looping_and_broken_links_stop_nothing(folder):
    (folder / "easy" / "loop").symlink_to(folder)
    (folder / "gone.txt").symlink_to(folder / "nowhere")
    result = read_paths([folder], ReadOptions())
    assert (len(result.documents), [skipped.path for skipped in result.skipped]) == (6, ["gone.txt"])


@pytest.mark.parametrize(
    ("folders", "names"),
    [
        (["C:/work/a/old", "c:/work/b/old"], ["a/old", "b/old"]),
        (["C:/work/original", "D:/plain"], ["original", "plain"]),
        (["C:/work/texts", "D:/texts"], ["C/work/texts", "D/texts"]),
    ],
)
def test_folders_may_be_on_two_drives(folders, names):
    found = distinct_parts([PureWindowsPath(folder) for folder in folders])
    assert [path.as_posix() for path in found.values()] == names
