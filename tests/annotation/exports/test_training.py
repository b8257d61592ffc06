import io
import zipfile

import datasets
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.exports.training import split_topics
from tests.support.corpus import judge, upload_segments
from tests.support.people import rows_of, unzipped


@pytest.fixture
def load(lead, tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)

    def load(**query):
        zipfile.ZipFile(io.BytesIO(lead.download("training", **query))).extractall(tmp_path / "corpus")
        return datasets.load_dataset(str(tmp_path / "corpus"), cache_dir=str(tmp_path / "cache"))

    return load


def test_datasets_loads_two_texts_and_a_label(rewrites, lead, load):
    (train,) = load().values()
    assert train.column_names == ["sentence1", "sentence2", "label"]
    assert sorted(train["label"]) == [0] + [1] * 9
    assert train[1] == {"sentence1": "The storm struck.", "sentence2": "Stay at home.", "label": 0}
    row = rows_of(unzipped(lead.download("training"))["details/train.tsv"])[1]
    assert row == {"a": "o1", "b": "s7", "topic": "storm", "label": "not", "settled_by": "votes"}


def test_alignments_alone_are_anchors_and_positives(rewrites, load):
    train = load(pairs="aligned")["train"]
    assert (train.column_names, len(train)) == (["anchor", "positive"], 9)


def test_splits_share_no_topic_segment_or_text(project, lead, ann, ben, load):
    days = [f"2009-05-0{day}" for day in range(1, 6)]
    upload_segments(
        lead,
        {
            (day, "", f"{day}{end}"): [f"News {end} of {day}.", "All rights reserved."]
            for day in days
            for end in "xy"
        },
    )
    judge([ann, ben], {f"{day}x{number} {day}y{number}": "similar" for day in days for number in (1, 2)})
    data, files = load(splits="topic"), unzipped(lead.download("training", splits="topic"))
    details = {split: pd.DataFrame(rows_of(files[f"details/{split}.tsv"])) for split in data}
    assert {split: len(rows) for split, rows in data.items()} == {"train": 6, "validation": 1, "test": 1}
    for dataset, columns in (
        (data, ("sentence1", "sentence2")),
        (details, ("a", "b")),
        (details, ("topic",)),
    ):
        sets = [{value for column in columns for value in rows[column]} for rows in dataset.values()]
        assert sum(map(len, sets)) == len(set().union(*sets))
    assert {topic for rows in details.values() for topic in rows["topic"]} == set(days)


def test_one_topic_cannot_be_split(rewrites, lead):
    assert lead.get("api-export", "training", splits="topic").json()["error"]["code"] == "one_topic"


@settings(max_examples=100)
@given(st.dictionaries(st.text("abc", max_size=5), st.integers(1, 500), min_size=1))
def test_each_topic_is_in_one_split_and_no_split_is_empty(sizes):
    splits = split_topics(sizes)
    assert sorted(topic for topics in splits.values() for topic in topics) == sorted(sizes)
    assert len(splits) == min(3, len(sizes))


def test_many_topics_split_eighty_ten_ten():
    splits = split_topics({f"topic {number}": 7 for number in range(100)})
    assert {name: len(topics) for name, topics in splits.items()} == {
        "train": 80,
        "validation": 10,
        "test": 10,
    }
