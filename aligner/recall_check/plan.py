"""How likely a check is to show each pair: likelier where a miss is, but with a floor for all."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from aligner.pools import Pairs, Pools, Ranking
from aligner.recall_check.frame import Frame, Status, frame_of
from aligner.recall_check.sampling import LONGEST_LIST, either, inclusion_chances

# Known alignments take no more places than this from a list's open pairs.
_MOST_KNOWN = 20
# The model is too sure of its low chances, so they are raised to this power.
_TEMPER = 0.75
# The share of the misses that is taken to lie anywhere, whatever the model says.
_ANYWHERE = 0.3
# Misses come in clusters, so one more passage with a hit would have about this many.
_CLUSTER = 1.5
_ROUNDS = 3


@dataclass(frozen=True, eq=False)
class Spread:
    """Where misses are taken to lie: a share for each listed pair, and one for each unlisted one."""

    listed: np.ndarray
    unlisted: float


@dataclass(frozen=True)
class Reach:
    """What a check of some size does with a miss, on average over a spread."""

    # The chance that it is shown, and the number of other misses that it then stands for.
    shown: float
    stands_for: float


@dataclass(frozen=True, eq=False)
class Plan:
    frame: Frame
    # Of the alignments that nobody verified, and of those that are no automatic links either.
    unverified: Spread
    unlinked: Spread
    # A drawn passage lists an open pair with the chance min(1, the passage's factor * the pair's appeal).
    appeal: Spread
    factors: np.ndarray
    # Passages are drawn in proportion to these.
    shares: np.ndarray

    @property
    def passages(self) -> int:
        """How many have an open pair. No check is larger."""
        return int(np.count_nonzero(self.shares))

    @cached_property
    def known(self) -> int:
        return int((self.frame.status == Status.ALIGNED).sum())

    @cached_property
    def automatic_links(self) -> int:
        return int((self.frame.status == Status.AUTOMATIC).sum())

    def listing(self, passages: np.ndarray | slice | int, appeal: np.ndarray | float) -> np.ndarray:
        return np.minimum(self.factors[passages] * appeal, 1)

    def drawing(self, size: int) -> np.ndarray:
        return inclusion_chances(self.shares, size)

    def showing(
        self, drawing: np.ndarray, a: np.ndarray | int, b: np.ndarray, appeal: np.ndarray | float
    ) -> np.ndarray:
        """The chance that an open pair is shown, at one end or the other."""
        return either(drawing[a] * self.listing(a, appeal), drawing[b] * self.listing(b, appeal))

    def reaches(self, size: int) -> tuple[Reach, Reach]:
        frame, drawing = self.frame, self.drawing(size)
        undecided, outside = frame.undecided, np.flatnonzero(frame.unlisted)
        listed = self.showing(drawing, frame.a[undecided], frame.b[undecided], self.appeal.listed[undecided])
        # Taking both ends to be alike can only overstate the mean weight.
        shown = np.concatenate([listed, self.showing(drawing, outside, outside, self.appeal.unlisted)])

        def reach(spread: Spread) -> Reach:
            shares = np.concatenate([spread.listed[undecided], spread.unlisted * frame.unlisted[outside] / 2])
            return Reach(float(shares @ shown), _CLUSTER * float(shares @ (1 / shown - 1)))

        return reach(self.unverified), reach(self.unlinked)


def plan_check(
    pools: Pools, chances: Ranking, decided: Pairs, aligned: Pairs, automatic: Pairs | None = None
) -> Plan:
    """`aligned` are the decided pairs that are alignments. Every other pair in scope is open.

    `chances` should cover all open pairs of the pools, those in the queue too; one that it lacks counts as
    unlikely. Pairs may come either way round. `automatic` are the links of a frozen version.
    """
    frame = frame_of(pools, chances, decided, aligned, automatic or Pairs.none())
    is_link = frame.status == Status.AUTOMATIC
    tempered = frame.chance**_TEMPER
    unverified = _spread(frame, np.where(is_link, 1, tempered), frame.undecided)
    unlinked = _spread(frame, tempered, frame.status == Status.OPEN)
    both = Spread((unverified.listed + unlinked.listed) / 2, (unverified.unlisted + unlinked.unlisted) / 2)
    # Neyman's allocation: in proportion to the square root.
    appeal = Spread(np.sqrt(both.listed), float(np.sqrt(both.unlisted)))
    factors = _factors(frame, appeal)
    return Plan(frame, unverified, unlinked, appeal, factors, _shares(frame, both, appeal, factors))


def _spread(frame: Frame, likelihood: np.ndarray, among: np.ndarray) -> Spread:
    likelihood = likelihood * among
    total, pairs = likelihood.sum(dtype=np.float64), among.sum() + frame.unlisted.sum() / 2
    anywhere = _ANYWHERE if total else 1
    each = float(anywhere / max(pairs, 1))
    return Spread(likelihood * ((1 - anywhere) / (total or 1)) + each * among, each)


def _factors(frame: Frame, appeal: Spread) -> np.ndarray:
    """For each passage, the factor that fills its list. Each round makes more pairs certain."""
    room = LONGEST_LIST - np.minimum(frame.sums(frame.status == Status.ALIGNED), _MOST_KNOWN)
    fits = frame.sums(frame.undecided) + frame.unlisted <= room
    factors, certain = np.zeros(len(room)), np.empty(0)
    while True:
        at_a, at_b = (factors[end] * appeal.listed >= 1 for end in (frame.a, frame.b))
        before, certain = certain, frame.sums(at_a, at_b)
        if np.array_equal(before, certain):
            return np.where(fits, 1e30, factors)
        rest = frame.sums(appeal.listed * ~at_a, appeal.listed * ~at_b) + appeal.unlisted * frame.unlisted
        factors = np.maximum(factors, np.divide(room - certain, rest, out=np.zeros(len(room)), where=~fits))


def _shares(frame: Frame, spread: Spread, appeal: Spread, factors: np.ndarray) -> np.ndarray:
    at_a, at_b = (np.minimum(factors[end] * appeal.listed, 1) for end in (frame.a, frame.b))
    outside = np.minimum(factors * appeal.unlisted, 1)
    shares = np.ones(len(factors))
    for _ in range(_ROUNDS):
        gain = spread.listed / np.maximum(shares[frame.a] * at_a + shares[frame.b] * at_b, 1e-100) ** 2
        unlisted = frame.unlisted * spread.unlisted * outside / np.maximum(2 * shares * outside, 1e-100) ** 2
        shares = shares * np.sqrt(frame.sums(gain * at_a, gain * at_b) + unlisted)
    return shares
