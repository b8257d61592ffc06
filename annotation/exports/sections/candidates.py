"""How the pairs came to be put before people."""

from collections import Counter
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from django.db.models import Count, Min, Q

from annotation.exports.contents import Contents
from annotation.exports.markup import plain
from annotation.exports.sections.section import Section, in_words
from annotation.models import (
    COMPLETING,
    LINKED,
    OBJECTED,
    PARTNERS_KEPT,
    RESEGMENTED,
    SENT,
    TEACHING,
    Origin,
    Ranking,
    Selection,
)
from common.wording import counted
from corpora.models import Project, Scope

_METHODS = {
    "svsm": "the short text vector space model, SVSM [@shrestha2011]",
    "cosine": "the cosine of tf-idf vectors",
    "overlap": "the number of shared word stems",
    "blend": "a logistic model over SVSM [@shrestha2011], tf-idf and character n-gram cosines, and position",
    "semantic": "the cosine of sentence embeddings",
    "adaptive": "a logistic model over SVSM [@shrestha2011], tf-idf and character n-gram cosines, and "
    "position, "
    "refitted to the judgments as they came in",
}
# `aligner.methods` knows this too, but loads scipy.
POOLED = {"blend", "adaptive"}
_SCOPES: dict[str, str] = {
    Scope.CROSS_DOCUMENT: "from different documents of a topic",
    Scope.CROSS_SIDE: "from different sides of a topic",
    Scope.ALL: "within a topic",
}
_ORIGINS: dict[str, str] = {
    Origin.MANUAL: "added by hand",
    Origin.IMPORTED: "imported",
    Origin.SCREENED: "kept in screening",
    Origin.RECALL: "found in a check of recall",
    Origin.AUDIT: "drawn at random for an audit",
    Origin.CHECK: "drawn at random for a check of precision",
}
_BY_HAND = {
    LINKED: "came from links made side by side",
    RESEGMENTED: "followed from resegmenting a passage",
    SENT: "had been suggested by the model",
    COMPLETING: "were queued as likely to be missing from a group",
    OBJECTED: "were automatic links of a group that a reviewer called wrong",
}


def selections(contents: Contents) -> Section:
    chosen = list(_selections(contents.project))
    # By the ranking's criteria, as a paper has no room for each time that the queue was topped up.
    alike: dict[tuple, list[dict[str, Any]]] = {}
    for each in chosen:
        alike.setdefault((_ranker(each), each["scope"], each["min_words"]), []).append(each)
    return Section(
        heading="How the pairs were chosen",
        blocks=["\n".join(map(_describe, chosen)) or "No pair has come from a ranking."],
        data={"selections": chosen},
        sentences=[_sentence(contents.project, each) for each in alike.values()],
        rows=[("Pairs chosen by ranking", f"{sum(each['pairs'] for each in chosen):,}")] if chosen else [],
    )


def other_origins(contents: Contents) -> Section:
    complete, queued = (
        dict(sorted(pairs.values_list("origin").annotate(Count("pk"))))
        for pairs in (contents.results, contents.project.pairs)
    )
    waiting = {origin: count - complete.get(origin, 0) for origin, count in queued.items()}
    done, made = (
        Counter(dict(pairs.filter(origin=Origin.MANUAL).values_list("method").annotate(Count("pk"))))
        for pairs in (contents.results, contents.project.pairs)
    )
    sentences = _by_origin("the complete pairs", complete, done)
    return Section(
        blocks=sentences + _by_origin("the pairs without all their votes", waiting, made - done),
        data={"complete_by_origin": complete, "queued_by_origin": queued},
        sentences=sentences,
    )


def _by_origin(which: str, counts: dict[str, int], by_hand: Counter[str]) -> list[str]:
    parts = [
        f"{counts[origin]:,} {'was' if counts[origin] == 1 else 'were'} {how}"
        for origin, how in _ORIGINS.items()
        if counts.get(origin)
    ]
    ways = [f"{by_hand[method]:,} {how}" for method, how in _BY_HAND.items() if by_hand[method]]
    groups = {which: parts, "those added by hand": ways}
    return [f"Of {group}, {in_words(said)}." for group, said in groups.items() if said]


