"""The files that a lead can download. docs/exports.md defines them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from annotation.core.results import open_results
from annotation.exports import archive, groups, methods, shared_tasks, spreadsheets, tables, training
from annotation.exports.contents import Contents
from annotation.exports.options import Options
from annotation.exports.unpartnered import unpartnered_rows
from annotation.models import Pair
from common.downloads import ZIP, Download, file_name
from common.errors import Refused, check_choice
from common.lines import json_line, tsv_lines
from common.transactions import snapshot
from common.zipping import encoded, zipped
from corpora.models import Member, Project

_TSV = "text/tab-separated-values; charset=utf-8"


@dataclass(frozen=True)
class Format:
    suffix: str
    content_type: str
    write: Callable[[Contents], Iterator[bytes]]
    usual_pairs: str = "aligned"
    # Refuses before the first byte, as a download can't turn into an error.
    check: Callable[[Contents], None] = lambda contents: None


def export(*, project: Project, taker: Member | None, name: str, options: Mapping[str, Any]) -> Download:
    """Makes the taker's votes final. Only the command line may name no taker."""
    check_choice("format", name, FORMATS)
    chosen = FORMATS[name]
    given = Options.read(options, pairs=chosen.usual_pairs)
    results = open_results(taker) if taker else Pair.objects.filter(project=project).complete()
    chosen.check(Contents(project, results, given))
    content = _streamed(chosen, Contents(project, results, given))
    return Download(file_name(project.name, chosen.suffix), chosen.content_type, content)


def _streamed(chosen: Format, contents: Contents) -> Iterator[bytes]:
    """The files agree with each other, even while people vote."""
    with snapshot():
        yield from chosen.write(contents)


def _jsonl(contents: Contents) -> Iterator[bytes]:
    rows = tables.pair_rows(contents)
    header = next(rows)
    return encoded(json_line(dict(zip(header, row, strict=True))) for row in rows)


def _csv(contents: Contents) -> Iterator[bytes]:
    separator = ";" if contents.options.separator == "semicolon" else ","
    return encoded(spreadsheets.csv_lines(tables.pair_rows(contents), separator))


def _check_fits_a_sheet(contents: Contents) -> None:
    if contents.settled.count() >= spreadsheets.XLSX_ROWS:
        raise Refused(
            _("There are more pairs than a spreadsheet has rows. Export TSV instead."), "too_many_rows"
        )


FORMATS = {
    "archive": Format(".zip", ZIP, archive.write, "judged"),
    "tsv": Format("-alignments.tsv", _TSV, lambda contents: encoded(tsv_lines(tables.pair_rows(contents)))),
    "jsonl": Format("-alignments.jsonl", "application/jsonl; charset=utf-8", _jsonl),
    "csv": Format("-alignments.csv", "text/csv; charset=utf-8", _csv),
    "xlsx": Format(
        "-alignments.xlsx",
        spreadsheets.XLSX_TYPE,
        lambda contents: spreadsheets.xlsx(tables.pair_rows(contents)),
        check=_check_fits_a_sheet,
    ),
    "training": Format(
        "-training.zip", ZIP, lambda contents: zipped(training.files(contents)), "judged", training.check
    ),
    "msrp": Format("-msrp.tsv", _TSV, lambda contents: encoded(shared_tasks.msrp_lines(contents)), "judged"),
    "pan": Format("-pan.zip", ZIP, lambda contents: zipped(shared_tasks.pan_files(contents))),
    "groups": Format("-groups.zip", ZIP, lambda contents: zipped(groups.files(contents)), check=groups.check),
    "coverage": Format(
        "-coverage.tsv", _TSV, lambda contents: encoded(tsv_lines(tables.coverage_rows(contents)))
    ),
    "unpartnered": Format(
        "-unpartnered.tsv", _TSV, lambda contents: encoded(tsv_lines(unpartnered_rows(contents)))
    ),
    "methods": Format("-methods.zip", ZIP, lambda contents: zipped(methods.files(contents)), "judged"),
}
