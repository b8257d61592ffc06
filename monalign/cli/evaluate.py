"""`monalign evaluate`: how many pairs a method needs judged to find the gold, and how well it is aligned."""

import argparse
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from aligner.candidates import Criteria, why_no_candidates
from aligner.embeddings import Embedder
from aligner.evaluation import (
    RECALL_LEVELS,
    SECONDS_PER_PAIR,
    Evaluation,
    SimulatedEvaluation,
    Voters,
    check_size,
    evaluate,
    evaluate_order,
    evaluate_scores,
)
from aligner.figure import recall_figure
from aligner.gold import Gold, read_gold
from aligner.linking import DEFAULT_THRESHOLD
from aligner.linking.evaluation import Quality, simulate
from aligner.methods import METHODS
from aligner.pair_tables import read_scores
from aligner.pools import Pairs
from aligner.scope import count_pairs
from aligner.topics import Topic
from aligner.weights import Weights
from common.errors import InputError
from common.lines import tsv_lines
from corpora.readers.files import SourceFile
from monalign.cli.align import add_aligner_arguments
from monalign.cli.candidates import add_pairing_arguments, read_topics
from monalign.cli.inputs import add_input_arguments
from monalign.cli.output import add_output_argument, open_output, warn
from monalign.library.aligning import Aids, check_threshold, collection_of
from monalign.library.pair_lists import read_pairs

ALIGN, SCORES = "align", "scores"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add = parser.add_argument
    add("--gold", type=Path, required=True, metavar="FILE", help="a table of a, b and label")
    add(
        "--cutoff", type=float, metavar="N", help="for graded gold: the lowest label or score that is aligned"
    )
    add(
        "--method",
        type=str.lower,
        choices=[*METHODS, ALIGN, SCORES],
        action="append",
        dest="methods",
        help="what to measure (default svsm; scores: the --scores table); repeat it to compare methods",
    )
    add_pairing_arguments(parser)
    add("--weights", type=Path, metavar="FILE", help="other weights for blend and adaptive")
    add("--order", type=Path, metavar="FILE", help="write the pairs in the order asked, as TSV")
    add("--figure", type=Path, metavar="FILE", help="draw recall against pairs judged, as SVG")
    add("--json", action="store_true", help="print the result as JSON")
    add_output_argument(parser)
    add = parser.add_argument_group("adaptive and align").add_argument
    add("--miss", type=float, default=0.0, metavar="P", help="the share of true pairs that votes reject")
    add("--false-alarm", type=float, default=0.0, metavar="P", help="the share of false pairs they accept")
    add("--seed", type=int, default=0, metavar="N", help="for the wrong votes and the refits (default 0)")
    add("--semantic", action="store_true", help="add embeddings as a feature (needs the semantic extra)")
    group = parser.add_argument_group("align")
    group.add_argument(
        "--budget",
        type=int,
        default=0,
        metavar="N",
        help="the labels that it may take from the gold (default 0)",
    )
    add_aligner_arguments(group.add_argument)


@dataclass(frozen=True)
class _Result:
    ranking: Evaluation
    order: Pairs
    alignment: Quality | None = None


