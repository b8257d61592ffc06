"""The search for the sentences that cover the most weight within a budget."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import sparse

from summarizer.methods.budget import Budget
from summarizer.methods.vectors import columns_of

LENGTH_EXPONENT = 0.75
# The share of its weight that a concept keeps each time it is covered.
COVERED_FACTOR = 0.2
# Two sentences are near-repeats when over this share of the shorter one's terms is in the other.
NEAR_REPEAT = 0.6
# Room that a good sentence doesn't fit is left empty rather than given to one this much poorer.
FILLER = 0.25
STARTS = 20
# In a longer summary, the first choice hardly matters.
RESTART_UP_TO_SENTENCES = 20

# Negated rates and their sentences, the best first.
Queue = list[tuple[float, int]]


@dataclass(frozen=True)
class Problem:
    # Sentences by concepts, and sentences by terms.
    concepts: sparse.csr_array
    terms: sparse.csr_array
    weights: np.ndarray
    # For each sentence; 0 rules it out.
    quality: np.ndarray
    budget: Budget
    # By sentence: those that say the same, those that people have told apart, and the one that it needs.
    same: Mapping[int, Collection[int]] = field(default_factory=dict)
    distinct: Mapping[int, Collection[int]] = field(default_factory=dict)
    needs: Mapping[int, int] = field(default_factory=dict)

    @cached_property
    def rate_factors(self) -> np.ndarray:
        """A sentence's rate is the weight that it covers times this."""
        return self.quality / self.budget.lengths**LENGTH_EXPONENT

    def ranked(self) -> Queue:
        candidates = np.flatnonzero(self.quality)
        rates = (self.concepts @ self.weights * self.rate_factors)[candidates]
        return sorted(zip((-rates).tolist(), candidates.tolist(), strict=True))


class Draft:
    """A summary in the making."""

    def __init__(self, problem: Problem, sentences: list[int]) -> None:
        self.problem = problem
        self.sentences: list[int] = []
        self.worth = 0.0
        self.room = problem.budget.limit
        self._weights = problem.weights.copy()
        self._taken: set[int] = set()
        self._sentences_with: dict[int, list[int]] = defaultdict(list)
        for sentence in sentences:
            self.add(sentence)

    def with_needed(self, sentence: int) -> list[int]:
        """What taking this sentence would add."""
        needed = self.problem.needs.get(sentence)
        return [sentence] if needed is None or needed in self._taken else [needed, sentence]

    def gain(self, sentence: int) -> float:
        return float(self._weights[columns_of(self.problem.concepts, sentence)].sum())

    def rate(self, sentence: int) -> float:
        """One that brings another along is no better than the two together."""
        own, both = (
            self.gain(sentence) * float(self.problem.rate_factors[sentence]),
            self.with_needed(sentence),
        )
        if len(both) == 1:
            return own
        worth = sum(self.gain(each) * self.problem.quality[each] for each in both)
        return min(own, float(worth / 2 / self.problem.budget.lengths[both].mean() ** LENGTH_EXPONENT))

    def fits(self, sentence: int) -> bool:
        return bool(
            sum(self.problem.budget.lengths[each] for each in self.with_needed(sentence)) <= self.room
        )

    def repeats(self, sentence: int) -> bool:
        return any(map(self._is_told, self.with_needed(sentence)))

    def _is_told(self, sentence: int) -> bool:
        if sentence in self._taken or not self._taken.isdisjoint(self.problem.same.get(sentence, ())):
            return True
        terms = columns_of(self.problem.terms, sentence).tolist()
        shared = Counter(taken for term in terms for taken in self._sentences_with[term])
        starts, distinct = self.problem.terms.indptr, self.problem.distinct.get(sentence, ())
        return any(
            count > NEAR_REPEAT * min(len(terms), max(3, starts[taken + 1] - starts[taken]))
            for taken, count in shared.items()
            if taken not in distinct
        )

    def add(self, sentence: int) -> None:
        for each in [] if sentence in self._taken else self.with_needed(sentence):
            self.sentences.append(each)
            self._taken.add(each)
            self.worth += self.gain(each) * self.problem.quality[each]
            self.room -= self.problem.budget.lengths[each]
            self._weights[columns_of(self.problem.concepts, each)] *= COVERED_FACTOR
            for term in columns_of(self.problem.terms, each).tolist():
                self._sentences_with[term].append(each)

    def offer(self, sentence: int) -> None:
        if self.fits(sentence) and not self.repeats(sentence):
            self.add(sentence)


def best_cover(problem: Problem, required: list[int], starts: Sequence[int] = ()) -> list[int]:
    """Greedy choice suffers from a bad first pick, so it is tried from each of the best few sentences.

    With `starts`, the first pick is one of those.
    """
    queue = problem.ranked()
    first = fill(Draft(problem, [*required, *starts[:1]]), queue)
    if len(first.sentences) > RESTART_UP_TO_SENTENCES:
        return first.sentences
    base = Draft(problem, required)
    good = starts or [sentence for negated, sentence in queue[:STARTS] if negated <= FILLER * queue[0][0]]
    able = (each for each in good if base.fits(each) and not base.repeats(each))
    others = (fill(Draft(problem, [*required, each]), queue) for each in able)
    return max([first, *others], key=lambda draft: draft.worth).sentences


def fill(draft: Draft, ranked: Queue) -> Draft:
    """Rates only fall as concepts are covered, so a sentence is rated again only when it reaches the top."""
    queue, floor = list(ranked), 0.0
    shortest = draft.problem.budget.lengths.min(initial=draft.room + 1)
    while queue and -queue[0][0] > floor and draft.room >= shortest:
        _, sentence = heapq.heappop(queue)
        if floor and not draft.fits(sentence):
            continue
        rate = draft.rate(sentence)
        if queue and (-rate, sentence) > queue[0]:
            heapq.heappush(queue, (-rate, sentence))
        elif rate <= floor or draft.repeats(sentence):
            continue
        elif draft.fits(sentence):
            draft.add(sentence)
        else:
            floor = FILLER * rate
    return draft
