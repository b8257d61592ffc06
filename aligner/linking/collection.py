"""Topics that were read from files, aligned on all cores. A pool is built when needed, and few are kept."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import numpy as np

from aligner.cores import in_processes, thread_count
from aligner.embeddings import Embedder
from aligner.linking.asking import Question, questions, ranking_of
from aligner.linking.corpus import Corpus, Material, Scores
from aligner.linking.learning import learn
from aligner.linking.links import Links, align_topic
from aligner.linking.model import Model
from aligner.pool import build_pool
from aligner.pools import Labels, Pairs, Ranking
from aligner.scope import count_pairs
from aligner.topics import Topic

Result = TypeVar("Result")

# Learning reads a topic more than once, so topics stay in memory up to this many pairs.
_PAIRS_KEPT = 600_000
# Fewer segments don't repay starting processes.
_LEAST_SEGMENTS_FOR_PROCESSES = 1500


@dataclass(frozen=True, eq=False)
class _Recipe:
    """What another process needs to make a topic's material."""

    topic: Topic
    scope: str
    min_words: int
    embeddings: np.ndarray | None
    scores: dict[str, Scores]

    def material(self) -> Material:
        # A copy, so that the terms that it caches go when the material does.
        topic = replace(self.topic)
        return Material(
            topic, build_pool(topic, self.scope, self.min_words, embeddings=self.embeddings), self.scores
        )


class Collection:
    """`scores` are other models' scores, by the models' names. Without `processes`, it starts none."""

    def __init__(
        self,
        topics: Sequence[Topic],
        scope: str = "cross-document",
        min_words: int = 0,
        scores: dict[str, Ranking] | None = None,
        embedder: Embedder | None = None,
        *,
        processes: bool = True,
    ) -> None:
        self._topics, self._scope, self._min_words, self._embedder = topics, scope, min_words, embedder
        self._scores = {name: _by_topic(each, len(topics)) for name, each in (scores or {}).items()}
        self._kept: dict[int, Material] = {}
        self._room = _PAIRS_KEPT
        self._processes = processes

    @property
    def has_pairs(self) -> bool:
        return any(count_pairs(topic, self._scope, self._min_words) for topic in self._topics)

    def in_memory(self) -> Corpus:
        return Corpus.of([self._recipe(number).material() for number in range(len(self._topics))])

    def learn(self, labels: Labels) -> Model:
        if not (len(labels) or self._scores or self._embedder):
            return Model()
        return learn(Corpus(len(self._topics), self._load), labels)

    def align(self, model: Model, labels: Labels) -> Iterator[Links]:
        """Topic by topic."""
        own = _by_topic(labels, len(self._topics))
        return self._each(lambda number: partial(align_topic, model, labels=own[number]))

    def ask(self, model: Model, labels: Labels, limit: int, asked: Pairs) -> Ranking:
        own, taken = _by_topic(labels, len(self._topics)), _by_topic(asked, len(self._topics))
        found: Iterator[list[Question]] = self._each(
            lambda number: partial(
                questions, model, number=number, labels=own[number], asked=taken[number], limit=limit
            )
        )
        return ranking_of(heapq.nsmallest(limit, (question for each in found for question in each)))

    def _each(self, work: Callable[[int], Callable[[Material], Result]]) -> Iterator[Result]:
        numbers = range(len(self._topics))
        rest = [number for number in numbers if number not in self._kept]
        is_much = sum(len(self._topics[number]) for number in rest) >= _LEAST_SEGMENTS_FOR_PROCESSES
        spread = in_processes if self._processes and is_much and min(len(rest), thread_count()) > 1 else map
        results = spread(_done, ((work(number), self._recipe(number)) for number in rest))
        for number in numbers:
            yield work(number)(self._kept[number]) if number in self._kept else next(results)

    def _load(self, number: int) -> Material:
        if number in self._kept:
            return self._kept[number]
        material = self._recipe(number).material()
        # A lone topic has to fit in memory anyway.
        if len(material.pool) <= self._room or len(self._topics) == 1:
            self._kept[number], self._room = material, self._room - len(material.pool)
        return material

    def _recipe(self, number: int) -> _Recipe:
        topic, given = self._topics[number], {name: each[number] for name, each in self._scores.items()}
        scores = {name: Scores(each.a, each.b, each.score) for name, each in given.items() if len(each)}
        embeddings = self._embedder.embed(topic.texts) if self._embedder else None
        return _Recipe(topic, self._scope, self._min_words, embeddings, scores)


def _done(task: tuple[Callable[[Material], Result], _Recipe]) -> Result:
    work, recipe = task
    return work(recipe.material())


Listed = TypeVar("Listed", bound=Pairs)


def _by_topic(pairs: Listed, count: int) -> list[Listed]:
    order = np.argsort(pairs.topic, kind="stable")
    return [pairs[each] for each in np.split(order, np.searchsorted(pairs.topic[order], np.arange(1, count)))]
