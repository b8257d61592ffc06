"""Who may see a model's predictions for single pairs. Whoever has can't check the model on those topics."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation.core.blind_checks import bar_from_checks
from annotation.core.eligibility import opened_topics
from annotation.core.results import open_results
from annotation.models import Annotator, OpenedPredictions, PairQuerySet
from common.columns import as_subquery
from common.errors import Refused
from corpora.models import Member, Topic
from corpora.projects import lock_project


def needs_warning(member: Member, topic_ids: Collection[int] | None = None) -> bool:
    """Whether seeing single predictions in these topics, or in all, would cost this member anything."""
    return member.annotates and _unopened(Annotator.objects.of(member), topic_ids).exists()


def warning() -> str:
    return _(
        "You judge pairs in this project. Once you have seen the model's predictions for single pairs of a "
        "topic, you are never asked a check's pairs in that topic. That can't be undone."
    )


def open_predictions(
    member: Member, topic_ids: Collection[int] | None = None, *, confirmed: bool = False
) -> PairQuerySet:
    """Call before showing single predictions of these topics, or of all. `confirmed` heeds the warning.

    A prediction tells of the results that it was fitted on, so this opens them too, and returns them.
    """
    if not confirmed and needs_warning(member, topic_ids):
        raise Refused(warning(), "predictions_unopened")
    note_predictions_seen(Annotator.objects.of(member), topic_ids)
    return open_results(member)


@transaction.atomic
def note_predictions_seen(annotator: Annotator, topic_ids: Collection[int] | None = None) -> None:
    """Also for a lead who doesn't judge, as they may start to."""
    lock_project(annotator.project_id)
    unopened = _unopened(annotator, topic_ids).values_list("pk", flat=True)
    OpenedPredictions.objects.bulk_create(
        OpenedPredictions(annotator=annotator, topic_id=pk) for pk in unopened
    )
    bar_from_checks(annotator)


def _unopened(annotator: Annotator, topic_ids: Collection[int] | None) -> QuerySet[Topic]:
    topics = Topic.objects.published().filter(project=annotator.project_id)
    if topic_ids is not None:
        topics = topics.filter(pk__in=as_subquery(list(topic_ids)))
    return topics.exclude(pk__in=opened_topics(annotator))
