"""Fits the log-odds that two groups of documents tell one story, on the tuning half of each set."""

import json
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.gold_sets import data_parser
from benchmarks.summary_sets import SummarySet, mixtures, summary_sets
from corpora.documents import SourceDocument
from summarizer.methods.collection import Collection
from summarizer.methods.likeness import likeness_vectors
from summarizer.methods.sentences import sentences_of
from summarizer.methods.subtopics import FEATURES, WEIGHTS_PATH, joins, kind_of

MIXTURES = 300
# The topics of a set by themselves count for this share of one kind of mixture.
LONE_TOPICS = 0.3
# A scraped page that is this unlike every other document of its topic does not tell that story.
LEAST_COSINE = 0.08


def collection_of(
    scored: SummarySet, documents: list[SourceDocument], *, with_background: bool
) -> Collection:
    sentences = [sentences_of(each, scored.language) for each in documents]
    return Collection(documents, sentences, scored.background.without(documents) if with_background else None)


def _without_strays(scored: SummarySet, documents: list[SourceDocument]) -> list[SourceDocument]:
    collection = collection_of(scored, documents, with_background=True)
    cosines = (collection.document_vectors @ collection.document_vectors.T).toarray()
    longest = collection.document_tokens.argmax()
    sizes = [
        collection.document_tokens[row >= LEAST_COSINE].sum() * (row >= LEAST_COSINE).sum() for row in cosines
    ]
    story = cosines[np.argmax(sizes) if any(sizes) else longest] >= LEAST_COSINE
    return [
        documents[index] for index, is_told in zip(collection.input_indexes, story, strict=True) if is_told
    ]


def examples(scored: SummarySet) -> Iterator[tuple[list[SourceDocument], float]]:
    topics = scored.topics[::2]
    if scored.name.startswith("spark"):
        topics = [_without_strays(scored, each) for each in topics]
    yield from ((each, LONE_TOPICS * MIXTURES / len(topics)) for each in topics if len(each) > 1)
    # Reviews of different things are not asked to part, as those of one thing share hardly more.
    for documents_each in () if scored.name == "reviews" else (1, 3):
        yield from ((each, 1.0) for each in mixtures(topics, documents_each, MIXTURES))


def main() -> None:
    rows = defaultdict(list)
    for scored in summary_sets(data_parser(__doc__).parse_args().data).values():
        for documents, weight in examples(scored):
            for with_background in (False, True):
                collection = collection_of(scored, documents, with_background=with_background)
                topics = np.array([documents[index].topic for index in collection.input_indexes])
                for step in joins(likeness_vectors(collection), collection.document_counts.sum(axis=1)):
                    is_one = (topics[step.one][:, None] == topics[step.other]).mean() > 0.5
                    rows[kind_of(collection)].append((step.features, is_one, weight))
    weights = {}
    for kind, own in rows.items():
        features, truth, counts = map(np.array, zip(*own, strict=True))
        fitted = LogisticRegression(C=10, max_iter=2000).fit(features[:, 1:], truth, counts)
        weights[kind] = dict(
            zip(FEATURES, np.round([*fitted.intercept_, *fitted.coef_[0]], 2).tolist(), strict=True)
        )
    WEIGHTS_PATH.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
