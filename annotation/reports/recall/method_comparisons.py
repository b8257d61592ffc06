"""`monalign evaluate` in the browser, with the project's settled alignments as the gold."""

from dataclasses import asdict
from typing import Any

import numpy as np
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from aligner.candidates import Criteria
from aligner.evaluation import Evaluation, ThresholdRow, evaluate
from aligner.gold import Gold, GoldPair
from aligner.selection import Progress
from annotation.candidates.ranking.arrays import load_topic
from annotation.candidates.ranking.pools import Numbering
from annotation.core.results import open_results
from annotation.models import PairQuerySet, Pilot, SettledBy
from common.errors import Refused
from corpora.models import Member, Project
from jobs.claims import Claim
from jobs.control import enqueue
from jobs.models import State

# Not adaptive: simulating it would take every pair that nobody judged for a negative.
COMPARED = ("svsm", "cosine", "overlap", "blend")


@transaction.atomic
def start_comparison(*, member: Member) -> Pilot:
    project, now = member.project, timezone.now()
    if not gold_among(open_results(member)).exists():
        raise Refused(_("There is no settled alignment yet to measure the methods against."), "no_alignments")
    comparison = project.pilots.create(created_at=now)
    title = _("Compare the ranking methods")
    comparison.job = enqueue("pilot", title=title, subject=project.job_subject, pilot_id=comparison.pk)
    comparison.save(update_fields=["job"])
    return comparison


def compare_methods(claim: Claim, pilot_id: int) -> None:
    comparison = Pilot.objects.select_related("project").get(pk=pilot_id)
    project = comparison.project
    judged = project.pairs.filter(completed_at__lte=comparison.created_at)
    topic_ids = sorted(set(judged.exclude(settled_by=SettledBy.IDENTICAL).values_list("topic", flat=True)))
    found = evaluate_methods(
        project, judged, topic_ids, progress=claim.reporter(0, 1, _("Ranking the pairs"))
    )
    comparison.evaluations = [asdict(each) | {"found_at": each.found_at.tolist()} for each in found]
    with claim.publishing():
        comparison.save(update_fields=["evaluations"])
        project.pilots.filter(pk__lt=comparison.pk, job__state=State.DONE).delete()


def evaluate_methods(
    project: Project,
    judged: PairQuerySet,
    topic_ids: list[int],
    *,
    undecided: PairQuerySet | None = None,
    progress: Progress = lambda _share: None,
) -> list[Evaluation]:
    """Disputed, identical and `undecided` pairs are left out. Any other that is not aligned is a negative."""
    loaded = [load_topic(project, topic_id) for topic_id in topic_ids]
    numbering = Numbering(topic_ids, [segment_ids for _topic, segment_ids in loaded])
    left_out = _triples(numbering, judged.disputed() | judged.filter(settled_by=SettledBy.IDENTICAL))
    if undecided is not None:
        left_out += _triples(numbering, undecided)
    gold, topics = Gold(_triples(numbering, gold_among(judged)), left_out), [topic for topic, _ids in loaded]

    def evaluated(place: int, method: str) -> Evaluation:
        criteria = Criteria(method, project.scope, project.min_words)
        return evaluate(topics, gold, criteria, lambda share: progress((place + share) / len(COMPARED)))[0]

    return [evaluated(place, method) for place, method in enumerate(COMPARED)]


def evaluations_of(comparison: Pilot) -> list[Evaluation]:
    return [_evaluation(**stored) for stored in comparison.evaluations]


def _evaluation(*, found_at: list[int], thresholds: list[dict[str, Any]], **rest: Any) -> Evaluation:
    return Evaluation(
        found_at=np.array(found_at, int), thresholds=[ThresholdRow(**row) for row in thresholds], **rest
    )


def gold_among(pairs: PairQuerySet) -> PairQuerySet:
    return pairs.aligned().exclude(settled_by=SettledBy.IDENTICAL)


def _triples(numbering: Numbering, pairs: PairQuerySet) -> list[GoldPair]:
    found = numbering.pairs(pairs.values_list("a", "b"))
    return list(zip(found.topic.tolist(), found.a.tolist(), found.b.tolist(), strict=True))
