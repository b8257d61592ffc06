"""The review's screen and pages at 10,000 groups, beside a bare page and a bare view."""

from benchmarks.application.figures import print_table
from benchmarks.application.installation import Installation
from benchmarks.gold_sets import data_parser


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--database", choices=["sqlite", "postgresql"], default="sqlite")
    parser.add_argument("--groups", type=int, default=10_000)
    arguments = parser.parse_args()
    with Installation() as installation:
        installation.open_database(arguments.database)
        # It needs Django, which the installation has only now set up.
        from benchmarks.application.review import time_review

        figures = time_review(installation, arguments.data, arguments.groups)
    print_table("Review", {arguments.database: figures})
    if any(figure.misses for figure in figures):
        raise SystemExit("A target was missed.")


if __name__ == "__main__":
    main()
