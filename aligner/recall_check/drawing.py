"""A check's passages and their lists."""

from dataclasses import dataclass

import numpy as np

from aligner.recall_check.estimates import Design
from aligner.recall_check.frame import Status
from aligner.recall_check.plan import Plan
from aligner.recall_check.sampling import LONGEST_LIST, systematic_sample
from common.errors import InputError


@dataclass(frozen=True)
class Passage:
    topic: int
    index: int
    # Indexes of the topic's segments, in reading order.
    candidates: list[int]
    # One over each pair's chance of being shown, or 0 for a pair that was decided.
    weights: list[float]


@dataclass(frozen=True)
class Check:
    # In random order.
    passages: list[Passage]
    design: Design


def draw_check(plan: Plan, size: int, seed: int) -> Check:
    if not plan.passages:
        raise InputError("Every pair has been decided, so there is nothing left to check.")
    if size < 1:
        raise InputError("A check needs one passage or more.")
    frame, drawing, random = plan.frame, plan.drawing(size), np.random.default_rng(seed)
    drawn = systematic_sample(drawing, random)
    places = np.flatnonzero(np.isin(frame.a, drawn, kind="table") | np.isin(frame.b, drawn, kind="table"))
    a, b = frame.a[places], frame.b[places]
    passages, taken = [], dict[int, list[int]]()
    for segment in drawn.tolist():
        partners, own = frame.partners_of(segment), np.flatnonzero((a == segment) | (b == segment))
        listed = np.searchsorted(partners, a[own] + b[own] - segment)
        status, appeal = np.full(len(partners), Status.OPEN), np.full(len(partners), plan.appeal.unlisted)
        status[listed], appeal[listed] = frame.status[places[own]], plan.appeal.listed[places[own]]
        chosen = _choose(plan.listing(segment, appeal), status, random)
        chosen = chosen[~np.isin(partners[chosen], taken.get(segment, []))]
        for partner in partners[chosen].tolist():
            taken.setdefault(partner, []).append(segment)
        showing = plan.showing(drawing, segment, partners[chosen], appeal[chosen])
        weights = np.divide(1, showing, out=np.zeros(len(chosen)), where=showing > 0)
        if len(chosen):
            topic = int(frame.topic[segment])
            start = frame.start_of(topic)
            passages.append(
                Passage(topic, segment - start, (partners[chosen] - start).tolist(), weights.tolist())
            )
    shown = sum(weight > 0 for passage in passages for weight in passage.weights)
    return Check(passages, design_of(plan, size, shown))


def design_of(plan: Plan, size: int, shown: int) -> Design:
    unverified, unlinked = plan.reaches(size)
    return Design(
        unshown=plan.frame.open_pairs - shown,
        allowance=unverified.stands_for,
        corpus_allowance=unlinked.stands_for,
    )


def _choose(chances: np.ndarray, status: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A sample of the open pairs. What room is left goes to known alignments, then to rejected pairs."""
    known, rejected = (
        random.permutation(np.flatnonzero(status == each)) for each in (Status.ALIGNED, Status.REJECTED)
    )
    return np.sort(np.concatenate([systematic_sample(chances, random), known, rejected])[:LONGEST_LIST])
