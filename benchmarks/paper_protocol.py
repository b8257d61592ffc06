"""How much of the gold the SVSM paper's protocol keeps: its word minimum, its threshold, and both."""

import numpy as np

from aligner.candidates import Criteria
from aligner.evaluation import evaluate
from aligner.protocol import PAPER_MIN_WORDS, PAPER_THRESHOLD
from benchmarks.gold_sets import GoldSet, data_parser, gold_sets


def row_of(gold_set: GoldSet) -> list[str]:
    words = np.concatenate([topic.content_words for topic in gold_set.topics])
    unlimited, protocol = (
        evaluate(gold_set.topics, gold_set.gold, Criteria("svsm", "all", least))[0]
        for least in (0, PAPER_MIN_WORDS)
    )
    by_threshold, by_both = (
        next(row for row in each.thresholds if row.threshold == PAPER_THRESHOLD)
        for each in (unlimited, protocol)
    )
    by_minimum = 1 - protocol.unreachable / protocol.positives
    shares = (np.mean(words < PAPER_MIN_WORDS), by_minimum, by_threshold.recall, by_both.recall)
    return [gold_set.name, *(f"{share:.0%}" for share in shares), f"{by_both.retrieved:,}"]


def main() -> None:
    print("| set | short segments | kept by the minimum | by the threshold | by both | pairs queued |")
    print("|---|---:|---:|---:|---:|---:|")
    for gold_set in gold_sets(data_parser(__doc__).parse_args().data):
        print(f"| {' | '.join(row_of(gold_set))} |", flush=True)


if __name__ == "__main__":
    main()
