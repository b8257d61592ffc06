import csv
import io
import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from aligner.weights import Model, default_weights
from monalign.cli import main
from tests.aligner.corpus import retold_corpus

WORKED_EXAMPLE = ["storm coast", "storm flood", "flood town", "town vote", "storm coast wind"]


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def table(text):
    return list(csv.reader(io.StringIO(text), delimiter="\t"))


@pytest.fixture
def run(capsys):
    def run(*arguments, status=0):
        assert main(list(map(str, arguments))) == status
        return capsys.readouterr()

    return run


@pytest.fixture
def example(tmp_path):
    rows = [{"id": f"s{n}", "document": f"d{n}", "text": text} for n, text in enumerate(WORKED_EXAMPLE, 1)]
    return write_lines(tmp_path / "example.jsonl", rows)


@pytest.fixture
def corpus(tmp_path):
    """The arguments that evaluate three retold stories, which have 45 gold pairs."""
    topics, gold = retold_corpus(length=15)
    rows = [
        {"topic": topic.name, "document": f"d{document}", "id": name, "text": text}
        for topic in topics
        for document, name, text in zip(topic.documents, topic.segment_names, topic.texts, strict=True)
    ]
    lines = [f"t{topic}-{a}\tt{topic}-{b}\tsimilar\n" for topic, a, b in gold.aligned]
    (tmp_path / "gold.tsv").write_text("a\tb\tlabel\n" + "".join(lines))
    return "evaluate", write_lines(tmp_path / "corpus.jsonl", rows), "--gold", tmp_path / "gold.tsv"


def test_candidates_prints_the_worked_example(run, example):
    assert run("candidates", example, "--threshold", 0.7).out == (
        "a\tb\tscore\ttext_a\ttext_b\n"
        "s1\ts5\t0.938503\tstorm coast\tstorm coast wind\n"
        "s2\ts3\t0.721907\tstorm flood\tflood town\n"
    )


def test_candidates_keeps_each_segments_best_and_writes_a_file(run, example, tmp_path):
    assert run("candidates", example, "--per-segment", 1, "-o", tmp_path / "out.tsv").out == ""
    rows = table((tmp_path / "out.tsv").read_text())[1:]
    assert [row[:2] for row in rows] == [["s1", "s5"], ["s2", "s3"], ["s3", "s4"]]


def test_the_top_is_taken_over_all_topics_and_text_stays_exact(run, tmp_path):
    texts = {
        "p1": "storm",
        "p2": "storm",
        "q1": 'flood\t"town"',
        "q2": "flood\ntown",
        "r1": "vote",
        "r2": "vote",
    }
    rows = [{"topic": name[0], "document": name, "id": name, "text": text} for name, text in texts.items()]
    output = run(
        "candidates", write_lines(tmp_path / "in.jsonl", rows), "--method", "overlap", "--top", 2
    ).out
    assert table(output)[1:] == [
        ["q1", "q2", "2.000000", texts["q1"], texts["q2"]],
        ["p1", "p2", "1.000000", "storm", "storm"],
    ]


def test_the_first_side_comes_first(run, tmp_path):
    for side, text in (("easy", "A storm came."), ("original", "A storm arrived.")):
        (tmp_path / side).mkdir()
        (tmp_path / side / "x.txt").write_text(text)
    options = "--folders", "sides", "--scope", "cross-side", "--method", "blend", "--first-side", "original"
    assert table(run("candidates", tmp_path, *options).out)[1][3:] == ["A storm arrived.", "A storm came."]


def test_no_candidates_has_its_reason_on_standard_error(run, tmp_path):
    (tmp_path / "only.txt").write_text("A storm came.\n\nThe storm left.\n")
    output = run("candidates", tmp_path)
    assert len(table(output.out)) == 1 and "No topic has two documents" in output.err


@pytest.mark.parametrize("method", ["svsm", "cosine", "overlap", "blend", "adaptive"])
def test_evaluates_figures_can_be_counted_from_its_order(run, corpus, tmp_path, method):
    files = "--order", tmp_path / "order.tsv", "--figure", tmp_path / "figure.svg"
    result = json.loads(run(*corpus, "--method", method, "--json", *files).out)
    header, *order = table((tmp_path / "order.tsv").read_text())
    gold = [row[:2] for row in table(corpus[-1].read_text())[1:]]
    found_at = [place for place, pair in enumerate(order, 1) if pair in gold]
    assert (header, result["pairs"], result["positives"]) == (["a", "b"], len(set(map(tuple, order))), 45)
    assert result["pairs_to_recall"] == {"80": found_at[35], "90": found_at[40], "93": found_at[41]}
    assert ElementTree.parse(tmp_path / "figure.svg").getroot().tag.endswith("svg")


