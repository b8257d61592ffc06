"""The guidelines' versions and pinned examples."""

from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from annotation.core.exposure import note_exposure
from annotation.core.results import open_result
from annotation.display.passages import shown_pair
from annotation.judging.news import note_read
from annotation.labels import DISPUTED
from annotation.models import Annotator, Example, Pair
from common.errors import InputError, Refused
from corpora.guidelines import add_version
from corpora.models import GuidelineVersion, Member, Project
from corpora.projects import lock_project

MAX_EXAMPLES = 50


@transaction.atomic
def revise_guidelines(*, member: Member, text: str, based_on: int, summary: str = "") -> int:
    """The number of the version that holds this text. `based_on` is the version that was edited."""
    lock_project(member.project_id)
    project, text = member.project, text.replace("\r\n", "\n")
    project.refresh_from_db(fields=["guidelines", "guidelines_version"])
    if text.strip() == project.guidelines.strip():
        # A summary alone is a word to the annotators, unless this save is being sent again.
        is_new = (
            summary and not project.guideline_versions.filter(number__gt=based_on, summary=summary).exists()
        )
        return _publish(member, summary) if is_new else project.guidelines_version
    if version_of(project, based_on).text != project.guidelines:
        message = _(
            "Someone changed the guidelines while you were writing. Compare the two, then save again."
        )
        raise Refused(message, "guidelines_changed")
    return _publish(member, summary, text)


@transaction.atomic
def pin_example(*, member: Member, pair_id: int, explanation: str = "") -> Example:
    lock_project(member.project_id)
    pair = open_result(member, pair_id)
    if pair.outcome == DISPUTED:
        raise Refused(_("Only a settled pair can be an example. Decide this one first."), "not_settled")
    if earlier := pair.examples.filter(removed_in=None).first():
        if earlier.explanation == explanation:
            return earlier
    elif _pinned(member.project).count() >= MAX_EXAMPLES:
        message = _("The guidelines can hold %d examples. Unpin one first.") % MAX_EXAMPLES
        raise Refused(message, "too_many_examples")
    version = _publish(member, _("An example was pinned"))
    pair.examples.filter(removed_in=None).update(removed_in=version)
    return pair.examples.create(explanation=explanation, added_in=version)


@transaction.atomic
def unpin_example(*, member: Member, example: Example) -> None:
    lock_project(member.project_id)
    if pinned := Example.objects.filter(pk=example.pk, removed_in=None):
        pinned.update(removed_in=_publish(member, _("An example was unpinned")))


def _publish(member: Member, summary: str, text: str | None = None) -> int:
    author = Annotator.objects.of(member)
    number = add_version(member.project, author=author.name, summary=summary, text=text)
    if author.guidelines_read == number - 1:
        note_read(annotator=author, version=number)
    return number


def version_of(project: Project, number: int) -> GuidelineVersion:
    version = project.guideline_versions.filter(number=number).first()
    if version is None:
        raise InputError(_("The guidelines have no version %d.") % number)
    return version


def _pinned(project: Project, version: int | None = None) -> QuerySet[Example]:
    examples = Example.objects.filter(pair__project=project, pair__retired=False)
    if version is None:
        return examples.filter(removed_in=None)
    return examples.filter(Q(removed_in=None) | Q(removed_in__gt=version), added_in__lte=version)


@transaction.atomic
def open_examples(member: Member, version: int) -> list[dict[str, Any]]:
    """An example is a result: the reader's vote on that pair becomes final, and it is never put to them."""
    lock_project(member.project_id)
    project, reader = member.project, Annotator.objects.of(member)
    examples = list(_pinned(project, version).order_by("pk"))
    settled = Pair.objects.complete().exclude(outcome=DISPUTED).with_passages()
    pairs = settled.in_bulk([example.pair_id for example in examples])
    note_exposure(reader.pk, pairs)
    return [
        {
            "id": example.pk,
            "label": pairs[example.pair_id].outcome,
            "explanation": example.explanation,
            "added_in": example.added_in,
            "pair": shown_pair(project, pairs[example.pair_id]),
        }
        for example in examples
        if example.pair_id in pairs
    ]
