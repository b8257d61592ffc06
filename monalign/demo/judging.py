"""Scripted votes and verdicts. They take the way that people's do, and have no durations."""

from random import Random
from uuid import uuid4

from annotation.core.answers import answer_task
from annotation.core.eligibility import judges_of
from annotation.core.queue import reserve_batch
from annotation.core.results import open_results
from annotation.core.tasks import reserve_tasks
from annotation.core.verdicts import give_verdict
from annotation.core.voting import cast_vote
from annotation.labels import NOT, SIMILAR
from annotation.models import Annotator, Pair, Task, VerdictKind
from corpora.models import Member
from monalign.demo.accounts import ANNOTATORS
from monalign.demo.labels import Labels

_BATCH = 50
_SHARE_OF_SLIPS = 0.15


def judge_queue(lead: Member, labels: Labels) -> None:
    """Both annotators vote until the queue is empty, and the lead settles the disputes."""
    for annotator in judges_of(lead.project):
        while held := reserve_batch(annotator=annotator, count=_BATCH).pairs:
            for pair in Pair.objects.filter(pk__in=held):
                _vote(annotator, pair, labels)
    for pair in open_results(lead).disputed():
        label = SIMILAR if labels.are_linked(pair.a_id, pair.b_id) else NOT
        give_verdict(member=lead, pair_id=pair.pk, label=label, kind=VerdictKind.ADJUDICATED)


def _vote(annotator: Annotator, pair: Pair, labels: Labels) -> None:
    slips = _who_slips(pair, labels) == annotator.name
    label = SIMILAR if labels.are_linked(pair.a_id, pair.b_id) != slips else NOT
    project = annotator.project
    cast_vote(project=project, annotator=annotator, pair_id=pair.pk, uuid=uuid4(), sequence=1, label=label)


def _who_slips(pair: Pair, labels: Labels) -> str | None:
    """One of them may, where a neighbour of either sentence is linked to the other."""
    a, b = pair.a_id, pair.b_id
    is_doubtful = any(labels.are_linked(a + step, b) or labels.are_linked(a, b + step) for step in (-1, 1))
    random = Random(f"{labels.names[a]} {labels.names[b]}")
    return random.choice(ANNOTATORS) if is_doubtful and random.random() < _SHARE_OF_SLIPS else None


def read_passages(lead: Member, labels: Labels) -> None:
    """One annotator reads the passages of a check of recall, and keeps the linked candidates."""
    reader = judges_of(lead.project)[0]
    while held := reserve_tasks(annotator=reader, count=_BATCH):
        for task in Task.objects.filter(pk__in=held):
            kept = [other for other in task.candidates if labels.are_linked(task.passage_id, other)]
            answer_task(annotator=reader, task_id=task.pk, uuid=uuid4(), sequence=1, kept=kept)
