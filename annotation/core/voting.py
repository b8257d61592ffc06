"""Casting, changing and taking back a vote."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from annotation.core.eligibility import new_to
from annotation.core.finality import require_not_final
from annotation.core.pairs import pair_in, require_not_retired
from annotation.core.settling import settle
from annotation.core.slots import expiry, take_slots
from annotation.core.surplus import cause_for
from annotation.labels import POSITIVE, UNSURE, decisive_labels
from annotation.models import Annotator, Assignment, Pair, SurplusCause, Vote, VoteStatus
from common.errors import InputError, Refused
from corpora.archiving import require_not_archived
from corpora.models import Project
from corpora.projects import lock_project

MAX_NOTE_CHARACTERS = 5000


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
    check_label(label, tuple(labels_of(project)))
    vote = Vote(
        uuid=uuid,
        pair_id=pair_id,
        author=annotator,
        sequence=sequence,
        label=label,
        note=note,
        duration_ms=duration_ms,
        tags=_checked_tags(project, label, tags),
        guidelines_version=_version_had(project, annotator, guidelines_version),
    )
    lock_project(project.pk)
    earlier = list(Vote.objects.filter(Q(uuid=uuid) | Q(pair=pair_id, author=annotator)))
    if stored := next((each for each in earlier if each.uuid == uuid), None):
        _require_same(stored, vote)
        return stored, False
    slot = Assignment.objects.select_related("pair", "vote").filter(pair=pair_id, annotator=annotator).first()
    vote.pair = slot.pair if slot else pair_in(project, pair_id)
    is_overtaken = _is_overtaken(vote, slot, earlier)
    if project.archived_at and not _was_held(slot, project.archived_at):
        _keep_while_archived(project, vote, replaces_a_vote=slot is not None and not is_overtaken)
    elif is_overtaken:
        _keep(vote, surplus=None if slot else cause_for(vote))
    elif slot is None:
        _cast_without_reservation(vote)
    elif slot.vote:
        _change(vote, slot)
    else:
        _count(vote, slot)
    return vote, True


def _is_overtaken(vote: Vote, slot: Assignment | None, earlier: list[Vote]) -> bool:
    """Votes may arrive in any order, and the highest sequence counts."""
    rivals = [slot.vote] if slot and slot.vote else earlier
    return any(rival.sequence > vote.sequence for rival in rivals)


def _was_held(slot: Assignment | None, archived_at: datetime) -> bool:
    """The annotator held the pair unjudged then, so a browser may still have had votes on it to send."""
    return slot is not None and (slot.vote is None or slot.vote.created_at >= archived_at)


def _keep_while_archived(project: Project, vote: Vote, *, replaces_a_vote: bool) -> None:
    """A label can be kept as surplus. An undo can't: it would read as done while the vote still counts."""
    if replaces_a_vote and not vote.label:
        require_not_archived(project)
    _keep(vote, surplus=SurplusCause.ARCHIVED)


def _cast_without_reservation(vote: Vote) -> None:
    if vote.label and Pair.objects.with_room().filter(new_to(vote.author), pk=vote.pair_id).exists():
        _count(vote, *take_slots(vote.author, {vote.pair_id: None}))
    else:
        _keep(vote, surplus=cause_for(vote))


def _change(vote: Vote, slot: Assignment) -> None:
    require_not_retired(vote.pair)
    if slot.vote and slot.vote.side_by_side:
        message = _("You judged this pair when you submitted its two documents. Reopen them to change it.")
        raise Refused(message, "judged_side_by_side")
    require_not_final(vote.author, vote.pair)
    _count(vote, slot)


def _count(vote: Vote, slot: Assignment) -> None:
    """A retraction turns the slot back into a reservation."""
    vote.save()
    slot.vote, slot.expires_at, slot.put_off_at = (vote, None, None) if vote.label else (None, expiry(), None)
    slot.save(update_fields=["vote", "expires_at", "put_off_at"])
    settle(vote.pair.project_id, [vote.pair_id])


def _keep(vote: Vote, *, surplus: SurplusCause | None) -> None:
    """It is stored, and changes nothing."""
    if surplus and vote.label:
        vote.standing, vote.surplus_cause = VoteStatus.SURPLUS, surplus
    vote.save()


def current_votes(annotator: Annotator) -> QuerySet[Vote]:
    """One for each pair: their vote that counts, or else their last word."""
    counted = Assignment.objects.voted().filter(pair=OuterRef("pair"), annotator=annotator)
    return annotator.votes.filter(Q(assignment__isnull=False) | (~Exists(counted) & _is_last(annotator)))


def surplus_votes(annotator: Annotator) -> QuerySet[Vote]:
    """Those that no later word of theirs has replaced."""
    return annotator.votes.filter(_is_last(annotator), standing=VoteStatus.SURPLUS)


def _is_last(annotator: Annotator) -> Q:
    later = Q(sequence__gt=OuterRef("sequence")) | Q(sequence=OuterRef("sequence"), pk__gt=OuterRef("pk"))
    return ~Q(Exists(annotator.votes.filter(later, pair=OuterRef("pair"))))


def labels_of(project: Project) -> dict[str, str]:
    """By code, the name of each label that a vote can have."""
    codes = (*decisive_labels(with_partial=project.with_partial), UNSURE)
    return {code: project.label_names[code] for code in codes}


def check_label(label: str, allowed: tuple[str, ...]) -> None:
    """An empty label takes back the one before."""
    if label and label not in allowed:
        message = _("Unknown label %(label)r: this project has %(labels)s.")
        raise InputError(message % {"label": label, "labels": ", ".join(allowed)})


def _checked_tags(project: Project, label: str, codes: Sequence[str]) -> list[str]:
    """A tag that is no longer offered still passes, as the vote may have waited in a browser."""
    if not codes:
        return []
    if label not in POSITIVE:
        raise InputError(_("Only a positive vote can have tags."))
    known = list(project.tags.values_list("code", flat=True))
    if unknown := set(codes) - set(known):
        raise InputError(_("This project has no tag with the code “%s”.") % min(unknown))
    return [code for code in known if code in codes]


def _version_had(project: Project, annotator: Annotator, claimed: int | None) -> int:
    """The screen says which version it had. Otherwise it is the last that the annotator has read."""
    return min(claimed or annotator.guidelines_read or project.guidelines_version, project.guidelines_version)


def _require_same(stored: Vote, sent: Vote) -> None:
    fields = ("pair_id", "author_id", "sequence", "label", "note", "tags")
    if any(getattr(stored, field) != getattr(sent, field) for field in fields):
        raise Refused(_("A different vote already has this UUID."), "uuid_in_use")
