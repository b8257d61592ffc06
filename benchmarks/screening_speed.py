"""How soon a key shows the next passage with its 200 candidates, in Chromium, beside a bare page."""

from benchmarks.application.figures import print_table
from benchmarks.application.installation import Installation
from benchmarks.gold_sets import data_parser


def main() -> None:
    data = data_parser(__doc__).parse_args().data
    with Installation() as installation:
        installation.open_database("sqlite")
        # It needs Django, which the installation has only now set up.
        from benchmarks.application.screening import time_screening

        figures = time_screening(installation, data)
    print_table("Screening", {"200 candidates": figures})
    if any(figure.misses for figure in figures):
        raise SystemExit("A target was missed.")


if __name__ == "__main__":
    main()