def test_the_estimated_recall_is_made_from_the_pairs_asked_until_then(run, corpus, tmp_path):
    adaptive = "--method", "adaptive", "--json"
    result = json.loads(run(*corpus, *adaptive, "--order", tmp_path / "order.tsv").out)
    assert list(result["estimated_recall"]) == ["80", "90", "93"]
    assert all(abs(100 * share - int(level)) < 25 for level, share in result["estimated_recall"].items())
    assert "estimated_recall" not in json.loads(run(*corpus, "--json").out)

    # Other gold among the pairs that are asked later changes nothing.
    _header, *order = table((tmp_path / "order.tsv").read_text())
    gold, asked = [row[:2] for row in table(corpus[-1].read_text())[1:]], result["pairs_to_recall"]["80"]
    other = [pair for pair in order[:asked] if pair in gold] + order[-9:]
    (tmp_path / "other.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in [("a", "b"), *other]))
    again = json.loads(run(*corpus[:-1], tmp_path / "other.tsv", *adaptive).out)
    assert again["estimated_recall"]["80"] == result["estimated_recall"]["80"]


def test_evaluates_table_agrees_with_candidates(run, corpus):
    retrieved = len(table(run("candidates", corpus[1], "--threshold", 0.3).out)) - 1
    assert ["0.3", f"{retrieved:,}"] in [line.split()[:2] for line in run(*corpus).out.splitlines()]


def test_wrong_votes_follow_the_seed(run, corpus):
    noisy = "--method", "adaptive", "--miss", 0.4, "--false-alarm", 0.1, "--json"
    first, again, other = (run(*corpus, *noisy, "--seed", seed).out for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("method", ["blend", "adaptive"])
def test_other_weights_are_used(run, corpus, tmp_path, method):
    weights = default_weights()
    backwards = Model(0, {name: -value for name, value in getattr(weights, method).coefficients.items()})
    (tmp_path / "weights.json").write_text(replace(weights, **{method: backwards}).to_json())
    usual, worse = (
        json.loads(run(*corpus, "--method", method, "--json", *more).out)["pairs_to_recall"]["80"]
        for more in ([], ["--weights", tmp_path / "weights.json"])
    )
    assert worse > 2 * usual


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not a weights file"),
        ("[]", "not a weights file"),
        ("{}", "lacks 'blend'"),
        ('{"blend": {"intercept": NaN, "coefficients": {}}}', "finite"),
        (replace(default_weights(), blend=Model(0, {"colour": 1})).to_json(), "colour"),
    ],
    ids=range(5),
)
def test_faulty_weights_get_one_line(run, corpus, tmp_path, content, cause):
    (tmp_path / "weights.json").write_text(content)
    error = run(*corpus, "--method", "blend", "--weights", tmp_path / "weights.json", status=1).err
    assert cause in error and error.count("\n") == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--miss", 20], "0.2"),
        (["--seed", -1], "seed"),
        (["--min-words", 99], "99 content words"),
        (["--gold", "none.tsv"], "none.tsv"),
    ],
)
def test_a_mistake_gets_one_line(run, corpus, options, cause):
    error = run(*corpus, *options, status=1).err
    assert cause in error and error.count("\n") == 1


@pytest.fixture
def texts(corpus):
    return corpus[1]


def test_align_prints_the_links_that_evaluate_counts(run, corpus, texts):
    header, *rows = table(run("align", texts).out)
    assert header == ["a", "b", "probability", "source", "text_a", "text_b"]
    assert {row[3] for row in rows} == {"model"}
    gold = {tuple(row[:2]) for row in table(corpus[3].read_text())[1:]}
    right = len(gold & {tuple(row[:2]) for row in rows})
    links = json.loads(run(*corpus, "--method", "align", "--json").out)["links"]
    assert (links["proposed"], links["right"], links["gold"]) == (len(rows), right, 45)
    assert links["f1"] == pytest.approx(2 * right / (len(rows) + 45))
    assert right > 35
    assert table(run("align", texts, "--threshold", 0.9).out)[1:] == [r for r in rows if float(r[2]) >= 0.9]


