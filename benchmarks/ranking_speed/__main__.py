"""Times the ranking of one large topic and a tenth of it, as docs/reference/measurements.md describes."""

import json
import lzma
import multiprocessing
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
from scipy import sparse

from aligner.cores import thread_count
from aligner.topics import topics_of
from benchmarks.application.figures import Figure, print_table
from benchmarks.gold_sets import data_parser
from benchmarks.processes import compile_packages, measured
from benchmarks.ranking_speed.scorers import BEST
from benchmarks.ranking_speed.server import on_a_server
from corpora.readers import ReadOptions, read_paths

PARTS = ("peers", "formula", "project")


def _write_paragraphs(data: Path, count: int, folder: Path) -> Path:
    """The file, with its term counts beside it."""
    path = folder / f"{count}.jsonl"
    with lzma.open(data / "scale/reuters.jsonl.xz") as file:
        path.write_bytes(b"".join(islice(file, count)))
    reading = read_paths([path], ReadOptions(language="en"))
    (topic,) = topics_of(reading.documents, reading.sides, "en")
    sparse.save_npz(path.with_suffix(".npz"), topic.term_counts)
    return path


def _score(contender: str, source: Path) -> tuple[float, float, list[float]]:
    run = measured("benchmarks.ranking_speed.scorers", contender, source.with_suffix(".npz"))
    result = json.loads(run.output)
    return result["seconds"], run.peak_megabytes, result["means"]


def _against_peers(source: Path) -> list[Figure]:
    seconds, megabytes, _ = _score("svsm", source)
    brute, brute_megabytes, _ = _score("scikit-learn", source)
    plain, plain_megabytes, _ = _score("sparse_dot_topn", source)
    return [
        Figure("SVSM", seconds, "s", brute, "scikit-learn's brute-force cosine", brute / 4),
        Figure("SVSM, against the aim", seconds, "s", plain, "sparse_dot_topn's cosine", plain),
        Figure("peak memory", megabytes, "MB", brute_megabytes, "scikit-learn", 1000),
        Figure("peak memory, again", megabytes, "MB", plain_megabytes, "sparse_dot_topn"),
    ]


def _against_formula(source: Path) -> list[Figure]:
    seconds, megabytes, means = _score("svsm", source)
    dense, dense_megabytes, expected = _score("formula", source)
    np.testing.assert_allclose(means, expected, atol=1e-4)
    return [
        Figure("SVSM", seconds, "s", dense, "the formula as dense float32 products", dense / 5),
        Figure("peak memory", megabytes, "MB", dense_megabytes, "the formula"),
    ]


def _as_a_project(data: Path, source: Path) -> list[Figure]:
    command = measured(
        "monalign", "candidates", source, "--per-segment", BEST, "-o", source.with_suffix(".tsv")
    )
    runs = []
    for method in ("adaptive", "svsm"):
        # Django can be set up only once in a process.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            runs.append(process.submit(on_a_server, data, source, method).result())
    adaptive, svsm = runs
    name, seconds, idle = "adaptive: upload to first pair", adaptive["seconds"], "the idle server"
    return [
        Figure(name, seconds, "s", command.seconds, "all of `candidates` by SVSM", 3 * command.seconds),
        Figure(f"{name}, again", seconds, "s", svsm["seconds"], "the same project with SVSM"),
        Figure(
            "peak memory, all processes", adaptive["megabytes"], "MB", adaptive["idle_megabytes"], idle, 2000
        ),
        Figure("peak memory of `candidates` by SVSM", command.peak_megabytes, "MB"),
        *(
            figure
            for method, run in (("adaptive", adaptive), ("SVSM", svsm))
            for figure in (
                Figure(f"a vote during {method}, 95th percentile", run["vote"], "ms", run["idle_vote"], idle),
                Figure(f"a vote during {method}, the slowest", run["slowest_vote"], "ms"),
            )
        ),
    ]


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    arguments = parser.parse_args()
    compile_packages()
    parts = {
        "peers": (f"Best {BEST}, scoring alone, {thread_count()} threads", 90_003, _against_peers),
        "formula": ("The same, against the formula", 10_000, _against_formula),
        "project": ("As a project, on SQLite", 90_003, lambda source: _as_a_project(arguments.data, source)),
    }
    with tempfile.TemporaryDirectory() as folder:
        # The kernels are compiled once in an installation's life, which is not what is measured.
        warm_up = _write_paragraphs(arguments.data, 5000, Path(folder))
        for method in ("svsm", "blend"):
            measured("monalign", "candidates", warm_up, "--method", method, "--top", 1)
        for title, size, measure in (parts[name] for name in arguments.only):
            whole, tenth = (
                measure(_write_paragraphs(arguments.data, count, Path(folder)))
                for count in (size, size // 10)
            )
            untargeted = [replace(figure, target=None) for figure in tenth]
            print_table(title, {f"{size:,} texts": whole, f"{size // 10:,} texts": untargeted})


if __name__ == "__main__":
    main()
