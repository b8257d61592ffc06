"""Complete pairs with their votes and verdicts, and the ways to narrow them. They come from `results`."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Exists, OuterRef, Prefetch, Q

from annotation.core.verdict_history import restated
from annotation.display.passages import shown_pair
from annotation.display.search import has_word
from annotation.disputes.proposals import to_confirm
from annotation.labels import NOT, PARTIAL, SIMILAR, UNSURE
from annotation.models import (
    Annotator,
    Assignment,
    Objection,
    Pair,
    PairQuerySet,
    Post,
    SettledBy,
    Verdict,
    VerdictKind,
    Vote,
    VoteStatus,
)
from common.columns import as_subquery
from corpora.models import Project

SHOWN = ("disputed", "proposed", "decided", "aligned", "all")


def _voted(label: str) -> Q:
    return Q(ballot__contains=f":{label}")


DISAGREEMENTS = {
    "opposed": (_voted(SIMILAR) | _voted(PARTIAL)) & _voted(NOT),
    "degree": _voted(SIMILAR) & _voted(PARTIAL),
    "unsure": _voted(UNSURE),
}


def narrowed(
    pairs: PairQuerySet,
    *,
    reader: Annotator,
    show: str,
    topic: str = "",
    annotator: str = "",
    kind: str = "",
    noted: bool = False,
    q: str = "",
    pair: int | None = None,
) -> PairQuerySet:
    decided = pairs.filter(settled_by__in=(SettledBy.ADJUDICATED, SettledBy.JOINT))
    if show == "proposed":
        pairs = pairs.filter(pk__in=as_subquery(to_confirm(reader, pairs)))
    pairs = {"disputed": pairs.disputed(), "aligned": pairs.aligned(), "decided": decided}.get(show, pairs)
    slots = Assignment.objects.voted().filter(pair=OuterRef("pk"))
    posts = Post.objects.filter(pair=OuterRef("pk"))
    if topic:
        pairs = pairs.filter(topic__name=topic)
    if annotator:
        pairs = pairs.filter(Exists(slots.filter(annotator__name=annotator)))
    if kind:
        pairs = pairs.filter(DISAGREEMENTS[kind])
    if noted:
        pairs = pairs.filter(Exists(slots.exclude(vote__note="")) | Exists(posts.exclude(text="")))
    if pair:
        pairs = pairs.filter(pk=pair)
    for word in q.split():
        said = Exists(slots.filter(has_word(word, "vote__note"))) | Exists(
            posts.filter(has_word(word, "text"))
        )
        pairs = pairs.filter(has_word(word, "a__text", "b__text") | said)
    return pairs


def in_order(project: Project, results: PairQuerySet, order: str, after: int) -> PairQuerySet:
    """By id or as they were proposed, from behind the pair `after`."""
    if order == "id":
        return results.filter(pk__gt=after).order_by("pk")
    serial = Pair.with_retired.filter(project=project, pk=after).values_list("serial", flat=True).first()
    behind = Q() if serial is None else Q(serial__gt=serial) | Q(serial=serial, pk__gt=after)
    return results.filter(behind).order_by("serial", "pk")


def decided_pairs(project: Project, results: PairQuerySet) -> list[dict[str, Any]]:
    votes = Assignment.objects.voted().select_related("annotator", "vote").order_by("annotator__name")
    verdicts = Verdict.objects.select_related("author").order_by("pk")
    imported = Vote.objects.filter(standing=VoteStatus.IMPORTED).select_related("author").order_by("pk")
    objections = Objection.objects.filter(disputes=True).select_related("answer__author").order_by("pk")
    pairs = results.with_passages().prefetch_related(
        Prefetch("assignments", votes),
        Prefetch("votes", imported),
        Prefetch("verdicts", verdicts),
        Prefetch("objections", objections),
    )
    return [shown_pair(project, pair) | _decision(pair) for pair in pairs]


def _decision(pair: Pair) -> dict[str, Any]:
    return {
        "outcome": pair.outcome,
        "settled_by": pair.settled_by or None,
        "votes": [
            {"annotator": slot.annotator.name, "label": vote.label, "note": vote.note, "tags": vote.tags}
            for slot in pair.assignments.all()
            if (vote := slot.vote)
        ],
        "verdicts": shown_verdicts(pair.verdicts.all()),
        "imported": _imported(pair),
        "objections": [
            {"annotator": each.answer.author.name, "note": each.answer.note} for each in pair.objections.all()
        ],
    }


def _imported(pair: Pair) -> list[dict[str, str]]:
    """Each imported annotator's vote, then the gold."""
    given = {vote.author.name: (vote.label, vote.note) for vote in pair.votes.all()}
    gold = [each for each in pair.verdicts.all() if each.kind == VerdictKind.IMPORTED]
    given |= {each.author.name: (each.label, each.reason) for each in gold}
    return [
        {"annotator": name, "label": label, "note": note} for name, (label, note) in given.items() if label
    ]


def shown_verdicts(verdicts: Iterable[Verdict]) -> list[dict[str, Any]]:
    """Takes all of a pair's, oldest first."""
    rows = [each for each in verdicts if each.kind != VerdictKind.IMPORTED]
    earlier = restated(rows)
    return [shown_verdict(each, earlier.get(each.pk)) for each in rows]


def shown_verdict(verdict: Verdict, repeats: Verdict | None = None) -> dict[str, Any]:
    return {
        "id": verdict.pk,
        "pair": verdict.pair_id,
        "label": verdict.label or None,
        "kind": verdict.kind,
        "author": (repeats or verdict).author.name,
        "reason": verdict.reason,
        "time": verdict.created_at,
        "entered_by_one": (repeats or verdict).entered_by_one,
        "undone_by": verdict.author.name if verdict.is_undo else None,
    }
