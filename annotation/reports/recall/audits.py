"""Starting an audit: its cost is stated first, and its sample is mixed unmarked into the queue."""

import secrets
from dataclasses import asdict, dataclass

import numpy as np
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from aligner.adaptive import rank_unasked
from aligner.audit import best_possible_bound, draw_audit, plan_audit
from aligner.pool import Pool
from aligner.pools import Pairs, Pools
from annotation.candidates.ranking.arrays import candidates_by_topic
from annotation.candidates.ranking.pools import Numbering, load_pools
from annotation.core.mixing import mix_in
from annotation.core.pairs import check_room
from annotation.models import Audit, AuditPair, Origin, PairQuerySet, Ranking
from annotation.reports.recall.estimates import latest_audit
from annotation.reports.recall.reach import Reach, ranking_to_check
from common.errors import Refused
from common.transactions import batches, snapshot
from corpora.models import Project
from corpora.projects import enqueue_in_turn, lock_project
from jobs.claims import Claim
from jobs.models import JobQuerySet

MAX_AUDIT_PAIRS = 20_000
# Those whose cost is stated unasked.
AUDIT_SIZES = [100, 200, 400, 1000, 2500]


@dataclass(frozen=True)
class Cost:
    pairs: int
    seconds: float
    # The recall that it would show by finding nothing.
    best_bound: float | None


def costs_of(
    ranking: Ranking, results: PairQuerySet, sizes: list[int], seconds_per_pair: float
) -> list[Cost]:
    """Empty where every pair has been judged, or only a sample of the topics is ranked."""
    if ranking.topics_left_out:
        return []
    reach = Reach(ranking, ranking.scored_at)
    left = max(ranking.pairs_in_scope - reach.count(results), 0)
    outside = min(ranking.pairs_in_scope - ranking.candidates, left)
    found = reach.count(results.aligned())
    return [
        Cost(
            size,
            size * seconds_per_pair,
            best_possible_bound(plan_audit(left - outside, outside, size), found),
        )
        for size in sorted({min(size, left) for size in sizes} - {0})
    ]


@transaction.atomic
def start_audit(*, project: Project, size: int, seed: int | None = None) -> Audit:
    lock_project(project.pk)
    ranking = ranking_to_check(project)
    _require_none_under_way(project, project.jobs)
    check_room(project, size)
    audit = project.audits.create(
        ranking=ranking, size=size, seed=secrets.randbits(31) if seed is None else seed
    )
    audit.job = enqueue_in_turn(project, "audit", _("Draw an audit"), audit_id=audit.pk)
    audit.save(update_fields=["job"])
    return audit


def draw(claim: Claim, audit_id: int) -> None:
    audit = Audit.objects.select_related("project").get(pk=audit_id)
    project = audit.project
    audit.ranking = ranking_to_check(project)
    # A job that is tried again did not come through `start_audit`.
    _require_none_under_way(project, project.jobs.filter(pk__gt=claim.job.pk))
    claim.report(0, _("Drawing the sample"))
    with claim.holding():
        # With the lock, each pair was completed wholly before this moment or wholly after it.
        lock_project(project.pk)
        audit.drawn_at = timezone.now()
    with snapshot():
        pools, numbering = load_pools(audit.ranking)
        complete = project.pairs.filter(completed_at__lte=audit.drawn_at)
        complete_then = set(complete.values_list("pk", flat=True))
        known = numbering.pairs(complete.values_list("a", "b"))
        every = Pools(pools)
        ranked = _ranked(audit.ranking, every.each, numbering, complete, known)
    strata = plan_audit(len(ranked), every.count_outside(known), audit.size)
    samples = [numbering.ids(sample) for sample in draw_audit(strata, ranked, every, known, audit.seed)]
    audit.strata = [asdict(stratum) for stratum in strata]
    with claim.publishing():
        audit.save()
        _mix_in(audit, samples)
        # From now on, reopening a pair notes this by itself.
        for batch in batches(complete_then.difference(complete.values_list("pk", flat=True))):
            audit.reopened.add(*project.pairs.filter(pk__in=batch))


def _require_none_under_way(project: Project, jobs: JobQuerySet) -> None:
    latest = latest_audit(project, project.pairs.complete())
    if jobs.active().filter(kind="audit").exists() or (latest and latest.is_under_way):
        raise Refused(_("An audit is under way. Let it finish first."), "audit_under_way")


def _ranked(
    ranking: Ranking, pools: list[Pool], numbering: Numbering, complete: PairQuerySet, known: Pairs
) -> Pairs:
    """The candidates that are not complete, best first. The strata are stretches of this order."""
    if ranking.learns:
        return rank_unasked(pools, numbering.labels(complete), known)
    candidates = np.concatenate(
        [each[~done] for _topic, each, done in candidates_by_topic(ranking, complete)]
    )
    candidates = candidates[np.argsort(-candidates["score"], kind="stable")]
    return numbering.indexed(candidates["a"], candidates["b"])[0]


def _mix_in(audit: Audit, samples: list[list[tuple[int, int, int]]]) -> None:
    lock_project(audit.project_id)
    strata = {pair: stratum for stratum, sample in enumerate(samples) for pair in sample}
    ids = mix_in(audit.project, list(strata), Origin.AUDIT, np.random.default_rng([audit.seed, 1]))
    AuditPair.objects.bulk_create(
        AuditPair(audit=audit, pair_id=ids[a, b], stratum=stratum)
        for (_topic, a, b), stratum in strata.items()
        if (a, b) in ids
    )
