"""`monalign segments`: what an upload of these files would hold, as JSON Lines."""

import argparse
from collections.abc import Iterator

from common.lines import json_line
from corpora.documents import SourceDocument
from monalign.cli.inputs import add_input_arguments, read_inputs
from monalign.cli.output import add_output_argument, open_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add_output_argument(parser)


def run(arguments: argparse.Namespace) -> None:
    reading = read_inputs(arguments)
    with open_output(arguments.output) as output:
        for document in reading.documents:
            output.writelines(_lines(document))


def _lines(document: SourceDocument) -> Iterator[str]:
    names = {"topic": document.topic, "side": document.side or None, "document": document.name}
    date = document.date.isoformat() if document.date else None
    for span, text in zip(document.segments, document.segment_texts(), strict=True):
        yield json_line({**names, "id": span.name, "date": date, "text": text})
