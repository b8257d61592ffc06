"""`monalign import`: documents, pairs, votes, gold or predictions, into a project in the server's data."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from corpora.readers import DATE_ORDERS, RULES
from corpora.readers.options import COPIES, FOLDERS, UNITS
from monalign.cli.inputs import add_table_arguments, role_and_column, written_and_label
from monalign.cli.installation import add_data_dir_argument, open_installation, set_up_django

_TABLES = {
    "pairs": "pairs to judge: a table of two texts or two segment ids, with an optional score",
    "votes": "earlier votes: a row for each vote, or a column for each annotator",
    "gold": "gold: one settled label for each pair",
    "predictions": "a model's scores or labels, which are never votes",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    kinds = parser.add_subparsers(dest="kind", metavar="KIND", required=True)
    documents = kinds.add_parser("documents", help="documents: files, folders or zip archives")
    documents.add_argument("paths", nargs="+", type=Path, metavar="PATH")
    _add_shared_arguments(documents)
    add = documents.add_argument
    add(
        "--folders",
        choices=FOLDERS,
        help="what folders are (default: topics, unless named for sides; auto in a project with sides)",
    )
    add(
        "--copies",
        choices=COPIES,
        default="keep-named",
        help="texts that the project holds under other names (default: keep-named)",
    )
    add("--first-side", metavar="NAME", help="the side that comes first")
    add("--rule", choices=RULES, help="how plain text marks paragraphs (default: auto)")
    add("--date-order", choices=DATE_ORDERS, help="whether 05/03/2009 has the day or the month first")
    for kind, summary in _TABLES.items():
        table = kinds.add_parser(kind, help=summary)
        table.add_argument("file", type=Path, metavar="FILE")
        _add_shared_arguments(table, adds_texts=kind != "predictions")
        _add_work_arguments(table, kind)
    project = kinds.add_parser(
        "project", help="a whole project, from a project file; the word may be left out"
    )
    project.add_argument("file", type=Path, metavar="FILE")
    project.add_argument("--lead", metavar="USER", help="its lead (default: none yet)")
    add_data_dir_argument(project)


def spelled_out(words: Sequence[str]) -> list[str]:
    """A project file needs no KIND."""
    has_kind = any(word in ("documents", "project", *_TABLES) for word in words)
    implied = not has_kind and any(word.lower().endswith(".monalign") for word in words)
    return ["project", *words] if implied else list(words)


def _add_shared_arguments(parser: argparse.ArgumentParser, *, adds_texts: bool = True) -> None:
    add = parser.add_argument
    add("--project", required=True, metavar="P", help="the project's name or id")
    add_data_dir_argument(parser)
    add("--dry-run", action="store_true", help="say what would come in, and store nothing")
    add("--json", action="store_true", help="print the report as JSON")
    add("--encoding", metavar="NAME", help="the encoding, where the guess is wrong")
    add(
        "--column",
        action="append",
        type=role_and_column,
        dest="columns",
        metavar="ROLE=NAME",
        help="the column for a role, by name or number, where its name doesn't tell",
    )
    add_table_arguments(add)
    if not adds_texts:
        parser.set_defaults(create=None, language=None, unit=None, partial=False)
        return
    add("--topic", metavar="NAME", help="the topic of texts that have none")
    add = parser.add_argument_group("making the project").add_argument
    add("--create", action="store_true", help="make the project, if there is none of that name")
    add("--lead", metavar="USER", help="its lead (default: none yet; admins can open every project)")
    add("--language", metavar="CODE", help="an ISO 639-1 code (default: en)")
    add("--unit", choices=UNITS, help="what a segment is (default: paragraph)")
    add("--partial", action="store_true", help="add the label partial")


def _add_work_arguments(parser: argparse.ArgumentParser, kind: str) -> None:
    add = parser.add_argument
    add("--skip-bad-rows", action="store_true", help="import the rest, where some rows can't be used")
    if kind == "pairs":
        return
    if kind == "predictions":
        add(
            "--model", metavar="NAME", help="its name (default: the table's model column, or the file's name)"
        )
        add("--replace", action="store_true", help="drop all of the model's earlier predictions")
    else:
        add(
            "--settle",
            choices=("as-they-are", "afresh"),
            help="take the labels as they are (default), or have the team judge without seeing them",
        )
    add(
        "--label",
        action="append",
        type=written_and_label,
        dest="labels",
        metavar="WRITTEN=LABEL",
        help="what a label in the table means: similar, partial, not or unsure",
    )
    if kind == "predictions":
        return
    add("--cutoff", type=float, metavar="N", help="for graded labels: the lowest grade that is similar")
    add("--partial-cutoff", type=float, metavar="N", help="the lowest grade that is partial")
    if kind == "votes":
        add("--annotators", nargs="+", action="extend", metavar="NAME", help="the columns of a wide sheet")


def run(arguments: argparse.Namespace) -> None:
    if arguments.kind == "project" or arguments.create:
        set_up_django(arguments, may_create=False)
    else:
        open_installation(arguments)
    # It imports models, which Django allows only once it is set up.
    from monalign.cli.importing import import_from_disk

    import_from_disk(arguments)
