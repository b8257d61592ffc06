import random

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.candidates.imports.model_names import model_notices
from annotation.candidates.predictions.arrays import packed, unpacked
from annotation.candidates.predictions.feeding import aligner_inputs, aligner_scores
from annotation.candidates.ranking.arrays import CANDIDATE, load_topic
from annotation.models import Annotator, OpenedPredictions, OwnModel, Pair, Vote
from corpora.models import Document, Segment, Upload
from tests.support.own_models import model_of, predict, stored
from tests.support.transfer import bring_in, file_of, tables_of, take
from workspace.deletion import delete_documents

SCORES = "a,b,score\nx:1,y:1,0.9\ny:2,x:2,0.25\n"
EXPECTED = {("x:1", "y:1"): 0.9, ("x:2", "y:2"): 0.25}


@pytest.mark.parametrize("seed", range(20))
def test_any_scores_are_stored_exactly(seed):
    chance = random.Random(seed)
    ids = chance.sample(range(1, 2**31), 12)
    pairs = {
        tuple(sorted(chance.sample(ids, 2))): chance.gauss(0, 10 ** chance.randint(-30, 30)) for _ in ids
    }
    rows = [(*pair, score) for pair, score in pairs.items()]
    assert unpacked(packed(OwnModel(), 1, np.array(rows, CANDIDATE))).tolist() == sorted(rows)


def test_predictions_are_no_pairs_no_votes_and_no_annotator(documents, lead):
    model = model_of(lead, SCORES)
    assert stored(model) == EXPECTED
    assert (Pair.objects.count(), Vote.objects.count(), Annotator.objects.filter(user=None).count()) == (
        0,
        0,
        0,
    )
    listed = lead.get("api-own-models").json()["results"]
    assert [(each["name"], each["kind"], each["predictions"]) for each in listed] == [
        ("encoder", "scores", 2)
    ]
    assert lead.get("api-imports").json()["count"] == 0


def test_tables_as_people_save_them_give_the_same_scores(documents, lead):
    long = "The two passages say the same."
    tables = {
        "semicolons.csv": "Run of May\n\nA;B;Probability\nx:1;y:1;0,9\n\ny:2;x:2;0,25\nx:2;y:2;0,25\n",
        "lines.jsonl": '{"a": "x:1", "b": "y:1", "score": "90%"}\n{"a": "x:2", "b": "y:2", "score": 0.25}\n',
        "texts.tsv": "text_a\ttext_b\tlabel\nStorm x hit town 1.\tStorm y hit town 1.\t.9\n"
        "Storm x  hit town 2.\tStorm y hit town 2.\t.25\n",
        "reasons.csv": f"a,b,prompt,why,score\nx:1,y:1,{long},{long},0.9\nx:2,y:2,{long},{long},0.25\n",
    }
    for name, table in tables.items():
        assert stored(model_of(lead, table, name=name)) == EXPECTED, name
    assert Document.objects.count() == 3


def test_labels_are_read_as_gold_is_and_the_table_may_name_the_model(documents, lead):
    wide = "a,b,tiny-llm\nx:1,y:1,Yes\nx:2,y:2,partial\nx:3,y:3,NO\nx:4,y:4,maybe\n"
    model = model_of(lead, wide)
    assert stored(model) == {("x:1", "y:1"): 1, ("x:2", "y:2"): 1, ("x:3", "y:3"): 0}
    assert (OwnModel.objects.get().name, OwnModel.objects.get().kind) == ("tiny-llm", "labels")
    several = "a,b,model,label\nx:1,y:1,one,same\nx:1,y:1,two,other\n"
    assert "several models: one, two" in predict(lead, several)["error"]
    assert stored(model_of(lead, several, model="Two", labels={"other": "not"})) == {("x:1", "y:1"): 0}


def test_a_bad_table_is_refused_with_its_cause_and_changes_nothing(documents, lead):
    model = model_of(lead, SCORES)
    causes = {
        "a,b,score\nx:1,y:1,1\nx:1,y:9,1\n": "Line 3: The project has no segment named 'y:9'",
        "a,b,score\nx:1,y:1,1\nx:2,y:2,NaN\n": "Line 3: The score 'NaN' is not a finite number",
        "a,b,score\nx:1,y:1,1\nx:2,y:2,inf\n": "'inf' is not a finite number",
        "a,b,score\nx:1,y:1,1\ny:1,x:1,0\n": "different scores on line 2 and line 3",
        "a,b,score\nx:1,z:1,1\n": "different topics",
        "text_a,text_b,score\nNo such text here.,Storm y hit town 1.,1\n": "no two segments",
        "a,b\nx:1,y:1\n": "No column is called score or label",
        "a,b,label,score\nx:1,y:1,yes,0.9\nx:2,y:2,no,0.99\n": "may be the confidence in 'label'",
        "a,b,label\nx:1,y:1,yes\nx:2,y:2,no\n": "has scores, and this table has labels",
        "a,b,label\nx:1,y:1,yes\nx:2,y:2,zebra\n": "'zebra' is not known",
    }
    for table, cause in causes.items():
        assert cause in predict(lead, table)["error"]
    assert (stored(model), Segment.objects.count()) == (EXPECTED, 9)


