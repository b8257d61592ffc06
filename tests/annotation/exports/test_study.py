"""The SVSM paper's study, repeated on the sample."""

import json
from datetime import timedelta
from xml.etree import ElementTree

import pytest
from django.db import connection
from django.utils import timezone

from aligner.candidates import Criteria, rank_topic
from annotation.candidates.ranking.arrays import load_topic
from annotation.models import Verdict
from tests.support.people import unzipped
from tests.support.replay import replayed
from tests.support.sample import reports
from tests.support.screening import in_gold, is_gold, judge_all, pairs_in, screen_all, screening_of

QUESTION = "Any name in common? 100% sure & no {doubt} | ask ann"


def worth_a_look(passage, other):
    """By name, as PostgreSQL's ids depend on the tests that ran before."""
    return in_gold(passage, other) or other["name"].endswith("corvane-ferry-passengers-rescued:4")


@pytest.fixture
@replayed
def screened(project, lead, ann):
    lead.upload(reports(4))
    screening_of(project, question=QUESTION)
    return screen_all(ann, worth_a_look, duration_ms=36_000)


def methods(lead, **options):
    return {name: content.decode() for name, content in unzipped(lead.download("methods", **options)).items()}


def row_in(markdown, name):
    line = next(line for line in markdown.splitlines() if line.startswith(f"| {name} |"))
    return [cell.strip() for cell in line.split("|")[2:-1]]


def test_the_methods_tell_the_course_and_compare_the_rankings(screened, project, lead, ann, ben):
    judge_all(ann)
    disputed = [pair for pair in ben.reserve()["pairs"] if in_gold(pair["a"], pair["b"])][:3]
    for pair in disputed:
        ben.vote(pair["id"], "not", duration_ms=60_000)
    judge_all(ben)
    for pair in disputed:
        lead.decide(pair["id"], "similar")
    with connection.cursor() as cursor:
        for minutes, verdict in zip((0, 6, 500), Verdict.objects.order_by("pk"), strict=True):
            time = connection.ops.adapt_datetimefield_value(timezone.now() - timedelta(minutes=minutes))
            cursor.execute("UPDATE annotation_verdict SET created_at = %s WHERE id = %s", [time, verdict.pk])
    files, every = methods(lead), len(pairs_in(screened))
    text, kept, aligned = files["methods.md"], project.pairs.count(), project.pairs.aligned().count()

    assert f"1 screener went through all {every:,} pairs in scope and kept {kept}" in text
    course = text[text.index("| Phase |") :]
    assert row_in(course, "All pairs in scope") == [f"{every:,}", "", ""]
    assert row_in(course, "Screened") == [f"{every:,}", f"{len(screened) / 100:.2f}", ""]
    assert row_in(course, "Judged") == [str(kept), "0.05", f"{lead.agreement()['kappa']:.3f}"]
    assert row_in(course, "Disputed") == ["3", "0.30", ""]
    assert row_in(course, "Aligned")[0] == str(aligned)

    topic, ids = load_topic(project, project.topics.get().pk)
    names = [project.segments.get(pk=pk).name for pk in ids]
    above = rank_topic(topic, Criteria("svsm", threshold=0.3))
    found = sum(is_gold(names[a], names[b]) for a, b in zip(above.a, above.b, strict=True))
    assert "| T | Cosine pairs | Cosine recall | SVSM pairs | SVSM recall |" in text
    assert row_in(text, "0.3")[2:4] == [str(len(above)), f"{100 * found / aligned:.2f}"]
    assert rf"0.3 & {' & '.join(row_in(text, '0.3'))} \\" in files["methods.tex"]
    assert r"100\% sure \& no \{doubt\}" in files["methods.tex"]
    for name in ("methods.md", "methods.tex", "recall.svg"):
        assert "pairs are assumed to be negative" in files[name]
    assert len(ElementTree.fromstring(files["recall.svg"]).findall(".//{*}path[@class='recall']")) == 4


def test_there_is_no_comparison_until_all_is_screened_and_something_aligned(
    screened, project, lead, ann, ben
):
    assert "recall.svg" not in methods(lead)
    judge_all(ann, ben)
    lead.upload({"late.txt": "The harbour opened again on Friday."})
    files = methods(lead)
    assert "recall.svg" not in files
    assert f"went through {len(pairs_in(screened)):,} of the" in files["methods.md"]


def test_the_archive_names_who_kept_a_pair_only_once_it_is_judged(screened, project, lead, ann, ben):
    def records(**options):
        return [json.loads(line) for line in lead.archive(**options)["screening.jsonl"].splitlines()]

    lead.member.annotates = True
    lead.member.save()
    assert records() and not any(each["kept"] for each in records())
    judge_all(ann, ben)
    stated, found = json.loads(lead.archive()["datasheet.json"])["screening"], records(names="pseudonyms")
    assert sum(len(each["candidates"]) for each in found) == stated["screened"]
    assert sum(len(each["kept"]) for each in found) == stated["kept"] == project.pairs.count()
    assert all(each["screener"].startswith("annotator-") for each in found)
    assert "ask annotator-" in methods(lead, names="pseudonyms")["methods.md"]
    assert "screening.jsonl" not in lead.archive(pairs="aligned")
    assert b"Any name" not in b"".join(lead.archive(text="none").values())
