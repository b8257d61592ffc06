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

from annotation.labels import NOT, POSITIVE
from annotation.models import Annotator, Comparison, Finish, Links, Origin, Pair, Sighting, Standing, Verdict
from annotation.sidebyside.carrying import carry_over
from annotation.sidebyside.couples import Couple, finishes_needed
from annotation.sidebyside.drafts import comparison_of, current_links
from annotation.sidebyside.outcomes import LINKED
from annotation.voting import cast_side_by_side
from corpora.errors import Refused
from corpora.projects import lock_project
from storage.transactions import batches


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


def own_votes(annotator: Annotator, couple: Couple) -> list[OwnVote]:
    """The annotator's votes that count between these documents."""
    seen_at = _results_seen_at(annotator)
    slots = annotator.assignments.voted().filter(pair__in=couple.pairs)
    rows = slots.annotate(
        closed=Q(Exists(Verdict.objects.filter(pair=OuterRef("pair"))))
        | Q(Exists(Sighting.objects.filter(pair=OuterRef("pair"), annotator=annotator)))
    ).values_list(
        "pair", "pair__a", "pair__b", "vote__label", "vote__side_by_side", "closed", "pair__completed_at"
    )
    return [
        OwnVote(pk, (a, b), label, closed or bool(seen_at and completed and completed <= seen_at), carried)
        for pk, a, b, label, carried, closed, completed in rows
        if a in couple.sides and b in couple.sides
    ]


def is_final(comparison: Comparison, couple: Couple, votes: list[OwnVote]) -> bool:
    """Whether its author could have learnt how someone else judged what the finish covers."""
    if comparison.finished_at is None:
        return False
    is_set_aside = not couple.comparisons.finished().filter(pk=comparison.pk).exists()
    if is_set_aside or any(vote.final and vote.side_by_side for vote in votes):
        return True
    # Where nobody linked anything there is no vote to be final, and yet the results tell as much.
    seen_at = _results_seen_at(comparison.annotator)
    if seen_at is None or seen_at < comparison.finished_at:
        return False
    return couple.comparisons.filter(finished_at__lte=seen_at).count() >= finishes_needed(couple.project)


def _results_seen_at(annotator: Annotator) -> datetime | None:
    """Read afresh, as the annotator was loaded before the lock was taken."""
    return Annotator.objects.values_list("results_seen_at", flat=True).get(pk=annotator.pk)


@transaction.atomic
def finish(*, annotator: Annotator, couple: Couple, revision: int, change_votes: bool = False) -> Comparison:
    """`revision` names the draft that the annotator saw. Finishing it again changes nothing."""
    lock_project(couple.project.pk)
    comparison, votes = comparison_of(annotator, couple), own_votes(annotator, couple)
    if revision != comparison.revision:
        raise Refused(_("Your links were changed in another tab. Look them over, then finish."), "stale")
    if comparison.finished_at and not comparison.reopened:
        return comparison
    _require_not_final(comparison, couple, votes)
    _require_all_decided(comparison, couple)
    links = current_links(couple, comparison.links)
    _require_agreement_with_queue([vote for vote in votes if not vote.side_by_side], links, change_votes)
    made = Finish(
        comparison=comparison,
        last_segment=max(couple.sides),
        guidelines_version=couple.project.guidelines_version,
    )
    made.links = links
    made.save()
    comparison.finish = made
    comparison.finished_at, comparison.reopened = comparison.finished_at or timezone.now(), False
    comparison.save()
    _vote_in_own_slots(made, couple, votes)
    _store_links(couple)
    carry_over(couple.project.pk, couple.pairs)
    _keep_surplus(made, couple)
    return comparison


@transaction.atomic
def reopen(*, annotator: Annotator, couple: Couple) -> Comparison:
    """The finish counts until the next one. Taking its votes back would queue the others' links."""
    lock_project(couple.project.pk)
    comparison, votes = comparison_of(annotator, couple), own_votes(annotator, couple)
    _require_not_final(comparison, couple, votes)
    if comparison.finished_at and not comparison.reopened:
        comparison.links = finished_links(comparison, couple, votes)
        comparison.reopened, comparison.revision = True, comparison.revision + 1
        comparison.save()
    return comparison


def finished_links(comparison: Comparison, couple: Couple, votes: list[OwnVote]) -> Links:
    """The finish's links, but a vote in the queue may have been changed since."""
    assert comparison.finish is not None
    labels = comparison.finish.links | {vote.ends: vote.label for vote in votes if not vote.side_by_side}
    return current_links(couple, {ends: label for ends, label in labels.items() if label in POSITIVE})


def _require_not_final(comparison: Comparison, couple: Couple, votes: list[OwnVote]) -> None:
    if is_final(comparison, couple, votes):
        message = _("Your links are final: you may have seen the others' votes, or a lead has ruled on them.")
        raise Refused(message, "finish_is_final")


def _require_all_decided(comparison: Comparison, couple: Couple) -> None:
    left = min(len(set(ids) - set(comparison.decided)) for ids in couple.segment_ids)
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


def _vote_in_own_slots(made: Finish, couple: Couple, votes: list[OwnVote]) -> None:
    """Changes the votes that the links contradict, and fills what the annotator holds in the queue."""
    annotator, links = made.comparison.annotator, made.links
    labels = {vote.pair_id: links.get(vote.ends, NOT) for vote in votes if vote.is_contradicted_by(links)}
    held = annotator.assignments.reserved().filter(pair__in=couple.pairs)
    labels |= {pk: links.get((a, b), NOT) for pk, a, b in held.values_list("pair", "pair__a", "pair__b")}
    for batch in batches(labels.items()):
        cast_side_by_side(made, dict(batch))


def _store_links(couple: Couple) -> None:
    needed = finishes_needed(couple.project)
    finishes = [each.finish for each in couple.comparisons.finished().select_related("finish")[:needed]]
    if len(finishes) < needed:
        return
    covered = min(each.last_segment for each in finishes if each)
    linked = {ends for each in finishes if each for ends in current_links(couple, each.links)}
    shared = {
        "project": couple.project,
        "topic": couple.first.topic,
        "origin": Origin.MANUAL,
        "method": LINKED,
    }
    pairs = (
        Pair(a_id=a, b_id=b, position=0, votes_needed=needed, free_slots=needed, **shared)
        for a, b in sorted(linked)
        if b <= covered
    )
    Pair.objects.bulk_create(pairs, ignore_conflicts=True)


def _keep_surplus(made: Finish, couple: Couple) -> None:
    """A link on a pair whose slots went to others is kept, as a late vote in the queue is."""
    annotator, links = made.comparison.annotator, made.links
    late = couple.pairs.exclude(assignments__annotator=annotator).values_list("pk", "a", "b")
    earlier = set(
        annotator.votes.filter(pair__in=couple.pairs, standing=Standing.SURPLUS).values_list(
            "pair", flat=True
        )
    )
    labels = {pk: links.get((a, b), NOT) for pk, a, b in late if (a, b) in links or pk in earlier}
    for batch in batches(labels.items()):
        cast_side_by_side(made, dict(batch), Standing.SURPLUS)
