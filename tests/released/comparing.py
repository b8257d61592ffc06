"""What a reply or a file has lost since the release. It may gain keys, columns and files, and be reworded."""

import csv
import io
import json
from fnmatch import fnmatchcase
from operator import itemgetter

import openpyxl
import pytest

from tests.released.kept import KEPT
from tests.support.backups import content_of
from tests.support.people import unzipped

# Sentences for people, by where they stand. They must still be there, in any words.
_WORDING = ("*.error.message", "*.steps.*.text", "*.steps.*.action", "*.md", "*.tex")
# Lists for which the release promised no order.
_UNORDERED = ("*.work.votes",)
# These depend on the very second of the request.
_OF_THE_MOMENT = ("*.last_used_at", "*.forecast.end", "*.forecast.earliest", "*.forecast.latest")
# The release's results here were wrong.
_CORRECTED = (
    # They missed what refits, audits and resegmenting had done to the queue.
    *("*/2/candidates/.unqueued", "*/2/candidates/.ranking.curve.[aq]*", "*/2/rankings/3/.curve.[aq]*"),
    # Setting Ann's votes aside would have kept a joint verdict that she entered alone.
    *("*/2/annotators/4/set-aside/.reopened", "*/2/annotators/4/set-aside/.decided"),
    # Its stop list kept numbers and common nouns from being highlighted.
    *("*.[ab].shared", "*.[ab].own", "*.[ab].telling"),
    # For the same reason, two passages were ranked the other way round.
    "*/2/segments/6/nearest/.results.1[67].*",
)
# The release's pace counted three votes that were set aside, and these are multiples of it.
_PACE_CORRECTION = 18.008450704225353 / 17.28648648648649
_AT_THE_PACE = ("*/2/*.pace.seconds_*", "*/2/*yield*.seconds_*", "*/2/audits/costs/*.seconds")
_AT_THE_PACE += ("*/2/*.hours_to_recall.*", "*/2/*.seconds_to_go")
# Columns that served only the release's own code.
_DROPPED = {"annotation_pair": {"holder"}}
# Django adds to the first two for each new model, and each start brings the search index up to date.
_DERIVED = ("auth_permission", "django_content_type", "corpora_indexblock")
# Today's backup leaves these out, and a restore computes them again.
_DERIVED += ("annotation_candidatechunk", "annotation_poolchunk")


def losses(old, new, where=""):
    """A line for each difference."""
    if _is_among(where, _UNORDERED):
        old, new = (sorted(rows, key=itemgetter("a", "b")) for rows in (old, new))
    if _is_among(where, ("*/exports/.formats",)):
        # New formats come last.
        new = new[: len(old)]
    if _is_among(where, ("votes.tsv", "*.votes.tsv")):
        # The release left out the agreed negatives of work side by side, and so gave a wrong kappa.
        new = [row for row in new if row[4] != "unlinked"]
    if (
        where.endswith(("kappa_interval", ".interval"))
        and old
        and new
        and old[0] == pytest.approx(old[1], abs=1e-3)
    ):
        # The release gave kappa an interval of no width where the votes show no spread.
        old = new if new[0] <= old[0] <= new[1] else old
    if isinstance(old, float) and _is_among(where, _AT_THE_PACE):
        old *= _PACE_CORRECTION
    if isinstance(old, float) and _is_among(where, ("*/2/*yield*.recent_per_hour",)):
        old /= _PACE_CORRECTION
    if old == new or _is_among(where, _OF_THE_MOMENT + _CORRECTED):
        return
    if _is_among(where, _WORDING):
        if type(new) is not type(old) or not new:
            yield f"{where}: {new!r:.100} for {old!r:.100}"
    elif isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            yield from losses(value, new[key], f"{where}.{key}") if key in new else [f"{where}.{key} is gone"]
    elif isinstance(old, list) and isinstance(new, list):
        if len(old) != len(new):
            yield f"{where}: {len(new)} items for {len(old)}"
        for place, (was, now) in enumerate(zip(old, new, strict=False)):
            yield from losses(was, now, f"{where}.{place}")
    elif new != (pytest.approx(old) if isinstance(old, float) else old):
        yield f"{where}: {new!r:.100} for {old!r:.100}"


def _is_among(where, patterns):
    return any(fnmatchcase(where, pattern) for pattern in patterns)


def with_whole_round(held, round_pairs):
    """The release left a calibration pair that was put off out of the batch. It now ends its round."""
    first = [pair for pair in held if pair in round_pairs]
    return first + [pair for pair in round_pairs if pair not in held] + held[len(first) :]


def lost_rows(backup):
    """Of the release's backup, in one made today."""
    released = _tables((KEPT / "backup.zip").read_bytes())
    assert len(released["annotation_vote"]) > 100
    return list(losses(released, _tables(backup)))


def _tables(backup):
    tables = json.loads(unzipped(backup)["manifest.json"])["tables"]
    columns = {table["name"]: table["columns"] for table in tables}
    return {
        name: [_kept_columns(name, zip(columns[name], row, strict=True)) for row in rows]
        for name, (rows, _) in content_of(backup).items()
        if name not in _DERIVED
    }


def _kept_columns(table, row):
    return {column: value for column, value in row if column not in _DROPPED.get(table, ())}


def parsed(content, kind):
    """`kind` is a media type or a file's name."""
    kind = kind.partition(";")[0]
    if kind.endswith("sheet"):
        book = openpyxl.load_workbook(io.BytesIO(content))
        return {sheet.title: _records(sheet.values) for sheet in book}
    if kind.endswith("zip"):
        return {name: parsed(file, name) for name, file in unzipped(content).items()}
    if kind.endswith("json"):
        return json.loads(content)
    if kind.endswith("jsonl"):
        return [json.loads(line) for line in content.splitlines()]
    if kind.endswith(("tsv", "tab-separated-values", "csv")):
        text = content.decode()
        delimiter = next(mark for mark in "\t;," if mark in text.partition("\n")[0])
        return _records(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
    return content


def _records(rows):
    """New columns go last, since a program may read them by position."""
    return [dict(enumerate(row)) for row in rows]
