"""The arguments of every command that takes PATH, and the reading of those paths."""

import argparse
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path

from corpora.readers import DATE_ORDERS, ROLES, RULES, ReadOptions
from corpora.readers.options import FOLDERS, UNITS
from monalign.cli.output import warn
from monalign.library.reading import read_texts
from monalign.library.texts import Texts


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="files, folders or zip archives")
    add = parser.add_argument_group("reading").add_argument
    add("--language", default="en", metavar="CODE", help="an ISO 639-1 code (default: en)")
    add("--unit", choices=UNITS, default="paragraph", help="what a segment is (default: paragraph)")
    add("--encoding", metavar="NAME", help="the files' encoding (default: detected)")
    add(
        "--folders",
        choices=FOLDERS,
        help="whether folders are topics, sides, or one source and the rest "
        "(default: topics, unless named for sides)",
    )
    add(
        "--first-side",
        metavar="NAME",
        help="the side that comes first (default: the one named like a source)",
    )
    add("--rule", choices=RULES, default="auto", help="how plain text marks paragraphs (default: auto)")
    add("--topic", metavar="NAME", help="the topic of documents that have none (default: default)")
    add(
        "--column",
        action="append",
        type=role_and_column,
        default=[],
        dest="columns",
        metavar="ROLE=NAME",
        help=f"the column, by name or number, that holds one of: {', '.join(ROLES)}",
    )
    add("--date-order", choices=DATE_ORDERS, help="whether 05/03/2009 has the day or the month first")
    add_table_arguments(add)


def add_table_arguments(add: Callable[..., object]) -> None:
    add("--sheet", metavar="NAME", help="a workbook's sheet, by name or number (default: the one that fits)")
    add("--header", action="store_const", const="yes", help="the table has a header (default: detected)")
    add("--no-header", action="store_const", const="no", dest="header", help="its first row is data")


def read_options(arguments: argparse.Namespace) -> ReadOptions:
    names = (option.name for option in fields(ReadOptions) if option.name not in ("by_file", "copies"))
    given = {name: getattr(arguments, name) for name in names}
    return ReadOptions(**{**given, "columns": dict(arguments.columns)})


def read_inputs(arguments: argparse.Namespace) -> Texts:
    texts = read_texts(arguments.paths, read_options(arguments))
    for notice in texts.notices:
        warn(notice)
    return texts


def role_and_column(argument: str) -> tuple[str, str]:
    role, equals, name = argument.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"write it as ROLE=NAME, such as text={argument}")
    return role.strip().lower(), name


def written_and_label(argument: str) -> tuple[str, str]:
    written, equals, label = argument.rpartition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"write it as WRITTEN=LABEL, such as {argument}=similar")
    return written, label.strip().lower()
