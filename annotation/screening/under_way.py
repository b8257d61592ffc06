"""Where the screening under way stands."""

from dataclasses import dataclass

from django.db.models import Count, Sum

from annotation.core.eligibility import judges_of
from annotation.core.tasks import tasks_for
from annotation.models import Screening
from corpora.models import Project


@dataclass(frozen=True)
class UnderWay:
    screening: Screening
    pairs: int
    # Nobody has screened these yet.
    pairs_left: int
    # Passages of the overlap that have one answer.
    second_answers: int
    # Nobody who is here may do what is left.
    is_stuck: bool

    @property
    def pairs_done(self) -> int:
        return self.pairs - self.pairs_left


def screening_under_way(project: Project) -> UnderWay | None:
    """The oldest with open tasks. Work that was set aside can reopen an earlier one."""
    waiting = project.tasks.under_way().exclude(screening=None)
    first = project.tasks.unscreened().order_by("screening").first() or waiting.order_by("screening").first()
    if first is None or first.screening is None:
        return None
    own = first.screening.tasks.current()
    left = project.tasks.unscreened().filter(screening=first.screening)
    counts = left.aggregate(passages=Count("pk"), pairs=Sum("size", default=0))
    return UnderWay(
        screening=first.screening,
        pairs=own.aggregate(pairs=Sum("size"))["pairs"],
        pairs_left=counts["pairs"],
        second_answers=own.open().count() - counts["passages"],
        is_stuck=not any(
            tasks_for(judge).filter(screening=first.screening).exists() for judge in judges_of(project)
        ),
    )
