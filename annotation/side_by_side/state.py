"""Two documents as the screen shows them. Only `results_between` tells of another's label."""

from typing import Any

from annotation.core.finality import is_submission_final
from annotation.core.rule import Rule
from annotation.labels import DISPUTED, POSITIVE
from annotation.models import Annotator, Comparison, Links, PairQuerySet
from annotation.side_by_side.document_pairs import DocumentPair, segments_of
from annotation.side_by_side.drafts import comparison_of, current_links
from annotation.side_by_side.submitting import own_votes, submitted_links, unsubmitted_changes


def shown_documents(document_pair: DocumentPair) -> list[dict[str, Any]]:
    return [
        {
            "id": document.pk,
            "name": document.name,
            "title": document.title,
            "side": document.side,
            "segments": list(segments_of(document).filter(pk__in=ids).values("id", "name", "text")),
        }
        for document, ids in zip(document_pair.documents, document_pair.segment_ids, strict=True)
    ]


def state_of(comparison: Comparison) -> str:
    if comparison.finished_at is None:
        return "draft"
    return "final" if is_submission_final(comparison) else "reopened" if comparison.reopened else "finished"


def own_work(annotator: Annotator, document_pair: DocumentPair) -> dict[str, Any]:
    comparison, votes = comparison_of(annotator, document_pair), own_votes(annotator, document_pair)
    state = state_of(comparison)
    is_open = state in ("draft", "reopened")
    links = (
        current_links(document_pair, comparison.links)
        if is_open
        else submitted_links(comparison, document_pair, votes)
    )
    first = list(document_pair.comparisons.submitted().values_list("annotator", flat=True))
    needed = Rule.of(document_pair.project).people
    return {
        "state": state,
        "revision": comparison.revision,
        "links": _listed(links),
        "unsubmitted": _listed(unsubmitted_changes(comparison, document_pair, votes)),
        "decided": [pk for pk in comparison.decided if pk in document_pair.sides],
        "votes": [
            {"a": vote.ends[0], "b": vote.ends[1], "label": vote.label, "final": vote.final}
            for vote in votes
            if not vote.side_by_side
        ],
        "surplus": len(first) >= needed and annotator.pk not in first[:needed],
    }


def results_between(document_pair: DocumentPair, results: PairQuerySet) -> list[dict[str, Any]]:
    pairs = results.filter(pk__in=document_pair.pairs, outcome__in=(*POSITIVE, DISPUTED))
    return _listed(
        current_links(
            document_pair, {(a, b): label for a, b, label in pairs.values_list("a", "b", "outcome")}
        )
    )


def _listed(links: Links) -> list[dict[str, Any]]:
    return [{"a": a, "b": b, "label": label} for (a, b), label in sorted(links.items())]
