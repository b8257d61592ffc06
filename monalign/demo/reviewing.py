"""Scripted answers to the review, some of which are left for a visitor to give or to settle."""

from random import Random
from uuid import uuid4

from annotation.core.predictions import open_predictions
from annotation.core.tasks import MAX_BATCH
from annotation.models import Annotator, ReviewedGroup, VerdictKind
from annotation.review.disputes.deciding import give_verdict, reviewed_groups
from annotation.review.edits import Edit
from annotation.review.screen.answering import answer_group, reserve_groups, unopened_topics
from annotation.review.values import Values
from corpora.models import Member
from monalign.demo.labels import Labels
from monalign.demo.operations import operations_in

_LEFT_UNANSWERED = 3
# The second reviewer gives one edit another label in so many groups, and overlooks one in so many.
_RELABELLED, _SHORTENED = 4, 3
_LEFT_DISPUTED = 2
_SHARE_OF_LOWER_RATINGS = 0.15


def review_groups(lead: Member, labels: Labels) -> None:
    first, second = map(_reviewer, lead.project.members.judging().order_by("pk"))
    drawn = ReviewedGroup.objects.of(lead.project).order_by("task__position")[_LEFT_UNANSWERED:]
    # A group with a wrong link is left too, for a visitor to call it wrong.
    right = [group for group in drawn if all(labels.are_linked(*link) for link in group.links)]
    operations = {group.task_id: operations_in(group, labels) for group in right}
    relabelled = [pk for pk, edits in operations.items() if _relabelled(edits) != edits][:_RELABELLED]
    shortened = [pk for pk, edits in operations.items() if pk not in relabelled and edits[1:]][:_SHORTENED]
    differing = {pk: _relabelled(operations[pk]) for pk in relabelled}
    differing |= {pk: operations[pk][:-1] for pk in shortened}
    for group in right:
        pk, ratings = group.task_id, _ratings(group, labels)
        edits = differing.get(pk, operations[pk])
        _answer(first, pk, {"operations": operations[pk], **ratings})
        _answer(second, pk, {"operations": edits, **_stricter(ratings, labels.names[group.a[0]])})
    for group in reviewed_groups(lead).filter(task__in=list(differing)[_LEFT_DISPUTED:]):
        values = {"operations": operations[group.task_id]}
        give_verdict(member=lead, task_id=group.task_id, values=values, kind=VerdictKind.ADJUDICATED)


def _reviewer(member: Member) -> Annotator:
    """They hold all the groups, the automatic ones too."""
    annotator = Annotator.objects.of(member)
    open_predictions(member, list(unopened_topics(annotator)), confirmed=True)
    reserve_groups(member=member, annotator=annotator, count=MAX_BATCH)
    return annotator


def _answer(annotator: Annotator, task_id: int, values: Values) -> None:
    answer_group(annotator=annotator, task_id=task_id, uuid=uuid4(), sequence=1, values=values)


def _ratings(group: ReviewedGroup, labels: Labels) -> dict[str, int]:
    """The lowest of its originals'. A group that lacks a part of their rewrite keeps less of the meaning."""
    rated = [labels.ratings[pk] for pk in group.a]
    ratings = {question: min(each[question] for each in rated) for question in rated[0]}
    if any(a in group.a and b not in group.b for a, b in labels.links):
        ratings["meaning"] -= 2
    return ratings


def _stricter(ratings: dict[str, int], seed: str) -> dict[str, int]:
    random = Random(seed)
    lower = [question for question in ratings if random.random() < _SHARE_OF_LOWER_RATINGS]
    return ratings | {question: max(ratings[question] - 1, 1) for question in lower}


def _relabelled(edits: list[Edit]) -> list[Edit]:
    """The first easier word is taken for a mere rewording."""
    easier = next((each for each in edits if each["label"] == "easier_word"), None)
    return [Edit(a=each["a"], b=each["b"], label="rewording") if each is easier else each for each in edits]
