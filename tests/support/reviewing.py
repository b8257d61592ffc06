"""A review, done through the API."""

import itertools
import json
import uuid
from dataclasses import asdict, is_dataclass

from jobs.running import run_ready_jobs
from tests.support.judged import give, pair_of

_sequence = itertools.count(1)

QUESTIONS = [
    {
        "name": "Edits",
        "kind": "edits",
        "options": [{"name": "Swap", "sides": "both"}, {"name": "Cut", "sides": "source"}, "Other"],
    },
    {"name": "Tone", "kind": "choice", "options": ["Plain", "Formal", "Unsure"]},
    {"name": "Faults", "kind": "several", "options": ["Grammar", "Fact"]},
    {"name": "Meaning", "kind": "rating", "low": 1, "high": 5},
]
USUAL = {"edits": [], "tone": "plain", "faults": [], "meaning": 4}
TEXTS = {
    "old/storm.txt": [
        "The tempest 🌊 demolished the sea wall, and the harbour was closed.",
        "The mayor promised considerable funds.",
        "Nobody was injured.",
    ],
    "new/storm.txt": [
        "The storm 🌊 broke the sea wall.",
        "The harbour was closed.",
        "The mayor promised money.",
        "Nobody was hurt.",
    ],
    "old/fire.txt": ["A blaze consumed the mill.", "The cause remains undetermined."],
    "new/fire.txt": ["A fire burnt the mill.", "Nobody knows the cause."],
}
# By topic, the places of the linked segments. The first two make one group, so there are five.
LINKS = [("storm", 0, 0), ("storm", 0, 1), ("storm", 1, 2), ("storm", 2, 3), ("fire", 0, 0), ("fire", 1, 1)]


def upload(lead, texts=TEXTS):
    lead.upload({path: "\n\n".join(each) for path, each in texts.items()}, folders="sides", first_side="old")
    lead.project.refresh_from_db()


def ends(project, topic, *places):
    of_topic = project.segments.current().filter(document__topic__name=topic).order_by("start")
    return [
        of_topic.filter(document__side=side)[place]
        for side, place in zip(("old", "new"), places, strict=True)
    ]


def align(people, links=LINKS, label="similar"):
    """Gives the pairs' ids."""
    pairs = [pair_of(*ends(people[0].project, *link)) for link in links]
    for pair, person in itertools.product(pairs, people):
        give(person, pair, label)
    return pairs


def save_scheme(lead, questions=QUESTIONS, **fields):
    listed = [asdict(each) if is_dataclass(each) else each for each in questions]
    response = lead.call("api-schemes", questions=listed, **fields)
    lead.project.refresh_from_db()
    return response


def start(lead, **choice):
    response = lead.call("api-review", **choice)
    assert response.status_code == 202, response.text
    run_ready_jobs()
    return progress(lead)


def begin(lead, questions=QUESTIONS, **choice):
    assert save_scheme(lead, questions).status_code == 201
    return start(lead, **choice)


def progress(lead):
    return lead.get("api-review").json()["review"]["progress"]


def fetch(person, count=50, **fields):
    response = person.call("api-review-queue", count=count, **fields)
    assert response.status_code == 200, response.text
    return response.json()


def group_of(person, words):
    """The one in their batch whose source has these words."""
    (found,) = (each for each in fetch(person)["groups"] if words in each["a"]["text"])
    return found


def send(person, group, values, **fields):
    body = {"task": group["id"], "uuid": str(uuid.uuid4()), "sequence": next(_sequence), "values": values}
    return person.call("api-review-answers", **body | fields)


def answer(person, group, note="", **values):
    """Under the usual scheme, what is not given is as in `USUAL`."""
    response = send(person, group, USUAL | values if values.keys() <= USUAL.keys() else values, note=note)
    assert response.status_code == 201, response.text
    return response.json()


def answer_all(person, **values):
    groups = fetch(person)["groups"]
    for group in groups:
        answer(person, group, **values)
    return groups


def edit(group, label, a=None, b=None):
    """From the words that it covers in each text."""

    def span(end, words):
        return words and [(start := group[end]["text"].index(words)), start + len(words)]

    return {"label": label, "a": span("a", a), "b": span("b", b)}


def decide(person, group, kind="adjudicated", **values):
    return person.call("api-group-verdicts", task=group["id"], kind=kind, values=values)


def results(person, **query):
    return person.get("api-review-results", **query).json()["results"]


def figures(person):
    found = person.get("api-review-figures").json()
    return found | {"questions": {each["id"]: each for each in found["questions"]}}


def release(lead, name="1.0", **fields):
    response = lead.call("api-releases", name=name, **fields)
    assert response.status_code == 202, response.text
    run_ready_jobs()
    latest = lead.get("api-releases").json()["results"][0]
    assert latest["name"] == name
    return latest


def released_files(lead, made):
    return {
        each["name"]: lead.get("api-release-file", made["id"], each["id"]).getvalue()
        for each in made["files"]
    }


def records(content):
    return [json.loads(line) for line in content.splitlines()]


def code_of(response):
    return response.json()["error"]["code"]