def _selections(project: Project) -> Iterator[dict[str, Any]]:
    chosen = (
        Selection.objects.filter(ranking__project=project).select_related("ranking").defer("ranking__curve")
    )
    chosen = chosen.annotate(teaching=Count("pairs", filter=Q(pairs__method__startswith=TEACHING)))
    for selection in (
        chosen.annotate(added=Count("pairs"), lowest=Min("pairs__score")).filter(added__gt=0).order_by("pk")
    ):
        ranking = selection.ranking
        yield {
            "method": ranking.method,
            **({"own_model": ranking.own_model} if ranking.own_model else {}),
            "semantic_model": PurePath(ranking.semantic_model).name or None,
            "scope": ranking.scope,
            "min_words": ranking.min_words,
            "pairs_in_scope": ranking.pairs_in_scope,
            **({"topics_left_out": ranking.topics_left_out} if ranking.topics_left_out else {}),
            "per_segment": PARTNERS_KEPT if ranking.bounded else None,
            "threshold": selection.threshold,
            "top": selection.count,
            "hours": selection.hours,
            "pairs": selection.added,
            "teaching": selection.teaching,
            "lowest_score": None if selection.lowest is None else round(selection.lowest, 6),
        }


def _ranker(selection: dict[str, Any]) -> str:
    name = selection.get("own_model")
    return f"the predictions of the model “{name}”, on a scale from 0 to 1" if name else selection["method"]


def _describe(selection: dict[str, Any]) -> str:
    rule, ranker = "the best not yet queued", plain(_ranker(selection))
    if teaching := selection["teaching"]:
        rule, ranker = "those whose labels would teach the aligner most", "active learning"
        if likeliest := selection["pairs"] - teaching:
            rule = f"{teaching:,} as {rule} and {likeliest:,} as the likeliest"
    elif selection["threshold"] is not None:
        rule = f"those above the threshold {selection['threshold']:g}"
    elif selection["method"] == Ranking.LEARNING_METHOD:
        rule = "the best as the model stood after each refit"
    elif selection["lowest_score"] is not None:
        rule += f", down to a threshold of {selection['lowest_score']:g}"
    return (
        f"- {counted(selection['pairs'], 'pair')} by {ranker}: {rule}, "
        f"of {selection['pairs_in_scope']:,} "
        f"in scope ({selection['scope']}; at least {selection['min_words']} content "
        f"words).{_notes(selection)}"
    )


def _sentence(project: Project, alike: list[dict[str, Any]]) -> str:
    last, pairs = alike[-1], sum(each["pairs"] for each in alike)
    length = f", each of at least {counted(last['min_words'], 'content word')}," if last["min_words"] else ""
    if teaching := sum(each["teaching"] for each in alike):
        rest = f" We chose {pairs - teaching:,} more as the likeliest." if pairs > teaching else ""
        return (
            f"Of the {last['pairs_in_scope']:,} pairs of {project.unit}s {_SCOPES[last['scope']]}{length} "
            f"we chose {teaching:,} for judging by active learning, as those whose labels would teach the "
            f"aligner most. They are the doubtful pairs, so agreement and the share of alignments among them "
            f"don't hold for the corpus.{rest}{_notes(last)}"
        )
    scores = [each["lowest_score"] for each in alike if each["lowest_score"] is not None]
    # A model that is refitted has no one scale of scores.
    lowest = (
        f", down to a score of {min(scores):.3g}"
        if scores and last["method"] != Ranking.LEARNING_METHOD
        else ""
    )
    return (
        f"The {last['pairs_in_scope']:,} pairs of {project.unit}s {_SCOPES[last['scope']]}{length} "
        "were ranked by "
        f"{_METHODS.get(last['method'], _ranker(last))}, and we chose the best {pairs:,} for "
        f"judging{lowest}."
        f"{_notes(last)}"
    )


def _notes(selection: dict[str, Any]) -> str:
    kept = selection["per_segment"]
    pooled = " or more" if selection["method"] in POOLED else ""
    notes = f" In the largest topics only each segment's best {kept}{pooled} were candidates." if kept else ""
    if left_out := selection.get("topics_left_out"):
        notes += f" These are the pairs of a sample of the topics, which left out {left_out:,} others."
    model = selection["semantic_model"]
    return notes + (f" Sentence embeddings came from {model}." if model else "")
