"""Letting votes count again that had lost their slots. Call it with the project's lock held."""

from collections.abc import Collection
from datetime import datetime

from django.db.models import Count, Q

from annotation.core.eligibility import open_rounds
from annotation.core.settling import settle
from annotation.core.slots import take_slots
from annotation.models import Annotator, Pair, SurplusCause, Vote, VoteStatus

_COPIED = ("pair_id", "author_id", "sequence", "label", "note", "tags", "guidelines_version", "side_by_side")


def count_again(author: Annotator, votes: Collection[Vote], gone_since: datetime) -> list[Vote]:
    """Each takes a slot that no vote has filled, or is stored again as surplus. Gives the surplus ones."""
    by_pair = {vote.pair_id: vote for vote in votes}
    pairs = Pair.objects.filter(pk__in=by_pair).exclude(assignments__annotator=author)
    in_round = set(open_rounds(author.project_id).values_list("pk", flat=True))
    needed = {}
    for pair in pairs.annotate(cast=Count("assignments", filter=Q(assignments__vote__isnull=False))):
        if pair.completed_at is None and pair.calibration_id in in_round:
            # Its free slots are kept for the other participants.
            needed[pair.pk] = pair.votes_needed + 1
        elif pair.cast < pair.votes_needed or (pair.completed_at and pair.completed_at <= gone_since):
            # One that stayed complete has had no vote in place of this.
            needed[pair.pk] = max(pair.votes_needed, pair.cast + 1)
    take_slots(author, {pk: by_pair[pk] for pk in needed})
    settle(author.project_id, needed, needed)
    return Vote.objects.bulk_create(
        Vote(
            standing=VoteStatus.SURPLUS,
            surplus_cause=SurplusCause.RESTORED,
            **{name: getattr(vote, name) for name in _COPIED},
        )
        for vote in votes
        if vote.pair_id not in needed
    )
