"""What callers hold goes in, and positions in it come out."""

import json
import math
import pickle

import numpy as np
import pandas as pd
import pytest

import monalign
from aligner.linking import collection

FIRST = [
    "",
    "The ferry ran aground at dawn, and all forty passengers were rescued.",
    "  ",
    " The harbour stays closed until Friday.\r\n",
    "Engineers blame a broken rudder.",
    " The harbour stays closed until Friday.\r\n",
]
SECOND = [
    "The ferry ran aground at dawn.",
    "",
    "All forty passengers were rescued.",
    "The harbour is closed until Friday.",
    "Its steering had failed.",
]


def ends(records):
    return [(each["a"], each["b"]) for each in records]


def test_positions_pass_over_empty_strings_and_keep_duplicates():
    shared_stems = {(1, 0): 4, (1, 2): 3, (3, 3): 3, (5, 3): 3}
    ranked = monalign.rank(FIRST, SECOND, method="overlap")
    assert {(each["a"], each["b"]): each["score"] for each in ranked} == shared_stems
    links = monalign.align(FIRST, SECOND)
    for each in [*ranked, *links, *links.ask(5)]:
        assert (each["text_a"], each["text_b"]) == (FIRST[each["a"]], SECOND[each["b"]])
    assert (links.groups[0]["a"], links.groups[0]["b"], links.groups[0]["type"]) == ([1], [0, 2], "1:n")


def test_an_empty_document_or_a_copy_shifts_no_other():
    documents = [[], FIRST, "", SECOND, SECOND]
    ranked = monalign.rank(documents)
    assert {(each["document_a"], each["document_b"]) for each in ranked} == {(1, 3), (1, 4), (3, 4)}
    summary = monalign.summarize(documents)
    assert summary
    assert all(each["text"] in documents[each["document"]][each["segment"]] for each in summary)


def test_cosine_by_a_second_route():
    # Of the three segments, two have `ferry`, and one has each other word.
    (found,) = monalign.rank(["ferry rudder"], ["ferry harbour", "mayor"], method="cosine")
    common, rare = math.log(3 / 2), math.log(3)
    assert found["score"] == pytest.approx(common**2 / (common**2 + rare**2))


@pytest.mark.parametrize(
    "container", [tuple, iter, np.array, lambda texts: pd.Series(texts, index=range(len(texts), 0, -1))]
)
def test_any_sequence_does_as_a_list(container):
    found = monalign.rank(container(FIRST), container(SECOND), top=np.int64(3), threshold=np.float32(0))
    assert found == monalign.rank(FIRST, SECOND, top=3)
    assert found == monalign.rank(iter([container(FIRST), container(SECOND)]), top=3)
    assert {type(value) for each in found for value in each.values()} == {str, int, float}


def test_a_table_pairs_within_topics_and_gives_rows_or_ids():
    rows = [("rewrite", SECOND[0]), ("original", ""), ("original", FIRST[1]), ("rewrite", SECOND[4])]
    table = pd.DataFrame(
        [(topic, side, side, text) for side, text in rows for topic in "xy"],
        columns=["topic", "side", "document", "text"],
    )
    assert ends(monalign.rank(table)) == [(4, 0), (5, 1)]
    assert ends(monalign.rank(table.assign(id=range(10, 18)))) == [(14, 10), (15, 11)]
    taught = monalign.align(table.assign(id=range(10, 18)), labels=[(16, 14, True), (10, 14, False)])
    assert [pair for pair in ends(taught) if 14 in pair] == [(14, 16)]


def test_documents_that_were_changed_are_taken_as_they_are(tmp_path):
    for name, texts in {"one": FIRST, "two": SECOND}.items():
        (tmp_path / f"{name}.txt").write_text("\n\n".join(texts))
    documents = monalign.read_documents(tmp_path, language="de")
    assert ("one:1", "two:1") in ends(monalign.rank(documents))
    del documents[0]
    ranked = monalign.rank(documents)
    assert ranked
    assert "one:1" not in {each["a"] for each in ranked}
    with pytest.raises(monalign.InputError, match="were read as 'de'"):
        monalign.rank(documents, language="en")


