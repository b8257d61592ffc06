"""How far "complete" can be trusted, and what queueing the likely missing links costs and brings.

The gold plays a team that judged blend's best pairs, half as many as there are gold links. Each set is scored
with weights fitted without its corpus. The baseline asks for every neighbour of every group.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from aligner.candidates import blend
from aligner.groups import connected_parts
from aligner.logistic import fit_logistic
from aligner.missing_links import WEIGHTS_PATH, Judged, Link, candidates, likely_links
from aligner.pool import build_pool
from benchmarks.gold_sets import GoldSet, data_parser, gold_sets

_SCORED_AT, _FITTED_AT = 0.5, (0.25, 0.5, 1.0, 2.0)
_MOST_ROUNDS = 20


@dataclass(frozen=True)
class Case:
    """Two documents."""

    judged: Judged
    gold: frozenset[Link]

    def answered(self, asked: list[Link]) -> "Case":
        aligned = [*self.judged.aligned, *(link for link in asked if link in self.gold)]
        rejected = [*self.judged.rejected, *(link for link in asked if link not in self.gold)]
        return replace(self, judged=replace(self.judged, aligned=aligned, rejected=rejected))


def cases(gold_set: GoldSet, budgets: tuple[float, ...]) -> dict[float, list[Case]]:
    """By the number of pairs judged for each gold link."""
    topics, gold = gold_set.topics, defaultdict(set)

    def placed(topic: int, one: int, other: int) -> tuple[tuple[int, ...], Link]:
        documents, ends = topics[topic].documents, sorted((one, other))
        a, b = (end - int(np.searchsorted(documents, documents[end])) for end in ends)
        return (topic, *documents[ends].tolist()), (a, b)

    # The unsure pairs are those inside n:m groups.
    for key, link in (placed(*pair) for pair in (*gold_set.gold.aligned, *gold_set.gold.unsure)):
        gold[key].add(link)
    scored = [blend(build_pool(topic)) for topic in topics]
    ranked = np.concatenate(
        [[np.full(len(each), n), each.a, each.b] for n, each in enumerate(scored)], axis=1
    )
    ranked = ranked.T[np.argsort(-np.concatenate([each.score for each in scored]), kind="stable")]
    found: dict[float, list[Case]] = {}
    for budget in budgets:
        asked = defaultdict(list)
        for pair in ranked[: int(budget * sum(map(len, gold.values())))].tolist():
            key, link = placed(*pair)
            asked[key].append(link)
        found[budget] = []
        for key, links in asked.items():
            topic = topics[key[0]]
            a, b = ([topic.texts[n] for n in np.flatnonzero(topic.documents == each)] for each in key[1:])
            found[budget].append(Case(Judged(a, b, []), frozenset(gold[key])).answered(links))
    return found


def examples(among: list[Case]) -> tuple[list[str], np.ndarray, np.ndarray]:
    links, features = candidates([case.judged for case in among])
    labels = [(a, b) in among[case].gold for case, a, b in links.tolist()]
    return list(features), np.array(list(features.values())).T, np.array(labels, float)


def fit(sets: list[tuple[list[str], np.ndarray, np.ndarray]]) -> dict[str, float]:
    """Every set weighs the same."""
    names = sets[0][0]
    weights = np.concatenate([np.full(len(labels), 10_000 / len(labels)) for _, _, labels in sets])
    rows, labels = np.concatenate([each[1] for each in sets]), np.concatenate([each[2] for each in sets])
    found = fit_logistic(rows, labels, weights, np.zeros(len(names)), np.full(len(names), 0.5))
    return dict(zip(names, np.round(found, 3).tolist(), strict=True))


def _by_model(weights: dict[str, float], judged: Judged) -> list[Link]:
    return next(likely_links([judged], weights))


def neighbours(judged: Judged) -> list[Link]:
    steps = ((0, 1), (0, -1), (1, 0), (-1, 0))
    beside = {(a + down, b + right) for a, b in judged.aligned for down, right in steps}
    unjudged = beside.difference(judged.aligned, judged.rejected)
    return [(a, b) for a, b in unjudged if 0 <= a < len(judged.texts_a) and 0 <= b < len(judged.texts_b)]


def _verdicts(case: Case, likely: list[Link]) -> Iterator[tuple[bool, bool]]:
    """For each group, whether it passes for complete, and whether it is a gold group."""
    gold = {(group.a, group.b) for group in connected_parts(case.gold)}
    open_a, open_b = {a for a, _ in likely}, {b for _, b in likely}
    for group in connected_parts(case.judged.aligned):
        yield open_a.isdisjoint(group.a) and open_b.isdisjoint(group.b), (group.a, group.b) in gold


def measure(among: list[Case], find: Callable[[Judged], list[Link]]) -> str:
    before, after, asked, found = Counter[tuple[bool, bool]](), Counter[tuple[bool, bool]](), 0, 0
    for case in among:
        likely = find(case.judged)
        before.update(_verdicts(case, likely))
        for _ in range(_MOST_ROUNDS):
            if not likely:
                break
            asked, found = asked + len(likely), found + len(case.gold.intersection(likely))
            case = case.answered(likely)
            likely = find(case.judged)
        after.update(_verdicts(case, likely))
    complete = before[True, True] + before[True, False]
    shares = [
        (before[True, True] + before[False, True], before.total()),
        (complete, before.total()),
        (before[True, True], complete),
        (found, asked),
        (after[True, True] + after[False, True], after.total()),
    ]
    cells = [f"{part / whole:.0%}" if whole else "-" for part, whole in shares]
    return " | ".join([f"{before.total():,}", *cells[:3], f"{asked:,}", *cells[3:]])


def _corpus(name: str) -> str:
    return name.partition("-")[0]


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--write", action="store_true", help="fit on all sets, and ship those weights")
    arguments = parser.parse_args()
    every = {each.name: cases(each, _FITTED_AT) for each in gold_sets(arguments.data)}
    learnt = {
        name: examples([case for some in each.values() for case in some]) for name, each in every.items()
    }
    if arguments.write:
        stored = {"fitted_on": list(every), "coefficients": fit(list(learnt.values()))}
        WEIGHTS_PATH.write_text(json.dumps(stored, indent=1) + "\n", encoding="utf-8")
    print("| set | method | groups | right | complete | right among those | asked | aligned | right after |")
    for name, each in every.items():
        weights = fit([rows for other, rows in learnt.items() if _corpus(other) != _corpus(name)])
        model = measure(each[_SCORED_AT], partial(_by_model, weights))
        print(f"| {name} | model | {model} |")
        print(f"| {name} | neighbours | {measure(each[_SCORED_AT], neighbours)} |", flush=True)


if __name__ == "__main__":
    main()
