"""The gold that a bounded pool leaves out."""

import numpy as np

from aligner.keys import find, pair_keys
from aligner.pool import LEAST_PER_SEGMENT, build_pool
from aligner.topics import Topic
from benchmarks.gold_sets import GoldSet, data_parser, gold_sets


def _as_one_topic(gold_set: GoldSet) -> tuple[Topic, np.ndarray]:
    """All of a set's documents together, so that each segment has many more rivals; and the gold's keys."""
    topics = gold_set.topics
    starts = np.cumsum([0, *map(len, topics)])
    documents = np.concatenate(
        [topic.documents + start for topic, start in zip(topics, starts, strict=False)]
    )
    texts = [text for topic in topics for text in topic.texts]
    topic, a, b = np.array(gold_set.gold.aligned).T
    merged = Topic(gold_set.name, gold_set.language, texts, documents, np.full(len(texts), -1))
    return merged, pair_keys(starts[topic] + a, starts[topic] + b)


def _pool_loss(gold_set: GoldSet) -> None:
    topic, gold = _as_one_topic(gold_set)
    print(f"{gold_set.name} as one topic of {len(topic):,} segments")
    for per_segment in (LEAST_PER_SEGMENT, 100, None):
        pool = build_pool(topic, per_segment=per_segment)
        kept = (find(pair_keys(pool.a, pool.b), gold) >= 0).mean()
        bound = f"{per_segment} a segment" if per_segment else "default"
        every = len(pool) + pool.pairs_outside
        print(f"  {bound:14}{len(pool):>10,} of {every:>11,} pairs hold {kept:.1%} of the gold")


def main() -> None:
    for gold_set in gold_sets(data_parser(__doc__).parse_args().data):
        _pool_loss(gold_set)


if __name__ == "__main__":
    main()
