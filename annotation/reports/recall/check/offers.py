"""What a check of each size would take, and what it could prove."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any

from aligner.pool import Pool
from aligner.recall_check.finds import expected_finds, expected_unlinked
from aligner.recall_check.forecasts import offer_sizes
from annotation.candidates.automatic.versions import current_version
from annotation.candidates.pace import pace_of
from annotation.candidates.ranking.pools import Numbering
from annotation.models import PairQuerySet, RecallEstimate
from annotation.reports.recall.check.planning import links_to_check, plan_for
from annotation.screening.pace import screening_pace
from corpora.models import Project

# A guess at how many pairs a checker keeps in vain, for each passage.
_KEPT_IN_VAIN = 0.5


@dataclass(frozen=True)
class RecallCost:
    size: Annotated[int, "Passages to draw."]
    candidates: Annotated[int, "About how many their lists hold together."]
    to_judge: Annotated[int, "About how many pairs the checker would send to the judges."]
    best_bound: Annotated[float, "The bound on recall if it finds nothing."]
    expected_bound: Annotated[float, "The bound to expect if the model's estimate is right."]
    links: Annotated[int, "The automatic links that those bounds count as found."]
    left_out: Annotated[int, "Further links, in topics where too few people could check blind."]
    suggested: bool
    seconds: Annotated[float, "For reading and judging together."]


def offers_for(
    project: Project, pools: list[Pool], numbering: Numbering, results: PairQuerySet, missed: float | None
) -> list[dict[str, Any]]:
    """To be stored with the estimate that has so many alignments `missed`. It takes a job's time."""
    links = links_to_check(current_version(project), results)
    plan = plan_for(pools, numbering, results, links)
    offer = offer_sizes(plan, expected_unlinked(plan) if links.ends or missed is None else missed)
    return [
        asdict(each)
        | {"to_judge": round(expected_finds(plan, each.size) + _KEPT_IN_VAIN * each.size)}
        | {"links": len(links.ends), "left_out": links.left_out, "suggested": each.size == offer.suggested}
        for each in offer.forecasts
    ]


def costs_in(estimate: RecallEstimate) -> list[RecallCost]:
    """At today's pace."""
    reading = screening_pace(estimate.project).seconds_per_pair
    judging = pace_of(estimate.project)["seconds_per_pair"]
    return [
        RecallCost(**each, seconds=each["candidates"] * reading + each["to_judge"] * judging)
        for each in estimate.offers
    ]
