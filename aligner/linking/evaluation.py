"""The aligner against gold: precision, recall and F1 of links and of exact groups."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from aligner.evaluation import Voters
from aligner.gold import Gold, GoldPair
from aligner.groups import groups_of
from aligner.linking.asking import ask
from aligner.linking.contenders import rough_logits
from aligner.linking.corpus import Corpus, Material
from aligner.linking.learning import learn
from aligner.linking.links import DEFAULT_THRESHOLD, Links, align_topic
from aligner.linking.model import Model
from aligner.linking.network import Networks
from aligner.linking.stages import Study
from aligner.pool import Pool
from aligner.pools import Labels, Pairs
from aligner.scope import oriented
from aligner.topics import Topic

# Labels are asked for in rounds of this many, or in this many rounds where those would be more.
_ROUND, _MOST_ROUNDS = 50, 20


@dataclass(frozen=True)
class Matches:
    proposed: int
    right: int
    gold: int

    @property
    def precision(self) -> float | None:
        return self.right / self.proposed if self.proposed else None

    @property
    def recall(self) -> float:
        return self.right / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(self.proposed + self.gold, 1)


@dataclass(frozen=True)
class Quality:
    labels: int
    threshold: float
    links: Matches
    groups: Matches


def matches(topics: Sequence[Topic], gold: Gold, aligned: Pairs) -> tuple[Matches, Matches]:
    """Of links and of groups. Unsure pairs don't count as links, but belong to the gold's groups."""
    proposed = _unordered(_triples(aligned))
    right, unsure = _unordered(gold.aligned), _unordered(gold.unsure)
    made, true = _groups(topics, proposed), _groups(topics, right | unsure)
    return (
        Matches(len(proposed - unsure), len(proposed & right), len(right) + gold.across_topics),
        Matches(len(made), len(made & true), len(true)),
    )


@dataclass(frozen=True, eq=False)
class Trial:
    """Where the aligner stands after some questions."""

    corpus: Corpus
    model: Model
    asked: Pairs
    labels: Labels

    @cached_property
    def links(self) -> list[Links]:
        return [align_topic(self.model, material, labels) for material, labels in self._topics()]

    def quality(self, topics: Sequence[Topic], gold: Gold, threshold: float = DEFAULT_THRESHOLD) -> Quality:
        aligned = _chained([each.at_least(threshold) for each in self.links])
        return Quality(len(self.labels), threshold, *matches(topics, gold, aligned))

    def order(self) -> Pairs:
        """The questions as asked, and then the pools' other pairs, likeliest first."""
        pools, scores = [], []
        for number, (material, labels) in enumerate(self._topics()):
            # The contenders, with scores from 0 to 1, come before the rest.
            score = expit(rough_logits(material.pool).astype(np.float64)) - 1
            if len(score):
                study, asked = Study(material, labels), self.asked[self.asked.topic == number]
                score[study.view.places] = study.chances(self.model)
                score[material.places_of(asked.a, asked.b)] = -np.inf
            pools.append(material.pool)
            scores.append(score)
        joined = np.concatenate(scores)
        return (
            self.asked + _chained(pools)[np.argsort(-joined, kind="stable")[: len(joined) - len(self.asked)]]
        )

    def _topics(self) -> Iterator[tuple[Material, Labels]]:
        for number in range(self.corpus.count):
            yield self.corpus.load(number), self.labels[self.labels.topic == number]


def simulate(
    corpus: Corpus,
    gold: Gold,
    budget: int,
    voters: Voters | None = None,
    networks: Networks | None = None,
) -> Trial:
    """The gold answers the aligner's questions. An unsure pair gives no label, and isn't counted."""
    voters = voters or Voters()
    right, unsure = _unordered(gold.aligned), _unordered(gold.unsure)
    random, size = np.random.default_rng(voters.seed), max(_ROUND, -(-budget // _MOST_ROUNDS))
    asked, labels, answers = Pairs.none(), Labels.none(), dict[GoldPair, float]()
    model = learn(corpus, networks=networks)
    while len(labels) < budget and (
        batch := ask(model, corpus, labels, min(size, budget - len(labels)), asked)
    ):
        asked += batch
        for pair in sorted(_unordered(_triples(batch)) - unsure):
            is_wrong = random.random() < (voters.miss if pair in right else voters.false_alarm)
            answers[pair] = float((pair in right) != is_wrong)
        pairs = Pairs.of(list(answers))
        labels = Labels(pairs.topic, pairs.a, pairs.b, np.array(list(answers.values())))
        model = learn(corpus, labels, networks=networks)
    return Trial(corpus, model, asked, labels)


def _chained(of_topics: Sequence[Links | Pool]) -> Pairs:
    topic = np.repeat(np.arange(len(of_topics), dtype=np.int32), [len(each) for each in of_topics])
    return Pairs(topic, *(np.concatenate([getattr(each, end) for each in of_topics]) for end in "ab"))


def _triples(pairs: Pairs) -> Iterable[GoldPair]:
    return zip(pairs.topic.tolist(), pairs.a.tolist(), pairs.b.tolist(), strict=True)


def _unordered(pairs: Iterable[GoldPair]) -> set[GoldPair]:
    return {(topic, min(a, b), max(a, b)) for topic, a, b in pairs}


def _groups(topics: Sequence[Topic], pairs: set[GoldPair]) -> set[tuple]:
    by_topic: dict[int, list[tuple[int, int]]] = {}
    for number, a, b in pairs:
        by_topic.setdefault(number, []).append((a, b))
    return {
        (number, group.a, group.b)
        for number, links in by_topic.items()
        for group in groups_of(topics[number].documents, *oriented(topics[number].sides, *np.array(links).T))
    }
