"""Recall and F1 of a corpus of verified and automatic links, as it stood at the draw."""

from dataclasses import dataclass

import numpy as np

from aligner.recall_check.estimates import BOUND_LEVEL, Design, Measure, Weights, missed_from, share


@dataclass(frozen=True)
class Findings:
    """All of it may be restricted to the same topics."""

    # The numbers of links at the draw.
    verified: int
    automatic: int
    # For each passage, in one order: the weights of the automatic links that were shown, of those among them
    # that proved aligned, and of the aligned pairs that were neither verified nor automatic.
    shown: Weights
    right: Weights
    missed: Weights


def corpus_recall(design: Design, findings: Findings, level: float = BOUND_LEVEL) -> Measure:
    """The share of all alignments that are verified or automatic links."""
    missed = missed_from(
        findings.missed, findings.verified, design["corpus_allowance"], design["unshown"], level
    )
    held = [findings.verified + right for right in _right_links(findings, level)]
    lacking = missed.value, missed.high, missed.low
    value, low, high = (share(one, one + other) for one, other in zip(held, lacking, strict=True))
    no_link_seen = findings.automatic > 0 and not any(map(any, findings.shown))
    return Measure(value, low, high, missed.bound_only or no_link_seen, missed.exact)


def corpus_f1(design: Design, findings: Findings, precision: float, interval: tuple[float, float]) -> Measure:
    """`precision` is that of the automatic links, with its two-sided 95% interval. Verified links are right.

    Each end of that interval errs 2.5% of the time. Recall gets as much, so an end of F1 errs 5% at most.
    """
    recall = corpus_recall(design, findings, (1 + BOUND_LEVEL) / 2)

    def f1(of_automatic: float, recall: float) -> float:
        links = findings.verified + findings.automatic
        precision = share(findings.verified + of_automatic * findings.automatic, links)
        return 2 * precision * recall / (precision + recall or 1)

    value, low, high = map(f1, (precision, *interval), (recall.value, recall.low, recall.high))
    return Measure(value, low, high, recall.bound_only, recall.exact and low == high)


def _right_links(findings: Findings, level: float) -> tuple[float, float, float]:
    """A ratio estimate, and Korn and Graubard's limits: the exact ones, at the effective sample size."""
    from scipy.special import betaincinv

    shown, right = (
        np.array([sum(each) for each in rows], float) for rows in (findings.shown, findings.right)
    )
    seen, seen_right = (sum(map(np.count_nonzero, rows)) for rows in (findings.shown, findings.right))
    unseen = max(findings.automatic - seen, 0)
    if not seen or not unseen:
        return seen_right + unseen / 2, seen_right, seen_right + unseen
    rate = min(right.sum() / shown.sum(), 1)
    # Kish's size for unequal weights, or less if wrong links come together.
    size = shown.sum() ** 2 / sum(weight**2 for each in findings.shown for weight in each)
    if (variance := ((right - rate * shown) ** 2).sum() / shown.sum() ** 2) > 1e-12:
        size = min(size, rate * (1 - rate) / variance)
    low = betaincinv(size * rate, size * (1 - rate) + 1, 1 - level) if rate > 0 else 0
    high = betaincinv(size * rate + 1, size * (1 - rate), level) if rate < 1 else 1
    counts = np.clip(findings.automatic * np.array([rate, low, high]), seen_right, seen_right + unseen)
    return tuple(counts.tolist())