@pytest.mark.parametrize(
    "labels",
    [
        [(4, 4, "similar"), (1, 0, "not"), (0, 0, "similar")],
        {(4, 4): True, (1, 0): False},
        np.array([[4.0, 4.0, 1.0], [1.0, 0.0, 0.0]]),
        pd.DataFrame({"a": [4, 1], "b": [4, 0], "label": [1, 0]}),
        [{"document_a": 1, "a": 4, "document_b": 0, "b": 4, "label": "yes"}, {"a": 1, "b": 0, "label": "no"}],
    ],
)
def test_labels_overrule_the_model_in_every_form(labels):
    links = monalign.align(FIRST, SECOND, labels=labels)
    assert ends(link for link in links if link["source"] == "label") == [(4, 4)]
    assert (1, 0) not in ends(links)


def test_questions_come_back_as_labels_and_are_not_asked_again():
    documents = {"first": FIRST, 2: SECOND, "third": SECOND[:3]}
    asked = monalign.align(documents).ask(3)
    answers = [pair | {"label": label} for pair, label in zip(asked, ["yes", "no", "unsure"], strict=True)]
    again = monalign.align(documents, labels=answers).ask(100)
    keys = ["document_a", "a", "document_b", "b"]
    assert again
    assert pd.DataFrame(asked).merge(pd.DataFrame(again), on=keys).empty


def test_a_matrix_of_scores_moves_the_probabilities():
    matrix = np.zeros((len(FIRST), len(SECOND)), np.float32)
    matrix[[1, 1, 3, 5, 4], [0, 2, 3, 3, 4]] = 1

    def chance(**options):
        asked = monalign.align(FIRST, SECOND, **options).ask(100)
        return asked[ends(asked).index((4, 4))]["probability"]

    assert chance(scores=dict(np.ndenumerate(matrix))) > chance()


def test_texts_without_a_word_are_aligned_too():
    assert ends(monalign.align(["..."], ["!"]).ask(1)) == [(0, 0)]


def test_no_process_is_started(monkeypatch):
    monkeypatch.setattr(collection, "_LEAST_SEGMENTS_FOR_PROCESSES", 0)
    monkeypatch.setattr(collection, "thread_count", lambda: 2)
    monkeypatch.setattr(collection, "in_processes", None)
    rows = [{"topic": topic, "document": n, "text": FIRST[1]} for topic in "xy" for n in (1, 2)]
    assert ends(monalign.align(rows)) == [(0, 1), (2, 3)]


def test_pandas_json_and_pickle_take_every_result(tmp_path):
    (tmp_path / "2025-01-31_ferry.txt").write_text(FIRST[1])
    links, found = monalign.align(FIRST, SECOND), monalign.agreement([1, 0, 1], [1, 0, 0])
    results = {
        monalign.Segment: monalign.read_documents(tmp_path),
        monalign.Candidate: monalign.rank({np.int64(1): FIRST, np.str_("b"): SECOND}),
        monalign.Link: links,
        monalign.Group: links.groups,
        monalign.Agreement: [found],
        monalign.AnnotatorPair: found["pairwise"],
        monalign.SummarySentence: monalign.summarize([FIRST, SECOND]),
    }
    for kind, records in results.items():
        assert list(pd.DataFrame(records).columns) == list(kind.__annotations__)
        # numpy's numbers and strings would show in the representation.
        assert repr(json.loads(json.dumps(records, allow_nan=False))) == repr(records)
        assert pickle.loads(pickle.dumps(records)) == records


def test_notices_say_what_a_command_would_warn_of():
    first = ["Das Schiff ist am Morgen auf Grund gelaufen, und die Feuerwehr hat alle Menschen gerettet."]
    second = ["Der Hafen bleibt bis zum Freitag geschlossen, weil das Schiff nicht geborgen werden kann."]
    assert monalign.rank(first, second, method="overlap").notices == [
        "The text looks more like German (de) than English: check `language`."
    ]
    assert monalign.align(["ferry", "ferry"], [""]).notices == [
        "There are no pairs to align. No topic has two documents, and the scope is cross-document."
    ]
    assert monalign.align(FIRST, SECOND, threshold=1).notices == [
        "No pair has a probability of 1 or more. Try a lower `threshold`."
    ]
