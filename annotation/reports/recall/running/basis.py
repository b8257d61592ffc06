"""What an estimate was made from, which tells when it is outdated."""

from dataclasses import dataclass, replace
from typing import Self

from annotation.candidates.automatic.versions import current_version
from annotation.core.blind_checks import topics_not_blind
from annotation.core.results import count_outcomes
from annotation.models import PairQuerySet, Ranking

# An estimate lasts until the counts have moved by this share, and by this many.
_SHARE, _LEAST_PAIRS, _LEAST_ALIGNED = 0.03, 10, 5


@dataclass(frozen=True)
class Basis:
    ranking: int
    resegmentings: int
    # The offers of a check depend on these two.
    version: int | None
    topics_not_blind: int
    complete: int
    aligned: int

    @classmethod
    def of(cls, ranking: Ranking, results: PairQuerySet) -> Self:
        project, counts = ranking.project, count_outcomes(results)
        version = current_version(project)
        return cls(
            ranking=ranking.pk,
            resegmentings=project.recuts.count(),
            version=version.pk if version else None,
            topics_not_blind=len(topics_not_blind(project)) if version else 0,
            complete=counts["complete"],
            aligned=counts["aligned"],
        )

    def differs_in_kind(self, other: "Basis") -> bool:
        """In more than how far judging has come."""
        moved_on = replace(self, complete=other.complete, aligned=other.aligned)
        return moved_on != other or bool(self.aligned) != bool(other.aligned)

    def is_far_from(self, other: "Basis") -> bool:
        pairs, aligned = abs(other.complete - self.complete), abs(other.aligned - self.aligned)
        return pairs >= max(_LEAST_PAIRS, _SHARE * self.complete) or aligned >= max(
            _LEAST_ALIGNED, _SHARE * self.aligned
        )
