import argparse
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from annotation.candidates.imports.vote_tables import is_archives, read_votes, summaries_in
from annotation.labels import POSITIVE, UNSURE, VoteSummary, fold_label
from annotation.reports.agreement.of_archive import ArchiveVotes, archive_files, reading_an_archive
from annotation.reports.agreement.report import Agreement, measure, note_single_votes
from annotation.reports.agreement.wording import as_lines
from common.errors import InputError
from corpora.readers import SourceFile
from corpora.readers.rows import Table
from monalign.cli.output import add_output_argument, open_output, warn

_DEFAULT_POSITIVE = (*POSITIVE, "yes", "1")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        type=Path,
        metavar="FILE",
        help="a corpus archive, or a table of item, annotator and label, or with a column for each annotator",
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
    part = parser.add_mutually_exclusive_group()
    part.add_argument("--round", type=int, metavar="N", help="of an archive: this calibration round's votes")
    part.add_argument("--imported", action="store_true", help="of an archive: the imported votes")
    parser.add_argument("--encoding", metavar="NAME", help="the file's encoding, where the guess is wrong")
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_output_argument(parser)


def run(arguments: argparse.Namespace) -> None:
    files = archive_files(arguments.file)
    if "votes.tsv" in files:
        file, encoding = SourceFile("votes.tsv", files["votes.tsv"]), arguments.encoding or "utf-8"
    else:
        file, encoding = SourceFile(arguments.file.name, arguments.file.read_bytes()), arguments.encoding
    table = read_votes(file, encoding, arguments.annotators)
    try:
        agreement = (
            _of_archive(table, files, arguments) if is_archives(table) else _of_table(table, arguments)
        )
    except InputError as error:
        raise InputError(f"{file.path}: {error}") from None
    with open_output(arguments.output) as output:
        if arguments.json:
            print(json.dumps(asdict(agreement), ensure_ascii=False), file=output)
        else:
            print(*as_lines(agreement), sep="\n", file=output)


def _of_table(table: Table, arguments: argparse.Namespace) -> Agreement:
    summaries = summaries_in(table, arguments.annotators)
    for notice in table.notices:
        warn(notice)
    if arguments.round or arguments.imported:
        warn("The options --round and --imported have an effect only on a corpus archive.")
    return _measured(summaries, arguments.positive)


def _of_archive(table: Table, files: dict[str, bytes], arguments: argparse.Namespace) -> Agreement:
    if arguments.annotators:
        warn("The option --annotators has no effect on a corpus archive.")
    votes = ArchiveVotes(arguments.round, imported=arguments.imported)
    with reading_an_archive():
        summaries, stated = votes.summaries(table, files), votes.stated(files) if files else None
        agreement = _measured(summaries, arguments.positive, stated["labels"] if stated else ())
        if not arguments.imported:
            note_single_votes(agreement)
        if stated:
            # No export holds the pairs that wait for a vote.
            agreement.waiting = stated["waiting"]
            if stated["items"] != agreement.items:
                warn(f"The datasheet covers {stated['items']:,} pairs, and these votes {agreement.items:,}.")
    if not summaries and any(row.cell("status") == "imported" for row in table.rows):
        warn("Imported votes are measured apart: add --imported.")
    return agreement


def _measured(
    summaries: Counter[VoteSummary], named: list[str] | None, known: Sequence[str] = ()
) -> Agreement:
    used = {*known, *(label for summary in summaries for _, label in summary)} - {UNSURE}
    positive = [
        label for label in dict.fromkeys(map(fold_label, named or _DEFAULT_POSITIVE)) if label in used
    ]
    if used and not positive:
        warn(f"None of the labels ({', '.join(sorted(used))}) is positive; name one with --positive.")
    return measure(summaries, [*positive, *sorted(used - set(positive))], positive)
