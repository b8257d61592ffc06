"""Marking two documents finished, which is one annotator's judgment of every pair between them.

A link becomes a row only once enough people have finished, and then has all its votes at once. Before that
a row would give the link away: the queue would put it to the next annotator.
"""

from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotation.core.submissions import carry_over
from annotation.core.voting import cast_side_by_side
from annotation.labels import NOT, POSITIVE
from annotation.models import (
    Annotator,
    Comparison,
    Finish,
    Links,
    Origin,
    Pair,
    Sighting,
    Verdict,
    VoteStatus,
)
from annotation.side_by_side.document_pairs import DocumentPair, submissions_needed
from annotation.side_by_side.drafts import comparison_of, current_links
from annotation.side_by_side.outcomes import LINKED
from common.errors import Refused
from common.transactions import batches
from corpora.projects import lock_project


@dataclass(frozen=True)
class OwnVote:
    pair_id: int
    ends: tuple[int, int]
    label: str
    final: bool
    side_by_side: bool

    def is_contradicted_by(self, links: Links) -> bool:
        """Leaving a pair unlinked contradicts no `unsure`."""
        return links[self.ends] != self.label if self.ends in links else self.label in POSITIVE


def own_votes(annotator: Annotator, document_pair: DocumentPair) -> list[OwnVote]:
    """The annotator's votes that count between these documents."""
    seen_at = _results_seen_at(annotator)
    slots = annotator.assignments.voted().filter(pair__in=document_pair.pairs)
    rows = slots.annotate(
        closed=Q(Exists(Verdict.objects.filter(pair=OuterRef("pair"))))
        | Q(Exists(Sighting.objects.filter(pair=OuterRef("pair"), annotator=annotator)))
    ).values_list(
        "pair", "pair__a", "pair__b", "vote__label", "vote__side_by_side", "closed", "pair__completed_at"
    )
    return [
        OwnVote(pk, (a, b), label, closed or bool(seen_at and completed and completed <= seen_at), carried)
        for pk, a, b, label, carried, closed, completed in rows
        if a in document_pair.sides and b in document_pair.sides
    ]


def is_final(comparison: Comparison, document_pair: DocumentPair, votes: list[OwnVote]) -> bool:
    """Whether its author could have learnt how someone else judged what the finish covers."""
    if comparison.finished_at is None:
        return False
    is_set_aside = not document_pair.comparisons.finished().filter(pk=comparison.pk).exists()
    if is_set_aside or any(vote.final and vote.side_by_side for vote in votes):
        return True
    # Where nobody linked anything there is no vote to be final, and yet the results tell as much.
    seen_at = _results_seen_at(comparison.annotator)
    if seen_at is None or seen_at < comparison.finished_at:
        return False
    return document_pair.comparisons.filter(finished_at__lte=seen_at).count() >= submissions_needed(
        document_pair.project
    )


def _results_seen_at(annotator: Annotator) -> datetime | None:
    """Read afresh, as the annotator was loaded before the lock was taken."""
    return Annotator.objects.values_list("results_seen_at", flat=True).get(pk=annotator.pk)


@transaction.atomic
def finish(
    *, annotator: Annotator, document_pair: DocumentPair, revision: int, change_votes: bool = False
) -> Comparison:
    """`revision` names the draft that the annotator saw. Finishing it again changes nothing."""
    lock_project(document_pair.project.pk)
    comparison, votes = comparison_of(annotator, document_pair), own_votes(annotator, document_pair)
    if revision != comparison.revision:
        raise Refused(_("Your links were changed in another tab. Look them over, then finish."), "stale")
    if comparison.finished_at and not comparison.reopened:
        return comparison
    _require_not_final(comparison, document_pair, votes)
    _require_all_decided(comparison, document_pair)
    links = current_links(document_pair, comparison.links)
    _require_agreement_with_queue([vote for vote in votes if not vote.side_by_side], links, change_votes)
    made = Finish(
        comparison=comparison,
        last_segment=max(document_pair.sides),
        guidelines_version=document_pair.project.guidelines_version,
    )
    made.links = links
    made.save()
    comparison.finish = made
    comparison.finished_at, comparison.reopened = comparison.finished_at or timezone.now(), False
    comparison.save()
    _vote_in_own_slots(made, document_pair, votes)
    _store_links(document_pair)
    carry_over(document_pair.project.pk, document_pair.pairs)
    _keep_surplus(made, document_pair)
    return comparison


