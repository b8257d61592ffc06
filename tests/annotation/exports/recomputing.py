"""A datasheet's figures from the archive's other files, as a reader would get them: with none of our code."""

import json
from collections import Counter, defaultdict
from itertools import combinations, permutations

import numpy as np
from scipy.stats import hypergeom

from tests.support.people import rows_of

POSITIVE = ("similar", "partial")


def numbers_in(value, path=""):
    """By path, such as `counts.aligned`."""
    if isinstance(value, dict | list):
        parts = value.items() if isinstance(value, dict) else enumerate(value)
        return {at: n for key, part in parts for at, n in numbers_in(part, f"{path}{key}.").items()}
    return {path[:-1]: value} if isinstance(value, int | float) and not isinstance(value, bool) else {}


def unlinked_pairs(files):
    ids = [row["id"] for row in rows_of(files["segments.tsv"]) if row["number"]]
    return [
        (row["a"], b)
        for row in rows_of(files["unlinked.tsv"])
        for b in ids[ids.index(row["first_b"]) : ids.index(row["last_b"]) + 1]
    ]


def recompute(files):
    tables = {
        name.removesuffix(".tsv"): rows_of(file) for name, file in files.items() if name.endswith(".tsv")
    }
    stated = json.loads(files["datasheet.json"])
    judged, segments = tables["judged"], tables["segments"]
    documents = [json.loads(line) for line in files["documents.jsonl"].splitlines()]
    votes = [row for row in tables["votes"] if row["status"] in ("counted", "calibration")]
    imported = [row for row in tables["votes"] if row["status"] == "imported"]
    outcomes, unlinked = _count(judged, "outcome"), unlinked_pairs(files)
    rounds = [
        [row for row in votes if row["calibration_round"] == str(each["round"])]
        for each in stated["calibration"]
    ]
    team = _by_pair(row for row in votes if row["status"] == "counted") + _unlinked_votes(tables, unlinked)
    fates = _count(tables["set_aside"], "fate")
    return {
        "counts": {
            "topics": len(_count(documents, "topic")),
            "documents": len(documents),
            "segments": _count(segments, "retired")["0"],
            "complete": len(judged),
            "aligned": len(tables["alignments"]),
            "rejected": outcomes["not"],
            "disputed": outcomes["disputed"],
            "votes": len(votes),
        },
        "documents_without_text": _count(documents, "text")[None],
        "retired": {
            "segments": _count(segments, "retired")["1"],
            "pairs": len(_by_pair(tables["retired_votes"] + tables["retired_verdicts"], "a")),
        },
        "complete_by_origin": _count(judged, "origin"),
        "votes_by_annotator": _count(votes, "annotator"),
        "hours": round(sum(min(int(row["milliseconds"] or 0), 120_000) for row in votes) / 3_600_000, 3),
        "pairs_by_votes": Counter(map(len, _by_pair(votes))),
        "guidelines_version": len(files["guidelines.jsonl"].splitlines()),
        "votes_by_guidelines_version": _count(votes, "guidelines_version"),
        "imported": {"votes": len(imported), "annotators": len(_count(imported, "annotator"))},
        "side_by_side": _side_by_side(tables, unlinked),
        "agreement": _agreement(team, stated["labels"]),
        "imported_agreement": _agreement(_by_pair(imported), stated["labels"])
        | {"single": 0, "aligned_or_not.single": 0},
        "calibration": [
            {
                "round": number,
                "pairs": len(_by_pair(rows)),
                "agreement": _agreement(_by_pair(rows), stated["labels"]),
            }
            for number, rows in enumerate(rounds, 1)
        ],
        "alignments_settled_by": _count(tables["alignments"], "settled_by"),
        "joint_verdicts": _joint_verdicts(tables),
        "set_aside": [{fate: fates[fate] for fate in ("judged_again", "kept_their_verdict")}],
        "yield": _yield(tables, stated["yield"]["pairs_in_scope"]),
        "estimated_recall": _recall(tables["audit"], stated["estimated_recall"]["strata"]),
    }


def _count(rows, column):
    return Counter(row[column] for row in rows)


def _by_pair(rows, author="annotator"):
    pairs = defaultdict(dict)
    for row in rows:
        pairs[row["a"], row["b"]][row[author]] = row["label"]
    return list(pairs.values())


def _unlinked_votes(tables, unlinked):
    homes = {row["id"]: (row["topic"], row["document"]) for row in tables["segments"]}
    people = {
        (row["topic"], row["document_a"], row["document_b"]): json.loads(row["annotators"])
        for row in tables["submissions"]
    }
    return [dict.fromkeys(people[(*homes[a], homes[b][1])], "not") for a, b in unlinked]


def _side_by_side(tables, unlinked):
    changes = _count(tables["unpartnered"], "change")
    return {change: changes[change] for change in ("added", "deleted")} | {
        "finished": len(tables["submissions"]),
        "settled": _count(tables["submissions"], "settled")["1"],
        "pairs": sum(int(row["pairs"]) for row in tables["submissions"]),
        "unlinked": len(unlinked),
    }


