"""Each function gives what its command prints."""

import json

import pandas as pd
import pytest

import monalign
from monalign.cli import main
from tests.support.people import rows_of
from tests.support.sample import REPORT_PATHS, SAMPLE, reports

REPORTS, GOLD = SAMPLE / "reports", SAMPLE / "gold.tsv"


@pytest.fixture
def printed(capsys):
    def run(*arguments):
        assert capsys.readouterr() == ("", ""), "a function has printed"
        assert main(list(map(str, arguments))) == 0
        return capsys.readouterr().out

    return run


@pytest.fixture(scope="module")
def documents():
    return monalign.read_documents(REPORTS)


def assert_same_table(records, tsv):
    rows = rows_of(tsv.encode())
    cells = [{key: f"{v:.6f}" if isinstance(v, float) else v for key, v in each.items()} for each in records]
    assert rows
    assert [{key: each[key] for key in rows[0]} for each in cells] == rows


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_read_documents(printed):
    found = monalign.read_documents(REPORT_PATHS, unit="sentence", topic="flood")
    assert found == json_lines(printed("segments", *REPORT_PATHS, "--unit", "sentence", "--topic", "flood"))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"method": "blend", "per_segment": 2},
        {"scope": "all", "min_words": 20, "threshold": 0.3, "top": 30},
    ],
)
def test_rank(documents, printed, options):
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    assert_same_table(monalign.rank(documents, **options), printed("candidates", REPORTS, *flags))


def test_align_with_labels_and_scores(documents, printed, tmp_path):
    ranked = pd.DataFrame(monalign.rank(documents, method="cosine", top=200))
    gold = pd.read_csv(GOLD, sep="\t")
    labels = ranked[::5].merge(gold, on=["a", "b"], how="left").fillna("not")
    assert {"similar", "not"} <= set(labels.label)
    labels[["a", "b", "label"]].to_csv(tmp_path / "labels.csv", index=False)
    ranked[["a", "b", "score"]].to_csv(tmp_path / "scores.csv", index=False)
    command = ["align", REPORTS, "--labels", tmp_path / "labels.csv", "--scores", tmp_path / "scores.csv"]
    command += ["--threshold", 0.3]

    links = monalign.align(documents, labels=labels, scores=ranked, threshold=0.3)
    assert {link["source"] for link in links} == {"model", "label"}
    assert_same_table(links, printed(*command))
    assert_same_table(links.ask(7), printed(*command, "--ask", 7))
    groups = json_lines(printed(*command, "--groups"))
    assert [{key: group[key] for key in groups[0]} for group in links.groups] == groups
    files = {"labels": tmp_path / "labels.csv", "scores": str(tmp_path / "scores.csv")}
    assert monalign.align(documents, **files, threshold=0.3) == links


@pytest.mark.parametrize("unit", ["paragraph", "sentence"])
def test_strings_are_cut_as_files_are(printed, unit):
    texts = {name.removesuffix(".txt"): text for name, text in reports(3).items()}
    links = [
        link | {end: f"{link[f'document_{end}']}:{link[end] + 1}" for end in "ab"}
        for link in monalign.align(texts, unit=unit)
    ]
    assert_same_table(links, printed("align", *REPORT_PATHS[:3], "--unit", unit))


def test_summarize(documents, printed):
    found = monalign.summarize(documents, words=80)
    assert monalign.summarize(pd.DataFrame(documents), words=80) == found
    (summary,) = json_lines(printed("summarize", REPORTS, "--words", 80, "--json"))
    assert [(each["text"], each["document"], each["date"], each["reported_by"]) for each in found] == [
        (each["text"], each["document"], each["date"], 1 + each["automatic_documents"])
        for section in summary["sections"]
        for each in section["sentences"]
    ]
    texts = {segment["id"]: segment["text"] for segment in documents}
    assert found
    assert all(each["text"] in texts[each["segment"]] for each in found)


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval"])
def test_agreement(printed, tmp_path, level):
    ana = list(pd.read_csv(GOLD, sep="\t").label)
    ana[::3] = ["not"] * len(ana[::3])
    ben = ["partial" if number % 7 == 0 else label for number, label in enumerate(ana)]
    votes = pd.DataFrame({"ana": ana, "ben": ben}).reset_index(names="item")
    votes = votes.melt("item", var_name="annotator", value_name="label")
    votes.to_csv(tmp_path / "votes.csv", index=False)

    found = monalign.agreement(votes, level=level)
    expected = json.loads(printed("agreement", tmp_path / "votes.csv", "--level", level, "--json"))
    assert 0 < found["alpha"] < 1
    for figure in ("alpha", "items", "kappa", "positive_agreement"):
        assert found[figure] == expected.get(figure)
    assert [found["kappa_low"], found["kappa_high"]] == expected.get("kappa_interval", [None, None])
