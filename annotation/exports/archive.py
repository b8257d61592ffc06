"""The corpus archive: its files, in their order."""

from collections.abc import Iterable, Iterator

from annotation.core.results import retired_results
from annotation.exports import automatic_rows, background, evidence, tables, unlinked
from annotation.exports.contents import Contents
from annotation.exports.datasheet import datasheet_files
from annotation.exports.review_rows import ReviewRows
from annotation.exports.unpartnered import unpartnered_rows
from annotation.models import SetAside
from annotation.reports.precision.findings import finished_checks
from annotation.reports.recall.check.findings import finished_recall_checks
from annotation.reports.recall.estimates import latest_audit
from common.lines import json_line, tsv_lines
from common.zipping import zipped


def write(contents: Contents) -> Iterator[bytes]:
    return zipped(_files(contents))


def _files(contents: Contents) -> Iterator[tuple[str, Iterable[str]]]:
    yield "documents.jsonl", map(json_line, tables.document_records(contents))
    yield "segments.tsv", tsv_lines(tables.segment_rows(contents))
    yield "alignments.tsv", tsv_lines(tables.alignment_rows(contents))
    yield "judged.tsv", tsv_lines(tables.judged_rows(contents))
    yield "votes.tsv", tsv_lines(tables.vote_rows(contents))
    yield "verdicts.tsv", tsv_lines(tables.verdict_rows(contents))
    yield "guidelines.jsonl", map(json_line, background.guideline_records(contents))
    yield "discussions.tsv", tsv_lines(background.discussion_rows(contents))
    yield "recuts.tsv", tsv_lines(background.resegmenting_rows(contents))
    yield "retired_votes.tsv", tsv_lines(tables.vote_rows(contents, retired_results(contents.project)))
    yield "retired_verdicts.tsv", tsv_lines(tables.verdict_rows(contents, retired_results(contents.project)))
    if contents.submitted_documents:
        yield "unpartnered.tsv", tsv_lines(unpartnered_rows(contents))
        yield "submissions.tsv", tsv_lines(unlinked.submission_rows(contents))
    if contents.options.pairs == "aligned":
        yield "left_out.tsv", tsv_lines(evidence.left_out_rows(contents))
    elif contents.submitted_documents:
        yield "unlinked.tsv", tsv_lines(unlinked.run_rows(contents))
    if decisions := SetAside.objects.filter(annotator__project=contents.project).order_by("pk"):
        yield "set_aside.tsv", tsv_lines(evidence.set_aside_rows(contents, decisions))
    if audit := latest_audit(contents.project, contents.results):
        yield "audit.tsv", tsv_lines(evidence.audit_rows(contents, audit.audit))
    if finished := finished_checks(contents.project, contents.results):
        yield "precision_checks.tsv", tsv_lines(evidence.check_rows(contents, finished))
    if checks := finished_recall_checks(contents.project, contents.results):
        yield "recall_checks.tsv", tsv_lines(evidence.recall_check_rows(contents, checks))
    if contents.options.pairs == "judged" and contents.project.screenings.exists():
        yield "screening.jsonl", map(json_line, evidence.screening_records(contents))
    if contents.project.scheme_version:
        review = ReviewRows(contents, with_text=False)
        yield "review.jsonl", map(json_line, review.settled())
        yield "review_answers.jsonl", map(json_line, review.answers())
        yield "review_verdicts.jsonl", map(json_line, review.verdicts())
        yield "review_schemes.jsonl", map(json_line, review.schemes())
    if contents.version:
        yield "automatic.tsv", tsv_lines(automatic_rows.archive_rows(contents))
    yield "coverage.tsv", tsv_lines(tables.coverage_rows(contents))
    yield from datasheet_files(contents).items()
