"""Keys pressed and passages read by one simulated annotator: side by side, and in the queue with adaptive."""

import itertools
import time
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from aligner.candidates import Criteria
from aligner.evaluation import evaluate
from aligner.topics import Topic
from aligner.weights import Weights
from annotation.side_by_side.suggester import SUGGESTIONS, Suggester, Suggestion
from benchmarks.fit_weights import left_out_weights
from benchmarks.gold_sets import GoldSet, data_parser, gold_sets

RECALL = 93
DEPTHS = (3, 5, 7, SUGGESTIONS)
# F, Enter to confirm, and Enter for the next two documents.
KEYS_TO_FINISH = 3


@dataclass
class Effort:
    keys: int = 0
    # A passage counts each time that it is read.
    passages: int = 0
    found: int = 0
    seconds: list[float] = field(default_factory=list)


def read_down(suggestions: list[Suggestion], partners: set[int], depth: int) -> tuple[set[int], int]:
    """What is picked and how many are read: on to a miss after a match, or to `depth` without a match."""
    picked: set[int] = set()
    for read, suggestion in enumerate(suggestions, 1):
        if suggestion.partner in partners:
            picked.add(suggestion.partner)
        elif picked or read >= depth:
            return picked, read
    return picked, len(suggestions)


def keys_for(suggestions: list[Suggestion], picked: set[int]) -> int:
    """Enter for what is ticked, N for none, or else a digit for each partner and then Enter."""
    return 1 if picked == {each.partner for each in suggestions if each.ticked} else len(picked) + 1


def work_through(
    topic: Topic, gold: set[tuple[int, int]], weights: Weights, efforts: dict[int, Effort]
) -> None:
    suggester = Suggester(topic, weights)
    steps = np.flatnonzero(topic.documents == 1).tolist()
    for depth, effort in efforts.items():
        links: list[tuple[int, int]] = []
        for done, segment in enumerate(steps):
            start = time.process_time()
            suggestions = suggester.suggest(segment, links, steps[:done])
            effort.seconds.append(time.process_time() - start)
            picked, read = read_down(suggestions, {a for a, b in gold if b == segment}, depth)
            links += [(partner, segment) for partner in picked]
            effort.keys += keys_for(suggestions, picked)
            effort.passages += 1 + read
        effort.keys += KEYS_TO_FINISH
        effort.found += len(links)


def couples(gold_set: GoldSet) -> Iterator[tuple[Topic, set[tuple[int, int]]]]:
    """Each two documents of a topic as a topic of their own, with their gold."""
    for number, topic in enumerate(gold_set.topics):
        gold = [sorted(ends) for each, *ends in gold_set.gold.aligned if each == number]
        for two in itertools.combinations(np.unique(topic.documents), 2):
            kept = np.flatnonzero(np.isin(topic.documents, two))
            place = {index: new for new, index in enumerate(kept.tolist())}
            documents = (topic.documents[kept] == two[1]).astype(np.int64)
            yield (
                Topic(topic.name, topic.language, [topic.texts[i] for i in kept], documents, documents),
                {(place[a], place[b]) for a, b in gold if a in place and b in place},
            )


def in_the_queue(gold_set: GoldSet, weights: Weights) -> None:
    result, order = evaluate(gold_set.topics, gold_set.gold, Criteria("adaptive"), weights=weights)
    for recall in (80, RECALL):
        asked = order[: result.pairs_to_recall(recall)]
        shown = [{(t, a), (t, b)} for t, a, b in zip(asked.topic, asked.a, asked.b, strict=True)]
        # A passage that stays on the screen from the pair before is not read again.
        passages = sum(len(now - before) for before, now in itertools.pairwise([set(), *shown]))
        _show("queue, adaptive", recall / 100, len(asked), passages)


def _show(name: str, recall: float, keys: int, passages: int) -> None:
    print(f"  {name:28}recall {recall:6.1%}{keys:>9,} keys{passages:>9,} passages read", flush=True)


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--set", action="append", metavar="NAME", help="default: deplain-de")
    parser.add_argument("--depth", action="append", type=int, metavar="N", help="suggestions read at most")
    arguments = parser.parse_args()
    sets, names = gold_sets(arguments.data), arguments.set or ["deplain-de"]
    if unknown := set(names) - {each.name for each in sets}:
        parser.error(f"there is no set named {min(unknown)}")
    weights = left_out_weights(sets)
    for gold_set in (each for each in sets if each.name in names):
        own, positives = weights[gold_set.name], len(gold_set.gold.aligned)
        print(
            f"{gold_set.name}: {positives:,} gold pairs; weights from {', '.join(own.fitted_on)}", flush=True
        )
        efforts = {depth: Effort() for depth in arguments.depth or DEPTHS}
        for topic, gold in couples(gold_set):
            work_through(topic, gold, own, efforts)
        for depth, effort in efforts.items():
            _show(f"side by side, reading {depth}", effort.found / positives, effort.keys, effort.passages)
        in_the_queue(gold_set, own)
        median, most = np.percentile([each.seconds for each in efforts.values()], [50, 99]) * 1000
        print(f"  a segment's suggestions take {median:.0f} ms of CPU; {most:.0f} ms at the 99th percentile")


if __name__ == "__main__":
    main()
