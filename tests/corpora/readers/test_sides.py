import random

import pytest

from common.errors import InputError
from corpora.readers import ReadOptions, SourceFile, read
from corpora.readers.folders import Layout
from corpora.readers.naming import Spellings
from tests.corpora.readers.samples import reading


def placed(paths, folders="auto", topics=(), sides=()):
    files = [SourceFile(path, f"Words of {path}".encode()) for path in paths]
    layout = Layout(Spellings(topics), Spellings(sides))
    result = read(files, ReadOptions(folders=folders, encoding="utf-8"), layout=layout)
    assert len({document.name for document in result.documents}) == len(paths)
    return result.sides, [(document.topic, document.side) for document in result.documents]


@pytest.mark.parametrize("folders", ["auto", "sides"])
@pytest.mark.parametrize("wrapper", ["", "corpus/"])
@pytest.mark.parametrize(
    ("pattern", "sides"),
    [
        ("{side}/{topic}-{short}.txt", ["Adv-Txt", "Int-Txt", "Ele-Txt"]),
        ("{side}/{short}_{topic}.txt", ["original", "simple"]),
        ("{topic}.{side}", ["orig", "simp"]),
        ("{topic}.{side}", ["src", "dst"]),
        ("{topic}.{side}", ["norm", "turk.0", "simp"]),
        ("{topic}.{side}", ["orig", "simp.0", "simp.1"]),
        ("{topic}.{side}.txt", ["en.0", "en.1", "en.2"]),
        ("{topic}_{side}.txt", ["Complex", "Simple"]),
        ("{side}-{topic}.txt", ["src", "tgt"]),
        ("{topic}/{side}.txt", ["original", "easy"]),
    ],
)
def test_the_fields_layouts_are_sides_and_topics(pattern, sides, wrapper, folders):
    expected = [(topic, side) for side in sides for topic in ("Old bridge", "dam.v2", "high-water")]
    random.Random(1).shuffle(expected)
    shorts = {"original": "orig", "simple": "simp"}
    paths = [
        wrapper + pattern.format(topic=topic, side=side, short=shorts.get(side, side[:3].lower()))
        for topic, side in expected
    ]
    found_sides, found = placed(paths, folders)
    assert (found, sorted(found_sides)) == (expected, sorted(sides))
    assert found_sides[0] == sides[0] or sides[0] == "en.0"


@pytest.mark.parametrize(
    "paths",
    [
        ["flood/post-flood.txt", "flood/times-flood.txt", "fire/post-fire.txt", "fire/times-fire.txt"],
        ["elections/1.txt", "adventure/1.txt", "sport/1.txt"],
        ["the-old-mill.txt", "the-new-mill.txt", "weather.txt", "roads.txt", "schools.txt"],
        ["sources/a.txt", "sources/b.txt"],
        ["Easy Street/a.txt", "Easy Street/b.txt"],
        ["report-1.txt", "report-2.txt"],
        ["notes.old"],
    ],
)
def test_other_names_make_no_sides(paths):
    assert placed(paths)[0] == []


def test_a_side_may_come_alone_and_its_partners_later():
    assert placed(["Adv-Txt/Dam-adv.txt"])[1] == [("Dam", "Adv-Txt")]
    assert placed(["L2/Dam-l2.txt"], topics=["Dam"], sides=["Adv-Txt"])[1] == [("Dam", "L2")]
    assert placed(["dev.orig"])[1] == [("dev", "orig")]
    assert placed(["dev.simp.0"], topics=["dev"], sides=["orig"])[1] == [("dev", "simp.0")]
    assert placed(["original/a.txt"], topics=["flood"])[1] == [("original", "")]


def test_a_stored_topic_keeps_its_mark():
    assert placed(["Ele-Txt/Dam-ele.txt"], topics=["Dam-ele"], sides=["Ele-Txt"])[1] == [
        ("Dam-ele", "Ele-Txt")
    ]


def test_asked_for_sides_any_ending_of_loose_files_is_one_but_not_in_a_folder():
    assert placed(["a.de", "a.at", "b_v1.txt", "b_v2.txt"], "sides")[1] == [
        *[("a", "de"), ("a", "at")],
        *[("b", "v1"), ("b", "v2")],
    ]
    assert placed(["A/news-1.txt", "A/news-2.txt"], "sides")[1] == [("news-1", "A"), ("news-2", "A")]


def test_sides_that_are_read_as_topics_are_pointed_out():
    result = reading({"dev.orig": "Long.", "dev.simp": "Short."})
    assert result.sides == []
    assert "orig, simp" in result.notices[0] and "--folders sides" in result.notices[0]


def test_folders_are_sides_unasked_only_where_their_files_are_named_for_them_too():
    levels = ["Adv-Txt/Dam-adv.txt", "Ele-Txt/Dam-ele.txt"]
    assert placed(levels, None)[1] == [("Dam", "Adv-Txt"), ("Dam", "Ele-Txt")]
    assert placed(levels, "topics")[0] == placed(levels, None, topics=["Adv-Txt"])[0] == []
    assert placed(["original/a.txt", "simple/a.txt"], None)[0] == []
    assert placed(["test.orig", "test.simp"], None)[0] == []


def sides_of(paths, layout=None, **options):
    files = [SourceFile(path, f"The words of {path}.".encode()) for path in paths]
    result = read(files, ReadOptions(**{"folders": "source"} | options), layout=layout)
    assert len({document.topic for document in result.documents}) == 1
    return result.sides, {document.path for document in result.documents if document.side == "source"}


@pytest.mark.parametrize(
    ("source", "others", "options"),
    [
        (["zeno/a.txt"], ["later/b.txt", "later/c.txt"], {}),
        (["all/zeno/a.txt"], ["all/1900/b.txt", "all/1900/c.txt", "all/1910/b.txt", "all/1910/d.txt"], {}),
        (["z.txt"], ["later/b.txt", "later/c.txt"], {}),
        (["sources/a.txt", "sources/b.txt", "sources/c.txt"], ["essays/a.txt", "essays/d.txt"], {}),
        (["Source/a.txt"], ["essay/b.txt"], {}),
        (["all/Mark.txt"], ["all/John.txt", "all/Luke.txt"], {"first_side": "mark"}),
        (["big/a.txt", "big/b.txt"], ["small/c.txt"], {"first_side": "big"}),
    ],
)
def test_one_source_is_set_against_all_the_others(source, others, options):
    assert sides_of(others + source, **options) == (["source", "others"], set(source))


@pytest.mark.parametrize(
    ("paths", "options", "message"),
    [
        (["a.txt", "b.txt"], {}, "not clear which is the source"),
        (["x/a.txt", "y/b.txt"], {}, "not clear which is the source"),
        (["x/a.txt", "x/b.txt", "y/c.txt", "y/d.txt", "y/e.txt"], {}, "not clear which is the source"),
        (["x/a.txt", "y/b.txt"], {"first_side": "z"}, "No folder or file is named 'z'"),
    ],
)
def test_a_source_that_cannot_be_told_is_asked_for(paths, options, message):
    with pytest.raises(InputError, match=message):
        sides_of(paths, **options)


def test_later_files_join_the_texts_that_a_source_is_compared_with():
    layout = Layout(Spellings(["default"]), Spellings(["source", "others"]))
    assert sides_of(["new.txt", "more/b.txt"], layout, folders="auto") == (["others"], set())
    assert sides_of(["source/b.txt", "c.txt"], layout, folders="auto")[1] == {"source/b.txt"}
