"""What the order of two documents says of each pair: a hidden Markov model, run from each document.

Each segment of one document takes a segment of the other, or none. The state is the last segment taken.
Only the listed pairs can be taken, so time and memory follow their number and not the documents' sizes.
"""

from dataclasses import dataclass

import numpy as np

from aligner.keys import find, pair_keys
from aligner.linking.contenders import Grid

# The chance of each jump from the last segment taken. The rest is the chance of a jump to anywhere.
JUMPS = {-2: 0.01, -1: 0.02, 0: 0.24, 1: 0.42, 2: 0.11, 3: 0.05, 4: 0.03, 5: 0.02, 6: 0.015, 7: 0.01}
ANYWHERE = 1 - sum(JUMPS.values())
_CHANCES = np.array(list(JUMPS.values()))
# Keeps the places of the states and their jumps above 0.
_MARGIN = 10


@dataclass(frozen=True, eq=False)
class Posterior:
    """Each has two rows: a choosing among b's document, and b choosing among a's."""

    chance: np.ndarray
    # What the other rows add to the pair's log-odds against "no partner". Its own weight plays no part.
    support: np.ndarray
    # The same against all other choices.
    margin: np.ndarray
    # The log of the summed weight of all paths through the two documents.
    evidence: np.ndarray


class Chains:
    """Four chains for each two documents: from either one, forwards and backwards. All advance together."""

    def __init__(self, grid: Grid) -> None:
        layout, self._grid = grid.layout, grid
        forwards, backwards = grid.ends - layout.first[grid.ends], layout.last[grid.ends] - grid.ends
        sizes = layout.size[grid.ends].astype(np.int64)
        row = np.concatenate([forwards, backwards]).ravel()
        column = np.concatenate([forwards[::-1], backwards[::-1]]).ravel()
        self._chain = (4 * grid.of_documents.index + np.arange(4)[:, None]).ravel()
        chains = np.arange(self._chain.max() + 1)
        widths = np.zeros(len(chains), np.int64)
        widths[self._chain] = np.tile(sizes[::-1], (2, 1)).ravel()
        self._anywhere = ANYWHERE / widths
        # A chain starts before its first column and ends after its last.
        keys = pair_keys(
            np.concatenate([self._chain, chains, chains]),
            np.concatenate([column, np.full(len(chains), -1), widths]) + _MARGIN,
        )
        states, numbers = np.unique(keys, return_inverse=True)
        self._state, self._starts, self._ends = np.split(numbers, [len(row), len(row) + len(chains)])
        self._sources = np.column_stack([find(states, states - jump) for jump in JUMPS]).astype(np.int32)
        self._order = np.argsort(pair_keys(row, self._chain), kind="stable")
        self._bounds = np.flatnonzero(np.diff(row[self._order], prepend=-1, append=-1)).tolist()

    def posterior(self, log_weights: np.ndarray) -> Posterior:
        """`log_weights` say how much each pair is preferred to no partner, apart from its place."""
        log_weights = np.broadcast_to(log_weights, self._grid.ends.shape).astype(np.float64)
        reached, finished = self._sweep(np.tile(log_weights, (2, 1)).ravel())
        reached, evidence = reached.reshape(4, -1), finished[self._chain].reshape(4, -1)[:2]
        through = reached[:2] + reached[2:] - evidence
        chance = np.exp(through + log_weights)
        none, rest = (np.log(np.maximum(1 - each, 1e-9)) for each in (self._row_totals(chance), chance))
        return Posterior(chance, through - none, through - rest, evidence)

    def _row_totals(self, values: np.ndarray) -> np.ndarray:
        # Within one document a segment is an `a` and a `b`, in different chains.
        return np.stack(
            [
                np.bincount(row, each)[row]
                for row, each in zip(self._grid.in_document.index, values, strict=True)
            ]
        )

    def _sweep(self, log_weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The log weight of the paths that reach each pair, and of those that reach each chain's end."""
        # The last entry stands for the states that don't exist.
        mass, total = np.full(len(self._sources) + 1, -np.inf), np.zeros(len(self._starts))
        mass[self._starts] = 0

        def reach(state: np.ndarray, chain: np.ndarray) -> np.ndarray:
            level = total[chain]
            near = np.exp(mass[self._sources[state]] - level[:, None]) @ _CHANCES
            return np.log(near + self._anywhere[chain]) + level

        states, chains, weights = (each[self._order] for each in (self._state, self._chain, log_weights))
        reached = np.empty(len(states))
        for start, end in zip(self._bounds, self._bounds[1:], strict=False):
            state, chain = states[start:end], chains[start:end]
            reached[self._order[start:end]] = arriving = reach(state, chain)
            arriving += weights[start:end]
            mass[state] = np.logaddexp(mass[state], arriving)
            np.logaddexp.at(total, chain, arriving)
        return reached, reach(self._ends, np.arange(len(total)))
