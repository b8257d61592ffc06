"""A task as the screen shows it. Nothing here tells of a score, or of what anyone has judged."""

from typing import Annotated, Any, TypedDict

from django.db.models import Max
from django.utils.translation import gettext as _

from annotation.display.api import PassageDocument
from annotation.display.highlights import shared_with_each
from annotation.display.passages import shown_passage
from annotation.models import Annotator, Task
from common.columns import as_subquery
from corpora.models import Segment


class ListedPassage(TypedDict):
    segment: int
    name: str
    text: str
    document: PassageDocument


class Candidate(ListedPassage):
    shared: Annotated[list[tuple[int, int]], "Its words that the passage has too, in code points."]
    shared_in_passage: Annotated[list[tuple[int, int]], "Where the passage has them."]


class ShownTask(TypedDict):
    id: int
    sequence: Annotated[int, "The highest that you have used on this task."]
    question: str
    is_check: Annotated[bool, "It belongs to a check of recall, in which no words are marked."]
    passage: ListedPassage
    candidates: list[Candidate]


def shown_tasks(annotator: Annotator, task_ids: list[int]) -> list[dict[str, Any]]:
    tasks = Task.objects.select_related("screening").in_bulk(task_ids)
    ids = {pk for task in tasks.values() for pk in (task.passage_id, *task.candidates)}
    rows = Segment.objects.current().filter(pk__in=as_subquery(list(ids)))
    segments = {each.pk: each for each in rows.with_documents()}
    sequences = dict(
        annotator.answers.filter(task__in=task_ids).values_list("task").annotate(Max("sequence"))
    )
    return [
        _shown(tasks[pk], segments, annotator.project.language) | {"sequence": sequences.get(pk, 0)}
        for pk in task_ids
        if pk in tasks and tasks[pk].passage_id in segments
    ]


def _shown(task: Task, segments: dict[int, Segment], language: str) -> dict[str, Any]:
    passage, listed = segments[task.passage_id], list(filter(None, map(segments.get, task.candidates)))
    # Marks would lead a checker to the very pairs that the ranking finds.
    marks = shared_with_each(passage.text if task.screening else "", [each.text for each in listed], language)
    candidates = [
        shown_passage(each) | {"shared": there, "shared_in_passage": here}
        for each, (here, there) in zip(listed, marks, strict=True)
    ]
    to_check = _("Which candidates could be aligned with the passage? Keep those in doubt too.")
    return {
        "id": task.pk,
        "question": task.screening.question if task.screening else to_check,
        "is_check": task.screening is None,
        "passage": shown_passage(passage),
        "candidates": candidates,
    }
