"""What a lead does with a screening: start it, say who screens, stop it, and set someone's work aside."""

from collections.abc import Collection

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from aligner.methods import METHODS
from annotation.candidates.ranking.changes import has_changed
from annotation.candidates.ranking.scoring import start_ranking
from annotation.core.answers import set_answers_aside
from annotation.core.eligibility import judge_ids
from annotation.models import Annotator, ListOrder, Ranking, Screening, TaskSlot
from annotation.screening.listing import JOB_KIND, require_few_enough, require_none_under_way
from common.errors import InputError, Refused
from corpora.models import Project
from corpora.projects import enqueue_in_turn, lock_project

MAX_QUESTION_CHARACTERS = 1000


def usual_question(project: Project) -> str:
    """The last one asked, or else the criterion of Shrestha, Jacquin and Daille."""
    return project.screenings.order_by("pk").values_list("question", flat=True).last() or _(
        "Which candidates have an entity in common with the passage? An entity is a noun, a noun phrase or "
        "a transitive verb. The wording may differ if the meaning is the same."
    )


@transaction.atomic
def start_screening(
    *,
    project: Project,
    question: str = "",
    best: int | None = None,
    order: str = ListOrder.READING,
    overlap_percent: int = 0,
    screeners: Collection[int] = (),
    scope: str | None = None,
    min_words: int | None = None,
) -> Screening:
    """Of all pairs, or of the `best` so many that are not yet screened. It ranks the pairs if need be."""
    lock_project(project.pk)
    if project.jobs.active().filter(kind=JOB_KIND).exists():
        raise Refused(_("A screening is being prepared already."), "screening_under_way")
    require_none_under_way(project)
    if overlap_percent and len(set(screeners)) == 1:
        raise InputError(_("An overlap takes two screeners. Name another, or set the overlap to 0."))
    ranking = _ranking(project, scope or project.scope, project.min_words if min_words is None else min_words)
    require_few_enough(best or ranking.pairs_in_scope)
    screening = project.screenings.create(
        ranking=ranking,
        question=question or usual_question(project),
        best=best,
        order=order,
        overlap_percent=overlap_percent,
    )
    name_screeners(screening=screening, screeners=screeners)
    screening.job = enqueue_in_turn(project, JOB_KIND, _("Prepare the screening"), screening_id=screening.pk)
    screening.save(update_fields=["job"])
    return screening


def _ranking(project: Project, scope: str, min_words: int) -> Ranking:
    current = project.rankings.defer("curve").current()
    is_same = current and (current.scope, current.min_words) == (scope, min_words)
    if current and is_same and not current.topics_left_out and not has_changed(current, current.scored_at):
        return current
    method = current.method if current and current.method in METHODS else Ranking.LEARNING_METHOD
    semantic = bool(current and current.semantic_model)
    return start_ranking(project=project, method=method, scope=scope, min_words=min_words, semantic=semantic)


@transaction.atomic
def name_screeners(*, screening: Screening, screeners: Collection[int]) -> None:
    """Annotators' ids. Without any, everyone who judges may screen."""
    lock_project(screening.project_id)
    if set(screeners) - judge_ids(screening.project):
        raise InputError(_("Only members who judge pairs can screen."))
    screening.screeners.set(screeners)
    if screeners:
        held = TaskSlot.objects.held().filter(task__screening=screening)
        held.exclude(annotator__in=screeners).update(expires_at=timezone.now())


@transaction.atomic
def stop_screening(*, screening: Screening) -> None:
    """What was screened stays, and an answer that is on its way still counts."""
    lock_project(screening.project_id)
    Screening.objects.filter(pk=screening.pk, stopped_at=None).update(stopped_at=timezone.now())
    screening.tasks.filter(slots=None, answers=None).only("pk").delete()
    screening.refresh_from_db()


@transaction.atomic
def set_screening_aside(*, annotator: Annotator, undo: bool = False) -> int:
    """All that this person has screened is put to others. Gives the number of lists."""
    lock_project(annotator.project_id)
    return set_answers_aside(annotator, annotator.project.tasks.exclude(screening=None), undo=undo)
