"""How well scores tell aligned pairs from others. A figure is None where its formula divides by zero."""

from dataclasses import dataclass
from decimal import ROUND_FLOOR, Context, Decimal
from typing import Annotated

import numpy as np

from annotation.reports.agreement.coefficients import cohen_kappa


@dataclass(frozen=True)
class ModelFigures:
    pairs: Annotated[int, "Those with both a prediction and a settled label."]
    both: Annotated[int, "Aligned by the model and by the labels."]
    model_only: int
    labels_only: int
    neither: int
    precision: float | None
    recall: float | None
    f1: float | None
    kappa: Annotated[float | None, "Cohen's, between the model and the settled labels."]
    auc: Annotated[float | None, "The chance that an aligned pair outscores a rejected one; a tie is half."]
    best_cutoff: Annotated[float | None, "With the highest F1 on these very pairs, so that F1 flatters."]
    best_f1: float | None

    @property
    def disagreements(self) -> int:
        return self.model_only + self.labels_only


def figures_of(scores: np.ndarray, is_aligned: np.ndarray, cutoff: float) -> ModelFigures:
    table = np.bincount(2 * (scores >= cutoff) + is_aligned, minlength=4).reshape(2, 2)
    (neither, labels_only), (model_only, both) = table.tolist()
    distinct, places = np.unique(scores, return_inverse=True)
    aligned, rejected = (
        np.bincount(places[own], minlength=len(distinct)) for own in (is_aligned, ~is_aligned)
    )
    has_both_classes = aligned.any() and rejected.any()
    best_cutoff, best_f1 = _best_cutoff(distinct, aligned, rejected) if has_both_classes else (None, None)
    return ModelFigures(
        pairs=len(scores),
        both=both,
        model_only=model_only,
        labels_only=labels_only,
        neither=neither,
        precision=_share(both, both + model_only),
        recall=_share(both, both + labels_only),
        f1=_share(2 * both, 2 * both + model_only + labels_only),
        kappa=cohen_kappa(table),
        auc=_auc(aligned, rejected) if has_both_classes else None,
        best_cutoff=best_cutoff,
        best_f1=best_f1,
    )


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _auc(aligned: np.ndarray, rejected: np.ndarray) -> float:
    """From the number of each at every score, lowest first."""
    return float(aligned @ (rejected.cumsum() - rejected / 2) / aligned.sum() / rejected.sum())


def _best_cutoff(scores: np.ndarray, aligned: np.ndarray, rejected: np.ndarray) -> tuple[float, float]:
    found, wrong = aligned[::-1].cumsum(), rejected[::-1].cumsum()
    f1 = 2 * found / (found + wrong + aligned.sum())
    best = len(scores) - 1 - int(f1.argmax())
    return _shortened(float(scores[best]), above=scores[best - 1] if best else -np.inf), float(f1.max())


def _shortened(cutoff: float, *, above: float) -> float:
    """With few digits, as a lead types it in, but no score may come to lie on its other side."""
    exact = Decimal(repr(cutoff))
    floors = (float(Context(digits, ROUND_FLOOR).plus(exact)) for digits in range(3, 17))
    return next((each for each in floors if each > above), cutoff)
