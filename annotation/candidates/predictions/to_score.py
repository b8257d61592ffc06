"""Pairs for a model to score, as a file. It holds no score and no label, and is in reading order."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext as _

from aligner.identical import are_identical
from aligner.scope import oriented
from annotation.candidates.predictions.arrays import by_topic, keys_of
from annotation.candidates.predictions.feeding import indexed
from annotation.candidates.ranking.arrays import CANDIDATE, stored_candidates
from annotation.candidates.ranking.sampling import require_every_topic
from annotation.core.predictions import open_predictions
from annotation.core.results import known_results
from annotation.models import Origin, OwnModel, PairQuerySet, Ranking
from common.columns import as_subquery, columns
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
        if ranking:
            require_every_topic(ranking)
        if reveals_predictions(project):
            open_predictions(member, confirmed=confirmed)
    rows = _rows(project, _choose(project, ranking, known_results(member), wanted), wanted)
    if file_type == "tsv":
        lines = tsv_lines(row for part in ([_COLUMNS], rows) for row in part)
    else:
        lines = (json_line(dict(zip(_COLUMNS, row, strict=True))) for row in rows)
    name = file_name(project.name, f"-to-score.{file_type}")
    return Download(name, FORMATS[file_type], (line.encode() for line in lines))


def _choose(project: Project, ranking: Ranking | None, results: PairQuerySet, wanted: Wanted) -> np.ndarray:
    judged = _never_cut(results)
    parts = [] if wanted.pairs == "unjudged" else [judged]
    if wanted.pairs != "judged":
        imported = _never_cut(project.pairs.filter(origin=Origin.IMPORTED))
        ranked = stored_candidates(ranking) if ranking else ()
        waiting = np.concatenate([imported, *(_best_partners(each, wanted.per_segment) for each in ranked)])
        parts.append(_without(waiting, judged))
    pairs = np.concatenate(parts)
    pairs = pairs[np.unique(keys_of(pairs), return_index=True)[1]]
    if wanted.new_to:
        pairs = _without(
            pairs, np.concatenate([pairs[:0], *(each for _topic, each in by_topic(wanted.new_to))])
        )
    return pairs


def _never_cut(pairs: PairQuerySet) -> np.ndarray:
    a, b = columns(pairs, "a", "b")
    found = np.empty(len(a), CANDIDATE)
    found["a"], found["b"], found["score"] = a, b, np.inf
    return found


def _without(pairs: np.ndarray, others: np.ndarray) -> np.ndarray:
    return pairs[~np.isin(keys_of(pairs), keys_of(others))]


def _best_partners(candidates: np.ndarray, count: int) -> np.ndarray:
    """Of candidates that stand best first, those that are among the first of either segment."""
    ends = np.column_stack([candidates["a"], candidates["b"]]).ravel()
    order = np.argsort(ends, kind="stable")
    places = np.empty(len(ends), np.int64)
    places[order] = np.arange(len(ends)) - np.searchsorted(ends[order], ends[order])
    return candidates[(places.reshape(-1, 2) < count).any(axis=1)]


class _Segment(NamedTuple):
    pk: int
    name: str
    text: str
    topic: str
    side: str


def _rows(project: Project, pairs: np.ndarray, wanted: Wanted) -> Iterator[tuple[str, ...]]:
    segments = _segments(project, pairs, restricted=wanted.restricted)
    found = indexed(pairs, np.array([each.pk for each in segments], np.int64))
    differ = ~are_identical([each.text for each in segments], found.a, found.b)
    scores, sides = (
        found.score[differ],
        np.array([project.side_rank(each.side) for each in segments], np.int64),
    )
    a, b = oriented(sides, found.a[differ], found.b[differ])
    most = None if wanted.count is None else wanted.count + int(np.isinf(scores).sum())
    kept = np.argsort(-scores, kind="stable")[:most]
    for place in kept[np.lexsort((b[kept], a[kept]))]:
        one, other = segments[a[place]], segments[b[place]]
        yield one.name, other.name, one.topic, one.text, other.text


def _segments(project: Project, pairs: np.ndarray, *, restricted: bool) -> list[_Segment]:
    """Those of these pairs that may go out, in reading order."""
    ids = np.unique([pairs["a"], pairs["b"]]).tolist()
    usable = Segment.objects.of(project).current().filter(pk__in=as_subquery(ids)).in_reading_order()
    usable = usable if restricted else usable.filter(document__restricted=False)
    fields = ("pk", "name", "text", "document__topic__name", "document__side")
    return [_Segment(*row) for row in usable.values_list(*fields).iterator()]
