"""How far a screener has come, and what follows when nothing is left."""

from typing import Annotated, TypedDict

from django.db.models import Count, Sum
from django.utils.translation import gettext as _

from annotation.core.tasks import askable_tasks, tasks_for
from annotation.models import Annotator, TaskQuerySet


class Amount(TypedDict):
    passages: int
    pairs: int


class ScreenProgress(TypedDict):
    done: Amount
    left: Annotated[Amount, "What you hold or could be given."]


def screen_progress(annotator: Annotator) -> ScreenProgress:
    done = annotator.project.tasks.lists().filter(pk__in=annotator.task_slots.counted().values("task"))
    return {"done": amount_of(done), "left": amount_of(askable_tasks(annotator))}


def amount_of(tasks: TaskQuerySet) -> Amount:
    counts = tasks.aggregate(passages=Count("pk"), pairs=Sum("size", default=0))
    return {"passages": counts["passages"], "pairs": counts["pairs"]}


def why_no_task(annotator: Annotator) -> dict[str, str]:
    project = annotator.project
    if project.archived_at:
        code, message = "archived", _("This project is archived. Screening goes on if a lead restores it.")
    elif project.jobs.active().filter(kind__in=("screening", "recall-check")).exists():
        code, message = "preparing", _("Passages are being prepared. They will appear here by themselves.")
    elif tasks_for(annotator).exists():
        code = "held_by_others"
        message = _("Others are holding the last passages. If they have stopped, you get them in a while.")
    elif annotator.answers.filter(task__review=None).exists():
        code, message = (
            "finished",
            _("You have done all the passages there are for you."),
        )
    else:
        code, message = "none", _("There are no passages for you to screen.")
    return {"code": code, "message": message}
