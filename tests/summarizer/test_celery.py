import pytest

from jobs.models import Job
from summarizer.starting import start_summary
from tests.summarizer.methods.stories import FLOOD
from tests.support.processes import Redis, Worker, wait_until

pytestmark = pytest.mark.postgres


def test_every_topic_is_summarised_in_parts_by_a_real_worker(database_environment, project, lead, settings):
    lead.upload({f"{topic}/report.txt": FLOOD[topic % 3] for topic in range(30)}, folders="topics")
    with Redis() as broker, Worker({**database_environment, "REDIS_URL": broker.url}):
        settings.REDIS_URL, settings.JOB_SENDER = broker.url, "monalign.celery.send_job"
        started = start_summary(project=project, user=lead.user, source="every-topic")
        wait_until(lambda: not Job.objects.active().exists())
    assert set(Job.objects.values_list("state", flat=True)) == {"done"}
    assert (started.job.parts.count(), started.summaries.written().count()) == (2, 30)
