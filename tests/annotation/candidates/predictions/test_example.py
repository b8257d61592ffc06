"""The manual's script, taken from its page, and the commands around it."""

import json
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from monalign.cli import import_, main, predictions
from tests.support.processes import CHECKOUT


class MockModel(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.calls.append((self.path, self.headers["Authorization"], body["model"]))
        one, other = re.findall(r"town (\d)", body["messages"][0]["content"])
        answer = "<think>Town 7?</think>\n**90**" if one == other else "10"
        if (one, other) == ("1", "2") and self.server.wavers:
            answer = "Between 10 and 20."
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": answer}}]}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def mock():
    with ThreadingHTTPServer(("127.0.0.1", 0), MockModel) as server:
        server.calls, server.wavers = [], True
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def run(db, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for command in (import_, predictions):
        monkeypatch.setattr(command, "open_installation", lambda _: None)

    def run(line, status=0):
        assert main([*line.split(), "--project", "Storm"]) == status
        return capsys.readouterr()[status]

    return run


def score(mock, folder):
    (script,) = re.findall(
        r"```python\n(.*?)```", (CHECKOUT / "docs/reference/own-model.md").read_text("utf-8"), re.S
    )
    (folder / "score.py").write_text(script)
    address = f"http://127.0.0.1:{mock.server_port}/v1/"
    environment = {"OPENAI_BASE_URL": address, "OPENAI_MODEL": "tiny", "OPENAI_API_KEY": "made-up"}
    words = [sys.executable, "-S", "score.py", "pairs.jsonl", "scores.jsonl"]
    return subprocess.run(words, env=environment, capture_output=True, text=True, check=True).stderr


def test_the_example_scores_the_pairs_and_the_commands_use_them(
    documents, lead, ann, ben, mock, run, tmp_path
):
    lead.rank("overlap")
    run("predictions to-score --pairs both --per-segment 4 -o pairs.jsonl")
    assert "No score for x:1 and y:2" in score(mock, tmp_path)
    mock.wavers = False
    assert score(mock, tmp_path) == ""
    assert mock.calls == [("/v1/chat/completions", "Bearer made-up", "tiny")] * 17
    assert "scores of my-llm 16" in run("import predictions scores.jsonl --model my-llm")
    assert run("predictions list").splitlines()[1] == "my-llm\tscores\t16\t0.1\t0.9\t0.5\tTrue"
    assert run("predictions queue my-llm") == "Queued by my-llm: pairs 4.\n"
    pairs = ann.judge(["similar", "similar", "similar", "not"])
    for pair in ben.batch():
        ben.vote(pair, "not" if pair == pairs[3] else "similar")
    assert "precision  0.750" in run("predictions compare my-llm")
    assert run("predictions disagreements my-llm").splitlines()[1].split("\t")[2:5] == ["0.9", "not", "team"]
    run("predictions set my-llm --cutoff 0.95 --name strict")
    assert json.loads(run("predictions compare strict --json"))["team"]["figures"]["recall"] == 0
    assert "no model 'my-llm'. It has strict." in run("predictions remove my-llm", status=1)
    assert "predictions 16" in run("predictions remove strict")
