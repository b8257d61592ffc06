"""What a check of precision shows, once every link of its sample has all its votes."""

import math
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from aligner.precision import precision_interval
from annotation.candidates.automatic.versions import current_version
from annotation.labels import DISPUTED, POSITIVE, outcome_of, read_summary
from annotation.models import (
    AutomaticVersion,
    OpenedPredictions,
    Pair,
    PairQuerySet,
    PrecisionCheck,
    Verdict,
)
from corpora.models import Project, Segment

RIGHT, WRONG, UNSETTLED, NOT_BLIND = "right", "wrong", "disputed", "not_blind"


@dataclass(frozen=True)
class Precision:
    version: int
    links: int
    left_out: int
    sampled: int
    right: int
    # These three count as wrong, so that nothing done after the draw can flatter the model.
    disputed: int
    not_blind: int
    gone: int
    share: float
    interval: tuple[float, float]
    # Passages have been resegmented or deleted since the draw.
    outdated: bool

    @property
    def sentence(self) -> str:
        """To quote. It is in English, as the datasheet is."""
        low, high = self.bounds
        said = [
            f"In a random sample of {self.sampled:,} of the {self.links:,} automatic links (version "
            f"{self.version}), judged blind, {self.right:,} were right: the precision of links is "
            f"{self.share:.1%} (exact 95% interval {low} to {high})."
        ]
        doubts = {
            "unsure or disputed": self.disputed,
            "accepted only by someone who had seen the predictions": self.not_blind,
            "gone with their passages": self.gone,
        }
        if counts := ", ".join(f"{count:,} {why}" for why, count in doubts.items() if count):
            said.append(f"Those counted as wrong include {counts}.")
        if self.left_out:
            said.append(
                f"It says nothing of {self.left_out:,} more links, in topics where too few people could "
                "judge blind."
            )
        if self.outdated:
            said.append("The check is outdated, as passages were resegmented or deleted after the draw.")
        return " ".join(said)

    @property
    def bounds(self) -> tuple[str, str]:
        """Rounded outwards."""
        low, high = self.interval
        return f"{math.floor(low * 1000 + 1e-9) / 1000:.1%}", f"{math.ceil(high * 1000 - 1e-9) / 1000:.1%}"


@dataclass(frozen=True)
class CheckReport:
    check: PrecisionCheck
    waiting: int
    # Whether its version is still the project's current one.
    is_current: bool
    # None until no link waits: the count so far would tell of single pairs, and tempt a lead to stop early.
    precision: Precision | None

    @property
    def judged(self) -> int:
        return self.check.size - self.waiting


def standing_checks(project: Project) -> QuerySet[PrecisionCheck]:
    """Those that were drawn and not abandoned, newest first."""
    drawn = project.precision_checks.filter(drawn_at__isnull=False, abandoned_at=None)
    return drawn.select_related("version").order_by("-pk")


def check_under_way(project: Project) -> PrecisionCheck | None:
    latest = standing_checks(project).first()
    return latest if latest and sampled_links(latest).open().exists() else None


def sampled_links(check: PrecisionCheck) -> PairQuerySet:
    return Pair.objects.filter(pk__in=check.drawn.filter(is_link=True).values("pair"))


def finished_checks(project: Project, results: PairQuerySet) -> dict[PrecisionCheck, Precision]:
    """Oldest first."""
    reports = (report_on(check, results) for check in standing_checks(project).reverse())
    return {report.check: report.precision for report in reports if report.precision}


def precision_of(version: AutomaticVersion, results: PairQuerySet) -> Precision | None:
    """By the latest finished check of this version."""
    checks = standing_checks(version.project).filter(version=version)
    return next(filter(None, (report_on(check, results).precision for check in checks)), None)


def report_on(check: PrecisionCheck, results: PairQuerySet) -> CheckReport:
    present, marks = sampled_links(check).count(), list(marks_of(check, results).values())
    waiting = present - len(marks)
    precision = None if waiting else _precision(check, marks)
    return CheckReport(check, waiting, current_version(check.project) == check.version, precision)


def marks_of(check: PrecisionCheck, results: PairQuerySet) -> dict[int, str]:
    """By the id of each sampled link among the results, how it counts."""
    return marks_among(results.filter(pk__in=sampled_links(check).values("pk")))


def marks_among(results: PairQuerySet) -> dict[int, str]:
    latest = Verdict.objects.of_the_team().filter(pair=OuterRef("pk")).order_by("-pk")
    had_opened = OpenedPredictions.objects.filter(
        annotator=OuterRef("author"), topic=OuterRef("pair__topic"), created_at__lte=OuterRef("created_at")
    )
    by_opener = Subquery(latest.annotate(knew=Q(Exists(had_opened))).values("knew")[:1])
    rows = results.values_list("pk", "outcome", "ballot", by_opener)
    return {pk: _mark(outcome, votes, bool(knew)) for pk, outcome, votes, knew in rows}


def _mark(outcome: str, votes: str, decided_by_opener: bool) -> str:
    if outcome not in POSITIVE:
        return UNSETTLED if outcome == DISPUTED else WRONG
    by_votes = outcome_of(label for _author, label in read_summary(votes))
    return NOT_BLIND if decided_by_opener and by_votes not in POSITIVE else RIGHT


def _precision(check: PrecisionCheck, marks: list[str]) -> Precision:
    right = marks.count(RIGHT)
    still_there = Segment.objects.of(check.project).current().filter(pk__lte=check.last_segment).count()
    return Precision(
        version=check.version.number,
        links=check.links,
        left_out=check.left_out,
        sampled=check.size,
        right=right,
        disputed=marks.count(UNSETTLED),
        not_blind=marks.count(NOT_BLIND),
        gone=check.size - len(marks),
        share=right / check.size,
        interval=precision_interval(check.links, check.size, right),
        outdated=still_there != check.segments,
    )