@transaction.atomic
def reopen(*, annotator: Annotator, document_pair: DocumentPair) -> Comparison:
    """The finish counts until the next one. Taking its votes back would queue the others' links."""
    lock_project(document_pair.project.pk)
    comparison, votes = comparison_of(annotator, document_pair), own_votes(annotator, document_pair)
    _require_not_final(comparison, document_pair, votes)
    if comparison.finished_at and not comparison.reopened:
        comparison.links = submitted_links(comparison, document_pair, votes)
        comparison.reopened, comparison.revision = True, comparison.revision + 1
        comparison.save()
    return comparison


def submitted_links(comparison: Comparison, document_pair: DocumentPair, votes: list[OwnVote]) -> Links:
    """The finish's links, but a vote in the queue may have been changed since."""
    assert comparison.finish is not None
    labels = comparison.finish.links | {vote.ends: vote.label for vote in votes if not vote.side_by_side}
    return current_links(document_pair, {ends: label for ends, label in labels.items() if label in POSITIVE})


def _require_not_final(comparison: Comparison, document_pair: DocumentPair, votes: list[OwnVote]) -> None:
    if is_final(comparison, document_pair, votes):
        message = _("Your links are final: you may have seen the others' votes, or a lead has ruled on them.")
        raise Refused(message, "finish_is_final")


def _require_all_decided(comparison: Comparison, document_pair: DocumentPair) -> None:
    left = min(len(set(ids) - set(comparison.decided)) for ids in document_pair.segment_ids)
    if left or comparison.pk is None:
        message = ngettext(
            "%d passage has no decision yet. Give it partners, or none.",
            "%d passages have no decision yet. Give each partners, or none.",
            left,
        )
        raise Refused(message % left, "undecided")


def _require_agreement_with_queue(votes: list[OwnVote], links: Links, change_votes: bool) -> None:
    contradicted = [vote for vote in votes if vote.is_contradicted_by(links)]
    if any(vote.final for vote in contradicted):
        message = _("Your links differ from a vote of yours in the queue that is final.")
        raise Refused(message, "vote_is_final")
    if contradicted and not change_votes:
        message = _("Your links differ from your votes in the queue. Confirm that the votes are to change.")
        raise Refused(message, "contradicts_votes")


def _vote_in_own_slots(made: Finish, document_pair: DocumentPair, votes: list[OwnVote]) -> None:
    """Changes the votes that the links contradict, and fills what the annotator holds in the queue."""
    annotator, links = made.comparison.annotator, made.links
    labels = {vote.pair_id: links.get(vote.ends, NOT) for vote in votes if vote.is_contradicted_by(links)}
    held = annotator.assignments.reserved().filter(pair__in=document_pair.pairs)
    labels |= {pk: links.get((a, b), NOT) for pk, a, b in held.values_list("pair", "pair__a", "pair__b")}
    for batch in batches(labels.items()):
        cast_side_by_side(made, dict(batch))


def _store_links(document_pair: DocumentPair) -> None:
    needed = submissions_needed(document_pair.project)
    finishes = [
        each.finish for each in document_pair.comparisons.finished().select_related("finish")[:needed]
    ]
    if len(finishes) < needed:
        return
    covered = min(each.last_segment for each in finishes if each)
    linked = {ends for each in finishes if each for ends in current_links(document_pair, each.links)}
    shared = {
        "project": document_pair.project,
        "topic": document_pair.first.topic,
        "origin": Origin.MANUAL,
        "method": LINKED,
    }
    pairs = (
        Pair(a_id=a, b_id=b, position=0, votes_needed=needed, free_slots=needed, **shared)
        for a, b in sorted(linked)
        if b <= covered
    )
    Pair.objects.bulk_create(pairs, ignore_conflicts=True)


def _keep_surplus(made: Finish, document_pair: DocumentPair) -> None:
    """A link on a pair whose slots went to others is kept, as a late vote in the queue is."""
    annotator, links = made.comparison.annotator, made.links
    late = document_pair.pairs.exclude(assignments__annotator=annotator).values_list("pk", "a", "b")
    earlier = set(
        annotator.votes.filter(pair__in=document_pair.pairs, standing=VoteStatus.SURPLUS).values_list(
            "pair", flat=True
        )
    )
    labels = {pk: links.get((a, b), NOT) for pk, a, b in late if (a, b) in links or pk in earlier}
    for batch in batches(labels.items()):
        cast_side_by_side(made, dict(batch), VoteStatus.SURPLUS)
