"""The words that head a section or name a cluster, as the documents write them."""

from collections.abc import Iterator, Mapping
from itertools import islice

import numpy as np
import regex

from corpora.text.terms import Token
from summarizer.methods.collection import Collection
from summarizer.methods.gain import distinctiveness
from summarizer.methods.results import WeightedWord
from summarizer.methods.sentences import Sentence
from summarizer.methods.word_count import UNSPACED

COMPOUND_WORDS = 4
HEAVIEST_WORDS = 20

# A bare number names nothing, and in Japanese a pair of characters with hiragana is mostly grammar.
_NO_KEYWORD = regex.compile(r"^[\P{L}]*$|\p{Hiragana}")


def subject_weights(collection: Collection, documents: np.ndarray | None = None) -> np.ndarray:
    """How well each term tells these documents, or else all of them, from the background."""
    counts, size = collection.counts_in(np.arange(collection.size) if documents is None else documents)
    return distinctiveness(counts, size, collection.contrast.occurrences, collection.contrast.tokens)


def keywords_by_weight(collection: Collection, weights: np.ndarray, count: int) -> list[str]:
    keywords: list[str] = []
    for term in islice(_ranked_terms(collection, weights), count):
        word = collection.spelling(term)
        if keywords and _continues(keywords[-1], word, collection):
            keywords[-1] += word[1:]
        else:
            keywords.append(word)
    return keywords


def _continues(keyword: str, pair: str, collection: Collection) -> bool:
    """The overlapping pairs of one long Chinese or Japanese word weigh the same, so they come in turn."""
    overlaps = keyword[-1] == pair[0] and bool(UNSPACED.match(pair))
    return overlaps and any(keyword + pair[1:] in sentence.text for sentence in collection.sentences)


def heaviest_words(collection: Collection, weights: np.ndarray) -> list[WeightedWord]:
    terms = list(islice(_ranked_terms(collection, weights), HEAVIEST_WORDS))
    return [
        WeightedWord(collection.spelling(term), round(float(weights[term] / weights[terms[0]]), 4))
        for term in terms
    ]


def _ranked_terms(collection: Collection, weights: np.ndarray) -> Iterator[int]:
    terms = np.flatnonzero((weights > 0) & collection.is_content)
    ranked = terms[np.argsort(-weights[terms], kind="stable")].tolist()
    return (term for term in ranked if not _NO_KEYWORD.search(collection.terms[term]))


def compound_keyword(sentence: Sentence, weights: Mapping[str, float]) -> str:
    """The sentence's heaviest word with the content words that it forms a compound with, if it has any."""
    tokens = sentence.tokens
    usable = [token.term in weights and not _NO_KEYWORD.search(token.term) for token in tokens]
    if not any(usable):
        return ""
    first = last = max(np.flatnonzero(usable).tolist(), key=lambda index: weights[tokens[index].term])

    def joins(left: int) -> bool:
        inside = 0 <= left < len(tokens) - 1 and last - first + 1 < COMPOUND_WORDS
        return (
            inside and usable[left] and usable[left + 1] and _adjoin(sentence, tokens[left], tokens[left + 1])
        )

    while joins(first - 1):
        first -= 1
    while joins(last):
        last += 1
    return " ".join(sentence.text[tokens[first].start : tokens[last].end].split())


def _adjoin(sentence: Sentence, left: Token, right: Token) -> bool:
    same_case = sentence.text[left.start].isupper() == sentence.text[right.start].isupper()
    gap = sentence.text[left.end : right.start]
    return same_case and (gap == "-" or not gap.strip())
