"""Pairs for a model to score, as a file. It holds no score and no label, and is in reading order."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from django.utils.translation import gettext as _

from aligner.identical import are_identical
from aligner.scope import oriented
from annotation.candidates.predictions.arrays import in_topic, indexed, keys_of
from annotation.candidates.ranking.arrays import CANDIDATE, load_candidates, load_topic
from annotation.core.predictions import open_predictions
from annotation.core.results import known_results
from annotation.models import Origin, OwnModel, PairQuerySet, Ranking
from common.columns import columns, pair_keys
from common.downloads import Download, file_name
from common.errors import Refused
from common.lines import json_line, tsv_lines
from corpora.models import Member, Project, Segment

WHICH = ("unjudged", "judged", "both")
FORMATS = {"tsv": "text/tab-separated-values; charset=utf-8", "jsonl": "application/jsonl; charset=utf-8"}
DEFAULT_PER_SEGMENT = 3
_COLUMNS = ("a", "b", "topic", "text_a", "text_b")


@dataclass(frozen=True)
class Wanted:
    pairs: str = "unjudged"
    # Of the unjudged: each segment's best partners, and of those the best so many.
    per_segment: int = DEFAULT_PER_SEGMENT
    count: int | None = None
    # Pairs that this model has a prediction for are left out.
    new_to: OwnModel | None = None
    # Whether documents that are not to be passed on go in too.
    restricted: bool = False


def reveals_predictions(project: Project) -> bool:
    """Whether the candidates are the pairs that an own model favours."""
    ranking = project.rankings.defer("curve").current()
    return ranking is not None and ranking.method == Ranking.OWN_MODEL_METHOD


def pairs_to_score(member: Member, wanted: Wanted, file_type: str, *, confirmed: bool = False) -> Download:
    """A pair counts as judged once the member knows of it, so this makes no vote final."""
    project = member.project
    ranking = project.rankings.defer("curve").current()
    if wanted.pairs != "judged":
        if ranking is None and not project.pairs.filter(origin=Origin.IMPORTED).exists():
            raise Refused(_("Rank the pairs first, so that there are candidates to score."), "not_ranked")
        if reveals_predictions(project):
            open_predictions(member, confirmed=confirmed)
    rows = _rows(project, _choose(project, ranking, known_results(member), wanted))
    if file_type == "tsv":
        lines = tsv_lines(row for part in ([_COLUMNS], rows) for row in part)
    else:
        lines = (json_line(dict(zip(_COLUMNS, row, strict=True))) for row in rows)
    name = file_name(project.name, f"-to-score.{file_type}")
    return Download(name, FORMATS[file_type], (line.encode() for line in lines))


def _choose(
    project: Project, ranking: Ranking | None, results: PairQuerySet, wanted: Wanted
) -> dict[int, np.ndarray]:
    """By topic. Whatever is not a ranking's candidate has an infinite score, and so is never cut."""
    stored = {each.topic_id: each for each in ranking.topics.all()} if ranking else {}
    usable = Segment.objects.of(project).current()
    usable = usable if wanted.restricted else usable.filter(document__restricted=False)
    judged, imported = _by_topic(results), _by_topic(project.pairs.filter(origin=Origin.IMPORTED))
    chosen, none = {}, np.empty(0, CANDIDATE)
    for topic_id in sorted(stored.keys() | judged.keys() | imported.keys()):
        done = judged.get(topic_id, none)
        parts = [] if wanted.pairs == "unjudged" else [done]
        if wanted.pairs != "judged":
            ranked = load_candidates(stored[topic_id]) if topic_id in stored else none
            waiting = np.concatenate(
                [imported.get(topic_id, none), _best_partners(ranked, wanted.per_segment)]
            )
            parts.append(waiting[~np.isin(keys_of(waiting), keys_of(done))])
        pairs = np.concatenate(parts)
        pairs = pairs[np.unique(keys_of(pairs), return_index=True)[1]]
        if wanted.new_to:
            pairs = pairs[~np.isin(keys_of(pairs), keys_of(in_topic(wanted.new_to, topic_id)))]
        chosen[topic_id] = _worth_scoring(
            pairs, dict(usable.filter(document__topic=topic_id).values_list("pk", "text"))
        )
    return _cut(chosen, wanted.count)


def _by_topic(pairs: PairQuerySet) -> dict[int, np.ndarray]:
    topics, a, b = columns(pairs, "topic", "a", "b")
    found, order = np.empty(len(a), CANDIDATE), np.argsort(topics, kind="stable")
    found["a"], found["b"], found["score"] = a[order], b[order], np.inf
    topic_ids, starts = np.unique(topics[order], return_index=True)
    return dict(zip(topic_ids.tolist(), np.split(found, starts[1:]), strict=False))


def _best_partners(candidates: np.ndarray, count: int) -> np.ndarray:
    """Of candidates that stand best first, those that are among the first of either segment."""
    ends = np.column_stack([candidates["a"], candidates["b"]]).ravel()
    order = np.argsort(ends, kind="stable")
    places = np.empty(len(ends), np.int64)
    places[order] = np.arange(len(ends)) - np.searchsorted(ends[order], ends[order])
    return candidates[(places.reshape(-1, 2) < count).any(axis=1)]


def _worth_scoring(pairs: np.ndarray, texts: dict[int, str]) -> np.ndarray:
    """Those of two of these segments whose texts differ."""
    ids = np.fromiter(texts, np.int64)
    pairs = pairs[np.isin(pairs["a"], ids) & np.isin(pairs["b"], ids)]
    places = indexed(pairs, ids)
    return pairs[~are_identical(list(texts.values()), places.a, places.b)]


def _cut(chosen: dict[int, np.ndarray], count: int | None) -> dict[int, np.ndarray]:
    if count is None or not chosen:
        return chosen
    scores = np.concatenate([pairs["score"] for pairs in chosen.values()])
    kept = np.isinf(scores)
    kept[np.argsort(-scores, kind="stable")[: int(kept.sum()) + count]] = True
    ends = np.cumsum([len(pairs) for pairs in chosen.values()])
    return {pk: pairs[own] for (pk, pairs), own in zip(chosen.items(), np.split(kept, ends), strict=False)}


def _rows(project: Project, chosen: dict[int, np.ndarray]) -> Iterator[tuple[str, ...]]:
    topic_names = dict(project.topics.values_list("pk", "name"))
    for topic_id, pairs in chosen.items():
        if not len(pairs):
            continue
        topic, ids = load_topic(project, topic_id)
        names = dict(Segment.objects.filter(document__topic=topic_id).values_list("pk", "name"))
        places = indexed(pairs, ids)
        a, b = oriented(topic.sides, places.a, places.b)
        for place in np.argsort(pair_keys(a, b)):
            one, other = a[place], b[place]
            yield (
                names[ids[one]],
                names[ids[other]],
                topic_names[topic_id],
                topic.texts[one],
                topic.texts[other],
            )
