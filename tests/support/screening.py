"""Screening as the screen does it."""

import itertools
import uuid

from annotation.screening.phases import start_screening
from jobs.running import run_ready_jobs
from tests.support.sample import gold

_sequence = itertools.count(1)
GOLD = gold()


def is_gold(*names):
    return names in GOLD or names[::-1] in GOLD


def in_gold(passage, candidate):
    return is_gold(passage["name"], candidate["name"])


def judge_all(*people):
    for person in people:
        while pairs := person.reserve()["pairs"]:
            person.vote_on_many(
                {pair["id"]: "similar" if in_gold(pair["a"], pair["b"]) else "not" for pair in pairs}
            )


def screening_of(project, **options):
    screening = start_screening(project=project, **options)
    run_ready_jobs()
    screening.refresh_from_db()
    assert screening.listed_at, screening.job.error
    return screening


def held_tasks(person, count=50):
    response = person.call("api-screen", count=count)
    assert response.status_code == 200, response.text
    return response.json()["tasks"]


def send_answer(person, task, kept, **fields):
    body = {"task": task["id"], "kept": kept, "uuid": str(uuid.uuid4()), "sequence": next(_sequence)}
    return person.call("api-answers", **body | fields)


def answer(person, task, kept, **fields):
    response = send_answer(person, task, kept, **fields)
    assert response.status_code == 201, response.text
    return response.json()


def screen_all(person, keeps=lambda passage, candidate: False, **fields):
    """Answers every task that they get, and returns those."""
    done = []
    while tasks := held_tasks(person):
        for task in tasks:
            kept = [each["segment"] for each in task["candidates"] if keeps(task["passage"], each)]
            answer(person, task, kept, **fields)
        done += tasks
    return done


def pairs_in(tasks):
    """Each pair as often as it is listed, by its segments' ids."""
    return [
        tuple(sorted([task["passage"]["segment"], each["segment"]]))
        for task in tasks
        for each in task["candidates"]
    ]
