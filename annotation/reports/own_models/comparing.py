"""An own model beside the settled pairs: the team's, and apart from them the imported ones."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Annotated

import numpy as np
from django.db.models import Case, When

from annotation.candidates.predictions.arrays import by_topic, keys_of
from annotation.core.submitted import submitted_documents
from annotation.labels import NOT, POSITIVE
from annotation.models import TEACHING, OwnModel, Pair, PairQuerySet, Ranking, SettledBy
from annotation.models.pairs import IS_ALIGNED
from annotation.reports.own_models.figures import ModelFigures, figures_of
from common.columns import MISSING, columns, looked_up, pair_keys
from corpora.models import Segment

# A pair that is rejected by being left unlinked side by side has no row, and 0 for an id.
SETTLED = np.dtype(
    [
        *((name, "<i8") for name in ("pair", "topic", "a", "b")),
        *((name, "?") for name in ("aligned", "imported", "chosen", "doubtful")),
        ("score", "<f8"),
    ]
)


@dataclass(frozen=True)
class Against:
    figures: ModelFigures
    unscored: Annotated[int, "Settled pairs that it has no prediction for, and that the figures leave out."]
    unscored_aligned: Annotated[int, "The alignments among those."]
    chosen_by_it: Annotated[int, "Of the pairs compared, those that this model put into the queue."]
    doubtful: Annotated[int, "Of the pairs compared, those that were asked to teach the aligner."]
    unlinked: Annotated[int, "Of the pairs compared, those rejected by being left unlinked side by side."]
    unscored_unlinked: Annotated[int, "Those rejected so and left out for having no prediction."]


@dataclass(frozen=True)
class ModelComparison:
    """The pairs are those that happen to be settled, and no random sample of the corpus."""

    cutoff: float
    team: Annotated[Against, "Pairs settled by the team's votes or verdicts."]
    imported: Annotated[Against | None, "Pairs settled by imported gold or votes, if there are any."]
    disputed: Annotated[int, "Left out, as are passages accepted as identical."]


class Compared:
    def __init__(self, model: OwnModel, results: PairQuerySet) -> None:
        """`model` has its figures."""
        self.model, self._results = model, results
        self._unlinked = _Unlinked(model, results)

    def summary(self) -> ModelComparison:
        pairs = self._pairs
        imported = self._against(pairs[pairs["imported"]]) if pairs["imported"].any() else None
        team = self._against(pairs[~pairs["imported"]], self._unlinked.count)
        return ModelComparison(self.model.aligns_from, team, imported, self._results.disputed().count())

    def disagreements(self) -> np.ndarray:
        """An array of `SETTLED`, first where the model is furthest from its cutoff."""
        pairs, cutoff = self._pairs[~np.isnan(self._pairs["score"])], self.model.aligns_from
        pairs = pairs[(pairs["score"] >= cutoff) != pairs["aligned"]]
        return pairs[np.lexsort((pairs["b"], pairs["a"], -np.abs(pairs["score"] / 2 - cutoff / 2)))]

    def _against(self, settled: np.ndarray, all_unlinked: int = 0) -> Against:
        is_scored = ~np.isnan(settled["score"])
        scored = settled[is_scored]
        unlinked = int((scored["pair"] == 0).sum())
        return Against(
            figures=figures_of(scored["score"], scored["aligned"], self.model.aligns_from),
            unscored=int((~is_scored).sum()),
            unscored_aligned=int(settled["aligned"][~is_scored].sum()),
            chosen_by_it=int(scored["chosen"].sum()),
            doubtful=int(scored["doubtful"].sum()),
            unlinked=unlinked,
            unscored_unlinked=all_unlinked - unlinked,
        )

    @cached_property
    def _pairs(self) -> np.ndarray:
        """The settled pairs, each with the model's score or NaN."""
        settled = self._settled()
        keys, more = keys_of(settled), []
        for topic_id, predicted in by_topic(self.model):
            start, end = np.searchsorted(settled["topic"], [topic_id, topic_id + 1])
            _keys, here, there = np.intersect1d(keys[start:end], keys_of(predicted), return_indices=True)
            settled["score"][start + here] = predicted["score"][there]
            more.append(self._unlinked.among(topic_id, predicted))
        return np.concatenate([settled, *more])

    def _settled(self) -> np.ndarray:
        rows = self._results.filter(outcome__in=(*POSITIVE, NOT)).exclude(settled_by=SettledBy.IDENTICAL)
        is_imported = Case(When(settled_by=SettledBy.IMPORTED, then=1), default=0)
        found = columns(rows, "pk", "topic", "a", "b", IS_ALIGNED, is_imported)
        settled = np.empty(found.shape[1], SETTLED)
        for name, values in zip(("pair", "topic", "a", "b", "aligned", "imported"), found, strict=True):
            settled[name] = values
        own = rows.filter(method=Ranking.OWN_MODEL_METHOD, selection__ranking__own_model=self.model.name)
        settled["chosen"] = np.isin(settled["pair"], columns(own, "pk")[0]) & ~settled["imported"]
        teaching = rows.filter(method__startswith=TEACHING)
        settled["doubtful"] = np.isin(settled["pair"], columns(teaching, "pk")[0])
        settled["score"] = np.nan
        return settled[np.argsort(settled["topic"], kind="stable")]


class _Unlinked:
    """The pairs that everyone who compared two documents left unlinked."""

    def __init__(self, model: OwnModel, results: PairQuerySet) -> None:
        self._submitted = {each.key: each for each in submitted_documents(model.project, results)}
        self.count = sum(each.unlinked for each in self._submitted.values())
        compared = Segment.objects.current().filter(document__in=set(chain(*self._submitted)))
        self._segments, self._documents = columns(compared, "pk", "document")

    def among(self, topic_id: int, predicted: np.ndarray) -> np.ndarray:
        one, other = np.sort(
            [looked_up(predicted[end], self._segments, self._documents) for end in "ab"], axis=0
        )
        is_judged = np.zeros(len(predicted), bool)
        between = zip(one[one != MISSING].tolist(), other[one != MISSING].tolist(), strict=True)
        for key in self._submitted.keys() & set(between):
            judged = list(chain(*self._submitted[key].segments))
            is_judged |= (one == key[0]) & (other == key[1]) & np.isin(predicted["b"], judged)
        if is_judged.any():
            is_judged &= ~np.isin(
                keys_of(predicted), pair_keys(*columns(Pair.objects.filter(topic=topic_id), "a", "b"))
            )
        found = np.zeros(int(is_judged.sum()), SETTLED)
        found[["a", "b", "score"]], found["topic"] = predicted[is_judged], topic_id
        return found
