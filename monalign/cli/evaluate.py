"""`monalign evaluate`: how many pairs a method needs judged to find a corpus's gold."""

import argparse
import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from aligner.candidates import Criteria, why_no_candidates
from aligner.embeddings import Embedder
from aligner.evaluation import RECALL_LEVELS, SECONDS_PER_PAIR, Evaluation, Voters, evaluate
from aligner.figure import recall_figure
from aligner.gold import read_gold
from aligner.methods import METHODS
from aligner.pools import Pairs
from aligner.topics import Topic
from aligner.weights import Weights
from common.errors import InputError
from common.lines import tsv_lines
from corpora.readers.files import SourceFile
from monalign.cli.candidates import add_ranking_arguments, read_topics
from monalign.cli.inputs import add_input_arguments
from monalign.cli.output import add_output_argument, open_output, warn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add = parser.add_argument
    add("--gold", type=Path, required=True, metavar="FILE", help="a table of a, b and label")
    add(
        "--cutoff", type=float, metavar="N", help="for graded gold: the lowest label or score that is aligned"
    )
    add_ranking_arguments(parser, list(METHODS))
    add("--weights", type=Path, metavar="FILE", help="other weights for blend and adaptive")
    add("--order", type=Path, metavar="FILE", help="write the pairs in the order asked, as TSV")
    add("--figure", type=Path, metavar="FILE", help="draw recall against pairs judged, as SVG")
    add("--json", action="store_true", help="print the result as JSON")
    add_output_argument(parser)
    add = parser.add_argument_group("adaptive").add_argument
    add("--miss", type=float, default=0.0, metavar="P", help="the share of true pairs that votes reject")
    add("--false-alarm", type=float, default=0.0, metavar="P", help="the share of false pairs they accept")
    add("--seed", type=int, default=0, metavar="N", help="for the wrong votes and the refits (default 0)")
    add("--semantic", action="store_true", help="add embeddings as a feature (needs the semantic extra)")


def run(arguments: argparse.Namespace) -> None:
    criteria = Criteria(arguments.method, arguments.scope, arguments.min_words)
    voters = Voters(arguments.miss, arguments.false_alarm, arguments.seed)
    weights = Weights.read(arguments.weights) if arguments.weights else None
    _warn_of_idle_options(arguments)
    topics = read_topics(arguments)
    gold = read_gold(SourceFile(str(arguments.gold), arguments.gold.read_bytes()), topics, arguments.cutoff)
    if gold.ignores_scores:
        warn("The gold has no labels, so every row is aligned. If its scores are grades, give --cutoff.")
    embedder = Embedder() if arguments.semantic else None
    result, order = evaluate(topics, gold, criteria, voters=voters, weights=weights, embedder=embedder)
    if not result.pairs:
        raise InputError(f"There are no pairs to rank. {why_no_candidates(topics, criteria)}")
    if result.unreachable:
        warn(
            f"{result.unreachable:,} of the {result.positives:,} gold pairs count as missed: they cross "
            "topics, are out of scope, or have a segment under the minimum of words."
        )
    with open_output(arguments.output) as output:
        lines = [json.dumps(_as_json(result), indent=2)] if arguments.json else _report(result)
        output.writelines(f"{line}\n" for line in lines)
    if arguments.order:
        with open_output(arguments.order) as output:
            output.writelines(tsv_lines(_order_rows(order, topics)))
    if arguments.figure:
        with open_output(arguments.figure) as output:
            output.write(recall_figure([result], f"{result.positives:,} gold pairs among {result.pairs:,}"))


def _warn_of_idle_options(arguments: argparse.Namespace) -> None:
    method = METHODS[arguments.method]
    if not method.learns and (arguments.miss or arguments.false_alarm or arguments.semantic):
        warn("--miss, --false-alarm and --semantic change only the adaptive method.")
    if method.scorer and arguments.weights:
        warn("--weights changes only the blend and adaptive methods.")


def _as_json(result: Evaluation) -> dict[str, object]:
    return {
        "method": result.method,
        "pairs": result.pairs,
        "positives": result.positives,
        "unreachable": result.unreachable,
        "pairs_to_recall": {level: result.pairs_to_recall(level) for level in RECALL_LEVELS},
        "hours_to_recall": {level: result.hours_to_recall(level) for level in RECALL_LEVELS},
        "seconds_per_pair": SECONDS_PER_PAIR,
        "thresholds": [asdict(row) for row in result.thresholds],
    }


def _report(result: Evaluation) -> Iterator[str]:
    yield f"{result.method}: {result.positives:,} gold pairs among {result.pairs:,}"
    if result.thresholds:
        yield f"\n{'threshold':>9} {'retrieved':>12} {'recall':>8}"
        for row in result.thresholds:
            yield f"{row.threshold:>9g} {row.retrieved:>12,} {row.recall:>8.2%}"
    yield f"\n{'recall':>9} {'pairs':>12} {'hours':>8}"
    for level in RECALL_LEVELS:
        pairs, hours = result.pairs_to_recall(level), result.hours_to_recall(level)
        yield f"{level:>8}% " + (f"{'not reached':>12}" if pairs is None else f"{pairs:>12,} {hours:>8,.1f}")
    every = result.pairs * SECONDS_PER_PAIR / 3600
    yield f"\nAt {SECONDS_PER_PAIR} seconds a pair, judging every pair would take {every:,.1f} hours."


def _order_rows(order: Pairs, topics: list[Topic]) -> Iterator[tuple[str, str]]:
    yield "a", "b"
    for topic, a, b in zip(order.topic, order.a, order.b, strict=True):
        yield topics[topic].segment_names[a], topics[topic].segment_names[b]
