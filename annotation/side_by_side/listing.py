"""Which document pairs to list, and how far each has come."""

from collections import defaultdict
from itertools import islice
from typing import Any

from django.db.models import Max, QuerySet

from annotation.core.finality import is_submission_final
from annotation.models import Annotator, Comparison
from annotation.side_by_side import document_pairs
from annotation.side_by_side.document_pairs import DocumentPair, Key
from corpora.models import Member, Project

_UPCOMING = 5


def begun_keys(project: Project) -> QuerySet:
    """The latest first."""
    begun = project.comparisons.values("a", "b").annotate(latest=Max("touched_at"))
    return begun.order_by("-latest", "a", "b").values_list("a", "b")


def upcoming_keys(member: Member) -> list[Key]:
    if member.annotates:
        return list(islice(document_pairs.keys_needing(Annotator.objects.of(member)), _UPCOMING))
    begun = set(member.project.comparisons.values_list("a", "b"))
    return list(
        islice((key for key in document_pairs.every_key(member.project) if key not in begun), _UPCOMING)
    )


def progress_on(member: Member, listed: list[DocumentPair]) -> list[dict[str, Any]]:
    """Who has submitted, which tells of no link."""
    firsts, seconds = ({document_pair.key[end] for document_pair in listed} for end in (0, 1))
    found = Comparison.objects.filter(a__in=firsts, b__in=seconds).order_by("finished_at")
    submitters, own = defaultdict(list), {}
    counted = set(found.submitted().values_list("pk", flat=True))
    fields = ("pk", "a", "b", "annotator__name", "annotator__user", "finished_at")
    still_open = {
        each.pk
        for each in found.filter(annotator__user=member.user_id, reopened=True)
        if not is_submission_final(each)
    }
    for pk, a, b, name, user_id, finished_at in found.values_list(*fields):
        if pk in counted:
            submitters[a, b].append(name)
        if user_id == member.user_id:
            own[a, b] = "reopened" if pk in still_open else "finished" if finished_at else "draft"
    return [
        {
            "document_pair": document_pair,
            "finishers": submitters[document_pair.key],
            "own": own.get(document_pair.key, "not_begun"),
        }
        for document_pair in listed
    ]
