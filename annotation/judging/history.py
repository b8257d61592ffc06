"""An annotator's own votes. Nothing here tells whether a pair is complete, unless they know already."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, prefetch_related_objects
from django.utils.translation import gettext_lazy as _

from annotation.display.passages import shown_pair
from annotation.display.search import has_word
from annotation.models import Annotator, Pair, Vote, VoteStatus

# Why a vote can't be revised here. One that a verdict has made final is not marked: that would tell.
STATES = {
    "retired": _("A lead has cut one of these passages anew, so this vote no longer counts."),
    "set_aside": _("A lead has set this vote aside. It is kept, and counts for nothing."),
    "surplus": _("Surplus: it came after the pair had gone to others. It is kept, outside kappa."),
    "final": _("Final: you could have seen the other votes."),
}


def own_votes(annotator: Annotator, *, label: str = "", noted: bool = False, q: str = "") -> QuerySet[Vote]:
    """The last word on each pair, newest first. `label` may also be `surplus`."""
    later = Q(sequence__gt=OuterRef("sequence")) | Q(sequence=OuterRef("sequence"), pk__gt=OuterRef("pk"))
    votes = annotator.votes.filter(~Exists(annotator.votes.filter(later, pair=OuterRef("pair"))))
    # A finish also votes on the pairs that others linked, and listing those would give the links away.
    votes = votes.filter(side_by_side=False)
    if label:
        votes = votes.filter(standing=label) if label == VoteStatus.SURPLUS else votes.filter(label=label)
    if noted:
        votes = votes.exclude(note="")
    for word in q.split():
        votes = votes.filter(has_word(word, "note", "pair__a__text", "pair__b__text"))
    return votes.order_by("-pk")


def entries_for(annotator: Annotator, votes: Sequence[Vote]) -> list[dict[str, Any]]:
    ids = [vote.pair_id for vote in votes]
    pairs = Pair.with_retired.with_passages().in_bulk(ids)
    sighted = set(annotator.sightings.filter(pair__in=ids).values_list("pair", flat=True))
    prefetch_related_objects(votes, "set_asides")
    every = defaultdict(list)
    for vote in annotator.votes.filter(pair__in=ids).order_by("sequence", "pk"):
        every[vote.pair_id].append(vote)
    return [
        _described(vote)
        | {
            "pair": shown_pair(annotator.project, pairs[vote.pair_id]),
            "state": _state(annotator, vote, pairs[vote.pair_id], sighted),
            "earlier": [_described(each) for each in every[vote.pair_id] if each != vote],
        }
        for vote in votes
    ]


def _state(annotator: Annotator, vote: Vote, pair: Pair, sighted: set[int]) -> str:
    seen_at = annotator.results_seen_at
    holds = {
        "retired": pair.retired,
        "set_aside": bool(vote.set_asides.all()),
        "surplus": vote.standing == VoteStatus.SURPLUS,
        "final": pair.pk in sighted or bool(seen_at and pair.completed_at and pair.completed_at <= seen_at),
    }
    return next((state for state in STATES if holds[state]), "revisable")


def _described(vote: Vote) -> dict[str, Any]:
    return {
        "id": vote.pk,
        "sequence": vote.sequence,
        "label": vote.label or None,
        "tags": vote.tags,
        "note": vote.note,
        "guidelines_version": vote.guidelines_version,
        "time": vote.created_at,
    }
