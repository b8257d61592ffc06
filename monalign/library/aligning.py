"""`monalign.align`, and the work of `monalign align`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from aligner.candidates import Criteria, why_no_candidates
from aligner.embeddings import Embedder
from aligner.groups import groups_of
from aligner.linking import DEFAULT_THRESHOLD, FLOOR, Links
from aligner.linking.collection import Collection
from aligner.pair_tables import PairTable
from aligner.pools import Labels, Ranking
from aligner.topics import Topic
from common.errors import InputError
from monalign.library.calls import Notify, from_python, reworded
from monalign.library.lists import Given, texts_of
from monalign.library.pair_lists import GivenPairs, given_labels, given_scores
from monalign.library.records import Group, Link, Records
from monalign.library.topics import PlacedTopic, placed_topics
from monalign.library.values import as_number, as_text, as_whole_number, wrong

_SCORES = "scores"


@dataclass(frozen=True)
class Aids:
    """What the aligner is given beside the texts."""

    labels: PairTable[Labels] | None = None
    scores: Ranking | None = None
    # What a notice calls the scores.
    scores_name: str = "`scores`"
    semantic: bool = False


def check_threshold(threshold: float, notify: Notify) -> None:
    if not 0 <= threshold <= 1:
        raise InputError("The threshold is a probability from 0 to 1: write 50% as 0.5.")
    if threshold < FLOOR:
        notify(f"Pairs with a probability under {FLOOR} are never aligned.")


def collection_of(topics: Iterable[Topic], criteria: Criteria, aids: Aids, *, processes: bool) -> Collection:
    scores = {} if aids.scores is None else {_SCORES: aids.scores}
    embedder = Embedder() if aids.semantic else None
    return Collection(list(topics), criteria.scope, criteria.min_words, scores, embedder, processes=processes)


class Aligner:
    """A model that learns from the aids when it is made."""

    def __init__(
        self, topics: list[PlacedTopic], criteria: Criteria, aids: Aids, notify: Notify, *, processes: bool
    ) -> None:
        self._topics, self._labels = topics, aids.labels or PairTable(Labels.none(), [])
        self._collection = collection_of(topics, criteria, aids, processes=processes)
        if not self._collection.has_pairs:
            notify(f"There are no pairs to align. {why_no_candidates(list(topics), criteria)}")
        self._model = self._collection.learn(self._labels.pairs)
        if aids.scores is not None and _SCORES not in self._model.trust and self._collection.has_pairs:
            notify(
                f"{aids.scores_name}: no pair that was sampled and is in scope has a score, so none is used."
            )

    def aligned(self, threshold: float, notify: Notify) -> list[tuple[PlacedTopic, Links]]:
        links = [each.at_least(threshold) for each in self._collection.align(self._model, self._labels.pairs)]
        if self._collection.has_pairs and not any(links):
            notify(f"No pair has a probability of {threshold:g} or more. Try a lower --threshold.")
        return list(zip(self._topics, links, strict=True))

    def questions(self, count: int) -> list[Link]:
        best = self._collection.ask(self._model, self._labels.pairs, count, self._labels.unsure)
        return list(map(_link, (self._topics[number] for number in best.topic), best.a, best.b, best.score))


def link_records(aligned: Iterable[tuple[PlacedTopic, Links]]) -> Iterator[Link]:
    for topic, links in aligned:
        for link in zip(links.a, links.b, links.probability, links.labelled, strict=True):
            yield _link(topic, *link)


def group_records(aligned: Iterable[tuple[PlacedTopic, Links]]) -> Iterator[Group]:
    for topic, links in aligned:
        for group in groups_of(topic.documents, links.a, links.b):
            yield {
                "topic": topic.name,
                "document_a": topic.keys[group.a[0]],
                "a": [topic.places[each] for each in group.a],
                "document_b": topic.keys[group.b[0]],
                "b": [topic.places[each] for each in group.b],
                "text_a": " ".join(topic.texts[each] for each in group.a),
                "text_b": " ".join(topic.texts[each] for each in group.b),
                "type": group.type,
                "probability": _rounded(links.probability[list(group.links)].min()),
                "source": _source(all(links.labelled[list(group.links)])),
            }


def _link(topic: PlacedTopic, a: int, b: int, probability: float, labelled: bool = False) -> Link:
    return {**topic.pair(a, b), "probability": _rounded(probability), "source": _source(labelled)}


def _rounded(probability: float) -> float:
    return round(float(probability), 6)


def _source(labelled: bool) -> str:
    return "label" if labelled else "model"


class Alignment(Records[Link]):
    """A record for each aligned pair. `groups` joins them into 1:1, 1:n, n:1 and n:m."""

    def __init__(self, aligner: Aligner, threshold: float, notices: list[str]) -> None:
        aligned = aligner.aligned(threshold, notices.append)
        super().__init__(link_records(aligned), reworded(notices))
        self.groups: list[Group] = list(group_records(aligned))
        self._aligner = aligner

    def ask(self, count: int) -> list[Link]:
        """Return up to `count` unlabelled pairs whose labels would help most, the most useful first."""
        with from_python():
            if as_whole_number("count", count) < 1:
                raise wrong("count", "1 or more", count)
            return self._aligner.questions(int(count))


def align(
    documents: Given,
    other: Iterable[str] | None = None,
    *,
    language: str | None = None,
    unit: str | None = None,
    labels: GivenPairs | None = None,
    scores: GivenPairs | None = None,
    threshold: float = DEFAULT_THRESHOLD,
    scope: str = "cross-document",
    min_words: int = 0,
    semantic: bool = False,
) -> Alignment:
    """Return the pairs of segments that are aligned, as `monalign align` does.

    Give two lists of segments, or one list or dict of documents, or what `read_documents` returned.
    `labels` teach the model and overrule it, and `scores` are another model's. Each is a list of
    `(a, b, value)`, a dict `{(a, b): value}`, or records with `a`, `b` and `label` or `score`.
    The result also has the `groups`, and its `ask` gives the pairs to label next.
    """
    with from_python():
        notices: list[str] = []
        criteria = Criteria(scope=as_text("scope", scope), min_words=as_whole_number("min_words", min_words))
        threshold = as_number("threshold", threshold)
        check_threshold(threshold, notices.append)
        if not isinstance(semantic, bool):
            raise wrong("semantic", "True or False", semantic)
        texts = texts_of(documents, other, language, unit)
        topics = placed_topics(texts)
        notices += texts.notices
        aids = Aids(
            None if labels is None else given_labels(labels, texts, topics, notices.append),
            None if scores is None else given_scores(scores, texts, topics, notices.append),
            semantic=semantic,
        )
        # A new process would fork a notebook's threads, or run a script again from its top.
        aligner = Aligner(topics, criteria, aids, notices.append, processes=False)
        return Alignment(aligner, threshold, notices)
