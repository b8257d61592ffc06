"""Settling the questions on which a group's reviewers differ."""

from collections.abc import Collection
from typing import Annotated, Any, TypedDict

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from annotation.core.answers import close_answers
from annotation.core.eligibility import opened_topics
from annotation.core.predictions import note_predictions_seen
from annotation.core.results import open_answers
from annotation.models import Annotator, GroupVerdict, ReviewedGroup, ReviewedGroupQuerySet, VerdictKind
from annotation.review.outcomes import as_given, counted_answers, verdicts_in_force, work_out
from annotation.review.regrouping import catch_up
from annotation.review.schemes.questions import RATING
from annotation.review.schemes.versions import Schemes
from annotation.review.shown import GroupToReview, shown_groups
from annotation.review.tallies import agreed_values
from annotation.review.texts import texts_of
from annotation.review.values import checked_values
from common.errors import InputError, Refused
from corpora.models import Member
from corpora.projects import lock_project

SHOWN = ("disputed", "decided", "all")


class SeenAnswer(TypedDict):
    reviewer: str
    scheme: int | None
    values: dict[str, Any]
    note: str


class GroupVerdictReply(TypedDict):
    id: int
    author: str
    kind: VerdictKind
    values: dict[str, Any]
    reason: str


class GroupResult(GroupToReview):
    answers: list[SeenAnswer]
    verdict: Annotated[GroupVerdictReply | None, "The one that counts."]
    settled: Annotated[dict[str, Any], "By question. One that is in dispute is missing."]
    differing: Annotated[list[str], "The questions on which the answers differ, whether decided or not."]


def reviewed_groups(member: Member) -> ReviewedGroupQuerySet:
    """The complete ones, as the links stand today. This member's answers to them become final."""
    catch_up(member.project)
    return open_answers(member).up_to_date()


def decidable_by(member: Member, groups: ReviewedGroupQuerySet) -> ReviewedGroupQuerySet:
    """A lead's are all, and another's those that they reviewed. Who judges sees no unopened prediction."""
    reader = Annotator.objects.of(member)
    if member.annotates:
        groups = groups.filter(Q(is_automatic=False) | Q(task__topic__in=opened_topics(reader)))
    return groups if member.is_lead else groups.filter(task__in=reader.task_slots.counted().values("task"))


def narrowed(groups: ReviewedGroupQuerySet, show: str) -> ReviewedGroupQuerySet:
    return {"disputed": groups.filter(disputed=True), "decided": groups.filter(decided=True)}.get(
        show, groups
    )


def group_results(member: Member, groups: Collection[ReviewedGroup]) -> list[GroupResult]:
    project, task_ids = member.project, [group.task_id for group in groups]
    if predicted := {group.task.topic_id for group in groups if group.is_automatic}:
        note_predictions_seen(Annotator.objects.of(member), predicted)
    shown, schemes = shown_groups(project, groups), Schemes(project.pk)
    answers, verdicts = counted_answers(task_ids), verdicts_in_force(task_ids)
    names = dict(project.annotators.values_list("pk", "name"))

    def verdict(row: GroupVerdict) -> GroupVerdictReply:
        kind = VerdictKind(row.kind)
        return GroupVerdictReply(
            id=row.pk, author=names[row.author_id], kind=kind, values=row.values, reason=row.reason
        )

    return [
        GroupResult(
            **shown[pk],
            answers=[
                SeenAnswer(
                    reviewer=names[each.author_id],
                    scheme=each.scheme_version,
                    values=each.values,
                    note=each.note,
                )
                for each in answers[pk]
            ],
            verdict=verdict(verdicts[pk][-1]) if verdicts[pk] else None,
            settled=group.settled,
            differing=agreed_values(schemes.merged, as_given(schemes, answers[pk]))[1],
        )
        for pk, group in zip(task_ids, groups, strict=True)
        if pk in shown
    ]


def give_verdict(
    *,
    member: Member,
    task_id: int,
    values: dict[str, Any],
    kind: str,
    reason: str = "",
    seen: int | None = None,
) -> GroupVerdict:
    """It may also overrule what the reviewers agree on. `seen` is the id of the verdict known of, or 0."""
    catch_up(member.project)
    with transaction.atomic():
        group, author = _to_decide(member, task_id), Annotator.objects.of(member)
        verdict = GroupVerdict(task=group.task, author=author, kind=kind, reason=reason)
        verdict.values = _checked(group, values)
        standing = next(reversed(verdicts_in_force([task_id])[task_id]), None)
        if standing and _content(standing) == _content(verdict):
            return standing
        if not member.is_lead and kind != VerdictKind.JOINT:
            raise PermissionDenied(_("Only a lead, or the group's reviewers together, can decide it."))
        if not member.is_lead and standing and standing.kind == VerdictKind.ADJUDICATED:
            raise Refused(
                _("A lead has decided this group, and only a lead can change that."), "decided_by_lead"
            )
        if seen not in (None, standing.pk if standing else 0):
            raise Refused(
                _("Someone has just decided this group. Look at their verdict first."), "verdict_replaced"
            )
        verdict.save()
        close_answers(group.task)
        work_out(member.project_id, [task_id])
    return verdict


def _content(verdict: GroupVerdict) -> tuple:
    return verdict.author_id, verdict.kind, verdict.values, verdict.reason


def _to_decide(member: Member, task_id: int) -> ReviewedGroup:
    group = decidable_by(member, open_answers(member)).filter(task=task_id).select_related("task").first()
    if group is None:
        message = _("You have no such group to decide. An answer may have been taken back.")
        raise Refused(message, "not_complete")
    if group.outdated_at:
        raise Refused(_("This group's links have changed, so its answers are outdated."), "group_outdated")
    return group


def _checked(group: ReviewedGroup, values: dict[str, Any]) -> dict[str, Any]:
    schemes = Schemes(group.task.project_id)
    given = as_given(schemes, counted_answers([group.task_id])[group.task_id])
    needed = schemes.current_ids.intersection(agreed_values(schemes.merged, given)[1])
    if any(each.kind == RATING and each.id in values for each in schemes.merged):
        raise InputError(_("Ratings are averaged, and take no verdict."))
    answered = {name for each in given for name in each.values}
    if not needed and not values:
        raise InputError(_("The reviewers agree on this group. Say what you overrule."))
    asked = [each for each in schemes.merged if each.id in needed or each.id in answered & values.keys()]
    return checked_values(asked, values, texts_of(group))


@transaction.atomic
def undo_verdict(*, member: Member, verdict: GroupVerdict) -> None:
    """Puts the group back as it was before this verdict, which must be the member's own and still count."""
    lock_project(member.project_id)
    author = Annotator.objects.of(member)
    if verdict.author != author:
        raise Refused(_("Only its author can undo a verdict. Give another instead."), "not_yours")
    if verdicts_in_force([verdict.task_id])[verdict.task_id][-1:] != [verdict]:
        raise Refused(_("This verdict has been undone or replaced since."), "verdict_replaced")
    GroupVerdict.objects.create(task_id=verdict.task_id, author=author, kind=verdict.kind, is_undo=True)
    work_out(member.project_id, [verdict.task_id])
