"""The time and memory of `monalign align`: beside Bertalign, and on ten times the topics."""

import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.gold_sets import GoldSet, data_parser
from benchmarks.processes import Run, compile_packages, measured

MOST_SECONDS, LEAST_SPEEDUP = 10, 100
COPIES, MOST_TIME_FACTOR, MOST_MEMORY_FACTOR = 10, 11, 2


def _align(name: str, runs: int, *arguments: object) -> Run:
    run = min((measured("monalign", "align", *arguments) for _ in range(runs)), key=lambda each: each.seconds)
    print(
        f"{name:32}{run.seconds:7.1f} s {run.cost} {len(run.output.splitlines()) - 1:>8,} links", flush=True
    )
    return run


def _copies(gold_set: GoldSet, path: Path) -> Path:
    lines = (gold_set.folder / "segments.jsonl").read_text(encoding="utf-8").rstrip("\n").split("\n")
    with path.open("w", encoding="utf-8") as file:
        for copy in range(COPIES):
            for row in map(json.loads, lines):
                renamed = {key: f"{copy}-{row[key]}" for key in ("topic", "document", "id")}
                file.write(json.dumps(row | renamed) + "\n")
    return path


def _bertalign_seconds(gold_set: GoldSet, python: Path, model: str, sentences: int) -> float:
    """For the whole set, from a random sample of its topics, in proportion to the characters."""
    pairs = [
        [[topic.texts[index] for index in np.flatnonzero(topic.documents == each)] for each in (0, 1)]
        for topic in gold_set.topics
    ]
    order = np.random.default_rng(0).permutation(len(pairs))
    sizes = np.cumsum([len(gold_set.topics[each]) for each in order])
    sample = order[: np.searchsorted(sizes, sentences) + 1]
    given = [[each[:3] for each in pairs[order[-1]]], *(pairs[each] for each in sample)]
    command = [python, "-I", Path(__file__).with_name("bertalign_peer.py"), model]
    run = subprocess.run(command, input=json.dumps(given), stdout=subprocess.PIPE, text=True, check=True)
    seconds, cpu_seconds = json.loads(run.stdout.splitlines()[-1])
    characters = np.array([sum(map(len, topic.texts)) for topic in gold_set.topics])
    factor = characters.sum() / characters[sample].sum()
    print(
        f"Bertalign with {model}: {seconds:.1f} s ({cpu_seconds:.1f} s of CPU) for "
        f"{sizes[len(sample) - 1]:,} sentences, so about {seconds * factor:,.0f} s "
        f"({cpu_seconds * factor:,.0f} s of CPU) for all"
    )
    return seconds * factor


def _verdict(name: str, value: float, limit: float, *, at_least: bool = False) -> bool:
    met = value >= limit if at_least else value <= limit
    print(
        f"{name:32}{value:7.1f}  at {'least' if at_least else 'most'} {limit}: {'met' if met else 'MISSED'}"
    )
    return met


def main() -> None:
    parser = data_parser(__doc__)
    add = parser.add_argument
    add("--bertalign", type=Path, metavar="PYTHON", help="a Python 3.12 in which bertalign is installed")
    add("--model", default="sentence-transformers/LaBSE", help="Bertalign's encoder (default: LaBSE)")
    add("--sample", type=int, default=200, metavar="N", help="the sentences that Bertalign is timed on")
    arguments = parser.parse_args()
    gold_set = GoldSet(arguments.data / "alignment" / "deplain-de")
    compile_packages()
    once = _align(gold_set.name, 3, *gold_set.arguments)
    with tempfile.TemporaryDirectory() as folder:
        path = _copies(gold_set, Path(folder, "copies.jsonl"))
        many = _align(f"{COPIES} times the topics", 1, path, "--language", gold_set.language)
    met = [
        _verdict("seconds", once.seconds, MOST_SECONDS),
        _verdict("growth of the time", many.seconds / once.seconds, MOST_TIME_FACTOR),
        _verdict("growth of the memory", many.peak_megabytes / once.peak_megabytes, MOST_MEMORY_FACTOR),
    ]
    if arguments.bertalign:
        peer = _bertalign_seconds(gold_set, arguments.bertalign, arguments.model, arguments.sample)
        met.append(_verdict("times Bertalign's speed", peer / once.seconds, LEAST_SPEEDUP, at_least=True))
    else:
        print("Bertalign was not timed; name its Python with --bertalign.")
    if not all(met):
        raise SystemExit("A target was missed.")


if __name__ == "__main__":
    main()
