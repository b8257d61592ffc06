"""Which of the shortlisted sentences say the same, by the aligner."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse

from aligner.linking import DEFAULT_THRESHOLD, Material, Model, align_topic
from aligner.pool import build_pool
from aligner.topics import NO_SIDE, Topic, sequence_matrix
from corpora.text.terms import analyzer_for
from summarizer.methods.shortlist import Listed

# Two sentences are one fact from this chance on. It is low, as a repeat is worse than a second best.
SAME_FACT = 0.2
# Among a few sentences the aligner links the unrelated too, and it misses some that share only a clause.
# So a link needs a term in common. This many, and this share of the shorter one's, make a doubtful link.
SHARED_TERMS = 3
SHARED_SHARE = 0.27
# Every two of them are compared.
MOST_ALIGNED = 700


def term_matrix(texts: Iterable[str], language: str) -> sparse.csr_array:
    """Texts by terms, with 1 where a text has a term."""
    return sequence_matrix(list(dict.fromkeys(analyzer_for(language).terms(text))) for text in texts)[0]


def links_among(
    sentences: Sequence[Listed], places: Sequence[int], language: str, aligner: Model | None = None
) -> list[tuple[int, int, float]]:
    """Of the sentences at these places, which are in order."""
    indexes = np.array([sentences[place].document_index for place in places])
    documents = np.cumsum(np.diff(indexes, prepend=indexes[:1]) != 0)
    if not documents.any():
        return []
    texts = [sentences[place].text for place in places]
    topic = Topic("", language, texts, documents, np.full(len(texts), NO_SIDE))
    found = align_topic(aligner or Model(), Material(topic, build_pool(topic))).at_least(SAME_FACT)
    terms = term_matrix(texts, language)
    shared, sizes = (terms @ terms.T).toarray(), np.diff(terms.indptr)
    overlap = (shared > SHARED_SHARE * np.minimum.outer(sizes, sizes)) & (documents[:, None] < documents)
    chances = np.where(overlap & (shared >= SHARED_TERMS), SAME_FACT, 0.0)
    is_backed = np.where(
        found.probability >= DEFAULT_THRESHOLD, shared[found.a, found.b] > 0, overlap[found.a, found.b]
    )
    chances[found.a[is_backed], found.b[is_backed]] = found.probability[is_backed]
    return [(places[a], places[b], round(float(chances[a, b]), 2)) for a, b in np.argwhere(chances).tolist()]
