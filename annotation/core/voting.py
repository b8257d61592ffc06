"""Casting, changing and taking back a vote."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Max, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.core.results import could_know_votes
from annotation.core.settling import settle, settle_all
from annotation.core.slots import reserve
from annotation.labels import POSITIVE, UNSURE, decisive_labels
from annotation.models import Annotator, Assignment, Finish, Pair, VerdictKind, Vote, VoteStatus
from common.errors import InputError, Refused
from common.inserts import insert
from common.prepared import prepared
from corpora.models import Project
from corpora.projects import lock_project

MAX_NOTE_CHARACTERS = 5000


def check_label(label: str, allowed: tuple[str, ...]) -> None:
    """An empty label takes back the one before."""
    if label and label not in allowed:
        message = _("Unknown label %(label)r: this project has %(labels)s.")
        raise InputError(message % {"label": label, "labels": ", ".join(allowed)})


def pair_in(project: Project, pair_id: int) -> Pair:
    pair = _pair(project.pk, pair_id).first()
    if pair is None:
        raise InputError(_("This project has no such pair. A lead may have deleted its document."))
    return pair


def require_not_retired(pair: Pair) -> None:
    if pair.retired:
        raise Refused(
            _("A lead has cut one of these passages anew, so the pair has retired."), "pair_retired"
        )


@transaction.atomic
def cast_vote(
    *,
    project: Project,
    annotator: Annotator,
    pair_id: int,
    uuid: UUID,
    sequence: int,
    label: str,
    note: str = "",
    duration_ms: int | None = None,
    tags: Sequence[str] = (),
    guidelines_version: int | None = None,
) -> tuple[Vote, bool]:
    """The stored vote, and whether it is new: sending one again changes nothing."""
    check_label(label, (*decisive_labels(with_partial=project.with_partial), UNSURE))
    vote = Vote(uuid=uuid, pair_id=pair_id, author=annotator, sequence=sequence, label=label, note=note)
    vote.tags = checked_tags(project, label, tags)
    vote.guidelines_version = _version_had(project, annotator, guidelines_version)
    lock_project(project.pk)
    rivals = _same_or_later(vote).rows()
    if stored := next((each for each in rivals if each.uuid == uuid), None):
        _require_same(stored, vote)
        return stored, False
    slots = _slots_of(project.pk, pair_id).rows()
    pair, is_latest = slots[0].pair if slots else pair_in(project, pair_id), not rivals
    assignment = next((slot for slot in slots if slot.annotator_id == annotator.pk), None)
    if project.archived_at and not _was_in_hand(assignment, project.archived_at):
        # Kept, but it neither takes a slot nor changes a vote.
        assignment, is_latest = None, False
    if assignment and assignment.vote_id and is_latest:
        require_not_retired(pair)
        _require_not_side_by_side(assignment)
        _require_not_final(annotator, pair)
    if assignment is None and label and is_latest:
        assignment = _late_slot(annotator, pair)
    vote.duration_ms = duration_ms
    vote.standing = VoteStatus.REGULAR if assignment or not label else VoteStatus.SURPLUS
    insert(vote)
    if assignment and is_latest:
        _fill_slot(vote)
        labels = {slot.annotator_id: slot.vote.label for slot in slots if slot.vote} | {annotator.pk: label}
        settle(pair, [(voter, given) for voter, given in labels.items() if given])
    return vote, True


def cast_side_by_side(finish: Finish, labels: dict[int, str], standing: str = VoteStatus.REGULAR) -> None:
    """A batch of votes by pair id, into the slots that the finisher holds. Call with the lock held."""
    if not labels:
        return
    annotator = finish.comparison.annotator
    own = Vote.objects.filter(author=annotator, pair__in=labels)
    used = dict(own.values_list("pair").annotate(Max("sequence")))
    shared = {"author": annotator, "standing": standing, "side_by_side": True}
    shared["guidelines_version"] = finish.guidelines_version
    Vote.objects.bulk_create(
        Vote(pair_id=pk, label=label, sequence=used.get(pk, 0) + 1, **shared) for pk, label in labels.items()
    )
    latest = Vote.objects.filter(author=annotator, pair=OuterRef("pair")).order_by("-pk").values("pk")[:1]
    slots = annotator.assignments.filter(pair__in=labels)
    slots.update(vote=Subquery(latest), expires_at=None, put_off_at=None)
    settle_all(list(labels))


def _was_in_hand(assignment: Assignment | None, archived_at: datetime) -> bool:
    """The annotator held the pair unjudged then, so a browser may still have had votes on it to send."""
    return assignment is not None and (assignment.vote is None or assignment.vote.created_at >= archived_at)


def _require_not_side_by_side(assignment: Assignment) -> None:
    if assignment.vote and assignment.vote.side_by_side:
        message = _("You judged this pair when you finished its two documents. Reopen them to change it.")
        raise Refused(message, "judged_side_by_side")


def _version_had(project: Project, annotator: Annotator, claimed: int | None) -> int:
    """The screen says which version it had. Otherwise it is the last that the annotator has read."""
    return min(claimed or annotator.guidelines_read or project.guidelines_version, project.guidelines_version)


def _require_same(stored: Vote, sent: Vote) -> None:
    fields = ("pair_id", "author_id", "sequence", "label", "note", "tags")
    if any(getattr(stored, field) != getattr(sent, field) for field in fields):
        raise Refused(_("A different vote already has this UUID."), "uuid_in_use")


def _require_not_final(annotator: Annotator, pair: Pair) -> None:
    if could_know_votes(annotator, pair):
        message = _(
            "This vote is final: you may have seen the pair's other votes, "
            "in the results, an export, a project file or an example."
        )
        raise Refused(message, "vote_is_final")
    if pair.verdicts.exclude(kind=VerdictKind.IMPORTED).exists():
        raise Refused(_("This vote is final: the pair has been given a verdict."), "vote_is_final")


def _late_slot(annotator: Annotator, pair: Pair) -> Assignment | None:
    if pair.free_slots == 0 or could_know_votes(annotator, pair):
        return None
    reserve(annotator, [pair])
    return pair.assignments.get(annotator=annotator)


def _fill_slot(vote: Vote) -> None:
    """A retraction turns the slot back into a reservation."""
    expires_at = None if vote.label else timezone.now() + settings.RESERVATION_LIFETIME
    _slot_for(vote).update(vote=vote.pk if vote.label else None, expires_at=expires_at, put_off_at=None)


@prepared
def _pair(project_id: int, pair_id: int) -> QuerySet[Pair]:
    return Pair.with_retired.filter(project=project_id, pk=pair_id)


@prepared
def _same_or_later(vote: Vote) -> QuerySet[Vote]:
    later = Q(pair=vote.pair_id, author=vote.author_id, sequence__gt=vote.sequence)
    return Vote.objects.filter(Q(uuid=vote.uuid) | later)


@prepared
def _slots_of(project_id: int, pair_id: int) -> QuerySet[Assignment]:
    slots = Assignment.objects.filter(pair=pair_id, pair__project=project_id).select_related("pair", "vote")
    return slots.only("annotator", "pair", "vote__label", "vote__created_at", "vote__side_by_side")


@prepared
def _slot_for(vote: Vote) -> QuerySet[Assignment]:
    return Assignment.objects.filter(pair=vote.pair_id, annotator=vote.author_id)


def labels_of(project: Project) -> dict[str, str]:
    """By code, the name of each label that a vote can have."""
    codes = (*decisive_labels(with_partial=project.with_partial), UNSURE)
    return {code: project.label_names[code] for code in codes}


def checked_tags(project: Project, label: str, codes: Sequence[str]) -> list[str]:
    """A tag that is no longer offered still passes, as the vote may have waited in a browser."""
    if not codes:
        return []
    if label not in POSITIVE:
        raise InputError(_("Only a positive vote can have tags."))
    known = list(project.tags.values_list("code", flat=True))
    if unknown := set(codes) - set(known):
        raise InputError(_("This project has no tag with the code “%s”.") % min(unknown))
    return [code for code in known if code in codes]