def _agreement(pairs, labels, positive=POSITIVE):
    sure = [{name: label for name, label in pair.items() if label != "unsure"} for pair in pairs]
    items, single = [pair for pair in sure if len(pair) > 1], sum(len(pair) == 1 for pair in pairs)
    annotators = sorted({name for item in items for name in item})
    shared = {two: [item for item in items if set(two) <= set(item)] for two in combinations(annotators, 2)}
    every = [label for item in items for label in item.values()]
    unlike = sum(x != y and 1 / (len(item) - 1) for item in items for x, y in permutations(item.values(), 2))
    found = {
        "items": len(items),
        "single": single,
        "unsure": len(pairs) - len(items) - single,
        "positive_items": sum(any(label in positive for label in item.values()) for item in items),
        "positive_agreement": _positive_agreement([item.values() for item in items], positive),
        "alpha": 1 - unlike / len(every) / np.mean([x != y for x, y in permutations(every, 2)]),
        "pairwise": [_of_two(two, both, labels, positive) for two, both in shared.items() if both],
    }
    if len(annotators) == 2:
        (both,) = found["pairwise"]
        found |= {name: both[name] for name in ("kappa", "kappa_interval", "standard_error", "table")}
    if len(labels) > 2:
        merged = dict.fromkeys(positive, "yes") | {"not": "no", "unsure": "unsure"}
        binary = [{name: merged[label] for name, label in pair.items()} for pair in pairs]
        found["aligned_or_not"] = _agreement(binary, ["yes", "no"], ["yes"])
    return found


def _positive_agreement(items, positive):
    others = [y in positive for item in items for x, y in permutations(item, 2) if x in positive]
    return np.mean(others) if others else None


def _of_two(two, items, labels, positive):
    given = [tuple(item[name] for name in two) for item in items]
    table = np.array([[given.count((row, column)) for column in labels] for row in labels], float)
    found = {
        "items": len(items),
        "table": table.tolist(),
        "observed": np.mean([x == y for x, y in given]),
        "chance": np.mean([x == y for x, _ in given for _, y in given]),
        "positive_agreement": _positive_agreement(given, positive),
    }
    if found["chance"] == 1:
        return found
    kappa, error = middle, spread = _kappa(table), _standard_error(table)
    if error < 1e-4:
        table += 1.959964**2 / table.size
        middle, spread = _kappa(table), _standard_error(table)
    ends = np.clip([min(middle - 1.959964 * spread, kappa), max(middle + 1.959964 * spread, kappa)], -1, 1)
    return found | {"kappa": kappa, "standard_error": error, "kappa_interval": ends.tolist()}


def _kappa(table):
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    return 1 - (table.sum() - np.trace(table)) / (table.sum() - np.trace(expected))


def _standard_error(table):
    """By the delta method, with finite differences."""
    steps = 1e-5 * np.eye(table.size).reshape(-1, *table.shape)
    slopes = np.array([_kappa(table + step) - _kappa(table - step) for step in steps]) / 2e-5
    return float(np.sqrt(table.ravel() @ slopes**2))


def _joint_verdicts(tables):
    last = {(row["a"], row["b"]): row for row in tables["verdicts"]}
    by_one = _count(last.values(), "entered_by_one")
    return {"confirmed_by_each": by_one["0"], "entered_by_one": by_one["1"]}


def _yield(tables, pairs_in_scope):
    """For two votes a pair, and no timed vote on an open pair."""
    judged = sorted(
        (row for row in tables["judged"] if row["votes"] != "0"), key=lambda row: int(row["proposed"])
    )
    hits = [row["outcome"] in POSITIVE for row in judged if row["origin"] in ("ranked", "imported")]
    votes = [row for row in tables["votes"] + tables["retired_votes"] if row["status"] != "set-aside"]
    times = [int(row["milliseconds"]) for row in votes if row["milliseconds"]]
    pace = 2 * np.mean(times) / 1000
    return {
        "judged": len(hits),
        "found": sum(hits),
        "recent_pairs": len(hits[-50:]),
        "recent_found": sum(hits[-50:]),
        "recent_per_hour": np.mean(hits[-50:]) * 3600 / pace,
        "seconds_per_pair": pace,
        "seconds_spent": len(judged) * pace,
        "seconds_saved": (pairs_in_scope - len(judged)) * pace,
    }


def _recall(rows, planned):
    """For an audit after which no further alignment was found."""
    samples = [
        [row["outcome"] in POSITIVE for row in rows if row["stratum"] == str(n + 1)]
        for n in range(len(planned))
    ]
    strata = [(each["size"], len(sample), sum(sample)) for each, sample in zip(planned, samples, strict=True)]
    estimates = np.array([hits / sampled * (size - sampled) for size, sampled, hits in strata])
    found, missed = _count(rows, "role")["before"] + sum(map(sum, samples)), estimates.sum()

    def limits(alpha):
        return np.array([_still_there(*stratum, alpha) for stratum in strata]).T

    (lows, highs), (lowest, highest) = limits(0.0125), limits(0.025).sum(axis=1)
    low, high = missed - np.linalg.norm(estimates - lows), missed + np.linalg.norm(highs - estimates)
    most = limits(0.05 / sum(sampled < size for size, sampled, _hits in strata))[1].sum()
    return {
        "found": found,
        "missed": missed,
        "missed_interval": [float(max(np.floor(low), lowest)), float(min(np.ceil(high), highest))],
        "recall": found / (found + missed),
        "recall_bound": found / (found + most),
        "strata": [{"sampled": sampled, "hits": hits} for _size, sampled, hits in strata],
    }


def _still_there(size, sampled, hits, alpha):
    """The fewest and the most alignments outside a stratum's sample that its hits leave plausible."""
    left = np.arange(size - sampled + 1)
    at_least, at_most = (
        hypergeom.sf(hits - 1, size, left + hits, sampled),
        hypergeom.cdf(hits, size, left + hits, sampled),
    )
    return left[at_least > alpha][0], left[at_most > alpha][-1]
