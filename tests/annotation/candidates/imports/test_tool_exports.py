"""The same votes, as Label Studio and doccano write them."""

import csv
import io
import json
import random
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import Pair, Verdict, Vote
from corpora.models import Segment
from jobs.running import run_ready_jobs
from monalign.cli import main

_chance = random.Random(4)
TEXTS = {n: (f"The ferry left at {n}, in fog.", f"At {n} the boat set out.") for n in range(1, 9)}
VOTES = [(n, who, _chance.choice(["Similar", "Not similar"])) for n in TEXTS for who in ("7", "12")][:-1]


def as_csv(rows, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(name for row in rows for name in row)), **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def as_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def data(n):
    return {"first": TEXTS[n][0], "second": TEXTS[n][1], "genre": "news"}


def annotation(number, who, label, **more):
    result = [{"from_name": "similarity", "type": "choices", "value": {"choices": [label]}}]
    return {"id": number, "completed_by": int(who), "result": result, "was_cancelled": False} | more


def tasks():
    made = {n: {"id": n, "data": data(n), "annotations": [], "predictions": []} for n in TEXTS}
    for number, (n, who, label) in enumerate(VOTES, 9):
        made[n]["annotations"].append(annotation(number, who, label))
    made[1]["annotations"].append(annotation(2, "7", "Not sure"))
    made[8]["annotations"].append(annotation(99, "12", "Similar", was_cancelled=True))
    return list(made.values())


def flat():
    return [
        data(n)
        | {"id": n, "similarity": label, "annotator": int(who), "annotation_id": number, "lead_time": 2.5}
        for number, (n, who, label) in enumerate(VOTES)
    ]


def doccano(extension, write, as_label=lambda labels: labels):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for member in ("admin", "7", "12"):
            rows = [
                {
                    "id": n,
                    "text": "\n".join(TEXTS[n]),
                    "label": as_label([label for *vote, label in VOTES if vote == [n, member]]),
                    "Comments": as_label([]),
                }
                for n in TEXTS
            ]
            archive.writestr(f"{member}.{extension}", write(rows))
    return packed.getvalue()


EXPORTS = {
    "full.json": json.dumps(tasks()).encode(),
    "min.json": json.dumps(flat()).encode(),
    "flat.csv": as_csv(flat(), quoting=csv.QUOTE_NONNUMERIC).encode(),
    "retyped.csv": as_csv([{k.upper(): v for k, v in row.items()} for row in flat()], delimiter=";").encode(),
    "jsonl.zip": doccano("jsonl", as_lines),
    "csv.zip": doccano("csv", as_csv, "#".join),
}


@pytest.fixture
def agreement(tmp_path, capsys):
    def run(name, content, *options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        status = main(["agreement", str(tmp_path / name), "--json", *options])
        output, error = capsys.readouterr()
        return error if status else json.loads(output)

    return run


@pytest.fixture
def plain(agreement):
    return agreement("plain.csv", "item,annotator,label\n" + "".join("{},{},{}\n".format(*v) for v in VOTES))


def bring(lead, kind, name, content):
    body = {"kind": kind, "file": SimpleUploadedFile(name, content), "preview": "false"}
    started = lead.client.post(lead.url("api-imports"), body)
    run_ready_jobs()
    return lead.get("api-import", started.json()["id"]).json()


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_the_agreement_of_the_plain_table(agreement, plain, name):
    assert agreement(name, EXPORTS[name]) == plain
    assert (plain["items"], plain["waiting"]) == (7, 1)


@pytest.mark.parametrize("name", ["full.json", "flat.csv", "jsonl.zip"])
def test_an_export_is_imported_as_votes(project, lead, name):
    assert bring(lead, "votes", name, EXPORTS[name])["state"] == "imported"
    stored = Vote.objects.values_list("pair__a__text", "pair__b__text", "author__name", "label")
    ours = {"Similar": "similar", "Not similar": "not"}
    assert set(stored) == {(*TEXTS[n], f"{who} (imported)", ours[label]) for n, who, label in VOTES}


def test_early_doccanos_numbers_are_no_labels_of_ours(agreement, plain):
    ids = {"Not similar": 1, "Similar": 2}
    rows = [
        {"id": n, "text": " ||| ".join(texts), "meta": {}}
        | {"annotations": [{"label": ids[label], "user": int(who)} for m, who, label in VOTES if m == n]}
        for n, texts in TEXTS.items()
    ]
    found = agreement("file.json1", as_lines(rows), "--positive", "label 2")
    assert (found["labels"], found["table"]) == (["label 2", "label 1"], plain["table"])


def test_gold_takes_the_ground_truth_of_a_single_task(project, lead):
    given = [annotation(1, "7", "Not similar", ground_truth=True), annotation(2, "12", "Similar")]
    bring(lead, "gold", "1.json", json.dumps({"id": 1, "data": data(1), "annotations": given}).encode())
    assert Verdict.objects.get().label == "not"


def test_tasks_are_pairs_or_documents_but_no_gold(project, lead):
    bare = json.dumps([{"data": data(n)} for n in TEXTS]).encode()
    assert "no annotations" in bring(lead, "gold", "tasks.json", bare)["error"]
    assert bring(lead, "pairs", "flat.csv", EXPORTS["flat.csv"])["state"] == "imported"
    assert bring(lead, "pairs", "tasks.json", bare)["report"]["known_pairs"] == Pair.objects.count() == 8
    lead.upload(
        {"one.json": json.dumps([{"id": 5, "data": {"text": "Fog lay on the bay."}, "annotations": []}])}
    )
    assert Segment.objects.get(name="5:1").text == "Fog lay on the bay."


def test_what_is_no_vote_is_refused_by_its_cause(agreement):
    row = {"id": 1, "text": "Fog lay on the bay.", "label": ["yes"], "Comments": []}
    assert "only as gold" in agreement("all.jsonl", as_lines([row]))
    assert "marks spans" in agreement("ana.jsonl", as_lines([row | {"label": [[0, 3, "WEATHER"]]}]))
    two_questions = json.dumps(
        [each | {"fluent": "yes" if each["annotator"] == 7 else "no"} for each in flat()]
    )
    assert "may be in similarity, fluent" in agreement("min.json", two_questions)
    assert agreement("min.json", two_questions, "--column", "label=fluent")["labels"] == ["yes", "no"]
