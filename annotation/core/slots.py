"""A pair has a slot for each vote that it needs. Whoever fills one here then settles the pair."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import datetime
from itertools import count

from django.conf import settings
from django.db.models import Count, Max
from django.utils import timezone

from annotation.core.eligibility import kept_for_others, new_to
from annotation.labels import NOT
from annotation.models import Annotator, Assignment, Comparison, Finish, Pair, Vote, VoteStatus


def expiry() -> datetime:
    return timezone.now() + settings.RESERVATION_LIFETIME


def take_slots(annotator: Annotator, votes: Mapping[int, Vote | None]) -> list[Assignment]:
    """By pair, the vote for this annotator's slot, which is made if they have none. None reserves it."""
    taken, own = defaultdict(set), {}
    for pair_id, annotator_id, number in Assignment.objects.filter(pair__in=votes).values_list(
        "pair", "annotator", "slot"
    ):
        taken[pair_id].add(number)
        if annotator_id == annotator.pk:
            own[pair_id] = number
    slots = [
        Assignment(
            pair_id=pair_id,
            annotator=annotator,
            slot=own.get(pair_id, next(number for number in count() if number not in taken[pair_id])),
            vote=vote,
            expires_at=None if vote else expiry(),
        )
        for pair_id, vote in votes.items()
    ]
    return Assignment.objects.bulk_create(
        slots,
        update_conflicts=True,
        unique_fields=["pair", "annotator"],
        update_fields=["vote", "expires_at", "put_off_at"],
    )


def store_votes_of(
    submission: Finish, pairs: Collection[Pair], status: str = VoteStatus.REGULAR
) -> list[Vote]:
    """What a side-by-side submission says of each of these pairs, as votes."""
    author_id, links = submission.comparison.annotator_id, submission.links
    earlier = Vote.objects.filter(author=author_id, pair__in=pairs)
    sequences = dict(earlier.values_list("pair").annotate(Max("sequence")))
    return Vote.objects.bulk_create(
        Vote(
            pair=pair,
            author_id=author_id,
            label=links.get(pair.ends, NOT),
            sequence=sequences.get(pair.pk, 0) + 1,
            standing=status,
            side_by_side=True,
            guidelines_version=submission.guidelines_version,
        )
        for pair in pairs
    )


def apply_submission(submission: Finish, pairs: Collection[Pair]) -> None:
    votes = store_votes_of(submission, pairs)
    take_slots(submission.comparison.annotator, {vote.pair_id: vote for vote in votes})


def apply_submissions(project_id: int, pair_ids: Collection[int]) -> bool:
    """A submission judges all pairs of its documents, so it takes any slot that is free. Says if one did."""
    comparisons = Comparison.objects.filter(project=project_id)
    if not pair_ids or not comparisons.exists():
        return False
    by_documents = defaultdict(list)
    for pair_id, *documents in Pair.objects.filter(pk__in=pair_ids).values_list(
        "pk", "a__document", "b__document"
    ):
        by_documents[min(documents), max(documents)].append(pair_id)
    ones, others = ({documents[end] for documents in by_documents} for end in (0, 1))
    concerned = (
        comparisons.submitted()
        .filter(a__in=ones, b__in=others)
        .select_related("finish__comparison__annotator")
    )
    applied = False
    for comparison in concerned.defer("stored_links", "decided"):
        assert comparison.finish is not None
        if due := _due_to(comparison.finish, by_documents[comparison.a_id, comparison.b_id]):
            apply_submission(comparison.finish, due)
            applied = True
    return applied


def _due_to(submission: Finish, pair_ids: list[int]) -> list[Pair]:
    author = submission.comparison.annotator
    judged = Pair.objects.filter(
        new_to(author), ~kept_for_others(author), pk__in=pair_ids, b__lte=submission.last_segment
    )
    # Counted afresh, as an earlier submission may just have taken a slot.
    return [pair for pair in judged.annotate(taken=Count("assignments")) if pair.taken < pair.votes_needed]
