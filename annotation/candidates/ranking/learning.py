"""The refit: it puts the model's best pairs in the places at the front of the queue that nobody has begun.

The queue is filled to its whole length beforehand, so annotators never wait for a refit or run dry.
"""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from aligner.adaptive import model_name, rank_unasked, refit_interval
from aligner.pools import Ranking as RankedPairs
from aligner.reading_order import reading_order
from annotation.candidates.ranking.arrays import retired_ids
from annotation.candidates.ranking.pools import Numbering, load_pools
from annotation.candidates.ranking.refits import learning_places, refits_of
from annotation.core.pairs import add_pairs
from annotation.models import Pair, Ranking, SettledBy
from common.transactions import batches, snapshot
from corpora.models import Project
from corpora.projects import lock_project
from jobs.claims import Claim

# Enough to last until the next refit, even if that is slow to come.
_LEAST_PLACES = 150
_MOST_PLACES = 10_000
# An annotator's page fetches about this many pairs at a time.
_LEAST_WINDOW = 8
_MOST_WINDOW = 50


def refit(claim: Claim, project_id: int) -> None:
    ranking = Ranking.objects.filter(project=project_id).select_related("project").current()
    if ranking is None or not ranking.learns:
        return
    project = ranking.project
    claim.report(0, _("Learning from the votes"))
    with snapshot():
        pools, numbering = load_pools(ranking)
        labels = numbering.labels(project.pairs.exclude(settled_by=SettledBy.IDENTICAL))
        taken = project.pairs.exclude(pk__in=learning_places(project))
        asked = numbering.pairs(taken.values_list("a", "b"))
        asked += numbering.touching(pools, retired_ids(project))
    interval = refit_interval(len(labels))
    best = rank_unasked(pools, labels, asked, limit=min(max(_LEAST_PLACES, 2 * interval), _MOST_PLACES))
    proposals = list(_proposals(project, numbering, best, model_name(labels)))
    with claim.publishing():
        _replace_front(project, proposals, window=min(max(interval, _LEAST_WINDOW), _MOST_WINDOW))
        Ranking.objects.filter(pk=ranking.pk).update(refit_labels=len(labels))
        refits_of(project).filter(pk__lt=claim.job.pk).delete()


def _proposals(project: Project, numbering: Numbering, best: RankedPairs, model: str) -> Iterator[Pair]:
    scored = zip(numbering.ids(best), best.score.tolist(), strict=True)
    for rank, ((topic_id, a, b), score) in enumerate(scored, 1):
        yield Pair(project=project, topic_id=topic_id, a_id=a, b_id=b, method=model, score=score, rank=rank)


def _replace_front(project: Project, proposals: list[Pair], window: int) -> None:
    """The queue keeps its length, and whatever else stands between these places stays where it is."""
    lock_project(project.pk)
    places = learning_places(project).order_by("position")
    front = list(places[: len(proposals)])
    proposals, existing = _still_open(project, proposals, len(front))
    front = front[: len(proposals)]
    front_ids = {pair.pk for pair in front}
    # A proposal may stand further back already; a pair that it displaces takes that place.
    vacated = [pair for pair in existing if pair.pk not in front_ids]
    proposed = {_ends(pair) for pair in proposals}
    displaced = [pair for pair in front if _ends(pair) not in proposed]
    a, b = [pair.a_id for pair in proposals], [pair.b_id for pair in proposals]
    moves = [*zip((proposals[i] for i in reading_order(a, b, window=window)), front, strict=True)]
    moves += zip(displaced, vacated, strict=False)
    new_places = [(place.position, place.selection_id) for _pair, place in moves]
    for batch in batches([pair.pk for pair in front + vacated]):
        Pair.objects.filter(pk__in=batch).only("pk").delete()
    for (pair, _place), (position, selection_id) in zip(moves, new_places, strict=True):
        pair.pk, pair.position, pair.selection_id = None, position, selection_id
    add_pairs(project, [pair for pair, _place in moves])


def _still_open(project: Project, proposals: list[Pair], count: int) -> tuple[list[Pair], list[Pair]]:
    """The best proposals that were not begun or removed during the fit, and those of them that are rows."""
    near = project.pairs.filter(
        a__in={pair.a_id for pair in proposals}, b__in={pair.b_id for pair in proposals}
    )
    rows = {_ends(pair): pair for pair in near}
    free = set(learning_places(project).filter(pk__in=near).values_list("pk", flat=True))
    ends = {end for pair in proposals for end in _ends(pair)}
    current = set(project.segments.filter(pk__in=ends, retired=False).values_list("pk", flat=True))
    kept = [
        pair
        for pair in proposals
        if (_ends(pair) not in rows or rows[_ends(pair)].pk in free) and current.issuperset(_ends(pair))
    ][:count]
    return kept, [rows[_ends(pair)] for pair in kept if _ends(pair) in rows]


def _ends(pair: Pair) -> tuple[int, int]:
    return pair.a_id, pair.b_id
