"""`monalign align`: every aligned pair or group, or the pairs to label next."""

import argparse
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from aligner.candidates import Criteria
from aligner.linking import DEFAULT_THRESHOLD
from aligner.pair_tables import read_labels, read_scores
from common.errors import InputError
from common.lines import json_line, tsv_lines
from monalign.cli.candidates import add_pairing_arguments, read_topics
from monalign.cli.inputs import add_input_arguments
from monalign.cli.output import add_output_argument, open_output, warn
from monalign.library.aligning import Aids, Aligner, check_threshold, group_records, link_records
from monalign.library.pair_lists import read_pairs
from monalign.library.records import Link

_COLUMNS = ("a", "b", "probability", "source", "text_a", "text_b")
_GROUP_KEYS = ("topic", "a", "b", "type", "probability", "source", "text_a", "text_b")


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
    add("--scores", type=Path, metavar="FILE", help="a table of a, b and score from another model")
    add(
        "--threshold",
        type=float,
        default=DEFAULT_THRESHOLD,
        metavar="P",
        help=f"align the pairs with this probability or more (default {DEFAULT_THRESHOLD})",
    )


def run(arguments: argparse.Namespace) -> None:
    criteria = Criteria(scope=arguments.scope, min_words=arguments.min_words)
    check_threshold(arguments.threshold, warn)
    if arguments.ask is not None and arguments.ask < 1:
        raise InputError("--ask takes a number of pairs, 1 or more.")
    topics = read_topics(arguments)
    aids = Aids(
        labels=arguments.labels and read_pairs(read_labels, arguments.labels, topics, warn),
        scores=arguments.scores and read_pairs(read_scores, arguments.scores, topics, warn).pairs,
        scores_name=str(arguments.scores),
        semantic=arguments.semantic,
    )
    aligner = Aligner(topics, criteria, aids, warn, processes=True)
    if arguments.ask:
        lines = _link_lines(aligner.questions(arguments.ask))
    else:
        aligned = aligner.aligned(arguments.threshold, warn)
        lines = (
            map(_group_line, group_records(aligned))
            if arguments.groups
            else _link_lines(link_records(aligned))
        )
    with open_output(arguments.output) as output:
        output.writelines(lines)


def _link_lines(links: Iterable[Link]) -> Iterator[str]:
    yield from tsv_lines([_COLUMNS])
    yield from tsv_lines(
        (link["a"], link["b"], f"{link['probability']:.6f}", link["source"], link["text_a"], link["text_b"])
        for link in links
    )


def _group_line(group: Mapping[str, object]) -> str:
    return json_line({key: group[key] for key in _GROUP_KEYS})
