import hashlib
import json
from datetime import UTC, datetime

import pytest

from annotation.models import Annotator, Vote
from tests.support.people import rows_of

HOSTILE = '<script>alert(1)</script> =1+1\t"storm" \x07 今天下雨 😀 coast'


def test_three_settled_and_two_disputed_give_three_rows_and_a_notice(queued, lead, ann, ben):
    ann.judge(["similar"] * 5 + ["not", "similar"])
    ben.judge(["similar"] * 3 + ["not", "unsure", "not"])
    page = lead.page("export")
    assert "2 disputed pairs are not among the alignments" in page
    assert "1 pair is waiting for a vote" in page
    archive = lead.archive()
    assert len(rows_of(archive["alignments.tsv"])) == len(rows_of(lead.download("tsv"))) == 3
    outcomes = sorted(row["outcome"] for row in rows_of(archive["judged.tsv"]))
    assert outcomes == ["disputed", "disputed", "not", "similar", "similar", "similar"]
    assert len(rows_of(archive["votes.tsv"])) == 12
    datasheet = json.loads(archive["datasheet.json"])
    assert {name: datasheet["counts"][name] for name in ("aligned", "rejected", "open")} == {
        "aligned": 3,
        "rejected": 1,
        "open": 24,
    }
    assert (datasheet["format_version"], datasheet["guidelines"]) == (1, queued.guidelines)
    (selection,) = datasheet["selections"]
    assert (selection["method"], selection["pairs"]) == ("svsm", 30)
    assert selection["lowest_score"] == pytest.approx(queued.pairs.order_by("score")[0].score, abs=1e-6)


def test_offsets_and_checksums_match_the_documents_and_the_bytes_are_stable(queued, lead):
    archive = lead.archive()
    documents = {record["id"]: record for record in map(json.loads, archive["documents.jsonl"].splitlines())}
    segments = rows_of(archive["segments.tsv"])
    assert len(segments) == queued.segments.count()
    for row in segments:
        assert documents[row["document"]]["text"][int(row["start"]) : int(row["end"])] == row["text"]
    assert all(
        hashlib.sha256(each["text"].encode()).hexdigest() == each["sha256"] for each in documents.values()
    )
    assert lead.download("archive") == lead.download("archive")


def test_users_text_stays_text_in_pages_headers_and_exports(project, lead, ann, ben):
    project.name, project.guidelines = '<b>"x"\r\nSet-Cookie: y', "```\n# <script>"
    project.save()
    files = {"simple/<script>.txt": "Storm on the coast.\n\nVote held.", "original/<script>.txt": HOSTILE}
    pages = [lead.upload(files, folders="sides", encoding="utf-8"), lead.rank(), lead.select(count=1)]
    (pair,) = ann.batch()
    for person in (ann, ben):
        person.vote(pair, "similar", note=HOSTILE)
    pages += [lead.page("document", each.pk) for each in project.documents.all()]
    pages += [ann.page(name) for name in ("project", "judge", "guidelines")]
    assert not any("<script>" in page or "<b>" in page for page in pages)
    (row,) = rows_of(lead.download("tsv"))
    assert (row["a"], row["text_a"], row["text_b"]) == ("original/<script>:1", HOSTILE, "Storm on the coast.")
    archive = lead.archive()
    assert rows_of(archive["votes.tsv"])[0]["note"] == HOSTILE
    assert "今天下雨" in archive["documents.jsonl"].decode()
    assert archive["DATASHEET.md"].startswith(b'# \\<b\\>"x" Set-Cookie: y\n')
    assert b"````text\n```\n# <script>\n````" in archive["DATASHEET.md"]
    assert (
        lead.get("download", "tsv")["Content-Disposition"]
        == 'attachment; filename="bx-set-cookie-y-alignments.tsv"'
    )


def test_a_votes_time_is_in_utc_and_its_tags_are_listed(rewrites, lead, settings):
    settings.TIME_ZONE = "Asia/Tokyo"
    Vote.objects.create(
        pair=rewrites.pairs.aligned().earliest("pk"),
        author=Annotator.objects.of(lead.member),
        sequence=1,
        label="similar",
        standing="surplus",
        tags=["verbatim", "quoted"],
        created_at=datetime(2026, 1, 5, 23, 0, 0, 999_999, UTC),
    )
    (row,) = (row for row in rows_of(lead.archive()["votes.tsv"]) if row["status"] == "surplus")
    assert (row["time"], row["tags"]) == ("2026-01-05T23:00:00+00:00", "verbatim quoted")
