"""Turning the candidates that a lead has chosen into pairs in the queue."""

import math

import numpy as np
from django.conf import settings
from django.db import transaction
from django.db.models import Count, Q
from django.utils.translation import gettext as _

from aligner.reading_order import reading_order
from annotation.candidates.automatic.teaching import Teacher
from annotation.candidates.pace import pace_of
from annotation.candidates.ranking.arrays import CANDIDATE, candidates_by_topic, retired_ids
from annotation.candidates.ranking.curves import curve_for_a_request, curve_of
from annotation.candidates.ranking.pools import load_pools
from annotation.candidates.ranking.refits import start_refit
from annotation.core.pairs import add_pairs, check_room, withdraw
from annotation.models import TEACHING, Pair, Ranking, Selection
from common.errors import InputError, Refused
from common.transactions import BATCH_ROWS, batches, let_others_write, snapshot
from corpora.models import Project
from corpora.projects import enqueue_in_turn, lock_project
from jobs.claims import Claim

_CHOSEN = np.dtype([*CANDIDATE.descr, ("topic", "<i8")])


def select_candidates(
    *, project: Project, threshold: float | None = None, count: int | None = None, hours: float | None = None
) -> Selection:
    """Queues what is not yet queued: above a threshold, the best `count`, or the best `hours` of work."""
    if [threshold, count, hours].count(None) != 2:
        raise InputError(_("Give one of a threshold, a number of pairs and hours of work."))
    ranking = project.rankings.current()
    if ranking is None:
        raise Refused(_("Rank the pairs first."), "not_ranked")
    unqueued = curve_for_a_request(ranking).unqueued
    if not unqueued:
        raise Refused(ranking.why_empty or _("Every candidate is in the queue already."), "nothing_to_add")
    if hours is not None:
        count = max(1, math.floor(hours * 3600 / pace_of(project)["seconds_per_pair"]))
    if count is not None:
        count = min(count, unqueued)
        check_room(project, count)
    title = _("Add pairs to the queue")
    with transaction.atomic():
        selection = ranking.selections.create(threshold=threshold, count=count, hours=hours)
        selection.job = enqueue_in_turn(project, "fill", title, selection_id=selection.pk)
        selection.save(update_fields=["job"])
    return selection


def fill_queue(claim: Claim, selection_id: int) -> None:
    selection = Selection.objects.select_related("ranking__project").get(pk=selection_id)
    ranking = selection.ranking
    if ranking != ranking.project.rankings.current():
        raise InputError(_("The pairs were ranked again after this choice was made. Choose again."))
    claim.report(0, _("Choosing pairs"))
    if ranking.teaches and selection.count is not None:
        chosen, method = _lessons(ranking, selection.count - selection.pairs.count())
    else:
        # Until a refit reaches them, the adaptive method's pairs are blend's.
        chosen, method = _choose(selection), "blend" if ranking.learns else ranking.method
    progress = claim.reporter(0.1, 0.95, _("Adding pairs"))
    last = ranking.project.pairs.last_position()
    ranked_before = curve_of(ranking).queued[0]
    for start in range(0, len(chosen), BATCH_ROWS):
        batch = chosen[start : start + BATCH_ROWS]
        pairs = [
            Pair(
                project_id=ranking.project_id,
                topic_id=topic_id,
                a_id=a,
                b_id=b,
                selection=selection,
                method=method,
                score=score,
                rank=ranked_before + place,
            )
            for place, (a, b, score, topic_id) in enumerate(batch.tolist(), start + 1)
        ]
        for position, index in enumerate(reading_order(batch["a"], batch["b"]), last + start + 1):
            pairs[index].position = position
        with claim.holding():
            add_pairs(ranking.project, pairs)
        progress(start / len(chosen))
    # Or the lead's next page would wait for it.
    curve_of(ranking)
    with claim.publishing():
        if ranking.learns and not method.startswith(TEACHING):
            start_refit(ranking.project, ranking)


def withdraw_unbegun(*, project: Project) -> int:
    """Takes out of the queue the ranked pairs that nobody has been shown."""
    unbegun = project.pairs.withdrawable()
    withdrawn = 0
    for batch in batches(list(unbegun.values_list("pk", flat=True))):
        with transaction.atomic():
            lock_project(project.pk)
            withdrawn += withdraw(Pair.objects.filter(pk__in=batch))
        let_others_write()
    return withdrawn


def queue_counts(project: Project) -> dict[str, int]:
    return {
        **project.pairs.aggregate(pairs=Count("pk"), identical=Count("pk", filter=Q(method="identical"))),
        "unbegun": project.pairs.withdrawable().count(),
    }


def _lessons(ranking: Ranking, count: int) -> tuple[np.ndarray, str]:
    """The pairs that teach the aligner most, best first, and their method."""
    project = ranking.project
    with snapshot():
        pools, numbering = load_pools(ranking)
        teacher = Teacher(project, pools, numbering)
        asked = numbering.pairs(project.pairs.values_list("a", "b"))
        asked += numbering.touching(pools, retired_ids(project))
    best = teacher.best(asked, max(count, 0))
    scored = zip(numbering.ids(best), best.score.tolist(), strict=True)
    return np.array([(a, b, score, topic) for (topic, a, b), score in scored], _CHOSEN), teacher.method


def _choose(selection: Selection) -> np.ndarray:
    """Best first, ties by the earlier topic. Memory is bounded by the choice, not by the ranking."""
    project = selection.ranking.project
    # An interrupted attempt may have added some already.
    wanted = None if selection.count is None else max(selection.count - selection.pairs.count(), 0)
    parts, size = [np.empty(0, _CHOSEN)], 0
    for topic_id, candidates, is_queued in candidates_by_topic(selection.ranking):
        kept = candidates[~is_queued & (candidates["score"] > (selection.threshold or 0))][:wanted]
        part = np.empty(len(kept), _CHOSEN)
        part[["a", "b", "score"]], part["topic"] = kept, topic_id
        parts.append(part)
        size += len(part)
        if wanted is not None and size > 2 * wanted:
            parts, size = [_best(parts, wanted)], wanted
        elif wanted is None and size > settings.MAX_QUEUE_PAIRS:
            break
    chosen = _best(parts, wanted)
    check_room(project, len(chosen))
    return chosen


def _best(parts: list[np.ndarray], count: int | None) -> np.ndarray:
    every = np.concatenate(parts)
    return every[np.argsort(-every["score"], kind="stable")[:count]]
