"""`monalign candidates`: the pairs worth a look, best first, as TSV."""

import argparse
from collections.abc import Iterator
from functools import cache

from aligner.candidates import Criteria
from aligner.scope import SCOPES
from common.lines import tsv_cell
from monalign.cli.inputs import add_input_arguments, read_inputs
from monalign.cli.output import add_output_argument, open_output, warn
from monalign.library.ranking import FIXED_METHODS, ranked
from monalign.library.records import Candidate
from monalign.library.topics import PlacedTopic, placed_topics


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    parser.add_argument(
        "--method", type=str.lower, choices=FIXED_METHODS, default="svsm", help="how to score (default svsm)"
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


def read_topics(arguments: argparse.Namespace) -> list[PlacedTopic]:
    return placed_topics(read_inputs(arguments))


def run(arguments: argparse.Namespace) -> None:
    criteria = Criteria(
        method=arguments.method,
        scope=arguments.scope,
        min_words=arguments.min_words,
        threshold=arguments.threshold,
        per_segment=arguments.per_segment,
        top=arguments.top,
    )
    candidates = ranked(read_topics(arguments), criteria, warn)
    with open_output(arguments.output) as output:
        output.writelines(_lines(candidates))


def _lines(candidates: Iterator[Candidate]) -> Iterator[str]:
    # A segment is in many pairs, and quoting is slow.
    cell = cache(tsv_cell)
    yield "a\tb\tscore\ttext_a\ttext_b\n"
    for pair in candidates:
        yield (
            f"{cell(pair['a'])}\t{cell(pair['b'])}\t{pair['score']:.6f}\t"
            f"{cell(pair['text_a'])}\t{cell(pair['text_b'])}\n"
        )