def run(arguments: argparse.Namespace) -> None:
    methods = list(dict.fromkeys(arguments.methods or ["svsm"]))
    voters = Voters(arguments.miss, arguments.false_alarm, arguments.seed)
    weights = Weights.read(arguments.weights) if arguments.weights else None
    _check_options(arguments, methods)
    topics: list[Topic] = list(read_topics(arguments))
    gold = read_gold(SourceFile(str(arguments.gold), arguments.gold.read_bytes()), topics, arguments.cutoff)
    if gold.ignores_scores:
        warn("The gold has no labels, so every row is aligned. If its scores are grades, give --cutoff.")
    criteria = Criteria(scope=arguments.scope, min_words=arguments.min_words)
    if not any(count_pairs(topic, criteria.scope, criteria.min_words) for topic in topics):
        raise InputError(f"There are no pairs to rank. {why_no_candidates(topics, criteria)}")
    check_size(topics, criteria)
    embedder = Embedder() if arguments.semantic else None

    def result_of(method: str) -> _Result:
        if method == ALIGN:
            return _alignment(arguments, topics, gold, criteria, voters)
        if method == SCORES:
            scored = read_pairs(read_scores, arguments.scores, topics, warn).pairs
            return _Result(*evaluate_scores(SCORES, scored, topics, gold, criteria, arguments.seed))
        own = replace(criteria, method=method)
        return _Result(*evaluate(topics, gold, own, voters=voters, weights=weights, embedder=embedder))

    _write(arguments, [result_of(method) for method in methods], topics)


def _alignment(
    arguments: argparse.Namespace, topics: list[Topic], gold: Gold, criteria: Criteria, voters: Voters
) -> _Result:
    scores = arguments.scores and read_pairs(read_scores, arguments.scores, topics, warn).pairs
    aids = Aids(scores=scores, semantic=arguments.semantic)
    corpus = collection_of(topics, criteria, aids, processes=False).in_memory()
    trial = simulate(corpus, gold, arguments.budget, voters)
    ranking, order = evaluate_order(ALIGN, trial.order(), topics, gold, criteria)
    return _Result(ranking, order, trial.quality(topics, gold, arguments.threshold))


def _check_options(arguments: argparse.Namespace, methods: list[str]) -> None:
    if arguments.budget < 0:
        raise InputError("The budget is a number of labels, and can't be negative.")
    if arguments.order and len(methods) > 1:
        raise InputError("--order writes one method's order; give one --method.")
    check_threshold(arguments.threshold, warn)
    if {"adaptive", ALIGN}.isdisjoint(methods) and (
        arguments.miss or arguments.false_alarm or arguments.semantic
    ):
        warn("--miss, --false-alarm and --semantic change only the adaptive method and align.")
    if {"adaptive", "blend"}.isdisjoint(methods) and arguments.weights:
        warn("--weights changes only the blend and adaptive methods.")
    if ALIGN not in methods and (arguments.budget or arguments.threshold != DEFAULT_THRESHOLD):
        warn("--budget and --threshold change only --method align.")
    if SCORES in methods and not arguments.scores:
        raise InputError("--method scores measures another model's table; name it with --scores FILE.")
    if {ALIGN, SCORES}.isdisjoint(methods) and arguments.scores:
        warn("--scores changes only --method align and --method scores.")


def _write(arguments: argparse.Namespace, results: list[_Result], topics: list[Topic]) -> None:
    first = results[0].ranking
    if first.unreachable:
        warn(
            f"{first.unreachable:,} of the {first.positives:,} gold pairs count as missed: they cross "
            "topics, are out of scope, or have a segment under the minimum of words."
        )
    with open_output(arguments.output) as output:
        lines = [json.dumps(_all_as_json(results), indent=2)] if arguments.json else _full_report(results)
        output.writelines(f"{line}\n" for line in lines)
    if arguments.order:
        with open_output(arguments.order) as output:
            output.writelines(tsv_lines(_order_rows(results[0].order, topics)))
    if arguments.figure:
        with open_output(arguments.figure) as output:
            output.write(recall_figure([each.ranking for each in results], _size(first)))


def _size(result: Evaluation) -> str:
    return f"{result.positives:,} gold pairs among {result.pairs:,}"


def _all_as_json(results: list[_Result]) -> dict[str, object]:
    each = [_as_json(result.ranking) | _quality_as_json(result.alignment) for result in results]
    return each[0] if len(each) == 1 else {"methods": each}


def _quality_as_json(quality: Quality | None) -> dict[str, object]:
    if quality is None:
        return {}
    return {"labels": quality.labels, "threshold": quality.threshold} | {
        name: {"precision": each.precision, "recall": each.recall, "f1": each.f1} | asdict(each)
        for name, each in (("links", quality.links), ("groups", quality.groups))
    }


