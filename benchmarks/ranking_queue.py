"""Pairs to 80% and 93% recall for two scripted annotators on the real API and queue, beside `evaluate`."""

import io
import os
import tempfile
import uuid
from typing import Any
from unittest import mock

import django
from django.core.management import call_command
from django.test import Client

from aligner.candidates import Criteria
from aligner.evaluation import Evaluation, evaluate
from aligner.weights import Weights
from benchmarks.fit_weights import left_out_weights
from benchmarks.gold_sets import GoldSet, data_parser, gold_sets

LEVELS = (80, 93)
# As the judging screen does: it holds 20 pairs, and fetches more after 8.
HAND, TURN = 20, 8


def _ranked_project(gold_set: GoldSet, pairs: int) -> tuple[str, list[Client]]:
    from accounts.models import User
    from annotation.candidates.ranking.filling import select_candidates
    from annotation.candidates.ranking.scoring import start_ranking
    from corpora.projects import create_project
    from corpora.uploads.lifecycle import start_upload
    from jobs.running import run_ready_jobs

    users = [User.objects.create_user(f"{gold_set.name}-{number}") for number in (1, 2)]
    project = create_project(lead=users[0], name=gold_set.name, language=gold_set.language)
    project.members.create(user=users[1], role="annotator")
    content = io.BytesIO((gold_set.folder / "segments.jsonl").read_bytes())
    start_upload(project=project, files=[("segments.jsonl", content)])
    start_ranking(project=project, method="adaptive", scope="cross-document", min_words=0)
    run_ready_jobs()
    select_candidates(project=project, count=pairs)
    run_ready_jobs()
    clients = [Client(headers={"host": "localhost"}) for _ in users]
    for client, user in zip(clients, users, strict=True):
        client.force_login(user)
    return f"/api/v1/projects/{project.pk}/", clients


def _through_the_queue(gold_set: GoldSet, expected: Evaluation) -> list[int]:
    """For each gold pair found, how many pairs had been asked."""
    from jobs.running import run_ready_jobs

    def named(triples: list[Any]) -> set[frozenset[str]]:
        return {
            frozenset(gold_set.topics[topic].segment_names[end] for end in ends) for topic, *ends in triples
        }

    aligned, unsure = named(gold_set.gold.aligned), named(gold_set.gold.unsure)
    api, clients = _ranked_project(gold_set, 3 * (expected.pairs_to_recall(LEVELS[-1]) or expected.pairs))
    asked: dict[frozenset[str], int] = {}
    while len(aligned & asked.keys()) < LEVELS[-1] / 100 * len(aligned):
        for client in clients:
            pairs = client.post(f"{api}queue/", {"count": HAND}, "application/json").json()["pairs"]
            if not pairs:
                return sorted(asked[names] for names in aligned & asked.keys())
            run_ready_jobs()
            for pair in pairs[:TURN]:
                names = frozenset((pair["a"]["name"], pair["b"]["name"]))
                label = "similar" if names in aligned else "unsure" if names in unsure else "not"
                vote = {"pair": pair["id"], "label": label, "uuid": uuid.uuid4(), "sequence": 1}
                assert client.post(f"{api}votes/", vote, "application/json").status_code == 201
                if names not in unsure:
                    asked.setdefault(names, len(asked) + 1)
    return sorted(asked[names] for names in aligned & asked.keys())


def _compare(gold_set: GoldSet, weights: Weights) -> None:
    expected, _ = evaluate(gold_set.topics, gold_set.gold, Criteria("adaptive"), weights=weights)
    with (
        mock.patch("aligner.adaptive.default_weights", lambda: weights),
        mock.patch("aligner.candidates.default_weights", lambda: weights),
    ):
        found_at = _through_the_queue(gold_set, expected)
    real = Evaluation("adaptive", expected.pairs, expected.positives, found_at, [])  # type: ignore[arg-type]
    figures = [" / ".join(str(each.pairs_to_recall(level)) for level in LEVELS) for each in (expected, real)]
    print(f"{gold_set.name}: evaluate {figures[0]}; through the queue {figures[1]}", flush=True)


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--sets", nargs="+", metavar="NAME", help="default: all")
    arguments = parser.parse_args()
    sets = gold_sets(arguments.data)
    weights = left_out_weights(sets)
    with tempfile.TemporaryDirectory() as folder:
        settings = {"DJANGO_SETTINGS_MODULE": "monalign.settings", "DATABASE_URL": "", "REDIS_URL": ""}
        os.environ.update(settings, MONALIGN_DATA_DIR=folder)
        django.setup()
        call_command("migrate", verbosity=0)
        for gold_set in sets:
            if gold_set.name in (arguments.sets or [gold_set.name]):
                _compare(gold_set, weights[gold_set.name])


if __name__ == "__main__":
    main()
