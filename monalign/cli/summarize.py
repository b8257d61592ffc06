"""`monalign summarize`: a summary of each topic, as text, Markdown or JSON Lines."""

import argparse

from monalign.cli.inputs import add_input_arguments, read_inputs
from monalign.cli.output import add_output_argument, open_output, warn
from monalign.library.summarizing import checked_settings, summarized
from summarizer.methods import METHODS, UNITS, Settings
from summarizer.methods.render import as_json_lines, as_markdown, as_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    parser.add_argument(
        "--method",
        type=str.lower,
        choices=METHODS,
        default=METHODS[0],
        help="how to choose (default coverage)",
    )
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--words", type=int, metavar="N", help="at most N words a topic (default 100)")
    length.add_argument("--characters", type=int, metavar="N", help="at most N characters a topic")
    length.add_argument("--share", type=share, metavar="P", help="a share of a topic's words: 0.1 or 10%%")
    _add_method_arguments(parser)
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="write a line of JSON for each topic")
    form.add_argument("--markdown", action="store_true", help="write Markdown")
    parser.add_argument(
        "--support",
        action="store_true",
        help="say under each sentence which documents report it, and list what was left out",
    )
    add_output_argument(parser)


def _add_method_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--alpha",
        type=float,
        default=Settings().alpha,
        metavar="A",
        help="from 0.5 to 1; the lower, the more branches the cluster tree has (default %(default)s)",
    )
    parser.add_argument(
        "--lambda",
        dest="lambda_",
        type=float,
        metavar="L",
        help="for igr-mmr, from 0 (avoid overlap) to 1 (importance alone); by default set from the input",
    )
    parser.add_argument(
        "--link-threshold",
        type=float,
        metavar="T",
        help="the cosine that joins two documents into a subtopic (default: by the method)",
    )


def share(text: str) -> float:
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)


def run(arguments: argparse.Namespace) -> None:
    settings = checked_settings(
        {unit: getattr(arguments, unit) for unit in UNITS},
        warn,
        method=arguments.method,
        language=arguments.language,
        alpha=arguments.alpha,
        lambda_=arguments.lambda_,
        link_threshold=arguments.link_threshold,
    )
    results = summarized(read_inputs(arguments), settings, warn)
    render = as_markdown if arguments.markdown else as_text
    with open_output(arguments.output) as output:
        output.write(as_json_lines(results) if arguments.json else render(results, support=arguments.support))
