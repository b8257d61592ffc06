"""The files that a lead can download. docs/reference/exports.md defines them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from django.utils.translation import gettext as _

from annotation.candidates.automatic.versions import current_version
from annotation.core.predictions import open_predictions
from annotation.core.results import open_answers, open_results
from annotation.exports import (
    archive,
    automatic_rows,
    groups,
    methods,
    review_rows,
    shared_tasks,
    spreadsheets,
    tables,
    training,
    unlinked,
)
from annotation.exports.contents import Contents
from annotation.exports.options import Options
from annotation.exports.seq2seq import folder as seq2seq
from annotation.exports.unpartnered import unpartnered_rows
from annotation.models import Pair, PairQuerySet, ReviewedGroup, ReviewedGroupQuerySet
from annotation.review.regrouping import catch_up
from common.downloads import ZIP, Download, file_name
from common.errors import Refused, check_choice
from common.lines import json_line, tsv_lines
from common.transactions import snapshot
from common.zipping import encoded, zipped
from corpora.models import Member, Project

_TSV = "text/tab-separated-values; charset=utf-8"
_JSONL = "application/jsonl; charset=utf-8"


@dataclass(frozen=True)
class Format:
    suffix: str
    content_type: str
    write: Callable[[Contents], Iterator[bytes]]
    # The options that have an effect on it.
    takes: tuple[str, ...]
    usual_pairs: str = "aligned"
    # Refuses before the first byte, as a download can't turn into an error. It may give warnings.
    check: Callable[[Contents], list[str] | None] = lambda contents: None
    # The other options whose default is the format's own.
    usual: Mapping[str, str] = field(default_factory=dict)
    tells_of_review: bool = False

    def options(self, given: Mapping[str, Any]) -> Options:
        return Options.read(given, self.takes, pairs=self.usual_pairs, **self.usual)


def export(
    *, project: Project, taker: Member | None, name: str, options: Mapping[str, Any], confirmed: bool = False
) -> Download:
    """Makes the taker's votes final. Only the command line may name no taker.

    `confirmed` heeds the warning that a taker who judges gets before automatic links.
    """
    check_choice("format", name, FORMATS)
    chosen = FORMATS[name]
    given = effective(project, chosen.options(options))
    results = results_for(project, taker, given, confirmed)
    reviewed = _reviewed(project, taker) if chosen.tells_of_review and project.scheme_version else None
    with snapshot():
        said = chosen.check(Contents(project, results, given, reviewed=reviewed))
    content = _streamed(chosen, Contents(project, results, given, taker, reviewed=reviewed))
    warnings = given.warnings(options, name) + (said or [])
    return Download(file_name(project.name, chosen.suffix), chosen.content_type, content, warnings)


def effective(project: Project, options: Options) -> Options:
    is_unaligned = options.automatic == "all" and current_version(project) is None
    return replace(options, automatic="none") if is_unaligned else options


def _reviewed(project: Project, taker: Member | None) -> ReviewedGroupQuerySet:
    catch_up(project)
    return open_answers(taker) if taker else ReviewedGroup.objects.of(project).complete()


def results_for(project: Project, taker: Member | None, options: Options, confirmed: bool) -> PairQuerySet:
    if taker is None:
        return Pair.objects.filter(project=project).complete()
    if options.automatic == "none":
        return open_results(taker)
    try:
        return open_predictions(taker, confirmed=confirmed)
    except Refused as refusal:
        advice = _("This export holds such predictions: confirm that, or choose automatic=none.")
        raise Refused(f"{refusal} {advice}", refusal.code) from None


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
    negatives = sum(size for *_documents, size in unlinked.sizes(contents))
    if contents.settled.count() + negatives + automatic_rows.count(contents) >= spreadsheets.XLSX_ROWS:
        raise Refused(
            _("There are more pairs than a spreadsheet has rows. Export TSV instead."), "too_many_rows"
        )


def _table(rows: Callable[[Contents], tables.Rows]) -> Callable[[Contents], Iterator[bytes]]:
    return lambda contents: encoded(tsv_lines(rows(contents)))


def _zip(
    files: Callable[[Contents], Iterable[tuple[str, Iterable[str]]]],
) -> Callable[[Contents], Iterator[bytes]]:
    return lambda contents: zipped(files(contents))


_PAIRS = ("pairs", "text")
_TABLE = (*_PAIRS, "unlinked", "names", "automatic")
FORMATS = {
    "archive": Format(
        ".zip", ZIP, archive.write, (*_PAIRS, "names", "automatic"), "judged", tells_of_review=True
    ),
    "tsv": Format("-alignments.tsv", _TSV, _table(tables.pair_rows), _TABLE),
    "jsonl": Format("-alignments.jsonl", _JSONL, _jsonl, _TABLE),
    "csv": Format("-alignments.csv", "text/csv; charset=utf-8", _csv, (*_TABLE, "separator")),
    "xlsx": Format(
        "-alignments.xlsx",
        spreadsheets.XLSX_TYPE,
        lambda contents: spreadsheets.xlsx(tables.pair_rows(contents)),
        _TABLE,
        check=_check_fits_a_sheet,
    ),
    "training": Format(
        "-training.zip",
        ZIP,
        _zip(training.files),
        (*_PAIRS, "unlinked", "splits", "automatic"),
        "judged",
        training.check,
    ),
    "msrp": Format(
        "-msrp.tsv",
        _TSV,
        lambda each: encoded(shared_tasks.msrp_lines(each)),
        (*_PAIRS, "unlinked"),
        "judged",
    ),
    "pan": Format("-pan.zip", ZIP, _zip(shared_tasks.pan_files), _PAIRS),
    "groups": Format("-groups.zip", ZIP, _zip(groups.files), (*_PAIRS, "automatic"), check=groups.check),
    "coverage": Format("-coverage.tsv", _TSV, _table(tables.coverage_rows), (), usual_pairs=""),
    "unpartnered": Format("-unpartnered.tsv", _TSV, _table(unpartnered_rows), ("text",), usual_pairs=""),
    "methods": Format("-methods.zip", ZIP, _zip(methods.files), ("names",), "judged", tells_of_review=True),
    "seq2seq": Format(
        "-seq2seq.zip",
        ZIP,
        _zip(seq2seq.files),
        ("text", "splits", "automatic", "copies"),
        check=seq2seq.check,
        usual={"splits": "topic", "automatic": "all"},
        tells_of_review=True,
    ),
    "review": Format(
        "-review.jsonl",
        _JSONL,
        lambda contents: encoded(map(json_line, review_rows.ReviewRows(contents, with_text=True).settled())),
        ("text", "automatic"),
        check=review_rows.check,
        tells_of_review=True,
    ),
}
