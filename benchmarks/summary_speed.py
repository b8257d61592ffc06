"""Time against sumy's LexRank on 15 articles, and time and memory as the documents grow tenfold.

python -m benchmarks.summary_speed DATA_FOLDER

It reads DATA_FOLDER/wikinews-gm/ and DATA_FOLDER/scale/reuters.jsonl.xz (a paragraph a line).
"""

import argparse
import json
import lzma
import multiprocessing
import resource
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import groupby, islice
from pathlib import Path

from corpora.documents import SourceDocument
from corpora.readers import ReadOptions, read_paths
from summarizer.methods import METHODS, Settings
from summarizer.methods.pipeline import summarize

REPEATS = 15
STORY_COUNTS = (100, 1_000, 10_000)
MAX_SECONDS_FOR_ARTICLES = 1
MAX_SECONDS_AT_1000 = 10
MAX_MEGABYTES_AT_1000 = 1_000
# Clustering compares every two documents, so ten times as many may take a hundred times as long.
MAX_GROWTH = 100


def seconds(work: Callable[[], object]) -> float:
    """Processor time, which other programs on the machine disturb less than they do the clock."""
    start = time.process_time()
    work()
    return time.process_time() - start


def against_lexrank(folder: Path) -> bool:
    # Imported here, so that sumy and NLTK stay out of the processes whose memory is measured.
    from benchmarks.lexrank import lexrank

    documents = read_paths([folder], ReadOptions()).documents
    runs = {"LexRank": partial(lexrank, documents, 100)}
    runs |= {method: partial(summarize, documents, Settings(method=method)) for method in METHODS}
    # In turns, so that a busy moment slows them all alike.
    rounds = [{name: seconds(run) for name, run in runs.items()} for _ in range(REPEATS)]
    times = {name: statistics.median(one[name] for one in rounds) for name in runs}
    print(f"{len(documents)} articles, 100 words, median of {REPEATS} runs")
    for name, taken in times.items():
        print(f"{name:10}{1000 * taken:7.0f} ms{taken / times['LexRank']:7.2f} of LexRank's")
    return times["coverage"] <= MAX_SECONDS_FOR_ARTICLES


def read_stories(path: Path, count: int) -> list[SourceDocument]:
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        stories = islice(groupby(map(json.loads, lines), key=lambda row: row["document"]), count)
        return [SourceDocument(name, "\n\n".join(row["text"] for row in rows), []) for name, rows in stories]


def measure_stories(path: Path, count: int, method: str) -> tuple[float, float]:
    """Seconds, and this process's peak resident megabytes."""
    taken = seconds(partial(summarize, read_stories(path, count), Settings(method=method)))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return taken, peak / (2**20 if sys.platform == "darwin" else 2**10)


def as_documents_grow(path: Path, method: str) -> bool:
    met, before = True, None
    for count in STORY_COUNTS:
        with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as fresh_process:
            taken, megabytes = fresh_process.submit(measure_stories, path, count, method).result()
        growth = f"{taken / before:6.1f} times the time" if before else ""
        print(f"{method:10}{count:7,} stories{taken:7.2f} s{megabytes:6.0f} MB{growth}", flush=True)
        met &= count > 1_000 or (megabytes <= MAX_MEGABYTES_AT_1000 and taken <= MAX_SECONDS_AT_1000)
        met &= taken <= MAX_GROWTH * (before or taken)
        before = taken
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    data = parser.parse_args().data
    met = [
        as_documents_grow(data / "scale" / "reuters.jsonl.xz", method) for method in ("coverage", "igr-mmr")
    ]
    met.append(against_lexrank(data / "wikinews-gm"))
    print("Targets met." if all(met) else "A target was missed.")
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
