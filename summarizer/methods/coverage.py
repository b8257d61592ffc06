"""The default method's candidates: sentences that cover what the documents share, and that read alone."""

from dataclasses import replace

import numpy as np

from summarizer.methods.budget import Budget
from summarizer.methods.collection import Collection
from summarizer.methods.concepts import Concepts, concept_weights, find_concepts
from summarizer.methods.search import NEAR_REPEAT, Draft, Problem, fill
from summarizer.methods.shortlisting import Candidates
from summarizer.methods.standalone import (
    SEVERE,
    is_personal,
    opens_with_the_subject,
    points_back,
    readability,
)
from summarizer.methods.vectors import members_of

# Of the median sentence's length.
FULL_LENGTH_SHARE = 0.7
# A sentence loses up to this share of its worth for coming late, and half of that at this position.
LATE_DISCOUNT = 0.6
LATE_POSITION = 10
# The higher, the more a subtopic's first sentence is to be the first of its document.
OPENING_LATENESS = 0.5
# Documents are taken for reviews, in which "it" stands alone, if this share open with "I" or "This".
REVIEWS_SHARE = 0.25
# The shortlist has what would fill the summary this many times, and the best by themselves, also as openers.
TIMES_THE_BUDGET = 4
BEST_SENTENCES = 30
BEST_OPENERS = 6


def candidates_of(
    collection: Collection, budget: Budget, whole: np.ndarray, subtopic_of: np.ndarray, language: str
) -> Candidates:
    """`whole` marks the sentences that are no headline, caption or fragment."""
    # Notes and transcripts have few whole sentences to offer, so only prose is held to them.
    usable = np.where(is_prose(collection, whole)[collection.document_of], whole, collection.has_content)
    original, positions = collection.in_first_copy, _positions(collection, usable)
    alone = _standing_alone(collection, language)
    readable = np.array([readability(sentence, language) for sentence in collection.sentences])
    sound = readable > SEVERE
    able = usable & original & alone & sound & (budget.lengths <= budget.limit)
    needs_previous = ~alone & np.roll(able, 1) & _adds_to_previous(collection)
    story = subtopic_of[collection.document_of]
    # A flawed sentence is better than a story that goes untold.
    lacks_any = np.bincount(story, able)[story] == 0
    allowed = usable & original & (sound & (alone | needs_previous) | lacks_any)
    quality = readable * _self_sufficiency(budget, whole, positions) * budget.fitting(allowed)
    concepts, counted = find_concepts(collection), np.flatnonzero(original)
    weights = concept_weights(concepts, counted, collection.document_of, positions)
    problem = Problem(concepts.incidence, collection.sentence_counts, weights, quality, budget)
    subtopics = [counted[own] for own in members_of(story[counted])]
    opening = np.zeros(len(quality))
    for own in filter(len, subtopics):
        worth = _worth_alone(concepts.of_sentences(own), collection.document_of[own], positions[own])
        opening[own] = (
            problem.rate_factors[own]
            * quality[own]
            * worth
            * ~needs_previous[own]
            / (1 + positions[own]) ** OPENING_LATENESS
        )
    sentences = _likeliest(problem, opening, subtopics)
    sentences += [each - 1 for each in sentences if needs_previous[each]]
    return Candidates(
        list(dict.fromkeys(sentences)), concepts.incidence, weights, quality, opening, needs_previous
    )


def is_prose(collection: Collection, whole: np.ndarray) -> np.ndarray:
    """For each document, whether most of its words are in whole sentences."""
    lengths = np.bincount(collection.token_sentences)
    return np.bincount(collection.document_of, np.where(whole, lengths, -lengths)) > 0


def _standing_alone(collection: Collection, language: str) -> np.ndarray:
    alone = np.array([not points_back(each, language) for each in collection.sentences])
    firsts = [collection.sentences[each] for each in np.unique(collection.document_of, return_index=True)[1]]
    reviewing = sum(is_personal(each, language) or opens_with_the_subject(each, language) for each in firsts)
    if reviewing < max(2, REVIEWS_SHARE * len(firsts)):
        return alone
    return alone | np.array([opens_with_the_subject(each, language) for each in collection.sentences])


def _adds_to_previous(collection: Collection) -> np.ndarray:
    """False for a document's first sentence, and for one that nearly repeats the one before."""
    terms, before = collection.sentence_counts.sign(), np.arange(len(collection.sentences)) - 1
    shared, sizes = terms.multiply(terms[before]).sum(axis=1), terms.sum(axis=1)
    is_repeat = shared > NEAR_REPEAT * np.minimum(sizes, sizes[before])
    return (np.diff(collection.document_of, prepend=-1) == 0) & ~is_repeat


def _self_sufficiency(budget: Budget, whole: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """A sentence that is short for these documents, or comes late in one, tends to lean on its context."""
    fullness = np.minimum(1, budget.lengths / (FULL_LENGTH_SHARE * np.median(budget.lengths)))
    earliness = 1 - LATE_DISCOUNT * positions / (positions + LATE_POSITION)
    return np.where(whole, 1, SEVERE) * fullness * earliness


def _positions(collection: Collection, usable: np.ndarray) -> np.ndarray:
    """How many usable sentences precede each in its document: a headline doesn't push the lead down."""
    before = np.cumsum(usable) - usable
    return before - before[np.searchsorted(collection.document_of, collection.document_of)]


def _worth_alone(concepts: Concepts, document_of: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """Weighed within its subtopic, so that words which unrelated stories share by chance don't decide."""
    return concepts.incidence @ concept_weights(concepts, np.arange(len(positions)), document_of, positions)


def _likeliest(problem: Problem, opening: np.ndarray, subtopics: list[np.ndarray]) -> list[int]:
    lengths, limit, queue = problem.budget.lengths, problem.budget.limit, problem.ranked()
    longer = replace(problem, budget=replace(problem.budget, limit=TIMES_THE_BUDGET * limit))
    found = fill(Draft(longer, []), queue).sentences + [
        sentence for _rate, sentence in queue[:BEST_SENTENCES]
    ]
    able = [own for own in (own[opening[own] > 0] for own in subtopics) if len(own)]
    # Where not every subtopic can have a sentence, those that are quoted still need their best opener.
    has_room = sum(lengths[own].min() for own in able) <= limit
    for own in able if has_room else [own for own in able if np.isin(own, found).any()]:
        best = own[np.argsort(-opening[own], kind="stable")]
        shorter = best[np.diff(np.minimum.accumulate(lengths[best]), prepend=limit + 1) < 0]
        # It comes early, as only the first are given every document's nearest sentence.
        found.insert(0, int(best[0]))
        found += [*best[:BEST_OPENERS].tolist(), *(shorter.tolist() if has_room and len(able) > 1 else ())]
    return found
