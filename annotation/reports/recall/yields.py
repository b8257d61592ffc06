"""Alignments found against pairs judged. It is advice on when to stop, and proves nothing about recall."""

from dataclasses import dataclass

import numpy as np
from django.db.models import Case, When

from annotation.candidates.pace import pace_of
from annotation.models import Origin, PairQuerySet
from annotation.models.pairs import IS_ALIGNED
from common.columns import columns
from corpora.models import Project

_LEAST_RECENT = 50
_RECENT_SHARE = 0.1
_POINTS = 300
_IS_CANDIDATE = Case(When(origin__in=(Origin.RANKED, Origin.SCREENED, Origin.IMPORTED), then=1), default=0)


@dataclass(frozen=True)
class Yield:
    # Of the pairs that a ranking proposed, a screener kept or a lead imported, and people judged.
    judged: int
    found: int
    points: list[tuple[int, int]]
    recent_pairs: int
    recent_found: int
    recent_per_hour: float | None
    pace_is_measured: bool
    seconds_per_pair: float
    # Of all that people judged, audits too, against every pair in scope.
    seconds_spent: float
    seconds_saved: float


def yield_of(project: Project, results: PairQuerySet, pairs_in_scope: int) -> Yield:
    serials, chosen, aligned = columns(
        results.filter(votes_needed__gt=0), "serial", _IS_CANDIDATE, IS_ALIGNED
    )
    # In the order in which they were proposed, whoever completed them when.
    found = np.append(0, np.cumsum(aligned[chosen == 1][np.argsort(serials[chosen == 1])]))
    count, pace, every = len(found) - 1, pace_of(project), len(serials)
    recent = min(max(_LEAST_RECENT, round(_RECENT_SHARE * count)), count)
    recent_found = int(found[-1] - found[count - recent])
    places = np.unique(np.linspace(0, count, _POINTS).round().astype(int))
    return Yield(
        judged=count,
        found=int(found[-1]),
        points=list(zip(places.tolist(), found[places].tolist(), strict=True)),
        recent_pairs=recent,
        recent_found=recent_found,
        recent_per_hour=3600 * recent_found / (recent * pace["seconds_per_pair"]) if recent else None,
        pace_is_measured=pace["measured"],
        seconds_per_pair=pace["seconds_per_pair"],
        seconds_spent=every * pace["seconds_per_pair"],
        seconds_saved=max(pairs_in_scope - every, 0) * pace["seconds_per_pair"],
    )
