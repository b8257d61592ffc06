"""A check of recall by passage: someone reads random passages, each against a list of its candidates.

docs/recall-method.md describes the method. Before a check:

    plan = plan_check(pools, chances, decided, aligned, automatic)     # once; linear in the pools
    offer = offer_sizes(plan, missed)           # .forecasts, without those that prove nothing; .suggested
    forecast(plan, size, missed)                # .size, .candidates, .best_bound, .expected_bound
    check = draw_check(plan, size, seed)        # .passages, and .design, which is to be stored as JSON

A passage has `.topic`, `.index`, `.candidates` (indexes in its topic, in reading order) and their `.weights`.
No pair is in two lists. A check has fewer passages than its size if the corpus has no more, or if earlier
lists took all of a passage's pairs. Once every pair that was kept has been judged:

    missed = estimate_missed(design, known, hits)     # hits: for each passage, its aligned pairs' weights
    missed.recall(found)

    findings = Findings(verified, automatic, shown, right, missed)      # a corpus with automatic links
    corpus_recall(design, findings)
    corpus_f1(design, findings, precision, precision_interval)

Each result is an `Measure`: `.value`, `.low` and `.high`. Each end is a one-sided bound at `BOUND_LEVEL`
(95%), so together they are an interval at `INTERVAL_LEVEL` (90%), and `.low` is the bound to quote for recall
and F1. Where `.bound_only` is set, the sample can't carry a point estimate: show the bound alone. Where
`.exact` is set, every open pair was shown, and the three figures are one.
"""

from aligner.recall_check.automatic import Findings, corpus_f1, corpus_recall
from aligner.recall_check.drawing import Check, Passage, draw_check
from aligner.recall_check.estimates import (
    BOUND_LEVEL,
    INTERVAL_LEVEL,
    Design,
    Measure,
    Missed,
    estimate_missed,
)
from aligner.recall_check.forecasts import Forecast, Offer, forecast, offer_sizes
from aligner.recall_check.plan import LONGEST_LIST, Plan, plan_check

__all__ = [
    "BOUND_LEVEL",
    "INTERVAL_LEVEL",
    "LONGEST_LIST",
    "Check",
    "Design",
    "Findings",
    "Forecast",
    "Measure",
    "Missed",
    "Offer",
    "Passage",
    "Plan",
    "corpus_f1",
    "corpus_recall",
    "draw_check",
    "estimate_missed",
    "forecast",
    "offer_sizes",
    "plan_check",
]
