"""Submitting one's links between two documents, and reopening them."""

from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotation.core.finality import final_for, is_submission_final, require_not_given_away
from annotation.core.submissions import count_submission
from annotation.labels import NOT, POSITIVE
from annotation.models import Annotator, Assignment, Comparison, Finish, Links
from annotation.side_by_side.document_pairs import DocumentPair
from annotation.side_by_side.drafts import comparison_of, current_links
from common.errors import Refused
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
    slots = Assignment.objects.voted().filter(pair__in=document_pair.pairs).filter(annotator=annotator)
    rows = list(
        slots.order_by("pk").values_list("pair", "pair__a", "pair__b", "vote__label", "vote__side_by_side")
    )
    final = (
        set(document_pair.pairs.filter(final_for(annotator)).values_list("pk", flat=True)) if rows else set()
    )
    return [OwnVote(pk, (a, b), label or "", pk in final, submitted) for pk, a, b, label, submitted in rows]


@transaction.atomic
def submit(
    *, annotator: Annotator, document_pair: DocumentPair, revision: int, change_votes: bool = False
) -> Comparison:
    """`revision` names the draft that the annotator saw. Submitting it again changes nothing."""
    lock_project(document_pair.project.pk)
    comparison, votes = comparison_of(annotator, document_pair), own_votes(annotator, document_pair)
    if revision != comparison.revision:
        raise Refused(_("Your links were changed in another tab. Look them over, then submit."), "stale")
    if comparison.finished_at and not comparison.reopened:
        return comparison
    _require_not_final(comparison)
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
    count_submission(made, [vote.pair_id for vote in votes if vote.is_contradicted_by(links)])
    return comparison


@transaction.atomic
def reopen(*, annotator: Annotator, document_pair: DocumentPair) -> Comparison:
    """The submission counts until the next one. Taking its votes back would queue the others' links."""
    lock_project(document_pair.project.pk)
    comparison, votes = comparison_of(annotator, document_pair), own_votes(annotator, document_pair)
    _require_not_final(comparison)
    if comparison.finished_at and not comparison.reopened:
        comparison.links = submitted_links(comparison, document_pair, votes)
        comparison.reopened, comparison.revision = True, comparison.revision + 1
        comparison.save()
    return comparison


def submitted_links(comparison: Comparison, document_pair: DocumentPair, votes: list[OwnVote]) -> Links:
    """The submission's links, but a vote in the queue may have been changed since."""
    assert comparison.finish is not None
    labels = comparison.finish.links | {vote.ends: vote.label for vote in votes if not vote.side_by_side}
    return current_links(document_pair, {ends: label for ends, label in labels.items() if label in POSITIVE})


def unsubmitted_changes(comparison: Comparison, document_pair: DocumentPair, votes: list[OwnVote]) -> Links:
    """What was changed after reopening. A link that was removed has the label `not`."""
    if comparison.finish is None:
        return {}
    # The draft differs from the second also where only a vote in the queue has changed.
    earlier = comparison.finish.links, submitted_links(comparison, document_pair, votes)
    draft = dict.fromkeys(earlier[1], NOT) | current_links(document_pair, comparison.links)
    return {
        ends: label for ends, label in draft.items() if all(each.get(ends, NOT) != label for each in earlier)
    }


def close_if_final(*, annotator: Annotator, document_pair: DocumentPair) -> None:
    """Its author is being shown the changes that came too late, so no page need tell of them again."""
    comparison = comparison_of(annotator, document_pair)
    if comparison.reopened and is_submission_final(comparison):
        Comparison.objects.filter(pk=comparison.pk).update(reopened=False)


def _require_not_final(comparison: Comparison) -> None:
    require_not_given_away(comparison)
    if is_submission_final(comparison):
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
