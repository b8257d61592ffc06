import argparse
import json
from dataclasses import asdict
from pathlib import Path

from annotation.candidates.imports.vote_tables import read_summaries
from annotation.labels import POSITIVE, UNSURE, fold_label
from annotation.reports.agreement.report import measure
from annotation.reports.agreement.wording import as_lines
from corpora.readers import SourceFile
from monalign.cli.output import add_output_argument, open_output, warn

_DEFAULT_POSITIVE = (*POSITIVE, "yes", "1")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        type=Path,
        metavar="FILE",
        help="a table of item, annotator and label, or with a column for each annotator",
    )
    parser.add_argument(
        "--annotators",
        nargs="+",
        action="extend",
        default=[],
        metavar="NAME",
        help="the columns of a wide sheet (default: found by their labels)",
    )
    parser.add_argument(
        "--positive",
        nargs="+",
        action="extend",
        metavar="LABEL",
        help=f"the labels that mean aligned (default: {', '.join(_DEFAULT_POSITIVE)})",
    )
    parser.add_argument("--encoding", metavar="NAME", help="the file's encoding, where the guess is wrong")
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_output_argument(parser)


def run(arguments: argparse.Namespace) -> None:
    file = SourceFile(arguments.file.name, arguments.file.read_bytes())
    summaries, notices = read_summaries(file, arguments.encoding, arguments.annotators)
    for notice in notices:
        warn(notice)
    used = {label for summary in summaries for _, label in summary} - {UNSURE}
    named = dict.fromkeys(map(fold_label, arguments.positive or _DEFAULT_POSITIVE))
    positive = [label for label in named if label in used]
    if not positive:
        warn(f"None of the labels ({', '.join(sorted(used))}) is positive; name one with --positive.")
    agreement = measure(summaries, [*positive, *sorted(used - set(positive))], positive)
    with open_output(arguments.output) as output:
        if arguments.json:
            print(json.dumps(asdict(agreement), ensure_ascii=False), file=output)
        else:
            print(*as_lines(agreement), sep="\n", file=output)
