"""What a lead wants of a project, and the queue that the team's hours buy."""

import math
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from aligner.methods import METHODS
from annotation.candidates.pace import pace_of
from annotation.candidates.ranking.changes import has_changed
from annotation.candidates.ranking.curves import curve_of
from annotation.candidates.ranking.filling import select_candidates, withdraw_unbegun
from annotation.candidates.ranking.scoring import start_ranking
from annotation.models import Annotator, Origin, PairQuerySet, Ranking
from common.errors import InputError
from corpora.goals import MOST_HOURS, check_goal
from corpora.models import Goal, Member, Project
from corpora.projects import enqueue_in_turn, lock_project
from jobs.claims import Claim
from jobs.models import Job

PAIRS_FOR_THE_CHECK = 250
_WAVERING = 0.15


@dataclass(frozen=True)
class Budget:
    """What the project's hours buy at today's pace."""

    pairs: int
    for_the_check: int
    for_the_queue: int
    # The ranked pairs that are put to people, judged or not.
    queued: int

    @property
    def spare(self) -> int:
        """How many more the queue could take, or less than zero. It is 0 within the pace's usual wavering."""
        spare = self.for_the_queue - self.queued
        return spare if abs(spare) > _WAVERING * self.for_the_queue else 0


def budget_of(project: Project) -> Budget | None:
    if project.goal_hours is None:
        return None
    # A project file may bring any number.
    hours = min(max(project.goal_hours, 0), MOST_HOURS)
    # Rounded first, so that the hours that were worked out for 500 pairs buy 500.
    pairs = math.floor(round(hours * 3600 / pace_of(project)["seconds_per_pair"], 2))
    kept = min(PAIRS_FOR_THE_CHECK, pairs // 2) if project.goal == Goal.LARGE else 0
    return Budget(pairs, kept, pairs - kept, _queued(project).count())


def _queued(project: Project) -> PairQuerySet:
    return project.pairs.filter(origin=Origin.RANKED, votes_needed__gt=0)


@transaction.atomic
def set_goal(*, member: Member, goal: str, hours: float | None = None) -> Job:
    """Ranks the pairs if need be. With `hours`, which count the work done too, the queue is filled anew."""
    project = member.project
    check_goal(goal, hours)
    lock_project(project.pk)
    project.goal, project.goal_hours = goal, hours
    project.save(update_fields=["goal", "goal_hours"])
    ranking = project.rankings.defer("curve").current()
    if ranking is None or not _serves(ranking, goal):
        budget = budget_of(project) if goal == Goal.LARGE else None
        rank_again(member=member, to_teach_with=budget.for_the_queue if budget else None)
    return enqueue_in_turn(project, "goal", _("Plan the queue"), project_id=project.pk)


def _serves(ranking: Ranking, goal: str) -> bool:
    if goal == Goal.LARGE and not (ranking.learns and ranking.accepts_identical):
        return False
    # A sample was drawn for another goal or other hours. Its topics are not scored a second time.
    return not ranking.topics_left_out and not has_changed(ranking, ranking.scored_at)


def rank_again(*, member: Member, to_teach_with: int | None = None) -> None:
    """As the last time, as far as the goal allows. The queue stays as it is."""
    project, is_large = member.project, member.project.goal == Goal.LARGE
    last = project.rankings.defer("curve").current() or Ranking()
    # A rewrite keeps many sentences as they are, and those would be the first that people are asked.
    saves_hours = len(project.sides) > 1 and bool(project.goal_hours)
    accepts_identical = is_large or (last.accepts_identical if last.pk else saves_hours)
    start_ranking(
        project=project,
        method=last.method if last.method in METHODS and not is_large else Ranking.LEARNING_METHOD,
        scope=project.scope,
        min_words=project.min_words,
        semantic=bool(last.semantic_model),
        accept_identical_as=Annotator.objects.of(member) if accepts_identical else None,
        to_teach_with=to_teach_with,
    )


def plan_queue(claim: Claim, project_id: int) -> None:
    project = Project.objects.get(pk=project_id)
    ranking, budget = project.rankings.current(), budget_of(project)
    if budget is None:
        return
    if ranking is None or (project.goal == Goal.LARGE and not ranking.learns):
        raise InputError(_("The pairs have not been ranked for this goal. Set the goal again."))
    withdraw_unbegun(project=project)
    wanted = min(budget.for_the_queue - _queued(project).count(), curve_of(ranking).unqueued)
    with claim.publishing():
        if wanted > 0:
            select_candidates(project=project, count=wanted)
