from django.db.models import QuerySet

from annotation.core.results import known_tasks
from annotation.models import Answer, TaskSlot
from corpora.models import Member


def answers_with_notes(member: Member) -> QuerySet[Answer]:
    """Of screenings and checks, newest first."""
    counted = TaskSlot.objects.counted().filter(task__in=known_tasks(member)).values("answer")
    answers = Answer.objects.filter(pk__in=counted).exclude(note="")
    return answers.select_related("author", "task__passage").order_by("-pk")
