"""`monalign export`: what the Export page gives, from the server's data."""

import argparse

from annotation.exports.options import CHOICES, HELP
from monalign.cli.installation import add_data_dir_argument, open_installation
from monalign.cli.output import add_output_argument

FORMATS = (
    "archive",
    "tsv",
    "jsonl",
    "csv",
    "xlsx",
    "training",
    "msrp",
    "pan",
    "groups",
    "coverage",
    "unpartnered",
    "methods",
    "seq2seq",
    "review",
    "project",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--project", metavar="P", help="the project's name or id (default: the only one)")
    add("--format", choices=FORMATS, help="default: by the name after -o, or else archive")
    add_output_argument(parser)
    add_data_dir_argument(parser)
    add("--demo", action="store_true", help="export from the demo's data")
    for name, choices in CHOICES.items():
        add(f"--{name}", choices=choices, help=HELP[name])
    add("--lead", metavar="USER", help="who takes it, and whose votes become final (default: the first lead)")
    add(
        "--yes",
        action="store_true",
        help="a lead who judges gives up the open pairs of a project file, or checking the automatic links",
    )


def run(arguments: argparse.Namespace) -> None:
    open_installation(arguments)
    # It imports models, which Django allows only once it is set up.
    from monalign.cli.exporting import export_to_disk

    export_to_disk(arguments)
