"""Times the application on a large project and a tenth of it, as docs/reference/measurements.md describes.

    python -m benchmarks.application DATA_FOLDER [--database sqlite|postgresql|both] [--pairs N]
                                     [--only NAME...] [--every-page] [--against CHECKOUT]

With --against, it times the pages, the screen and the crowd in both checkouts, at full size only.

Needs the development requirements, Chromium, and for PostgreSQL its server and Redis.
"""

import argparse
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.application.commands import time_commands
from benchmarks.application.figures import print_table
from benchmarks.application.installation import compare_on, measure_on
from benchmarks.processes import compile_packages

DATABASES = {"sqlite": "SQLite", "postgresql": "PostgreSQL"}
# In the order in which they run.
PARTS = ("commands", "import", "pages", "screen", "judgment", "crowd", "export")


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.application", description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--database", choices=[*DATABASES, "both"], default="both")
    parser.add_argument("--pairs", type=int, default=100_000, help="with 0.9 paragraphs for each")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, metavar="NAME", help=str(PARTS))
    parser.add_argument("--every-page", action="store_true", help="and not only the slowest")
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help="another, with its own .venv")
    arguments = parser.parse_args()
    if arguments.pairs < (1000 if arguments.against else 10_000):
        parser.error("fewer than 1,000 pairs, also in the run at a tenth, are too few to vote on")
    if arguments.against and not (arguments.against / ".venv/bin/python").exists():
        parser.error(f"{arguments.against} has no .venv")
    if arguments.against and not {"pages", "screen", "crowd"} & set(arguments.only):
        parser.error("--against measures pages, screen and crowd")
    return arguments


def main() -> None:
    arguments = parse()
    compile_packages()
    if "commands" in arguments.only and not arguments.against:
        print_table("Commands", {"": time_commands(arguments.data)})
    if set(arguments.only) == {"commands"}:
        return
    for database in DATABASES if arguments.database == "both" else [arguments.database]:
        measure = partial(compare_on, arguments.against) if arguments.against else measure_on
        columns = {}
        for pairs in [arguments.pairs] if arguments.against else [arguments.pairs, arguments.pairs // 10]:
            print(f"{DATABASES[database]}, {pairs:,} pairs", file=sys.stderr)
            # Django can be set up only once in a process.
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                figures = process.submit(measure, database, arguments.data, pairs, arguments.only)
                columns[f"{pairs:,} pairs"] = figures.result()
        print_table(DATABASES[database], columns, details=arguments.every_page)


if __name__ == "__main__":
    main()
