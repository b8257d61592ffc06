"""`monalign candidates`: the pairs worth a look, best first, as TSV."""

import argparse
from collections.abc import Iterator
from functools import cache

from aligner.candidates import Criteria, merge_topics, rank_topic, why_no_candidates
from aligner.methods import METHODS
from aligner.scope import SCOPES
from aligner.selection import Candidates
from aligner.topics import Topic, topics_of
from common.lines import tsv_cell
from monalign.cli.inputs import add_input_arguments, read_inputs
from monalign.cli.output import add_output_argument, open_output, warn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    methods = [name for name, method in METHODS.items() if not method.learns]
    parser.add_argument(
        "--method", type=str.lower, choices=methods, default="svsm", help="how to score (default svsm)"
    )
    add_pairing_arguments(parser)
    parser.add_argument(
        "--threshold", type=float, default=0.0, metavar="T", help="keep scores above this (default 0)"
    )
    parser.add_argument(
        "--per-segment", type=int, metavar="K", help="keep the pairs among either segment's best K"
    )
    parser.add_argument("--top", type=int, metavar="N", help="keep the best N pairs over all topics")
    add_output_argument(parser)


def add_pairing_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--scope",
        type=str.lower,
        choices=SCOPES,
        default=SCOPES[0],
        help="which segments of a topic make pairs (default cross-document)",
    )
    parser.add_argument(
        "--min-words", type=int, default=0, metavar="N", help="pair only segments of N content words or more"
    )


def read_topics(arguments: argparse.Namespace) -> list[Topic]:
    reading = read_inputs(arguments)
    return topics_of(reading.documents, reading.sides, arguments.language)


def run(arguments: argparse.Namespace) -> None:
    criteria = Criteria(
        method=arguments.method,
        scope=arguments.scope,
        min_words=arguments.min_words,
        threshold=arguments.threshold,
        per_segment=arguments.per_segment,
        top=arguments.top,
    )
    topics = read_topics(arguments)
    indexes, candidates = merge_topics([rank_topic(topic, criteria) for topic in topics], criteria.top)
    if not len(candidates):
        warn(f"No candidates. {why_no_candidates(topics, criteria)}")
    with open_output(arguments.output) as output:
        output.writelines(_lines((topics[index] for index in indexes), candidates))


def _lines(topics: Iterator[Topic], candidates: Candidates) -> Iterator[str]:
    # A segment is in many pairs, and quoting is slow.
    cell = cache(tsv_cell)
    yield "a\tb\tscore\ttext_a\ttext_b\n"
    for topic, a, b, score in zip(topics, candidates.a, candidates.b, candidates.score, strict=True):
        names, texts = topic.segment_names, topic.texts
        yield f"{cell(names[a])}\t{cell(names[b])}\t{score:.6f}\t{cell(texts[a])}\t{cell(texts[b])}\n"
