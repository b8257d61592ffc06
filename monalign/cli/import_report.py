"""What `monalign import` says of an upload."""

import argparse
import json
from typing import Any

from common.errors import InputError
from corpora.models import Upload, UploadKind
from corpora.readers.reports import listing
from monalign.cli.output import open_output, warn


def print_report(upload: Upload, report: dict[str, Any], arguments: argparse.Namespace) -> None:
    for skipped in report.get("skipped", []):
        warn(f"Skipped {skipped['path']}: {skipped['cause']}")
    for problem in report.get("problems", []):
        warn(f"Left out {report['place']} {problem['line']}: {problem['cause']}")
    for notice in [*report["notices"], *report.get("language_warnings", [])]:
        warn(notice)
    if report.get("annotator_columns"):
        warn(f"The annotators are the columns {listing(report['annotator_columns'], 30)}.")
    if report.get("unpartnered"):
        warn(f"No partner on another side: {listing(report['unpartnered'], 20)}.")
    if report.get("alone"):
        warn(f"Nothing to pair with in their topics: {listing(report['alone'], 20)}.")
    if report.get("obstacle"):
        raise InputError(report["obstacle"])
    project = upload.project
    done = "Would import" if arguments.dry_run else "Imported"
    line = f"{done} into {project.name} (project {project.pk}): {_summary(upload.kind, report)}."
    with open_output(None) as output:
        print(
            json.dumps({"project": project.pk, **report}, ensure_ascii=False) if arguments.json else line,
            file=output,
        )


def _summary(kind: str, report: dict[str, Any]) -> str:
    if kind == UploadKind.DOCUMENTS:
        return "documents {documents:,}, segments {segments:,}, topics {topics:,}".format_map(report)
    if kind == UploadKind.PREDICTIONS:
        line = "{prediction_kind} of {model} {predictions:,}, earlier ones replaced {replaced_predictions:,}"
        return line.format_map(report)
    pairs = "new pairs {new_pairs:,}, known pairs {known_pairs:,}, new segments {new_segments:,}"
    labels = (
        "; new labels {new_labels:,}, changed {changed_labels:,}, known {known_labels:,}"
        "; pairs taken as they are {taken:,}, for the team {for_the_team:,}"
    )
    return (pairs if kind == UploadKind.PAIRS else pairs + labels).format_map(report)
