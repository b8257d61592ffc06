"""Ordering and cutting the queue by an own model: a ranking whose scores are its predictions."""

import numpy as np
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from aligner.scope import count_group_pairs, in_scope, pairing_groups
from annotation.candidates.predictions.arrays import by_topic, in_topic, keys_of
from annotation.candidates.predictions.feeding import indexed
from annotation.candidates.ranking.arrays import (
    CANDIDATE,
    candidates_by_topic,
    load_topic,
    pair_keys,
    store_candidates,
)
from annotation.candidates.ranking.changes import ranked_segments
from annotation.candidates.ranking.filling import select_candidates, withdraw_unbegun
from annotation.candidates.ranking.scoring import forget_superseded, summarise
from annotation.core.pairs import reorder
from annotation.models import Origin, OwnModel, Ranking, TopicCandidates
from common.columns import columns
from common.errors import InputError
from common.transactions import batches
from corpora.models import Segment
from corpora.models.documents import SegmentQuerySet
from corpora.projects import enqueue_in_turn, lock_project
from jobs.claims import Claim

# A ranking keeps ten decimals.
_ROUNDING = 1e-10


@transaction.atomic
def queue_by_model(
    *, model: OwnModel, count: int | None = None, at_least: float | None = None, keep_queue: bool = False
) -> Ranking:
    """Queues its best `count` of the pairs that score `at_least`; with neither, all that it aligns.

    Unless `keep_queue`, they take the place of the ranked pairs that nobody has begun. `model` has figures.
    """
    if count is None and at_least is None:
        at_least = model.aligns_from
    if model.highest <= model.scale[0] or (at_least is not None and at_least > model.highest):
        raise InputError(_("“%s” scores no pair that high, so there is nothing to queue.") % model.name)
    project = model.project
    ranking = project.rankings.create(
        method=Ranking.OWN_MODEL_METHOD,
        own_model=model.name,
        scope=project.scope,
        min_words=project.min_words,
    )
    ranking.job = enqueue_in_turn(
        project,
        "rank-by-predictions",
        _("Rank pairs: %s") % model.name,
        ranking_id=ranking.pk,
        count=count,
        at_least=at_least,
        keep_queue=keep_queue,
    )
    ranking.save(update_fields=["job"])
    return ranking


def rank_by_predictions(
    claim: Claim, ranking_id: int, count: int | None, at_least: float | None, keep_queue: bool
) -> None:
    ranking = Ranking.objects.select_related("project").get(pk=ranking_id)
    project, model = ranking.project, _model_of(ranking)
    _store_topics(claim, ranking, model)
    wanted = _count_unqueued(ranking, 0 if at_least is None else _scaled(model, at_least), keep_queue)
    if not keep_queue:
        withdraw_unbegun(project=project)
    _order_imported_pairs(claim, model)
    summarise(ranking, Segment.objects.of(project).current().count())
    with claim.publishing():
        ranking.published_at = timezone.now()
        ranking.save()
        forget_superseded(ranking)
        if wanted:
            select_candidates(project=project, count=min(wanted, count or wanted))


def store_again(ranking: Ranking) -> None:
    """Stores the candidates that a backup left out."""
    model, segments = _model_of(ranking), ranked_segments(ranking)
    for stored in ranking.topics.all():
        store_candidates(stored, _candidates(ranking, model, stored.topic_id, segments)[0], b"")


def _model_of(ranking: Ranking) -> OwnModel:
    model = ranking.project.own_models.with_figures().filter(name=ranking.own_model).first()
    if model is None:
        raise InputError(_("The model “%s” has been removed.") % ranking.own_model)
    return model


def _store_topics(claim: Claim, ranking: Ranking, model: OwnModel) -> None:
    """Also those without a prediction, as an audit draws on every pair in scope."""
    topic_ids = list(ranking.project.topics.published().order_by("pk").values_list("pk", flat=True))
    progress, stored, found = claim.reporter(0, 0.9, _("Scoring pairs")), [], 0
    for done, topic_id in enumerate(topic_ids, 1):
        candidates, pairs_in_scope = _candidates(ranking, model, topic_id)
        stored.append(TopicCandidates(topic_id=topic_id, fingerprint="own", pairs_in_scope=pairs_in_scope))
        store_candidates(stored[-1], candidates, b"", claim.holding)
        found += len(candidates)
        progress(done / len(topic_ids))
    if not found:
        message = _("None of the pairs that “%s” favours is among those that the project pairs.")
        raise InputError(message % model.name)
    with claim.holding():
        ranking.topics.set(stored)


def _candidates(
    ranking: Ranking, model: OwnModel, topic_id: int, among: SegmentQuerySet | None = None
) -> tuple[np.ndarray, int]:
    """Best first, and the number of pairs in scope."""
    topic, ids = load_topic(ranking.project, topic_id, among)
    groups, given = (
        pairing_groups(topic, ranking.scope, ranking.min_words),
        indexed(in_topic(model, topic_id), ids),
    )
    found = np.empty(len(given.score), CANDIDATE)
    found["a"], found["b"], found["score"] = ids[given.a], ids[given.b], _scaled(model, given.score)
    found = found[in_scope(groups[given.a], groups[given.b]) & (found["score"] >= _ROUNDING)]
    return found[np.argsort(-found["score"], kind="stable")], count_group_pairs(groups)


def _scaled(model: OwnModel, scores: np.ndarray | float) -> np.ndarray:
    """From 0 to 1, as a ranking's are. Halved first, so that no difference overflows."""
    low, high = model.scale
    return (np.asarray(scores) / 2 - low / 2) / (high / 2 - low / 2)


def _count_unqueued(ranking: Ranking, at_least: np.ndarray | float, keep_queue: bool) -> int:
    pairs = ranking.project.pairs.all()
    staying = pairs if keep_queue else pairs.exclude(pk__in=pairs.withdrawable().values("pk"))
    return sum(
        int((~is_queued & (candidates["score"] > at_least - _ROUNDING)).sum())
        for _topic_id, candidates, is_queued in candidates_by_topic(ranking, staying)
    )


def _order_imported_pairs(claim: Claim, model: OwnModel) -> None:
    """Those that wait, and that it has scored, trade places among themselves."""
    waiting = model.project.pairs.open().unbegun().filter(origin=Origin.IMPORTED, audits=None)
    if not waiting.exists():
        return
    scored: list[tuple[float, int, int]] = []
    for topic_id, predicted in by_topic(model):
        pks, positions, a, b = columns(waiting.filter(topic=topic_id), "pk", "position", "a", "b")
        _keys, here, there = np.intersect1d(pair_keys(a, b), keys_of(predicted), return_indices=True)
        scored += zip(
            (-predicted["score"][there]).tolist(), positions[here].tolist(), pks[here].tolist(), strict=True
        )
    places = sorted(position for _score, position, _pk in scored)
    for batch in batches(zip((pk for _score, _position, pk in sorted(scored)), places, strict=True)):
        with claim.holding():
            lock_project(model.project_id)
            moves = dict(batch)
            pairs = list(waiting.filter(pk__in=moves))
            for pair in pairs:
                pair.position = moves[pair.pk]
            reorder(pairs)
