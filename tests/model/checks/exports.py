"""Every export tells the model's story."""

import csv
import io
import json
from collections import Counter

import openpyxl

from tests.annotation.exports.recomputing import unlinked_pairs
from tests.model.checks.screens import check_agreement
from tests.model.reference import figures
from tests.model.reference.pairs import NOT, POSITIVE
from tests.model.reference.project import count_outcomes
from tests.model.site import LEAD, SIDES
from tests.support.people import rows_of, unzipped


def check_exports(team):
    for check in (archive, tables, training, msrp, groups, pan):
        check(team)


def _export(team, name, **options):
    return team.site.download(LEAD, "api-export", name, **options)


def _labels(rows):
    labels = {(row["a"], row["b"]): row["label"] for row in rows}
    assert len(labels) == len(rows)
    return labels


def archive(team):
    files, model = unzipped(_export(team, "archive")), team.model
    judged = {
        (row["a"], row["b"]): (row["outcome"], row["settled_by"] or None)
        for row in rows_of(files["judged.tsv"])
    }
    assert judged == {pair.ends: pair.result for pair in model.results()}
    assert _labels(rows_of(files["alignments.tsv"])) == figures.aligned(model)
    votes = rows_of(files["votes.tsv"])
    _check_votes([row for row in votes if row["status"] != "unlinked"], model.results())
    unlinked = figures.unlinked(model)
    assert sorted(unlinked_pairs(files) if "unlinked.tsv" in files else []) == sorted(unlinked)
    assert sum(int(row["pairs"]) for row in votes if row["status"] == "unlinked") == sum(
        map(len, unlinked.values())
    )
    retired = [pair for pair in model.pairs.values() if pair.retired and pair.is_complete]
    _check_votes(rows_of(files["retired_votes.tsv"]), retired)
    reasons = {row["reason"] for row in rows_of(files["verdicts.tsv"])} - {""}
    assert reasons == {verdict.reason for pair in model.results() for verdict in pair.given}
    assert {row["id"] for row in rows_of(files.get("unpartnered.tsv", b""))} == figures.unpartnered(model)
    assert figures.coverage(model) == {
        (row["topic"], SIDES.index(row["side"])): tuple(
            int(row[name]) for name in ("segments", "examined", "aligned")
        )
        for row in rows_of(files["coverage.tsv"])
    }
    datasheet = json.loads(files["datasheet.json"])
    counts = count_outcomes(model.results()) | {"votes": sum(len(pair.votes) for pair in model.results())}
    assert {name: datasheet["counts"][name] for name in counts} == counts
    check_agreement(model, datasheet["agreement"])


def _check_votes(rows, pairs):
    """Every vote has its row. A submission may have cast further ones, which then count for nothing."""
    exported = Counter(
        ((row["a"], row["b"]), row["annotator"], row["label"], row["note"], row["status"]) for row in rows
    )
    expected = Counter(
        (pair.ends, vote.author, vote.label or "", vote.note, pair.status_of(vote))
        for pair in pairs
        for vote in pair.sent
    )
    expected.update(
        (pair.ends, f"{name} (imported)", label, "", "imported")
        for pair in pairs
        for name, label in pair.imported_votes.items()
    )
    assert not set(expected) - set(exported)
    for ends, author, _label, note, status in exported - expected:
        assert ends in {pair.ends for pair in pairs}
        assert (note, status) == ("", "superseded" if author.endswith("(imported)") else "surplus")


def tables(team):
    """The four have the same rows. In a spreadsheet, a text never becomes a formula."""
    settled = figures.settled(team.model)
    assert _labels(rows_of(_export(team, "tsv"))) == figures.aligned(team.model)
    lines = _export(team, "jsonl", pairs="judged").splitlines()
    assert _labels([json.loads(line) for line in lines]) == settled
    rows = list(csv.DictReader(io.StringIO(_export(team, "csv", pairs="judged").decode("utf-8-sig"))))
    assert _labels(rows) == settled
    assert not [cell for row in rows for cell in row.values() if cell.startswith("=")]
    header, *cells = openpyxl.load_workbook(io.BytesIO(_export(team, "xlsx", pairs="judged"))).active.rows
    assert (
        _labels([{name.value: cell.value for name, cell in zip(header, row, strict=False)} for row in cells])
        == settled
    )
    assert not [cell for row in cells for cell in row if cell.data_type == "f"]


def training(team):
    if settled := figures.settled(team.model):
        assert _labels(rows_of(unzipped(_export(team, "training"))["details/train.tsv"])) == settled


def msrp(team):
    qualities = [line[0] for line in _export(team, "msrp").decode().splitlines()[1:]]
    assert sorted(qualities) == sorted(
        str(int(label in POSITIVE)) for label in figures.settled(team.model).values()
    )


def groups(team):
    rows = rows_of(unzipped(_export(team, "groups", pairs="judged"))["groups.tsv"])
    ids = [(row["label"], (*json.loads(row["src_ids"]), *json.loads(row["dst_ids"]))) for row in rows]
    settled = figures.settled(team.model)
    assert {ends for label, ends in ids if label == NOT} == {ends for ends in settled if settled[ends] == NOT}
    grouped = sorted(end for label, ends in ids if label != NOT for end in ends)
    assert grouped == sorted({end for ends in figures.aligned(team.model) for end in ends})


def pan(team):
    topics = {team.model.pairs[ends].topic for ends in figures.aligned(team.model)}
    assert len(unzipped(_export(team, "pan"))["pairs"].splitlines()) == len(topics)
