"""What is no part of any story. It goes by what the documents show, so it works in any language."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from summarizer.methods.background import Background, fingerprints
from summarizer.methods.collection import Collection
from summarizer.methods.coverage import is_prose
from summarizer.methods.sentences import Sentence
from summarizer.methods.standalone import is_caption, is_whole

# A sentence that other stories have too is still this story's own if the rest has this share of its terms.
ON_SUBJECT = 0.6
# Where more than this share of the text is repeated, the story itself is also in another topic.
COPIED = 0.6
# A long run of words with under this share of the usual number of stop words is a list, such as a menu.
LIST_STOP_WORDS = 0.35
LIST_WORDS = 15
# A document that is like no other is a stray where one story has this share of the documents,
MAJORITY = 2 / 3
# or where it has at most this many terms in whole sentences, and this share of the longest document's,
SCRAP_TERMS = 45
SCRAP_SHARE = 0.25
# beside a story that several tell, or an article of this many terms.
ARTICLE_TERMS = 120

# A document's index, and a sentence of it.
Found = tuple[int, Sentence]


def boilerplate(sentences: Sequence[list[Sentence]], background: Background | None) -> list[Found]:
    """What other stories' documents have word for word, unless the rest of these bears it out."""
    if background is None:
        return []
    repeated, terms = [], set[str]()
    for index, own in enumerate(sentences):
        for sentence in own:
            if any(background.passages.get(each) for each in fingerprints(sentence.text)[:1]):
                repeated.append((index, sentence))
            else:
                terms.update(token.term for token in sentence.tokens if token.is_content)
    everything = sum(len(each.tokens) for own in sentences for each in own)
    if not terms or sum(len(each.tokens) for _index, each in repeated) > COPIED * everything:
        return []
    return [found for found in repeated if not _is_borne_out(found[1], terms)]


def _is_borne_out(sentence: Sentence, terms: set[str]) -> bool:
    own = {token.term for token in sentence.tokens if token.is_content}
    return len(own & terms) > ON_SUBJECT * len(own) and len(own) > 3


def shared_by_subtopics(collection: Collection, subtopic_of: np.ndarray) -> np.ndarray:
    """For each sentence, whether documents of different stories have it word for word."""
    subtopics = defaultdict(set)
    for wording, subtopic in zip(
        collection.wordings.tolist(), subtopic_of[collection.document_of].tolist(), strict=True
    ):
        subtopics[wording].add(subtopic)
    return np.array([len(subtopics[wording]) > 1 for wording in collection.wordings.tolist()])


def captions(sentences: Sequence[list[Sentence]]) -> Iterator[Found]:
    for index, own in enumerate(sentences):
        yield from (
            (index, sentence) for sentence, following in pairwise(own) if is_caption(sentence, following)
        )


def whole_sentences(collection: Collection) -> np.ndarray:
    """False for a headline, a fragment or a list."""
    words = np.bincount(collection.token_sentences)
    stop_words = np.bincount(collection.token_sentences, ~collection.is_content[collection.token_terms])
    is_list = (words >= LIST_WORDS) & (stop_words < LIST_STOP_WORDS * words * np.median(stop_words / words))
    return (
        np.array([is_whole(sentence.text) for sentence in collection.sentences])
        & collection.has_content
        & ~is_list
    )


def strays(collection: Collection, subtopic_of: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """For each document: it is like no other, and is no story beside them either. Copies count once."""
    originals = np.bincount(collection.document_of, collection.in_first_copy) > 0
    prose = is_prose(collection, whole)
    in_sentences = np.where(whole | ~prose.any(), collection.sentence_counts.sum(axis=1), 0)
    sizes, witnesses = np.bincount(collection.document_of, in_sentences), np.bincount(subtopic_of, originals)
    is_lone = witnesses[subtopic_of] == 1
    is_scrap = sizes <= min(SCRAP_TERMS, SCRAP_SHARE * sizes.max())
    if is_lone.all():
        found = is_scrap & (sizes.max() >= ARTICLE_TERMS)
    else:
        found = is_lone & (is_scrap | (witnesses.max() >= MAJORITY * originals.sum()))
    return found & ~found.all()