def test_answers_to_the_questions_overrule_the_model_and_are_not_asked_again(run, texts, tmp_path):
    asked = [tuple(row[:2]) for row in table(run("align", texts, "--ask", 3).out)[1:]]
    answers = [f"{b};{a};{label}\n" for (a, b), label in zip(asked, ["Yes", "no", "unsure"], strict=True)]
    (tmp_path / "labels.csv").write_text("A;B;Label\n" + "".join(answers))
    labelled = "align", texts, "--labels", tmp_path / "labels.csv"
    assert not set(asked) & {tuple(row[:2]) for row in table(run(*labelled, "--ask", 30).out)}
    links = {tuple(row[:2]): row[2:4] for row in table(run(*labelled).out)[1:]}
    assert links[asked[0]] == ["1.000000", "label"]
    assert asked[1] not in links


def test_groups_join_the_links_in_reading_order(run, tmp_path):
    lines = {"old": ["The mill closed in May, and forty workers lost their jobs."]}
    lines["new"] = ["The mill closed in May.", "Forty workers lost their jobs."]
    rows = [
        {"id": f"{name}{place}", "document": name, "text": text}
        for name, each in lines.items()
        for place, text in enumerate(each)
    ]
    group = json.loads(run("align", write_lines(tmp_path / "mill.jsonl", rows), "--groups").out)
    assert 0.4 < group.pop("probability") <= 1
    assert group == {
        "topic": "default",
        "a": ["old0"],
        "b": ["new0", "new1"],
        "type": "1:n",
        "source": "model",
        "text_a": lines["old"][0],
        "text_b": " ".join(lines["new"]),
    }


@pytest.mark.parametrize(
    ("option", "content", "status", "cause"),
    [
        ("--labels", "a,b,label\ns1,s9,yes\n", 1, "no segment is named 's9'"),
        ("--labels", "a,b,label\ns1,s2,yes\ns2,s1,no\n", 1, "different labels"),
        ("--labels", "a,b,label\ns1,s2,NaN\n", 1, "the label 'NaN'"),
        ("--labels", "a,b,label\ns1,s2,yes\ns1,s3,yes\n", 0, "one class only"),
        ("--labels", "a,b,label\n", 0, "no label is used"),
        ("--scores", "a,b,score\ns1,s2,NaN\n", 1, "not a finite number"),
        ("--scores", "a,b,score\ns1,s2,1\ns2,s1,2\n", 1, "different scores"),
        ("--scores", "a,b,score\ns1,s2,7\ns1,s3,7\n", 0, "Every score is the same"),
    ],
)
def test_a_bad_table_gets_a_message(run, example, tmp_path, option, content, status, cause):
    (tmp_path / "table.csv").write_text(content)
    assert cause in run("align", example, option, tmp_path / "table.csv", status=status).err


def test_several_methods_share_a_table_and_a_figure(run, corpus, tmp_path):
    both = *corpus, "--method", "cosine", "--method", "align", "--budget", 10
    report = run(*both, "--figure", tmp_path / "recall.svg").out
    cosine, align = json.loads(run(*both, "--json").out)["methods"]
    assert cosine == json.loads(run(*corpus, "--method", "cosine", "--json").out)
    assert (align["labels"], align["pairs"]) == (10, cosine["pairs"])
    rows = {line.split()[0]: line.split() for line in report.splitlines() if line}
    assert [rows[each["method"]][1] for each in (cosine, align)] == [
        f"{each['pairs_to_recall']['80']:,}" for each in (cosine, align)
    ]
    assert rows["links"][3] == f"{align['links']['f1']:.3f}"
    assert (tmp_path / "recall.svg").read_text().count('class="recall"') == 2


def test_another_models_scores_are_evaluated_on_their_own_scale(run, example, tmp_path):
    gold, scores = tmp_path / "gold.csv", tmp_path / "scores.csv"
    gold.write_text("a,b,label\ns1,s2,yes\ns3,s4,yes\ns4,s5,yes\ns1,s5,unsure\n")
    scores.write_text("a,b,score\ns1,s3,2\ns2,s1,7\ns1,s5,9\ns3,s4,-1\ns2,s3,-4\n")
    words = ("evaluate", example, "--gold", gold, "--method", "scores")
    result = json.loads(run(*words, "--scores", scores, "--json").out)
    rows = [(row["threshold"], row["retrieved"], row["found"]) for row in result["thresholds"]]
    assert (result["pairs"], rows) == (9, [(-4, 3, 2), (-1, 2, 1), (2, 1, 1)])
    assert "-1 2 33.33% 50.00%" in " ".join(run(*words, "--scores", scores).out.split())
    assert "name it with --scores" in run(*words, status=1).err
