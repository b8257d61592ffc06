"""Which shortlisted sentences are one fact: what the aligner says, unless people have settled it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

from scipy import sparse

from summarizer.methods.linking import term_matrix
from summarizer.methods.shortlist import Shortlist
from summarizer.methods.vectors import columns_of

# A reader takes support at its word, so it needs a far higher chance than being one fact does.
SUPPORT = 0.7
# In aligned paragraphs with no link, the most alike sentences are one fact above this share of their terms.
_ALIKE = 0.1


class Settled(NamedTuple):
    """A pair that people have judged, as the places of the shortlisted sentences in each of its segments."""

    one: Sequence[int]
    other: Sequence[int]
    # None while it is disputed.
    is_aligned: bool | None
    # Each segment is just one sentence.
    is_exact: bool = False


class Facts:
    def __init__(self, shortlist: Shortlist, language: str, settled: Iterable[Settled] = ()) -> None:
        self._shortlist, self._language = shortlist, language
        self._chances = {(a, b): chance for a, b, chance in shortlist.links}
        self._verified: set[tuple[int, int]] = set()
        # By sentence.
        self.same: dict[int, set[int]] = defaultdict(set)
        self.distinct: dict[int, set[int]] = defaultdict(set)
        for pair in settled:
            self._overrule(pair)
        for a, b in self._chances:
            self.same[a].add(b)
            self.same[b].add(a)
        self.repeats = {sentence: self._repeats(sentence) for sentence in list(self.same)}

    def _repeats(self, sentence: int) -> set[int]:
        """The aligner links no two sentences of one document, so what shares a partner counts too."""
        further = {
            each
            for partner, _verified in self.wordings(sentence)
            for each, _verified in self.wordings(partner)
        }
        listed = self._shortlist.sentences
        own = {each for each in further if listed[each].document_index == listed[sentence].document_index}
        return (self.same[sentence] | own) - self.distinct[sentence] - {sentence}

    @cached_property
    def terms(self) -> sparse.csr_array:
        return term_matrix((each.text for each in self._shortlist.sentences), self._language)

    def _overrule(self, pair: Settled) -> None:
        between = [(min(ends), max(ends)) for ends in product(pair.one, pair.other)]
        if pair.is_aligned:
            # Aligned paragraphs need share no more than one fact.
            likely = [ends for ends in between if self._chances.get(ends, 0) >= SUPPORT]
            best = max(between, key=self._likeness)
            for ends in likely or [best] * (pair.is_exact or self._likeness(best) > _ALIKE):
                self._chances[ends] = 1
                self._verified.add(ends)
            return
        for a, b in between:
            self._chances.pop((a, b), None)
            if pair.is_aligned is False:
                self.distinct[a].add(b)
                self.distinct[b].add(a)

    def _likeness(self, ends: tuple[int, int]) -> float:
        one, other = (set(columns_of(self.terms, each).tolist()) for each in ends)
        return len(one & other) / (len(one | other) or 1)

    def wordings(self, sentence: int) -> list[tuple[int, bool]]:
        """The sentences that the aligner or people link to this one, each with whether people did."""
        found = (
            (other, (min(sentence, other), max(sentence, other)))
            for other in sorted(self.same.get(sentence, ()))
        )
        return [(other, ends in self._verified) for other, ends in found if self._chances[ends] >= SUPPORT]

    def witnesses(self, sentence: int) -> float:
        """How many other documents are expected to have this fact. A copied sentence counts once."""
        listed = self._shortlist.sentences
        best: dict[int, float] = defaultdict(float)
        first = {listed[other].text: other for other in sorted(self.same.get(sentence, ()), reverse=True)}
        first.pop(listed[sentence].text, None)
        for other in first.values():
            index = listed[other].document_index
            best[index] = max(best[index], self._chances[min(sentence, other), max(sentence, other)])
        return sum(best.values())
