"""What the lead's figures and the review of a person's votes share."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.core.results import count_unseen
from annotation.labels import read_summary
from annotation.models import Assignment, PairQuerySet
from corpora.models import Member, Project

_TOPICS_TO_CHOOSE_FROM = 1000


def results_page(
    request: HttpRequest, member: Member, template: str, context: dict[str, Any]
) -> HttpResponse:
    shared = {"project": member.project, "labels": member.project.label_names, "unseen": count_unseen(member)}
    return render(request, template, shared | context)


def topic_choice(project: Project, chosen: int | None) -> dict[str, Any]:
    """For topic_choice.html."""
    topics = project.topics.published().values_list("pk", "name")
    listed = dict(topics.order_by("name")[:_TOPICS_TO_CHOOSE_FROM]) | dict(topics.filter(pk=chosen or 0))
    return {"topics": listed, "topic": chosen}


def vote_rows(project: Project, results: PairQuerySet, slot_ids: list[int]) -> list[dict[str, Any]]:
    """For vote_table.html: these votes on the results, each beside the others'."""
    slots = Assignment.objects.select_related("vote", "annotator").in_bulk(slot_ids)
    pairs = results.with_passages().in_bulk({slot.pair_id for slot in slots.values()})
    names = dict(project.annotators.values_list("pk", "name"))
    return [
        {
            "slot": slot,
            "pair": pair,
            "passages": pair.passages(project),
            "others": [
                (names[pk], label) for pk, label in read_summary(pair.ballot) if pk != slot.annotator_id
            ],
        }
        for pk in slot_ids
        if (slot := slots.get(pk)) and (pair := pairs.get(slot.pair_id))
    ]
