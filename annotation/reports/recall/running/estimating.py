"""The job that estimates how many alignments are left."""

from dataclasses import asdict
from datetime import datetime

import numpy as np
from django.utils.translation import gettext as _

from aligner.adaptive import Learner
from aligner.pool import Pool
from aligner.pools import Pairs, Pools
from aligner.running_estimate import RunningEstimate, estimate_left
from annotation.candidates.ranking.arrays import retired_ids
from annotation.candidates.ranking.pools import Numbering, pools_for_recall
from annotation.candidates.screened import screened_pairs
from annotation.core.submitted import submitted_documents
from annotation.models import PairQuerySet, Ranking
from annotation.reports.recall.check.offers import offers_for
from annotation.reports.recall.check.planning import telling_labels
from annotation.reports.recall.reach import Reach
from annotation.reports.recall.running.basis import Basis
from common.columns import columns, looked_up, pair_keys
from common.transactions import snapshot
from corpora.models import Project
from jobs.claims import Claim


def estimate_recall(claim: Claim, project_id: int, as_of: str) -> None:
    """From the pairs that were complete by `as_of`. It knows nothing of open votes."""
    until = datetime.fromisoformat(as_of)
    claim.report(0, _("Learning from the complete pairs"))
    with snapshot():
        ranking = Ranking.objects.filter(project=project_id).select_related("project").current()
        if ranking is None:
            return
        project = ranking.project
        results = project.pairs.filter(completed_at__lte=until)
        basis, (pools, numbering) = Basis.of(ranking, results), pools_for_recall(ranking)
        estimate = _estimate(ranking, pools, numbering, results)
        claim.report(0.7, _("Working out what a check would take"))
        offers = offers_for(project, pools, numbering, results, estimate.left if estimate else None)
    figures = {"basis": asdict(basis), "estimate": estimate and asdict(estimate)}
    with claim.publishing():
        latest = project.recall_estimates.create(as_of=until, figures=figures, offers=offers)
        project.recall_estimates.exclude(pk__in={latest.pk, *_still_shown(project)}).delete()


def _estimate(
    ranking: Ranking, pools: list[Pool], numbering: Numbering, results: PairQuerySet
) -> RunningEstimate | None:
    reach = Reach(ranking, ranking.scored_at)
    judged, aligned = (
        numbering.indexed(a[inside], b[inside])[0]
        for a, b in (columns(results, "a", "b"), columns(results.aligned(), "a", "b"))
        for inside in [reach.holds(a, b)]
    )
    learner = Learner(pools, screened=numbering.screened(screened_pairs(ranking.project)))
    closed = judged + numbering.touching(pools, retired_ids(ranking.project))
    closed += _compared_side_by_side(ranking.project, results, learner.pools, numbering)
    return estimate_left(learner.pools, learner.rank(telling_labels(numbering, results), closed), aligned)


def _compared_side_by_side(
    project: Project, results: PairQuerySet, pools: Pools, numbering: Numbering
) -> Pairs:
    submitted = np.array([each.key for each in submitted_documents(project, results)], np.int64)
    if not len(submitted):
        return Pairs.none()
    ids = np.concatenate([numbering.segment_ids(topic) for topic in range(len(pools.each))])
    documents = looked_up(ids, *columns(project.segments.all(), "pk", "document"))
    ours, theirs = (np.sort(ends, axis=0) for ends in ([documents[pools.a], documents[pools.b]], submitted.T))
    chosen = np.isin(pair_keys(*ours), pair_keys(*theirs))
    return pools.pairs(pools.a[chosen], pools.b[chosen])


def _still_shown(project: Project) -> set[int]:
    """Each person's newest. Those who judge may not see as far as the others."""
    newest_first = list(project.recall_estimates.order_by("-as_of", "-pk").values_list("pk", "as_of"))
    moments = project.annotators.exclude(results_seen_at=None).values_list("results_seen_at", flat=True)
    return {next((pk for pk, as_of in newest_first if seen and as_of <= seen), 0) for seen in moments}
