"""From who voted what to every figure that the page, the datasheet and the command give."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from annotation.labels import UNSURE, VoteSummary
from annotation.reports.agreement import coefficients

_ALIGNED, _NOT_ALIGNED = "aligned", "not aligned"


@dataclass
class Couple:
    """Two annotators, on the items that both judged. The first one's labels are the table's rows."""

    annotators: tuple[str, str]
    items: int
    table: list[list[int]]
    observed: float
    chance: float
    kappa: float | None
    standard_error: float | None
    kappa_interval: tuple[float, float] | None
    positive_agreement: float | None

    @property
    def is_widened(self) -> bool:
        return self.standard_error is not None and coefficients.has_no_width(self.standard_error)


@dataclass
class Agreement:
    annotators: list[str]
    labels: list[str]
    # Those with two votes or more that are not `unsure`; every figure is about these.
    items: int
    waiting: int
    unsure: int
    # Items with a positive vote, as kappa depends on how common they are.
    positive_items: int
    # Items that are finished with one vote, which has nothing to agree with.
    single: int = 0
    kappa: float | None = None
    kappa_interval: tuple[float, float] | None = None
    standard_error: float | None = None
    table: list[list[int]] | None = None
    positive_agreement: float | None = None
    alpha: float | None = None
    pairwise: list[Couple] = field(default_factory=list)
    # By figure, the code of the reason why it is undefined.
    undefined: dict[str, str] = field(default_factory=dict)
    # With more than two labels: the same again, with the labels merged into aligned and not aligned.
    aligned_or_not: "Agreement | None" = None


def measure(
    summaries: Mapping[VoteSummary, int], labels: Sequence[str], positive: Collection[str]
) -> Agreement:
    """`summaries` counts the items with each pattern of votes; `labels` orders the tables."""
    agreement = _measure(summaries, labels, positive)
    if len(labels) > 2 and any(label in positive for label in labels):
        merged = {label: _ALIGNED if label in positive else _NOT_ALIGNED for label in labels} | {
            UNSURE: UNSURE
        }
        binary: Counter[VoteSummary] = Counter()
        for summary, count in summaries.items():
            binary[tuple((name, merged[label]) for name, label in summary)] += count
        agreement.aligned_or_not = _measure(binary, [_ALIGNED, _NOT_ALIGNED], [_ALIGNED])
    return agreement


def note_single_votes(agreement: Agreement) -> None:
    """For the vote summaries of complete pairs: one with a single vote waits for no other."""
    for each in filter(None, (agreement, agreement.aligned_or_not)):
        each.single, each.waiting = each.waiting, 0
        if each.single and not each.items and not each.unsure:
            each.undefined = dict.fromkeys(each.undefined, "single_votes")


def _measure(
    summaries: Mapping[VoteSummary, int], labels: Sequence[str], positive: Collection[str]
) -> Agreement:
    usable: Counter[VoteSummary] = Counter()
    left_out: Counter[str] = Counter()
    for summary, count in summaries.items():
        sure = tuple(vote for vote in summary if vote[1] != UNSURE)
        if len(sure) > 1:
            usable[sure] += count
        else:
            left_out["unsure" if len(summary) > 1 else "waiting"] += count
    label_sets: Counter[tuple[Hashable, ...]] = Counter()
    for summary, count in usable.items():
        label_sets[tuple(label for _, label in summary)] += count
    agreement = Agreement(
        annotators=sorted({name for summary in usable for name, _ in summary}),
        labels=list(labels),
        items=usable.total(),
        waiting=left_out["waiting"],
        unsure=left_out["unsure"],
        positive_items=sum(count for given, count in label_sets.items() if set(given) & set(positive)),
        positive_agreement=coefficients.positive_agreement(label_sets, positive),
        alpha=coefficients.krippendorff_alpha(label_sets),
        pairwise=_annotator_pairs(usable, labels, positive),
    )
    if len(agreement.annotators) == 2:
        (annotator_pair,) = agreement.pairwise
        agreement.kappa, agreement.kappa_interval = annotator_pair.kappa, annotator_pair.kappa_interval
        agreement.standard_error, agreement.table = annotator_pair.standard_error, annotator_pair.table
    agreement.undefined = _undefined(agreement)
    return agreement


def _annotator_pairs(
    summaries: Mapping[VoteSummary, int], labels: Sequence[str], positive: Collection[str]
) -> list[Couple]:
    cells: dict[tuple[str, str], Counter[tuple[Hashable, ...]]] = defaultdict(Counter)
    for summary, count in summaries.items():
        for (one, its_label), (other, other_label) in combinations(summary, 2):
            cells[one, other][its_label, other_label] += count
    return [_annotator_pair(names, cells[names], labels, positive) for names in sorted(cells)]


def _annotator_pair(
    names: tuple[str, str],
    cells: Counter[tuple[Hashable, ...]],
    labels: Sequence[str],
    positive: Collection[str],
) -> Couple:
    table = np.array([[cells[row, column] for column in labels] for row in labels])
    kappa = coefficients.cohen_kappa(table)
    error = None if kappa is None else coefficients.kappa_standard_error(table, kappa)
    return Couple(
        annotators=names,
        items=cells.total(),
        table=table.tolist(),
        observed=coefficients.observed_agreement(table),
        chance=coefficients.chance_agreement(table),
        kappa=kappa,
        standard_error=error,
        kappa_interval=None
        if kappa is None or error is None
        else coefficients.kappa_interval(table, kappa, error),
        positive_agreement=coefficients.positive_agreement(cells, positive),
    )


def _undefined(agreement: Agreement) -> dict[str, str]:
    causes = {
        "kappa": "many_annotators" if len(agreement.annotators) > 2 else "one_label",
        "alpha": "one_label",
        "positive_agreement": "no_positive",
    }
    return {
        figure: cause if agreement.items else "no_items"
        for figure, cause in causes.items()
        if getattr(agreement, figure) is None
    }
