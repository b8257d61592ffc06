"""What an audit shows, once every pair of its sample is settled."""

from collections import Counter
from dataclasses import asdict, dataclass, replace
from datetime import datetime

from django.db.models import Count, Q

from aligner.audit import Stratum, audit_result
from annotation.candidates.ranking.changes import has_changed
from annotation.labels import DISPUTED, POSITIVE
from annotation.models import Audit, PairQuerySet
from annotation.reports.recall.reach import Reach
from corpora.models import Project


@dataclass(frozen=True)
class Estimate:
    # Alignments known today, among the pairs that the audit covers.
    found: int
    missed: float
    missed_interval: tuple[int, int]
    recall: float | None
    # With 95% confidence, recall is at least this.
    recall_bound: float | None


@dataclass(frozen=True)
class AuditReport:
    audit: Audit
    # As drawn, less the sampled pairs that have `gone` with their segments.
    strata: list[Stratum]
    gone: int
    waiting: int
    disputed: int
    # Segments have come or gone since, so the audit speaks only of the corpus as it was.
    outdated: bool
    # A stratum's whole sample has gone with them, so there will be no estimate.
    broken: bool
    # None until the whole sample is settled: the hits so far would tell of single pairs.
    hits: list[int] | None
    estimate: Estimate | None

    @property
    def rows(self) -> list[tuple[dict, int]]:
        return list(zip(map(asdict, self.strata), self.hits or [], strict=False))

    @property
    def sampled(self) -> int:
        return sum(stratum.sampled for stratum in self.strata)

    @property
    def is_under_way(self) -> bool:
        return self.waiting > 0 and not self.broken

    @property
    def settled(self) -> int:
        return self.sampled - self.waiting - self.disputed


def latest_audit(project: Project, results: PairQuerySet) -> AuditReport | None:
    audit = project.audits.exclude(drawn_at=None).select_related("ranking").order_by("pk").last()
    return report_on(audit, results) if audit else None


def report_on(audit: Audit, results: PairQuerySet) -> AuditReport:
    members = audit.sample.filter(pair__retired=False)
    strata = _remaining(audit, dict(members.values_list("stratum").annotate(Count("pk"))))
    sampled = sum(stratum.sampled for stratum in strata.values())
    outcomes = list(members.filter(pair__in=results).values_list("stratum", "pair__outcome"))
    disputed = sum(outcome == DISPUTED for _stratum, outcome in outcomes)
    positives = Counter(stratum for stratum, outcome in outcomes if outcome in POSITIVE)
    broken = not all(stratum.sampled for stratum in strata.values())
    is_settled = len(outcomes) == sampled and not disputed and not broken
    hits = [positives[index] for index in strata] if is_settled else None
    return AuditReport(
        audit=audit,
        strata=list(strata.values()),
        gone=sum(stratum["sampled"] for stratum in audit.strata) - sampled,
        waiting=sampled - len(outcomes),
        disputed=disputed,
        outdated=has_changed(audit.ranking, _drawn_at(audit)),
        broken=broken,
        hits=hits,
        estimate=None if hits is None else _estimate(audit, list(strata.values()), hits, results),
    )


def _remaining(audit: Audit, left: dict[int, int]) -> dict[int, Stratum]:
    """What is left of a sample is still random. Unsampled pairs that have gone count on, against recall."""
    strata = {}
    for index, drawn in enumerate(Stratum(**fields) for fields in audit.strata):
        sampled = left.get(index, 0)
        if size := drawn.size - drawn.sampled + sampled:
            strata[index] = replace(drawn, size=size, sampled=sampled)
    return strata


def _drawn_at(audit: Audit) -> datetime:
    assert audit.drawn_at is not None
    return audit.drawn_at


def alignments_covered(audit: Audit, results: PairQuerySet) -> tuple[set[int], set[int]]:
    """The ids of those that were known when the sample was drawn, and of all that are known today."""
    reach, aligned = Reach(audit.ranking, _drawn_at(audit)), results.aligned()
    outside_pool = Q(completed_at__lte=audit.drawn_at) | Q(pk__in=audit.reopened.values("pk"))
    before = reach.ids(aligned.filter(outside_pool).exclude(audits__audit=audit))
    return set(before.tolist()), set(reach.ids(aligned).tolist())


def _estimate(audit: Audit, strata: list[Stratum], hits: list[int], results: PairQuerySet) -> Estimate:
    """The sample tells how many alignments its pool held; those found there since are missed no longer."""
    before, today = alignments_covered(audit, results)
    then = audit_result(strata, hits, len(before))
    found = max(len(today), then.found)
    since = found - then.found
    missed = max(then.missed - since, 0)
    low, high = (max(end - since, 0) for end in then.missed_interval)
    most = then.found + then.most_missed
    return Estimate(
        found=found,
        missed=missed,
        missed_interval=(low, high),
        recall=found / (found + missed) if found else None,
        recall_bound=found / max(most, found) if most or found else None,
    )
