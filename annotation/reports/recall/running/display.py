"""A stored estimate as the pages and the API give it, with hours at today's pace."""

from dataclasses import dataclass
from typing import Annotated

from annotation.candidates.pace import pace_of
from annotation.models import RecallEstimate

# With fewer alignments the model has learnt too little of the corpus.
LEAST_FOUND = 20


@dataclass(frozen=True)
class WorkToRecall:
    percent: int
    pairs: Annotated[int, "More pairs to judge, in adaptive's order. It is 0 where this recall is reached."]
    seconds: float


@dataclass(frozen=True)
class ModelsEstimate:
    """A guess by the ranking model, and no measurement."""

    complete: Annotated[int, "The pairs that it was made from."]
    found: int
    left: int
    recall: float
    work: list[WorkToRecall]

    @property
    def percent(self) -> int:
        """A guess can't say that nothing is left."""
        return 100 if self.recall == 1 else min(round(100 * self.recall), 99)


def shown_estimate(stored: RecallEstimate | None) -> ModelsEstimate | None:
    figures = stored.figures["estimate"] if stored else None
    if not stored or not figures or figures["found"] < LEAST_FOUND:
        return None
    found, left, pace = figures["found"], figures["left"], pace_of(stored.project)["seconds_per_pair"]
    work = [WorkToRecall(int(percent), pairs, pairs * pace) for percent, pairs in figures["pairs_to"].items()]
    return ModelsEstimate(
        stored.figures["basis"]["complete"], found, round(left), found / (found + left), work
    )
