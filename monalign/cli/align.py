"""`monalign align`: every aligned pair or group, or the pairs to label next."""

import argparse
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from aligner.candidates import Criteria, why_no_candidates
from aligner.embeddings import Embedder
from aligner.groups import groups_of
from aligner.linking import DEFAULT_THRESHOLD, FLOOR, Links
from aligner.linking.collection import Collection
from aligner.pair_tables import PairTable, read_labels, read_scores
from aligner.pools import Labels, Ranking
from aligner.topics import Topic
from common.errors import InputError
from common.lines import json_line, tsv_lines
from corpora.readers.files import SourceFile
from monalign.cli.candidates import add_pairing_arguments, read_topics
from monalign.cli.inputs import add_input_arguments
from monalign.cli.output import add_output_argument, open_output, warn

_COLUMNS = ("a", "b", "probability", "source", "text_a", "text_b")
_SCORES = "--scores"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add_pairing_arguments(parser)
    add = parser.add_argument
    add(
        "--labels",
        type=Path,
        metavar="FILE",
        help="a table of a, b and label, which teach and overrule the model",
    )
    add_aligner_arguments(add)
    add("--semantic", action="store_true", help="use embeddings too (needs the semantic extra)")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--groups", action="store_true", help="print groups (1:1, 1:n, n:1, n:m) as JSON Lines")
    add("--ask", type=int, metavar="N", help="print the N pairs whose labels would help most")
    add_output_argument(parser)


def add_aligner_arguments(add: Callable[..., object]) -> None:
    add(_SCORES, type=Path, metavar="FILE", help="a table of a, b and score from another model")
    add(
        "--threshold",
        type=float,
        default=DEFAULT_THRESHOLD,
        metavar="P",
        help=f"align the pairs with this probability or more (default {DEFAULT_THRESHOLD})",
    )


def check_threshold(threshold: float) -> None:
    if not 0 <= threshold <= 1:
        raise InputError("The threshold is a probability from 0 to 1: write 50% as 0.5.")
    if threshold < FLOOR:
        warn(f"Pairs with a probability under {FLOOR} are never aligned.")


def read_collection(arguments: argparse.Namespace, topics: list[Topic]) -> Collection:
    scores = {_SCORES: given_scores(arguments, topics)} if arguments.scores else {}
    embedder = Embedder() if arguments.semantic else None
    return Collection(topics, arguments.scope, arguments.min_words, scores, embedder)


def given_scores(arguments: argparse.Namespace, topics: list[Topic]) -> Ranking:
    return _table(read_scores, arguments.scores, topics).pairs


def _table(read: Callable[..., PairTable], path: Path, topics: list[Topic]) -> PairTable:
    table = read(SourceFile(str(path), path.read_bytes()), [topic.segment_names for topic in topics])
    for notice in table.notices:
        warn(notice)
    return table


def run(arguments: argparse.Namespace) -> None:
    criteria = Criteria(scope=arguments.scope, min_words=arguments.min_words)
    check_threshold(arguments.threshold)
    if arguments.ask is not None and arguments.ask < 1:
        raise InputError("--ask takes a number of pairs, 1 or more.")
    topics = read_topics(arguments)
    given = (
        _table(read_labels, arguments.labels, topics) if arguments.labels else PairTable(Labels.none(), [])
    )
    collection = read_collection(arguments, topics)
    if not collection.has_pairs:
        warn(f"There are no pairs to align. {why_no_candidates(topics, criteria)}")
    model = collection.learn(given.pairs)
    if arguments.scores and _SCORES not in model.trust and collection.has_pairs:
        warn(f"{arguments.scores}: no pair that was sampled and is in scope has a score, so none is used.")
    if arguments.ask:
        lines = _question_lines(topics, collection.ask(model, given.pairs, arguments.ask, given.unsure))
    else:
        links = [each.at_least(arguments.threshold) for each in collection.align(model, given.pairs)]
        if collection.has_pairs and not any(links):
            warn(f"No pair has a probability of {arguments.threshold:g} or more. Try a lower --threshold.")
        lines = (_group_lines if arguments.groups else _link_lines)(zip(topics, links, strict=True))
    with open_output(arguments.output) as output:
        output.writelines(lines)


def _source(labelled: bool) -> str:
    return "label" if labelled else "model"


def _row(topic: Topic, a: int, b: int, probability: float, labelled: bool = False) -> tuple[str, ...]:
    names, texts = topic.segment_names, topic.texts
    return names[a], names[b], f"{probability:.6f}", _source(labelled), texts[a], texts[b]


def _question_lines(topics: list[Topic], best: Ranking) -> Iterator[str]:
    rows = map(_row, (topics[number] for number in best.topic), best.a, best.b, best.score)
    return tsv_lines([_COLUMNS, *rows])


def _link_lines(aligned: Iterable[tuple[Topic, Links]]) -> Iterator[str]:
    yield from tsv_lines([_COLUMNS])
    for topic, links in aligned:
        each = zip(links.a, links.b, links.probability, links.labelled, strict=True)
        yield from tsv_lines(_row(topic, *link) for link in each)


def _group_lines(aligned: Iterable[tuple[Topic, Links]]) -> Iterator[str]:
    for topic, links in aligned:
        for group in groups_of(topic.documents, links.a, links.b):
            yield json_line(
                {
                    "topic": topic.name,
                    "a": [topic.segment_names[each] for each in group.a],
                    "b": [topic.segment_names[each] for each in group.b],
                    "type": group.type,
                    "probability": round(float(links.probability[list(group.links)].min()), 6),
                    "source": _source(all(links.labelled[list(group.links)])),
                    "text_a": " ".join(topic.texts[each] for each in group.a),
                    "text_b": " ".join(topic.texts[each] for each in group.b),
                }
            )
