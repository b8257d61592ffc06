"""A project's topics and labels, as the aligner takes them."""

from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np

from aligner.linking import Corpus, Material, Scores
from aligner.linking.outside import SCREENING
from aligner.pool import Pool
from aligner.pools import Labels
from aligner.topics import Topic
from aligner.weights import default_weights
from annotation.candidates.predictions.feeding import aligner_scores
from annotation.candidates.ranking.arrays import load_topic
from annotation.candidates.ranking.pools import Numbering
from annotation.candidates.screened import has_screened, screened_pairs
from annotation.core.submitted import Submitted, submitted_documents
from annotation.models import Pair, PairQuerySet, SettledBy
from common.columns import as_subquery, columns, pair_keys
from corpora.models import Document, Project, Segment

# Learning reads a topic more than once, so topics stay in memory up to this many pairs.
_PAIRS_KEPT = 2_000_000
# What the aligner works out for a kept segment takes the memory of at least so many pairs.
_PAIRS_FOR_A_SEGMENT = 60
# Two documents that were submitted side by side settle far more negatives than there is any doubt about.
_NEGATIVES_PER_SEGMENT = 5


class Materials:
    """`pool_of` gives a topic's pool, from its number and its texts."""

    def __init__(self, project: Project, numbering: Numbering, pool_of: Callable[[int, Topic], Pool]) -> None:
        self.project, self.numbering, self._pool_of = project, numbering, pool_of
        self._kept: dict[int, Material] = {}
        self._room, self.has_screened = _PAIRS_KEPT, has_screened(project)

    @property
    def corpus(self) -> Corpus:
        """Not stored: the circle of references would keep the topics in memory long after a job."""
        return Corpus(len(self.numbering.topic_ids), self.load)

    def load(self, number: int) -> Material:
        if number in self._kept:
            return self._kept[number]
        topic_id = int(self.numbering.topic_ids[number])
        # By id, as a segment may have retired since they were numbered.
        numbered = Segment.objects.filter(pk__in=as_subquery(self.numbering.segment_ids(number).tolist()))
        topic, ids = load_topic(self.project, topic_id, numbered)
        scores = aligner_scores(topic_id, ids) | self._screening_scores(topic_id, ids)
        material = Material(topic, self._pool_of(number, topic), scores)
        if len(material.pool) <= self._room:
            self._kept[number] = material
            self._room -= len(material.pool) + _PAIRS_FOR_A_SEGMENT * len(topic)
        return material

    def _screening_scores(self, topic_id: int, segment_ids: np.ndarray) -> dict[str, Scores]:
        """A keep is no label. The aligner weighs it as it does another model's score."""
        if not self.has_screened:
            return {}
        found = Numbering([topic_id], [segment_ids]).screened(screened_pairs(self.project, topic_id))
        return {SCREENING: Scores(found.a, found.b, found.label)} if len(found) else {}

    def labels(self, pairs: PairQuerySet, results: PairQuerySet) -> Labels:
        """What people say of `pairs`, and the pairs that submissions within `results` all left unlinked."""
        topics = as_subquery(self.numbering.topic_ids.tolist())
        voted = self.numbering.labels(pairs.filter(topic__in=topics).exclude(settled_by=SettledBy.IDENTICAL))
        voted = voted[voted.label != 0.5]
        parts = [(voted.topic, voted.a, voted.b, voted.label.round()), *self._unlinked(results)]
        return Labels(*map(np.concatenate, zip(*parts, strict=True)))

    def _unlinked(self, results: PairQuerySet) -> Iterator[tuple[np.ndarray, ...]]:
        submitted, by_topic = submitted_documents(self.project, results), defaultdict(list)
        documents = Document.objects.filter(pk__in=as_subquery([each.key[0] for each in submitted]))
        topic_of = dict(documents.values_list("pk", "topic"))
        for each in submitted:
            by_topic[topic_of[each.key[0]]].append(each)
        for number, topic_id in enumerate(self.numbering.topic_ids.tolist()):
            if topic_id in by_topic:
                pool = self.load(number).pool
                places = self._likeliest_unlinked(number, pool, by_topic[topic_id])
                yield np.full(len(places), number), pool.a[places], pool.b[places], np.zeros(len(places))

    def _likeliest_unlinked(self, number: int, pool: Pool, submitted: list[Submitted]) -> np.ndarray:
        ids = self.numbering.segment_ids(number)
        rows = columns(Pair.objects.filter(topic=self.numbering.topic_ids[number]), "a", "b")
        is_row = np.isin(pair_keys(*np.sort([ids[pool.a], ids[pool.b]], axis=0)), pair_keys(*rows))
        order = np.argsort(-pool.weighted_sum(default_weights().blend.coefficients), kind="stable")
        order = order[~is_row[order]]
        a, b, found = pool.a[order], pool.b[order], []
        for each in submitted:
            one, other = (np.isin(ids, segments) for segments in each.segments)
            between = order[(one[a] & other[b]) | (other[a] & one[b])]
            found.append(between[: _NEGATIVES_PER_SEGMENT * sum(map(len, each.segments))])
        return np.concatenate(found)


def numbering_of(project: Project, topic_ids: list[int] | None = None) -> Numbering:
    """Of today's segments, in these topics or in all."""
    segments = Segment.objects.of(project).current()
    if topic_ids is not None:
        # As a list, or PostgreSQL reads the whole table of segments for every part.
        chosen = Document.objects.filter(topic__in=as_subquery(topic_ids)).values_list("pk", flat=True)
        segments = segments.filter(document__in=list(chosen))
    ids, starts, documents, topics = columns(segments, "pk", "start", "document", "document__topic")
    in_reading_order = ids[np.lexsort((ids, starts, documents, topics))]
    found, sizes = np.unique(topics, return_counts=True)
    return Numbering(found.tolist(), np.split(in_reading_order, np.cumsum(sizes))[:-1])