def _full_report(results: list[_Result]) -> Iterator[str]:
    if len(results) > 1:
        yield from _comparison([result.ranking for result in results])
    elif results[0].alignment:
        yield f"{ALIGN}: {_size(results[0].ranking)}"
    else:
        yield from _report(results[0].ranking)
    for result in results:
        if result.alignment:
            yield from _quality_report(result.alignment)


def _comparison(results: list[Evaluation]) -> Iterator[str]:
    yield f"{_size(results[0])}. Pairs to each recall, and hours at {SECONDS_PER_PAIR} seconds a pair:"
    yield f"\n{'method':9}" + "".join(f"{level:>12}% {'hours':>8}" for level in RECALL_LEVELS)
    for result in results:
        yield (
            f"{result.method:9}" + "".join(f" {_cost(result, level):21}" for level in RECALL_LEVELS).rstrip()
        )


def _cost(result: Evaluation, level: int) -> str:
    pairs, hours = result.pairs_to_recall(level), result.hours_to_recall(level)
    return f"{'not reached':>12}" if pairs is None else f"{pairs:>12,} {hours:>8,.1f}"


def _quality_report(quality: Quality) -> Iterator[str]:
    yield f"\nThe aligner after {quality.labels:,} labels, at a probability of {quality.threshold:g} or more:"
    yield f"\n{'':12} {'precision':>9} {'recall':>8} {'F1':>7} {'proposed':>10} {'right':>9} {'gold':>9}"
    for name, each in (("links", quality.links), ("exact groups", quality.groups)):
        precision = "none" if each.precision is None else f"{each.precision:.3f}"
        counts = f"{each.proposed:>10,} {each.right:>9,} {each.gold:>9,}"
        yield f"{name:12} {precision:>9} {each.recall:>8.3f} {each.f1:>7.3f} {counts}"


def _as_json(result: Evaluation) -> dict[str, object]:
    estimates = (
        {"estimated_recall": result.estimated_recall} if isinstance(result, SimulatedEvaluation) else {}
    )
    return {
        "method": result.method,
        "pairs": result.pairs,
        "positives": result.positives,
        "unreachable": result.unreachable,
        "pairs_to_recall": {level: result.pairs_to_recall(level) for level in RECALL_LEVELS},
        "hours_to_recall": {level: result.hours_to_recall(level) for level in RECALL_LEVELS},
        "seconds_per_pair": SECONDS_PER_PAIR,
        "thresholds": [asdict(row) for row in result.thresholds],
        **estimates,
    }


def _report(result: Evaluation) -> Iterator[str]:
    yield f"{result.method}: {_size(result)}"
    if result.thresholds:
        with_precision = result.method == SCORES
        yield f"\n{'threshold':>9} {'retrieved':>12} {'recall':>8}" + f" {'precision':>10}" * with_precision
        for row in result.thresholds:
            precision = f" {row.found / row.retrieved:>10.2%}" if with_precision and row.retrieved else ""
            yield f"{row.threshold:>9g} {row.retrieved:>12,} {row.recall:>8.2%}{precision}"
    yield f"\n{'recall':>9} {'pairs':>12} {'hours':>8}"
    for level in RECALL_LEVELS:
        yield f"{level:>8}% {_cost(result, level)}"
    every = result.pairs * SECONDS_PER_PAIR / 3600
    yield f"\nAt {SECONDS_PER_PAIR} seconds a pair, judging every pair would take {every:,.1f} hours."


def _order_rows(order: Pairs, topics: list[Topic]) -> Iterator[tuple[str, str]]:
    yield "a", "b"
    for topic, a, b in zip(order.topic, order.a, order.b, strict=True):
        yield topics[topic].segment_names[a], topics[topic].segment_names[b]
