"""Real Celery workers over a real Redis."""

from datetime import timedelta

import numpy as np
import pytest
import redis
from django.utils import timezone

from aligner.candidates import Criteria, rank_topic
from annotation.candidates.ranking.arrays import load_topic
from annotation.candidates.ranking.filling import select_candidates
from annotation.candidates.ranking.pools import indexed_candidates
from annotation.candidates.ranking.scoring import start_ranking
from annotation.models import TopicCandidates
from jobs.control import enqueue
from jobs.models import Job, Process
from jobs.sweeping import move_jobs_on, reclaim_silent_jobs
from monalign.celery import send_job
from tests.aligner.corpus import random_topic
from tests.support.processes import Redis, Worker, wait_until
from tests.support.sample import reports

pytestmark = pytest.mark.postgres


@pytest.fixture
def broker(settings):
    with Redis() as server:
        settings.REDIS_URL, settings.JOB_SENDER = server.url, "monalign.celery.send_job"
        yield server


@pytest.fixture
def new_worker(job_environment, broker):
    return lambda: Worker(job_environment | {"REDIS_URL": broker.url})


def jobs_have_ended():
    return not Job.objects.active().exists()


def sweep_later():
    """What the sweeper does once the timeout has passed."""
    Job.objects.exclude(sent_at=None).update(sent_at=timezone.now() - timedelta(hours=1))
    move_jobs_on()


def test_a_ranking_of_many_topics_spreads_over_two_workers(project, lead, new_worker):
    files = {f"{topic}/{name}": text for topic in range(30) for name, text in reports(2).items()}
    lead.upload(files, folders="topics")
    with new_worker(), new_worker():
        ranking = start_ranking(project=project, method="svsm", scope="cross-document", min_words=0)
        wait_until(jobs_have_ended)
        select_candidates(project=project, count=30)
        wait_until(jobs_have_ended)
        alive = set(Process.objects.workers().values_list("name", flat=True))
    assert set(Job.objects.values_list("state", flat=True)) == {"done"}
    assert len(alive) == 2
    assert sorted(ranking.job.parts.values_list("worker", flat=True)) == sorted(alive)
    # The topics are copies, so the best 30 are each one's best.
    assert project.pairs.values("topic").distinct().count() == 30


def test_one_large_topic_is_shared_by_two_workers_and_gives_the_same_pairs(project, lead, new_worker):
    texts = [f"the {text}" for text in random_topic(0, 20_000, vocabulary=5000, longest=8).texts]
    lead.upload({f"{number}.txt": "\n\n".join(texts[number::40]) for number in range(40)})
    with new_worker(), new_worker():
        wait_until(lambda: Process.objects.workers().count() == 2)
        ranking = start_ranking(project=project, method="svsm", scope="cross-document", min_words=0)
        wait_until(jobs_have_ended, seconds=300)
    assert set(Job.objects.values_list("state", flat=True)) == {"done"}
    parts = ranking.job.parts.all()
    assert sorted(part.arguments["share"] for part in parts) == [[0, 2], [1, 2]]
    assert len({part.worker for part in parts}) == 2
    stored = TopicCandidates.objects.get()
    topic, ids = load_topic(project, stored.topic_id)
    found, expected = indexed_candidates(stored, topic, ids), rank_topic(topic, Criteria(per_segment=20))
    assert len(expected) > 200_000
    for column in ("a", "b", "score"):
        assert np.array_equal(getattr(found, column), getattr(expected, column))


def test_a_job_runs_once_whatever_happens_to_its_message(broker, new_worker, held_job):
    emptied = held_job("emptied")
    with redis.Redis.from_url(broker.url) as client:
        sweep_later()
        assert client.llen("celery") == 1, "copies pile up while no worker is alive"
        client.flushall()
    with new_worker():
        wait_until(Process.objects.workers().exists)
        assert emptied.row.state == "queued"
        sweep_later()
        emptied.wait_for_run()
        send_job(emptied.pk)
        assert emptied.finish() == ("done", 1, 1)

        running = held_job("running")
        running.wait_for_run()
        broker.kill()
        unsent = held_job("unsent")
        assert running.finish() == ("done", 1, 1)
        assert (unsent.row.state, unsent.row.sent_at) == ("queued", None)
        broker.start()
        move_jobs_on()
        assert unsent.finish() == ("done", 1, 1)

        outlasting = held_job("outlasting")
        outlasting.wait_for_run()
        broker.kill()
        broker.start()
        following = held_job("following")
        assert [outlasting.finish(), following.finish()] == [("done", 1, 1)] * 2


def test_a_job_that_kills_each_worker_fails_and_the_next_job_runs(new_worker, held_job):
    job = Job.objects.filter(pk=enqueue("crash", title="Crash").pk)
    with new_worker() as worker:
        for attempt in (1, 2, 3):
            wait_until(lambda attempt=attempt: worker.output.count("exited with 'signal 9") == attempt)
            job.update(heartbeat_at=timezone.now() - timedelta(hours=1))
            reclaim_silent_jobs()
            move_jobs_on()
        assert held_job().finish() == ("done", 1, 1)
    assert (job.get().state, job.get().attempts) == ("failed", 3)
    assert "The worker stopped while it ran this job" in job.get().error
