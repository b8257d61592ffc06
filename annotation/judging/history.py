"""An annotator's own votes. Nothing here tells whether a pair is complete, unless they know already."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet, prefetch_related_objects
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation.core.exposure import exposed_to
from annotation.core.voting import current_votes, surplus_votes
from annotation.display.passages import shown_pair
from annotation.display.search import has_word
from annotation.models import Annotator, Pair, Vote, VoteStatus

# Why a vote can't be revised here. One that a verdict has made final is not marked: that would tell.
STATES = {
    "retired": _("A lead has resegmented one of these passages, so this vote no longer counts."),
    "set_aside": _("A lead has set this vote aside. It is kept, and counts for nothing."),
    "surplus": _("Surplus: it is kept, outside kappa."),
    "final": _("Final: you could have seen the other votes."),
}


def own_votes(annotator: Annotator, *, label: str = "", noted: bool = False, q: str = "") -> QuerySet[Vote]:
    """One for each pair, newest first. `label` may also be `surplus`."""
    votes = surplus_votes(annotator) if label == VoteStatus.SURPLUS else current_votes(annotator)
    # A submission also votes on the pairs that others linked, and listing those would give the links away.
    votes = votes.filter(side_by_side=False)
    if label and label != VoteStatus.SURPLUS:
        votes = votes.filter(label=label)
    if noted:
        votes = votes.exclude(note="")
    for word in q.split():
        votes = votes.filter(has_word(word, "note", "pair__a__text", "pair__b__text"))
    return votes.order_by("-pk")


def entries_for(annotator: Annotator, votes: Sequence[Vote]) -> list[dict[str, Any]]:
    ids = [vote.pair_id for vote in votes]
    pairs = Pair.with_retired.with_passages().in_bulk(ids)
    seen = set(Pair.with_retired.filter(exposed_to(annotator), pk__in=ids).values_list("pk", flat=True))
    prefetch_related_objects(votes, "set_asides")
    every = defaultdict(list)
    for vote in annotator.votes.filter(pair__in=ids).order_by("sequence", "pk"):
        every[vote.pair_id].append(vote)
    return [
        _described(vote)
        | {
            "pair": shown_pair(annotator.project, pairs[vote.pair_id]),
            "state": _state(vote, pairs[vote.pair_id], seen),
            "why_surplus": why_surplus(vote),
            "earlier": [_described(each) for each in every[vote.pair_id] if each != vote],
        }
        for vote in votes
    ]


def why_surplus(vote: Vote) -> dict[str, str] | None:
    if vote.standing != VoteStatus.SURPLUS:
        return None
    # The first release recorded no cause.
    if not vote.surplus_cause:
        return {"code": "unknown", "message": gettext("The pair had no place for it when it came.")}
    return {"code": vote.surplus_cause, "message": vote.get_surplus_cause_display()}


def _state(vote: Vote, pair: Pair, seen: set[int]) -> str:
    holds = {
        "retired": pair.retired,
        "set_aside": bool(vote.set_asides.all()),
        "surplus": vote.standing == VoteStatus.SURPLUS,
        "final": pair.pk in seen,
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
