"""Choosing a summary from its shortlist. It is quick, so it is done again for each reader's known results."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from summarizer.methods.budget import Budget
from summarizer.methods.edits import EditedPlaces
from summarizer.methods.facts import Facts
from summarizer.methods.search import STARTS, Draft, Problem, best_cover, fill
from summarizer.methods.shortlist import Shortlist

# A fact's worth is multiplied by 1 + this times the logarithm of the number of documents that have it.
WITNESS_BONUS = 0.25
# To make room for every subtopic, each may be opened by a shorter sentence worth this share of its best.
OPENER_CONCESSIONS = (1, 0.8, 0.6, 0.4, 0.2, 0.05)


def choose(shortlist: Shortlist, facts: Facts, budget: Budget, edits: EditedPlaces) -> list[int]:
    """What was chosen without the edits stays as far as it can, and the rest fills again."""
    problem = _problem(shortlist, facts, budget)
    usual = _unedited(shortlist, problem)
    if not (edits.pinned or edits.struck or edits.replaced):
        return usual
    barred = {
        *edits.struck,
        *edits.replaced.values(),
        *(each for one in edits.struck for each in facts.repeats.get(one, ())),
    }
    barred |= {
        sentence for sentence, needed in problem.needs.items() if needed in barred - edits.pinned.keys()
    }
    quality = np.where(np.isin(np.arange(len(problem.quality)), list(barred)), 0, problem.quality)
    needs = {sentence: needed for sentence, needed in problem.needs.items() if sentence not in edits.pinned}
    draft = Draft(replace(problem, quality=quality, needs=needs), [])
    for sentence in filter(draft.fits, edits.pinned):
        draft.add(sentence)
    for sentence in usual:
        if sentence not in barred:
            draft.offer(sentence)
    return fill(draft, draft.problem.ranked()).sentences


def _problem(shortlist: Shortlist, facts: Facts, budget: Budget) -> Problem:
    """A sentence's own concepts count as one more, behind the shared ones."""
    listed, shared = shortlist.sentences, len(shortlist.weights)
    rows = [[*each.concepts, shared + place] for place, each in enumerate(listed)]
    columns, ends = (
        np.array([concept for row in rows for concept in row], int),
        np.cumsum([0, *map(len, rows)]),
    )
    concepts = sparse.csr_array((np.ones(len(columns)), columns, ends), shape=(len(rows), shared + len(rows)))
    weights = np.array([*shortlist.weights, *(each.own_weight for each in listed)])
    bonus = 1 + WITNESS_BONUS * np.log1p([facts.witnesses(place) for place in range(len(listed))])
    places = {(each.document_index, each.start): place for place, each in enumerate(listed)}
    needs = {
        place: places[each.document_index, each.needs]
        for place, each in enumerate(listed)
        if each.needs is not None
    }
    quality = np.array([each.quality for each in listed]) * bonus
    return Problem(concepts, facts.terms, weights, quality, budget, facts.repeats, facts.distinct, needs)


def _unedited(shortlist: Shortlist, problem: Problem) -> list[int]:
    opening = np.array([each.opening for each in shortlist.sentences])
    indexes = np.array([each.document_index for each in shortlist.sentences])
    stories = [
        np.flatnonzero(np.isin(indexes, each.document_indexes) & (opening > 0))
        for each in shortlist.subtopics
        if each.is_owed_a_sentence
    ]
    stories = [own[np.argsort(-opening[own], kind="stable")] for own in stories if len(own)]
    if len(stories) == 1:
        return best_cover(problem, [], stories[0][:STARTS].tolist())
    return best_cover(problem, _openers(problem, stories, opening))


def _openers(problem: Problem, stories: list[np.ndarray], opening: np.ndarray) -> list[int]:
    """A sentence for each subtopic, if the budget has room for all of them."""
    lengths = problem.budget.lengths
    for concession in OPENER_CONCESSIONS:
        good = [own[opening[own] >= concession * opening[own[0]]] for own in stories]
        openers = [int(own[lengths[own].argmin()]) for own in good]
        if lengths[openers].sum() <= problem.budget.limit:
            draft = Draft(problem, [])
            for sentence in openers:
                draft.offer(sentence)
            return draft.sentences
    return []
