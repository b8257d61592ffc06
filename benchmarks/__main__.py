"""Runs the benchmarks one after another, each with its peer or baseline. Keep the machine quiet."""

import subprocess
import sys
import time

from benchmarks.gold_sets import data_parser

DATA = "DATA_FOLDER"
SPEED = (
    ("ranking_speed", DATA),
    ("aligning_speed", DATA),
    ("application", DATA),
    ("screening_speed", DATA),
    ("review_speed", DATA),
    ("summary_speed", DATA),
    ("backup",),
    ("disk", DATA),
)
QUALITY = (
    ("ranking_quality", DATA),
    ("aligning_quality", DATA),
    ("ranking_pools", DATA),
    ("ranking_queue", DATA, "--sets", "cstnews-pt", "gospels-en"),
    ("ranking_audit", DATA),
    ("running_estimate", DATA),
    ("recall_checks", DATA),
    ("paper_protocol", DATA),
    ("side_by_side", DATA),
    ("missing_links", DATA),
    ("summary_quality", DATA),
    ("survival", "embedded"),
    ("survival", "team"),
)
MILLION = (("million", DATA),)
SUITES = {"speed": SPEED, "quality": QUALITY, "million": MILLION, "all": SPEED + QUALITY + MILLION}


def main() -> None:
    parser = data_parser(__doc__)
    parser.prog = "python -m benchmarks"
    parser.add_argument("--suite", choices=SUITES, default="speed")
    arguments = parser.parse_args()
    if not arguments.data.is_dir():
        parser.error(f"{arguments.data} is not a folder; see docs/reference/measurements.md")
    failed = []
    for name, *options in SUITES[arguments.suite]:
        words = [f"benchmarks.{name}", *(str(arguments.data) if word == DATA else word for word in options)]
        print(f"\n$ python -m {' '.join(words)}", flush=True)
        start = time.perf_counter()
        if subprocess.run([sys.executable, "-m", *words], check=False).returncode:
            failed.append(name)
        print(f"({time.perf_counter() - start:.0f} s)")
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
