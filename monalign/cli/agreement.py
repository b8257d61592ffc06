import argparse
import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path

from annotation.candidates.imports.tool_exports import export_columns, read_work
from annotation.candidates.imports.vote_tables import ANNOTATOR, ITEM, LABEL, ROLES, is_archives, summaries_in
from annotation.labels import VoteSummary
from annotation.reports.agreement.of_archive import (
    ArchiveVotes,
    archive_files,
    reading_an_archive,
    review_ratings,
)
from annotation.reports.agreement.report import Agreement, note_single_votes
from annotation.reports.agreement.scales import ALPHAS, ScaleAgreement, measure_scale, scale_lines
from annotation.reports.agreement.wording import as_lines
from common.errors import InputError, check_choice
from corpora.readers import SourceFile
from corpora.readers.rows import Table
from corpora.readers.tables import read_table
from monalign.cli.inputs import add_table_arguments, role_and_column, written_and_label
from monalign.cli.output import add_output_argument, open_output, warn
from monalign.library.measuring import LEVELS, check_options, measure_nominal, measure_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="a corpus archive; a table of item, annotator and label, or with a column for each annotator; "
        "an export of Label Studio's or doccano's; or a table of id and label for each annotator",
    )
    parser.add_argument(
        "--column",
        action="append",
        type=role_and_column,
        default=[],
        dest="columns",
        metavar="ROLE=NAME",
        help=f"the column that holds one of: {', '.join(ROLES)}",
    )
    parser.add_argument(
        "--label",
        action="append",
        type=written_and_label,
        default=[],
        dest="labels",
        metavar="WRITTEN=LABEL",
        help="count one label as another, or with nothing after the = as no vote",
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
        help="the labels that mean aligned (default: similar and partial, also spelled yes, 1 and so on)",
    )
    parser.add_argument(
        "--level",
        choices=LEVELS,
        default="nominal",
        help="for ratings: Krippendorff's alpha by their order, or by their distances (default: nominal)",
    )
    part = parser.add_mutually_exclusive_group()
    part.add_argument("--round", type=int, metavar="N", help="of an archive: this calibration round's votes")
    part.add_argument("--imported", action="store_true", help="of an archive: the imported votes")
    part.add_argument("--rating", metavar="ID", help="of an archive, with --level: this rating of its review")
    parser.add_argument("--encoding", metavar="NAME", help="the file's encoding, where the guess is wrong")
    add_table_arguments(parser.add_argument)
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_output_argument(parser)


def run(arguments: argparse.Namespace) -> None:
    paths = arguments.files
    check_options(arguments.level, arguments.positive, dict(arguments.columns), warn)
    files = archive_files(paths[0]) if len(paths) == 1 else {}
    if "votes.tsv" in files:
        sources, encoding = [SourceFile("votes.tsv", files["votes.tsv"])], arguments.encoding or "utf-8"
    else:
        sources = [
            SourceFile(path.as_posix() if paths[1:] else path.name, path.read_bytes()) for path in paths
        ]
        encoding = arguments.encoding
    named = [*arguments.annotators, *(name for _role, name in arguments.columns if name)]
    expected, sheet, header = (*ITEM, *ANNOTATOR, *LABEL, *named), arguments.sheet, arguments.header
    table = read_work(sources, lambda file: read_table(file, expected, encoding, sheet=sheet, header=header))
    try:
        agreement = (
            _of_archive(table, files, arguments) if is_archives(table) else _of_table(table, arguments)
        )
    except InputError as error:
        raise InputError(f"{', '.join(file.path for file in sources)}: {error}") from None
    with open_output(arguments.output) as output:
        if arguments.json:
            print(json.dumps(asdict(agreement), ensure_ascii=False), file=output)
        else:
            lines = scale_lines(agreement) if isinstance(agreement, ScaleAgreement) else as_lines(agreement)
            print(*lines, sep="\n", file=output)


def _of_table(table: Table, arguments: argparse.Namespace) -> Agreement | ScaleAgreement:
    columns = export_columns(table, dict(arguments.columns))
    summaries, counts_as = summaries_in(
        table, arguments.annotators, columns, dict(arguments.labels), on_scale=arguments.level in ALPHAS
    )
    for notice in table.notices:
        warn(notice)
    if arguments.round or arguments.imported or arguments.rating:
        warn("The options --round, --imported and --rating have an effect only on a corpus archive.")
    return measure_table(summaries, counts_as, arguments.level, arguments.positive, warn)


def _of_archive(
    table: Table, files: dict[str, bytes], arguments: argparse.Namespace
) -> Agreement | ScaleAgreement:
    if arguments.annotators or arguments.columns or arguments.labels:
        warn("The options --annotators, --column and --label have no effect on a corpus archive.")
    votes = ArchiveVotes(arguments.round, imported=arguments.imported)
    with reading_an_archive():
        summaries, stated = votes.summaries(table, files), votes.stated(files) if files else None
        if arguments.level in ALPHAS or arguments.rating:
            return _on_a_scale(summaries, review_ratings(files), arguments)
        agreement = measure_nominal(summaries, arguments.positive, warn, stated["labels"] if stated else ())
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


def _on_a_scale(
    votes: Counter[VoteSummary], ratings: dict[str, Counter[VoteSummary]], arguments: argparse.Namespace
) -> ScaleAgreement:
    if not arguments.rating:
        if ratings:
            warn(f"This is of the votes. For the review, add --rating with one of: {', '.join(ratings)}.")
        return measure_scale(votes, arguments.level)
    if not ratings:
        raise InputError("That archive has no review with ratings.")
    if arguments.level not in ALPHAS:
        raise InputError("A rating needs --level ordinal or --level interval.")
    check_choice("rating", arguments.rating, list(ratings))
    return measure_scale(ratings[arguments.rating], arguments.level)