def test_a_contradicted_pair_is_left_out_and_one_class_is_pointed_out(documents, lead):
    table = "a,b,label\nx:1,y:1,yes\nx:2,y:2,yes\nx:3,y:3,yes\ny:1,x:1,no\n"
    report = predict(lead, table, skip_bad_rows=True)["report"]
    assert stored(report["own_model"]) == {("x:2", "y:2"): 1, ("x:3", "y:3"): 1}
    assert "one class only" in report["notices"][-1]


def test_a_table_adds_to_a_model_or_replaces_it_and_the_model_can_go(documents, lead):
    model = model_of(lead, SCORES)
    report = predict(lead, "a,b,score\nx:1,y:1,7\nx:3,y:3,-2\n", model="ENCODER")["report"]
    assert (report["own_model"], report["replaced_predictions"]) == (model, 1)
    assert stored(model) == EXPECTED | {("x:1", "y:1"): 7, ("x:3", "y:3"): -2}
    assert lead.get("api-own-model", model).json()["aligns_from"] == 2.5
    lead.submit("change-own-model", model, name="encoder", cutoff=3)
    assert model_of(lead, "a,b,label\nx:4,y:4,1\nx:1,y:4,0\n", replace=True) == model
    assert stored(model) == {("x:4", "y:4"): 1, ("x:1", "y:4"): 0}
    assert lead.get("api-own-model", model).json()["aligns_from"] == 0.5
    assert "are removed" in lead.submit("remove-own-model", model)
    assert not OwnModel.objects.exists()


def test_the_aligner_gets_them_by_index_until_it_is_told_not_to(documents, project, lead):
    model, topic_id = model_of(lead, SCORES), Segment.objects.get(name="x:1").document.topic_id
    Segment.objects.filter(name="x:1").update(retired=True)
    topic, ids = load_topic(project, topic_id)
    scores = aligner_scores(topic_id, ids)["encoder"]
    found = [
        (topic.texts[a], topic.texts[b], s) for a, b, s in zip(scores.a, scores.b, scores.score, strict=True)
    ]
    assert (found, aligner_inputs(project.pk)) == (
        [("Storm x hit town 2.", "Storm y hit town 2.", 0.25)],
        ["encoder"],
    )
    lead.client.patch(lead.url("api-own-model", model), {"feeds_aligner": False}, "application/json")
    assert (aligner_scores(topic_id, ids), aligner_inputs(project.pk)) == ({}, [])


def test_the_preview_of_votes_leads_to_predictions(documents, lead):
    table = SimpleUploadedFile("votes.csv", b"a,b,annotator,label\nx:1,y:1,GPT-4o,yes\nx:2,y:2,GPT-4o,no\n")
    assert "GPT-4o sounds like a model" in lead.submit("imports", kind="votes", file=table)
    upload = Upload.objects.latest("pk").pk
    assert "a new model, <strong><bdi>GPT-4o" in lead.submit("as-predictions", upload)
    assert "GPT-4o</bdi></a>" in lead.submit("confirm-upload", upload)
    assert (stored(OwnModel.objects.get().pk), Vote.objects.count()) == (
        {("x:1", "y:1"): 1, ("x:2", "y:2"): 0},
        0,
    )


def test_people_are_not_taken_for_models():
    assert not model_notices(["Bert", "Claude", "Gemma Hallman", "Roberta", "Philip", "annotator 3"])
    assert all(model_notices([name]) for name in ("gpt4", "Claude 3.5", "my_llm", "bert-base", "Llama-3-8B"))


def test_a_project_file_carries_them_past_a_deleted_document(documents, project, lead):
    lead.upload({"w.txt": "A third report."})
    model_of(lead, SCORES + "w:1,x:1,0.5\n")
    delete_documents(project=project, documents=project.documents.filter(name="w"), judgments=0)
    assert "never asked a check's pairs" in lead.page("project-file")
    content = take(lead)
    assert OpenedPredictions.objects.filter(annotator__user=lead.user).count() == 2
    bring_in(lead, content)
    assert stored(lead.project.own_models.get().pk) == EXPECTED
    tables = tables_of(content)
    tables["annotation.OwnPredictions"][0]["count"] += 1
    assert "predictions can&#x27;t be read" in bring_in(lead, file_of({k: v for k, v in tables.items() if v}))
