"""`monalign segments`: what an upload of these files would hold, as JSON Lines."""

import argparse

from common.lines import json_line
from monalign.cli.inputs import add_input_arguments, read_inputs
from monalign.cli.output import add_output_argument, open_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add_output_argument(parser)


def run(arguments: argparse.Namespace) -> None:
    texts = read_inputs(arguments)
    with open_output(arguments.output) as output:
        output.writelines(map(json_line, texts.segments()))
