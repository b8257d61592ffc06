"""`monalign.rank`, and the work of `monalign candidates`."""

from collections.abc import Iterable, Iterator

import numpy as np

from aligner.candidates import Criteria, merge_topics, rank_topic, why_no_candidates
from aligner.methods import METHODS
from aligner.selection import Candidates
from common.errors import check_choice
from monalign.library.calls import Notify, from_python, reworded
from monalign.library.lists import Given, texts_of
from monalign.library.records import Candidate, Pair, Records
from monalign.library.topics import PlacedTopic, placed_topics
from monalign.library.values import as_number, as_text, as_whole_number

# There are no votes here to learn from.
FIXED_METHODS = [name for name, method in METHODS.items() if not method.learns]
# Pairs that become Python's numbers at once. One at a time is slow, and all together fill the memory.
_BLOCK = 10_000


def rank(
    documents: Given,
    other: Iterable[str] | None = None,
    *,
    language: str | None = None,
    unit: str | None = None,
    method: str = "svsm",
    scope: str = "cross-document",
    min_words: int = 0,
    threshold: float = 0.0,
    per_segment: int | None = None,
    top: int | None = None,
) -> Records[Candidate]:
    """Return the pairs of segments that are worth a look, best first, as `monalign candidates` does.

    Give two lists of segments, or one list or dict of documents, or what `read_documents` returned.
    `method` is "svsm", "cosine", "overlap", "blend" or "semantic". Every pair that scores above `threshold`
    is returned, unless you keep only the `top` pairs, or those among either segment's best `per_segment`.
    """
    with from_python():
        check_choice("method", method, FIXED_METHODS)
        criteria = Criteria(
            method=method,
            scope=as_text("scope", scope),
            min_words=as_whole_number("min_words", min_words),
            threshold=as_number("threshold", threshold),
            per_segment=None if per_segment is None else as_whole_number("per_segment", per_segment),
            top=None if top is None else as_whole_number("top", top),
        )
        texts = texts_of(documents, other, language, unit)
        notices = list(texts.notices)
        return Records(ranked(placed_topics(texts), criteria, notices.append), reworded(notices))


def ranked(topics: list[PlacedTopic], criteria: Criteria, notify: Notify) -> Iterator[Candidate]:
    """The ranking is done when this returns; only the records are made as they are taken."""
    numbers, best = merge_topics([rank_topic(topic, criteria) for topic in topics], criteria.top)
    if not len(best):
        notify(f"No candidates. {why_no_candidates(list(topics), criteria)}")
    return _records(topics, numbers, best)


def _records(topics: list[PlacedTopic], numbers: np.ndarray, best: Candidates) -> Iterator[Candidate]:
    columns = (numbers, best.a, best.b, best.score)
    for start in range(0, len(best), _BLOCK):
        block = (column[start : start + _BLOCK].tolist() for column in columns)
        for number, a, b, score in zip(*block, strict=True):
            pair: Pair = topics[number].pair(a, b)
            yield {**pair, "score": score}
