"""Which of the shortlisted sentences say the same, by the aligner."""

from collections.abc import Sequence

import numpy as np

from aligner.linking import DEFAULT_THRESHOLD, Material, Model, align_topic
from aligner.pool import build_pool
from aligner.topics import NO_SIDE, Topic
from corpora.text.terms import analyzer_for
from summarizer.methods.shortlist import Listed

# Two sentences are one fact from this chance on. It is low, as a repeat is worse than a second best.
SAME_FACT = 0.2
# Among a few sentences the aligner links the unrelated too.
# So a link needs a term in common, and a doubtful one more than this share.
SHARED_IF_DOUBTFUL = 0.3
# Every two of them are compared.
MOST_ALIGNED = 700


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
    return [
        (places[a], places[b], round(chance, 2))
        for a, b, chance in zip(found.a.tolist(), found.b.tolist(), found.probability.tolist(), strict=True)
        if _shared(texts[a], texts[b], language) > (0 if chance >= DEFAULT_THRESHOLD else SHARED_IF_DOUBTFUL)
    ]


def _shared(one: str, other: str, language: str) -> float:
    """Of the shorter one's terms."""
    fewer, more = sorted((set(analyzer_for(language).terms(text)) for text in (one, other)), key=len)
    return len(fewer & more) / (len(fewer) or 1)
