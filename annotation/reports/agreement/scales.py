"""Agreement on labels that are points of a scale."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from annotation.labels import NOT, PARTIAL, SIMILAR, UNSURE, VoteSummary
from annotation.reports.agreement.coefficients import interval_alpha, ordinal_alpha
from common.errors import InputError
from common.label_words import meaning_of
from corpora.readers.cells import number_in
from corpora.readers.reports import listing

ALPHAS = {"ordinal": ordinal_alpha, "interval": interval_alpha}
_OUR_LABELS = {NOT: 0.0, PARTIAL: 1.0, SIMILAR: 2.0}
_WHY_UNDEFINED = {"no_items": "No item has two ratings.", "one_label": "Every rating is the same."}
# Its square must stay a number.
_LARGEST = 1e100


@dataclass(frozen=True)
class ScaleAgreement:
    level: str
    annotators: list[str]
    # Those with two ratings or more, and the others.
    items: int
    left_out: int
    alpha: float | None
    # By figure, the code of the reason why it is undefined.
    undefined: dict[str, str]


def measure_scale(summaries: Mapping[VoteSummary, int], level: str) -> ScaleAgreement:
    points = _points({label for summary in summaries for _name, label in summary} - {UNSURE})
    items, names = Counter[tuple[float, ...]](), set[str]()
    for summary, count in summaries.items():
        if len(rated := {name: points[label] for name, label in summary if label != UNSURE}) > 1:
            items[tuple(sorted(rated.values()))] += count
            names.update(rated)
    alpha = ALPHAS[level](items)
    undefined = {} if alpha is not None else {"alpha": "one_label" if items else "no_items"}
    return ScaleAgreement(
        level, sorted(names), items.total(), sum(summaries.values()) - items.total(), alpha, undefined
    )


def _points(labels: set[str]) -> dict[str, float]:
    numbers = {label: number for label in labels if (number := _number(label)) is not None}
    if not numbers and all(meaning_of(label) in _OUR_LABELS for label in labels):
        return {label: _OUR_LABELS[meaning_of(label)] for label in labels}
    if words := sorted(labels - numbers.keys()):
        raise InputError(
            f"A scale needs numbers, and these labels are none: {listing(words)}. "
            "Give each its number (--label WRITTEN=NUMBER)."
        )
    return numbers


def _number(label: str) -> float | None:
    number = number_in(label)
    return number if number is not None and abs(number) < _LARGEST else None


def scale_lines(found: ScaleAgreement) -> list[str]:
    alpha = (
        f"undefined. {_WHY_UNDEFINED[found.undefined['alpha']]}"
        if found.alpha is None
        else f"{found.alpha:.3f}"
    )
    return [
        f"Items: {found.items:,}, rated by {len(found.annotators):,} annotators",
        f"Left out: {found.left_out:,} with fewer than two ratings",
        f"Krippendorff's alpha, {found.level}: {alpha}",
    ]
