"""What follows from "This group is wrong". Call these with the project's lock held."""

from annotation.candidates.automatic.sending import send_to_people
from annotation.core.objections import object_to, withdraw_objections
from annotation.core.pair_ids import ends_of, ids_of
from annotation.models import OBJECTED, Answer, Objection, Pair, ReviewedGroup, Task
from corpora.models import Segment


def follow_objections(task: Task) -> None:
    """Those that count dispute the group's settled links and queue its automatic ones. The others don't."""
    if not task.answers.filter(is_objection=True).exists():
        return
    counted = task.answers.filter(slot__excluded=False, is_objection=True)
    taken_back = Objection.objects.filter(answer__task=task, overruled=False).exclude(answer__in=counted)
    withdraw_objections(task.project_id, taken_back)
    group = ReviewedGroup.objects.get(task=task)
    # A word against links that have changed since says nothing of today's.
    if not group.outdated_at and not Segment.objects.filter(pk__in=group.a + group.b, retired=True).exists():
        for answer in counted.filter(objections=None):
            _object(answer, task, group)
    assert task.review is not None
    task.review.changed_topics.add(task.topic_id)


def _object(answer: Answer, task: Task, group: ReviewedGroup) -> None:
    links = [ends_of(*link) for link in group.links]
    complete = ids_of(links, Pair.objects.complete())
    if automatic := [ends for ends in links if ends not in complete]:
        send_to_people(project=task.project, ends=automatic, method=OBJECTED)
    object_to(answer, list(ids_of(links, Pair.objects.all()).values()))
