"""The summary job: one summary, or one for each topic, with the project's other documents as background."""

import logging
import math
from collections import defaultdict
from collections.abc import Callable, Sequence

from django.conf import settings
from django.db import Error as DatabaseError
from django.utils.translation import gettext as _

from common.errors import InputError
from common.transactions import batches
from corpora.documents import SourceDocument
from corpora.models import Document, Topic
from corpora.search import search_documents
from jobs.claims import Claim, ClaimLost
from summarizer.briefings import save_beside_briefing
from summarizer.editing import inherit_edits
from summarizer.loading import background_of, load_documents
from summarizer.methods.background import Background
from summarizer.methods.pipeline import summarize
from summarizer.models import Source, StoredSummary, SummaryJob

logger = logging.getLogger(__name__)

MIN_TOPICS_IN_A_PART = 25
# Every part counts the whole project's words again, so there are few.
_MAX_PARTS = 8
# The share of the progress bar that counting the background takes.
_COUNTED = 0.3


def run_summary_job(claim: Claim, summary_job_id: int) -> None:
    summary_job = SummaryJob.objects.select_related("project").get(pk=summary_job_id)
    if summary_job.is_for_every_topic:
        _run_every_topic(claim, summary_job)
    else:
        _run_one(claim, summary_job)


def _run_one(claim: Claim, summary_job: SummaryJob) -> None:
    claim.report(0, _("Finding the documents"))
    topic_of = dict(Document.objects.of(summary_job.project).values_list("pk", "topic"))
    everything = set(topic_of)
    chosen = everything.intersection(_chosen_ids(summary_job))
    if not chosen:
        raise InputError(_("There is nothing to summarise: the documents have been deleted."))
    rest, background = everything - chosen, None
    if rest:
        counting = claim.reporter(0, _COUNTED, _("Counting the other documents' words"))
        background = background_of(summary_job.project, rest, counting, {topic_of[pk] for pk in chosen})
    stored = StoredSummary(summary_job=summary_job, topic=summary_job.topic, title=summary_job.title)
    progress = claim.reporter(_COUNTED if background else 0, 1, _("Choosing sentences"))
    _write(stored, load_documents(list(chosen)), background, progress)
    with claim.publishing():
        save_beside_briefing(stored)


def _chosen_ids(summary_job: SummaryJob) -> list[int]:
    if summary_job.source == Source.SEARCH:
        return search_documents(summary_job.project, summary_job.query)
    if summary_job.source == Source.TOPIC:
        return list(Document.objects.filter(topic=summary_job.topic).values_list("pk", flat=True))
    return summary_job.document_ids


def _run_every_topic(claim: Claim, summary_job: SummaryJob) -> None:
    """Each topic's result is kept as it comes, so a job that is run again does only what is missing."""
    was_split = claim.job.parts.exists()
    if not was_split:
        with claim.holding():
            summary_job.summaries.exclude(error="").delete()
    topics = Topic.objects.published().filter(project=summary_job.project).order_by("pk")
    topic_ids = list(topics.exclude(summaries__summary_job=summary_job).values_list("pk", flat=True))
    if settings.JOB_SENDER and not was_split and len(topic_ids) > MIN_TOPICS_IN_A_PART:
        claim.report(0, _("Summarising the topics"))
        parts = batches(topic_ids, max(MIN_TOPICS_IN_A_PART, math.ceil(len(topic_ids) / _MAX_PARTS)))
        claim.split(
            "summarize-topics", [{"summary_job_id": summary_job.pk, "topic_ids": part} for part in parts]
        )
        return
    run_topics(claim, summary_job.pk, topic_ids)
    if not summary_job.summaries.written().exists():
        cause = summary_job.summaries.order_by("pk").values_list("error", flat=True).first()
        raise InputError(_("No topic has a summary. %s") % (cause or _("The documents have been deleted.")))


def run_topics(claim: Claim, summary_job_id: int, topic_ids: Sequence[int]) -> None:
    summary_job = SummaryJob.objects.select_related("project").get(pk=summary_job_id)
    done = set(summary_job.summaries.values_list("topic", flat=True))
    members = defaultdict(list)
    for topic_id, pk in Document.objects.of(summary_job.project).values_list("topic", "pk"):
        members[topic_id].append(pk)
    left = [topic_id for topic_id in topic_ids if topic_id not in done and topic_id in members]
    whole = None
    if left and len(members) > 1:
        counting = claim.reporter(0, _COUNTED, _("Counting the project's words"))
        whole = background_of(summary_job.project, [pk for ids in members.values() for pk in ids], counting)
    names = dict(summary_job.project.topics.values_list("pk", "name"))
    for number, topic_id in enumerate(left):
        start, end = (_COUNTED + (1 - _COUNTED) * place / len(left) for place in (number, number + 1))
        progress = claim.reporter(start, end, _("Summarising “%s”") % names[topic_id])
        stored = StoredSummary(summary_job=summary_job, topic_id=topic_id, title=names[topic_id])
        _write_or_explain(stored, load_documents(members[topic_id]), whole, progress)
        with claim.holding():
            save_beside_briefing(stored)


def _write_or_explain(
    stored: StoredSummary,
    documents: dict[int, SourceDocument],
    whole: Background | None,
    progress: Callable[[float], None],
) -> None:
    try:
        _write(stored, documents, whole.without(documents.values()) if whole else None, progress)
    except (ClaimLost, DatabaseError):
        raise
    except InputError as error:
        stored.error = str(error)
    except Exception as error:
        logger.exception("The summary of topic %s failed", stored.topic_id)
        stored.error = _("Unexpected error (%s). The server's log has the details.") % type(error).__name__


def _write(
    stored: StoredSummary,
    documents: dict[int, SourceDocument],
    background: Background | None,
    progress: Callable[[float], None],
) -> None:
    stored.document_count = len(documents)
    stored.keep(summarize(list(documents.values()), stored.summary_job.settings, background, progress))
    stored.document_ids = list(documents)
    inherit_edits(stored)
