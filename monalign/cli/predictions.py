"""`monalign predictions`: a project's own models. `monalign import predictions` brings one in."""

import argparse
import math

from monalign.cli.installation import add_data_dir_argument, open_installation
from monalign.cli.output import add_output_argument

_ACTIONS = {
    "list": "the models whose predictions were brought in",
    "to-score": "write pairs with their texts, for a model to score",
    "compare": "a model's precision, recall and kappa on the settled pairs",
    "disagreements": "the settled pairs on which a model differs",
    "queue": "put a model's best pairs into the queue",
    "set": "rename a model, set its cutoff, or say whether the aligner uses it",
    "remove": "remove a model with its predictions",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    parsers = {name: actions.add_parser(name, help=summary) for name, summary in _ACTIONS.items()}
    for name, each in parsers.items():
        if name not in ("list", "to-score"):
            each.add_argument("model", metavar="MODEL", help="its name")
        each.add_argument("--project", metavar="P", help="the project's name or id (default: the only one)")
        add_data_dir_argument(each)
        if name in ("to-score", "compare", "disagreements"):
            each.add_argument("--lead", metavar="USER", help="who looks (default: the first lead)")
        if name in ("to-score", "disagreements"):
            add_output_argument(each)
            each.add_argument(
                "--yes", action="store_true", help="a lead who judges may see single predictions"
            )
    _add_choice_of_pairs(parsers["to-score"])
    parsers["compare"].add_argument("--json", action="store_true", help="print the figures as JSON")
    add = parsers["queue"].add_argument
    add("--count", type=_positive, metavar="N", help="at most so many")
    add("--at-least", type=_finite, metavar="SCORE", help="the lowest score (with no limit: its cutoff)")
    add("--keep-queue", action="store_true", help="keep the ranked pairs that nobody has begun")
    add = parsers["set"].add_argument
    add("--name", default=argparse.SUPPRESS, help="its new name")
    add("--cutoff", type=_cutoff, default=argparse.SUPPRESS, metavar="SCORE", help="a score, or `middle`")
    add(
        "--feeds-aligner",
        action=argparse.BooleanOptionalAction,
        default=argparse.SUPPRESS,
        help="whether the aligner uses it",
    )


def _add_choice_of_pairs(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--pairs", choices=("unjudged", "judged", "both"), default="unjudged", help="default: unjudged")
    add("--per-segment", type=_positive, metavar="K", help="each segment's best candidates (default: 3)")
    add("--count", type=_positive, metavar="N", help="of those, the best so many")
    add("--new-to", metavar="MODEL", help="leave out the pairs that this model has a prediction for")
    add("--restricted", action="store_true", help="include the documents that are not to be passed on")
    add("--format", choices=("tsv", "jsonl"), help="default: by the name after -o, or else tsv")


def _positive(argument: str) -> int:
    if not argument.isdecimal() or not 0 < int(argument) < 2**53:
        raise argparse.ArgumentTypeError(f"{argument!r} is not a whole number above 0")
    return int(argument)


def _finite(argument: str) -> float:
    try:
        number = float(argument)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise argparse.ArgumentTypeError(f"{argument!r} is not a number")
    return number


def _cutoff(argument: str) -> float | None:
    return None if argument == "middle" else _finite(argument)


def run(arguments: argparse.Namespace) -> None:
    open_installation(arguments)
    # It imports models, which Django allows only once it is set up.
    from monalign.cli.own_models import act

    act(arguments)
