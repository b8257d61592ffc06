"""Takes a million segments from upload to a check of recall, beside the same at a hundredth of the size.

    python -m benchmarks.million DATA_FOLDER [--document-pairs N] [--details]

Needs the development requirements, PostgreSQL's server and Redis.
"""

import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

from benchmarks.application.figures import Figure, print_table
from benchmarks.gold_sets import data_parser
from benchmarks.million.trial import measure
from benchmarks.processes import compile_packages

# Fewer have too few pairs to vote on.
_LEAST_DOCUMENT_PAIRS = 10


def beside(figures: list[Figure], smaller: list[Figure]) -> list[Figure]:
    baselines, table = {figure.name: figure.value for figure in smaller}, []
    for figure in figures:
        table.append(replace(figure, baseline=baselines.get(figure.name)))
        if figure.name.startswith("a refit"):
            ratio = figure.value / baselines[figure.name]
            table.append(Figure("  against the baseline's", ratio, "times", target=10, aim=2))
    return table


def main() -> None:
    parser = data_parser(__doc__)
    parser.prog = "python -m benchmarks.million"
    parser.add_argument("--document-pairs", type=int, default=10_000, help="each has about 100 segments")
    parser.add_argument("--details", action="store_true", help="every page, and the largest tables")
    arguments = parser.parse_args()
    sizes = arguments.document_pairs // 100, arguments.document_pairs
    if sizes[0] < _LEAST_DOCUMENT_PAIRS:
        parser.error(f"give at least {100 * _LEAST_DOCUMENT_PAIRS:,} document pairs, for the baseline's sake")
    compile_packages()
    runs = []
    for size in sizes:
        print(f"{size:,} document pairs", file=sys.stderr)
        # Django can be set up only once in a process.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            runs.append(process.submit(measure, arguments.data, size).result())
    title = f"The baseline has {sizes[0]:,} document pairs"
    print_table(title, {f"{sizes[1]:,} pairs": beside(runs[1], runs[0])}, details=arguments.details)


if __name__ == "__main__":
    main()
