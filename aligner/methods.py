"""The ranking methods, by the names that commands and projects use."""

from collections.abc import Callable
from dataclasses import dataclass

from aligner import scoring
from aligner.embeddings import Embedder
from aligner.topics import Topic
from common.errors import InputError


@dataclass(frozen=True)
class Method:
    name: str
    label: str
    description: str
    # How to score a block of pairs. None for the methods that score a pool of features instead.
    scorer: Callable[[Topic, Embedder], scoring.Scorer] | None = None
    # Whether the ranking changes as votes come in.
    learns: bool = False
    # The rows of the table of recall by threshold.
    thresholds: tuple[float, ...] = tuple(step / 10 for step in range(10))


METHODS = {
    method.name: method
    for method in (
        Method(
            "svsm",
            "Related words (SVSM)",
            "The paper's measure: passages score when their words tend to occur together.",
            lambda topic, _: scoring.Svsm(topic.term_counts),
        ),
        Method(
            "cosine",
            "Shared rare words (tf-idf cosine)",
            "Passages score when they share words, and rare words count most.",
            lambda topic, _: scoring.cosine(topic.term_counts),
        ),
        Method(
            "overlap",
            "Number of shared words (stem overlap)",
            "The score is the number of word stems that both passages have.",
            lambda topic, _: scoring.overlap(topic.term_counts),
            thresholds=tuple(range(10)),
        ),
        Method(
            "blend",
            "Words, spelling and position together (blend)",
            "Weighs many signs of a match, the passages around it among them. It needs no votes.",
        ),
        Method(
            "semantic",
            "Meaning (sentence embeddings)",
            "A language model compares what the passages mean. It needs the semantic extra.",
            lambda topic, embedder: scoring.DenseDotProducts(embedder.embed(topic.texts)),
        ),
        Method(
            "adaptive",
            "Learns from your votes (adaptive)",
            "Starts like blend and improves as the team votes, so far fewer pairs need judging.",
            learns=True,
            thresholds=(),
        ),
    )
}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"Unknown method {name!r}; choose from {', '.join(METHODS)}.")
    return METHODS[name]
