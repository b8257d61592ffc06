"""Bringing in a model's predictions, as a script does."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.candidates.predictions.arrays import by_topic
from annotation.models import OwnModel
from corpora.models import Segment
from jobs.running import run_ready_jobs


def two_reports(lead, paragraphs=4):
    """The segments x:1, x:2, … and y:1, y:2, …, and z:1 in another topic."""
    texts = {name: [f"Storm {name} hit town {n}." for n in range(1, paragraphs + 1)] for name in "xy"}
    lead.upload({f"{name}.txt": "\n\n".join(each) for name, each in texts.items()})
    lead.upload({"z.txt": "Elsewhere."}, topic="other")


def predict(lead, table, name="encoder.csv", **options):
    """Returns the reply once the job has run."""
    body = {"file": SimpleUploadedFile(name, table.encode()), "preview": "false"}
    started = lead.client.post(lead.url("api-prediction-tables"), body | {"options": json.dumps(options)})
    assert started.status_code == 202, started.text
    run_ready_jobs()
    return lead.get("api-prediction-table", started.json()["id"]).json()


def model_of(lead, table, **options):
    reply = predict(lead, table, **options)
    assert reply["state"] == "imported", reply["error"]
    return reply["report"]["own_model"]


def stored(model_id):
    """By the two segments' names."""
    names = dict(Segment.objects.values_list("pk", "name"))
    topics = by_topic(OwnModel.objects.get(pk=model_id))
    return {(names[a], names[b]): score for _topic, rows in topics for a, b, score in rows.tolist()}
