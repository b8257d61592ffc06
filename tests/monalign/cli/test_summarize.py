import json
import os
import subprocess
import sys

import pytest

from monalign.cli import main
from tests.summarizer.methods.stories import CHESS, COMET, FLOOD


@pytest.fixture
def folder(tmp_path):
    for day, text in enumerate(FLOOD, 1):
        (tmp_path / f"2021-03-0{day}_flood.txt").write_text(text)
    return str(tmp_path)


def topics_file(tmp_path, **topics):
    rows = [
        {
            "topic": topic,
            "documents": [{"id": f"d{number}", "text": text} for number, text in enumerate(texts)],
        }
        for topic, texts in topics.items()
    ]
    path = tmp_path / "topics.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)))
    return str(path)


@pytest.mark.parametrize("method", ["coverage", "igr-mmr", "lead"])
@pytest.mark.parametrize(
    ("options", "budget"),
    [([], 100), (["--words", "20"], 20), (["--characters", "150"], 150), (["--share", "50%"], 44)],
)
def test_json_has_sections_within_the_length(folder, capsys, method, options, budget):
    assert main(["summarize", folder, "--json", "--method", method, *options]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["topic"], result["budget"], result["settings"]["method"]) == ("default", budget, method)
    sentence = result["sections"][0]["sentences"][0]
    assert sentence["document"] == f"{sentence['date']}_flood"
    assert sentence["text"] in FLOOD[int(sentence["date"][-1]) - 1]


def test_markdown_goes_to_a_file(folder, tmp_path, capsys):
    assert main(["summarize", folder, "--markdown", "-o", str(tmp_path / "summary.md")]) == 0
    assert (tmp_path / "summary.md").read_text().startswith("## river, Arle, Marbeck")
    assert capsys.readouterr().out == ""


def test_support_is_written_only_when_asked_for(folder, capsys):
    for options, times in (([], 0), (["--support"], 1), (["--support", "--markdown"], 1)):
        assert main(["summarize", folder, "--words", "16", *options]) == 0
        assert capsys.readouterr().out.count(" of 3 documents. Automatic: ") == times


def test_the_papers_parameters_can_be_set(folder, capsys):
    options = ["--method", "igr-mmr", "--alpha", "0.6", "--lambda", "0.7", "--link-threshold", "0"]
    assert main(["summarize", folder, "--json", *options]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["settings"]["alpha"], result["lambda_used"], len(result["sections"])) == (0.6, 0.7, 1)


def test_one_bad_topic_is_reported_and_the_rest_go_on(tmp_path, capsys):
    assert main(["summarize", topics_file(tmp_path, void=["It is."], chess=CHESS), "--json"]) == 0
    output = capsys.readouterr()
    assert [len(json.loads(line)["sections"]) for line in output.out.splitlines()] == [0, 1]
    assert "'void': There is nothing to summarise: the text has only stop words." in output.err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--words", "3"], "No sentence fits"),
        (["--words", "0"], "whole number"),
        (["--share", "10"], "at most 1"),
    ],
)
def test_a_mistake_gets_one_line(folder, capsys, options, cause):
    assert main(["summarize", folder, *options]) == 1
    output = capsys.readouterr()
    [line] = output.err.splitlines()
    assert cause in line
    assert output.out == ""


@pytest.mark.system
def test_another_process_gives_the_same_summary(tmp_path):
    command = [
        sys.executable,
        "-m",
        "monalign",
        "summarize",
        topics_file(tmp_path, mixed=FLOOD + CHESS + COMET),
    ]
    first, second = (
        subprocess.check_output([*command, "--json"], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first == second
    assert len(json.loads(first)["sections"]) == 3
