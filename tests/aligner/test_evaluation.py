from xml.etree import ElementTree

import numpy as np
import pytest

from aligner import evaluation, pool
from aligner.candidates import Criteria
from aligner.evaluation import Evaluation, evaluate
from aligner.figure import recall_figure
from aligner.gold import Gold, read_gold
from common.errors import InputError
from corpora.readers.files import SourceFile
from tests.aligner.corpus import make_topic, retold_corpus, triples

# By SVSM: 0-4 .94, 1-2 .72, 2-3 .66, 0-1 .57, 1-4 .48, 1-3 .17, 0-2 .10, 2-4 .06, then 0-3 and 3-4 at 0.
TOPIC = make_topic(["storm coast", "storm flood", "flood town", "town vote", "storm coast wind"], name="s")
GOLD = Gold([(0, 4, 0), (0, 0, 1), (0, 3, 4)], unsure=[(0, 1, 2)])


def test_the_table_counts_zero_scores_and_leaves_out_unsure_pairs():
    result, order = evaluate([TOPIC], GOLD, Criteria())
    assert (result.pairs, result.positives, result.found_at.tolist()) == (9, 3, [1, 3, 9])
    assert [row.retrieved for row in result.thresholds] == [7, 6, 4, 4, 4, 3, 2, 1, 1, 1]
    assert [row.found for row in result.thresholds] == [2] * 6 + [1] * 4
    assert (result.pairs_to_recall(66), result.pairs_to_recall(67)) == (3, 9)
    assert result.hours_to_recall(66) == pytest.approx(3 * 21 / 3600)
    assert triples(order)[-2:] == [(0, 0, 3), (0, 3, 4)]


def test_a_level_of_recall_is_not_moved_by_rounding():
    result = Evaluation("svsm", 1000, 100, np.arange(1, 101), [])
    assert [result.pairs_to_recall(level) for level in range(1, 101)] == list(range(1, 101))


@pytest.mark.parametrize("method", ["svsm", "blend", "adaptive"])
def test_gold_out_of_scope_counts_as_missed(method):
    topic = make_topic(TOPIC.texts, [0, 0, 1, 1, 2])
    result, _ = evaluate([topic], GOLD, Criteria(method))
    assert (result.pairs, result.unreachable, result.pairs_to_recall(80)) == (7, 1, None)


@pytest.mark.parametrize("method", ["blend", "adaptive"])
def test_pairs_outside_a_bounded_pool_come_last(method, monkeypatch):
    topics, gold = retold_corpus(2, length=10)
    gold.unsure = [(0, 0, len(topics[0]) - 1)]
    every = set(triples(evaluate(topics, gold, Criteria())[1]))
    monkeypatch.setattr(pool, "MOST_PAIRS", 10)
    monkeypatch.setattr(pool, "LEAST_PER_SEGMENT", 1)
    order = triples(evaluate(topics, gold, Criteria(method))[1])
    assert len(order) == len(every) and set(order) == every
    assert order[-150:] == sorted(order[-150:]) and order[:20] != sorted(order[:20])


def test_too_many_pairs_are_refused(monkeypatch):
    monkeypatch.setattr(evaluation, "MOST_PAIRS", 9)
    with pytest.raises(InputError, match="10 are more than its limit of 9"):
        evaluate([TOPIC], GOLD, Criteria())


def test_the_figure_draws_each_method_and_keeps_text_as_text():
    results = [evaluate([TOPIC], GOLD, Criteria(method))[0] for method in ("svsm", "adaptive")]
    root = ElementTree.fromstring(recall_figure(results, "<script>\x01 & co"))
    curves = [element.get("d") for element in root.iter() if element.get("class") == "recall"]
    # Found at 1, 3 and 9 on an axis of one decade, 516 wide from 64; recall runs from 350 up to 24.
    assert len(curves) == 2 and curves[0] == "M64 350H64.0V241.3H310.2V132.7H556.4V24.0H556.4"
    assert {"svsm", "adaptive", "<script> & co"} <= set(root.itertext())


def test_a_project_with_no_alignment_yet_has_an_empty_figure():
    result, _ = evaluate([TOPIC], Gold([]), Criteria())
    assert result.pairs_to_recall(80) is None
    assert "does not reach" in recall_figure([result])


@pytest.mark.parametrize(
    "content",
    [
        "a\tb\tlabel\ns-0\ts-4\tsimilar\ns-1\ts-0\tpartial\ns-1\ts-2\tunsure\ns-2\ts-3\tnot\n",
        "\ufeffMy gold\r\n\r\nLabel; B ;A\r\nSimilar;s-0;s-4\r\nYES; s-0;s-1\r\n\r\n"
        "Unsure;s-1;s-2\r\n1;s-4;s-0\r\n",
    ],
)
def test_gold_is_read_as_people_save_it(content):
    assert read_gold(SourceFile("gold.csv", content.encode()), [TOPIC]) == Gold(
        [(0, 0, 4), (0, 0, 1)], [(0, 1, 2)]
    )


@pytest.mark.parametrize(("yes", "no"), [("Y", "N"), ("aligned", "not_aligned"), ("1.0", "0.0")])
def test_gold_is_spelt_as_in_imports(yes, no):
    content = f"a,b,label\ns-0,s-1,{yes}\ns-0,s-2,{no}\n"
    assert read_gold(SourceFile("gold.csv", content.encode()), [TOPIC]) == Gold([(0, 0, 1)])


def test_a_numbered_topic_or_a_note_is_not_taken_for_labels():
    content = b"topic,a,b,note\n1,s-0,s-1,same event\n"
    assert read_gold(SourceFile("gold.csv", content), [TOPIC]) == Gold([(0, 0, 1)])


def test_gold_without_labels_lists_aligned_pairs():
    gold = read_gold(SourceFile("gold.csv", b"a,b\ns-0,s-1\ns-0,u-0\n"), [TOPIC, make_topic(["x"], name="u")])
    assert gold == Gold([(0, 0, 1)], across_topics=1)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("one,two\ns-0,s-1\n", "no column named 'a'"),
        ("a,b,label\ns-0,s-9,similar\n", "line 2, no segment is named 's-9'"),
        ("a,b,label\ns-0,s-1,maybe\n", "line 2, the label 'maybe'"),
        ("a,b,Urteil\ns-0,s-1,ja\ns-0,s-2,nein\n", "'Urteil' looks like one"),
        ("a,b,gold\ns-0,s-1,1\ns-0,s-2,0\n", "'gold' looks like one"),
        ("a,b,label\ns-0,s-0,similar\n", "with itself"),
        ("a,b,label\ns-0,s-1,similar\ns-1,s-0,not\n", "line 2 and line 3"),
        ("a,b,label\ns-0,s-1,not\n", "recall is undefined"),
    ],
)
def test_faulty_gold_is_refused_with_its_cause(content, cause):
    with pytest.raises(InputError, match=f"gold.csv: .*{cause}"):
        read_gold(SourceFile("gold.csv", content.encode()), [TOPIC])


@pytest.mark.parametrize("column", ["label", "Score"])
def test_graded_gold_takes_a_cutoff(column):
    file = SourceFile("gold.tsv", f"a\tb\t{column}\ns-0\ts-1\t1\ns-0\ts-2\t3,5\ns-0\ts-3\t4.8\n".encode())
    assert read_gold(file, [TOPIC], cutoff=3.5).aligned == [(0, 0, 2), (0, 0, 3)]
