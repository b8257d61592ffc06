import hashlib

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from annotation.exports.formats import FORMATS
from annotation.models import Annotator, CalibrationRound, Comparison, Recut, Vote
from corpora.models import Member, Project
from jobs.claims import ClaimLost
from jobs.endings import give_back
from jobs.models import Job
from jobs.running import run_ready_jobs
from summarizer.models import StoredSummary
from tests.annotation.candidates.imports.test_imports import bring
from tests.summarizer.asking import ask, latest
from tests.support.people import Person, rows_of, unzipped
from tests.support.screening import screening_of
from tests.support.transfer import bring_in, file_of, tables_of, take
from workspace.models import Arrival, ArrivalChunk
from workspace.transfer import importing


def join(person, project):
    person.project = project
    Member.objects.create(project=project, user=person.user, role="annotator")


def continue_as(lead, name, person):
    return lead.submit("continue-annotator", lead.project.annotators.get(name=name).pk, member=person.name)


def test_a_project_exported_imported_and_exported_again_has_the_same_content(worked, lead, newcomer):
    content = take(lead)
    assert "is here" in bring_in(newcomer, content)
    for name in FORMATS.keys() - {"groups", "review"}:
        assert newcomer.download(name, pairs="judged") == lead.download(name, pairs="judged"), name
    before, after = tables_of(content), tables_of(take(newcomer))
    # Besides, the file now says what the newcomer has seen.
    assert after["annotation.Annotator"].pop()["name"] == "newcomer"
    del after["annotation.Sighting"][-2:]
    assert after == before
    for page in (
        "project",
        "documents",
        "candidates",
        "agreement",
        "guidelines",
        "export",
        "earlier-annotators",
    ):
        newcomer.page(page)


def test_a_matching_name_gets_no_votes(worked, lead, ann, newcomer):
    bring_in(newcomer, take(lead))
    join(ann, newcomer.project)
    assert len(ann.batch()) == 26
    assert not Vote.objects.filter(pair__project=ann.project, author__user__isnull=False).exists()
    assert "have no account here" in newcomer.page("people")


def test_those_who_continue_finish_the_project_with_no_pair_asked_twice(worked, lead, ann, cat, newcomer):
    bring_in(newcomer, take(lead))
    for name, person, left in (("ann", ann, 24), ("ben", cat, 26)):
        join(person, newcomer.project)
        person.batch(2)
        assert f"{person.name} continues as {name}" in continue_as(newcomer, name, person)
        assert len(person.batch()) == left
        person.judge(["not"] * left)
    assert not newcomer.project.pairs.open().exists()
    assert newcomer.agreement()["annotators"] == ["ann", "ben"]
    assert "has already judged here" in continue_as(newcomer, "lead", ann)
    assert "Someone already continues as ann" in continue_as(newcomer, "ann", newcomer)


def test_a_lead_who_judges_is_warned_and_gives_up_the_open_pairs(queued, ann):
    both = Person("both", queued, "lead")
    (own,) = both.judge(["similar"])
    held = both.batch(3)
    ann.vote(held[0], "similar", note="zebra")
    assert "also on 2 pairs that are still open" in both.page("project-file")
    assert both.call("api-project-file").json()["error"]["code"] == "not_confirmed"
    assert both.send_vote(own, "not").status_code == 201
    assert b"zebra" in unzipped(take(both, confirmed="on"))["annotation.Vote.jsonl"]
    refusal = both.send_vote(own, "similar").json()["error"]
    assert (refusal["code"], "a project file" in refusal["message"]) == ("vote_is_final", True)
    assert held[0] not in both.batch()
    both.vote(held[0], "similar")
    assert queued.pairs.get(pk=held[0]).completed_at is None


def test_whoever_has_held_the_file_is_not_asked_its_open_pairs_on_either_server(worked, lead, newcomer):
    bring_in(newcomer, take(lead))
    for person in (lead, newcomer):
        person.project.members.filter(user=person.user).update(annotates=True)
        assert len(person.batch()) == 24


def test_pseudonyms_leave_no_name_in_the_file(worked, lead):
    tables = tables_of(take(lead, names="pseudonyms"))
    assert [row["name"] for row in tables["annotation.Annotator"]] == [f"annotator-{n}" for n in (1, 2, 3)]
    assert {row["note"].rpartition("-")[0] for row in tables["annotation.Vote"]} == {"", "annotator"}


def test_pseudonyms_stand_in_a_screenings_question_and_an_imports_options(queued, lead, ann):
    sheet = "before,after,Mirela,Tobias\nOwls hunt.,Owls eat.,yes,no\n"
    bring(lead, "votes", sheet, annotators=["Mirela", "Tobias"])
    screening_of(queued, question="Would Tobias keep it?", best=5)
    files = unzipped(take(lead, names="pseudonyms"))
    assert [name for name, content in files.items() if b"Mirela" in content or b"Tobias" in content] == []
    assert b"Would annotator-" in files["annotation.Screening.jsonl"]


def test_ids_outside_keys_circles_and_sets_follow_their_rows(worked, project, lead, ann, newcomer):
    author, (one, other) = Annotator.objects.of(ann.member), project.documents.order_by("pk")[:2]
    a, b = one.segments.first(), other.segments.first()
    links = [[a.pk, b.pk, "similar"]]
    comparison = Comparison.objects.create(
        project=project, annotator=author, a=one, b=other, stored_links=links, decided=[b.pk]
    )
    comparison.finish, comparison.finished_at = (
        comparison.finishes.create(stored_links=links, last_segment=b.pk),
        timezone.now(),
    )
    comparison.save()
    CalibrationRound.objects.create(project=project, number=1, usual_votes=2).participants.add(author)
    Recut.objects.create(project=project, kind="exclude", author=author).old.add(a)
    project.pairs.filter(pk=worked[0]).update(retired=True)
    ask(lead, topic=project.topics.get().pk)
    lead.call("api-summary-edit", latest().pk, action="pin", document=other.pk, start=b.start)
    assert "is here" in bring_in(newcomer, take(lead))
    moved = newcomer.project
    new_a, new_b = (moved.segments.get(name=each.name).pk for each in (a, b))
    arrived = moved.comparisons.get()
    assert arrived.links == arrived.finish.links == {(new_a, new_b): "similar"}
    assert (arrived.decided, arrived.finish.last_segment, arrived.finish.comparison) == (
        [new_b],
        new_b,
        arrived,
    )
    assert moved.calibration_rounds.get().participants.get() == moved.annotators.get(name="ann")
    assert (moved.recuts.get().old.get().pk, moved.pairs.count()) == (new_a, 29)
    summary = StoredSummary.objects.of(moved).get()
    assert sorted(summary.document_ids) == sorted(moved.documents.values_list("pk", flat=True))
    shown = newcomer.get("api-summary", summary.pk).json()
    assert [each["document_id"] for each in shown["edits"]] == [moved.documents.get(name=other.name).pk]
    assert "pinned by a lead" in newcomer.page("summary", summary.pk) and shown["is_briefing"]
    assert sorted(arrived.seen_by.values_list("name", flat=True)) == ["lead", "newcomer"]


def test_the_api_moves_a_project(worked, lead, cat, newcomer):
    file = SimpleUploadedFile("storm.monalign", b"".join(lead.call("api-project-file").streaming_content))
    started = newcomer.client.post(reverse("api-arrivals"), {"file": file}).json()
    assert (started["state"], started["project"]) == ("queued", None)
    run_ready_jobs()
    address = reverse("api-arrival", args=[started["id"]])
    newcomer.project = Project.objects.get(pk=newcomer.client.get(address).json()["project"])
    join(cat, newcomer.project)
    assert newcomer.call("api-earlier-annotators", annotator="ben", member="cat").status_code == 204
    earlier = newcomer.get("api-earlier-annotators").json()["results"]
    assert [each["name"] for each in earlier] == ["ann", "lead"]
    assert newcomer.client.delete(address).status_code == 204
    assert newcomer.agreement()["items"] == 3


def test_a_job_that_is_run_again_leaves_one_project(worked, lead, newcomer, monkeypatch):
    content = take(lead)

    def lose_the_claim(project):
        monkeypatch.undo()
        give_back(Job.objects.filter(kind="arrival"), "")
        raise ClaimLost

    monkeypatch.setattr(importing, "check_project", lose_the_claim)
    assert "is here" in bring_in(newcomer, content)
    assert (Project.objects.count(), newcomer.project.pairs.count()) == (2, 30)


def test_a_file_of_version_one_with_only_the_columns_of_that_time_opens(newcomer):
    """Never edit this file's content: it stands for those that people have kept."""
    time, text = "2026-01-05T10:00:00+00:00", "Rain fell.\n\nIt rained."
    document = {
        "project": 1,
        "upload": 1,
        "topic": 1,
        "name": "d",
        "checksum": hashlib.sha256(text.encode()).hexdigest(),
    }
    pair = {"project": 1, "topic": 1, "a": 1, "b": 2, "position": 1, "free_slots": 0, "completed_at": time}
    tables = {
        "corpora.Project": [{"name": "Kept"}],
        "corpora.Upload": [{"project": 1, "published_at": time}],
        "corpora.Topic": [{"project": 1, "name": "rain"}],
        "corpora.Document": [document | {"text": text}],
        "corpora.Segment": [
            {
                "project": 1,
                "document": 1,
                "name": f"d:{n}",
                "start": start,
                "end": start + 10,
                "content_words": 1,
                "text": text[start : start + 10],
            }
            for n, start in ((1, 0), (2, 12))
        ],
        "annotation.Annotator": [{"project": 1, "name": name} for name in ("ann", "ben")],
        "annotation.Pair": [
            pair | {"outcome": "similar", "settled_by": "votes", "ballot": "1:similar 2:similar"}
        ],
        "annotation.Vote": [{"pair": 1, "author": n, "label": "similar", "sequence": 1} for n in (1, 2)],
        "annotation.Assignment": [{"pair": 1, "annotator": n, "slot": n - 1, "vote": n} for n in (1, 2)],
    }
    assert "is here" in bring_in(newcomer, file_of(tables))
    (row,) = rows_of(newcomer.download("tsv"))
    assert (row["text_a"], row["text_b"]) == ("Rain fell.", "It rained.")


TAMPERINGS = [
    ("annotation.Vote", "pair", 10**6, "annotation.Vote.jsonl, line 1, has a bad pair"),
    ("annotation.Vote", "author", 0, "has a bad author"),
    ("annotation.Vote", "label", "maybe", "a vote has an unknown label"),
    ("annotation.Vote", "note", "a\0b", "has a bad note"),
    ("annotation.Vote", "note", "\ud800", "has a bad note"),
    ("annotation.Vote", "created_at", "2026-01-05", "has a bad created_at"),
    ("annotation.Vote", "pair", 20, "a slot holds another"),
    ("annotation.Pair", "outcome", "not", "follow from its votes"),
    ("annotation.Pair", "ballot", "9:similar", "has a bad ballot"),
    ("annotation.Pair", "votes_needed", 10**9, "has a bad votes_needed"),
    ("annotation.Pair", "free_slots", 1, "more slots than it needs"),
    ("annotation.Pair", "score", float("nan"), "has a bad score"),
    ("annotation.Pair", "b", 1, "contradict each other"),
    ("corpora.Segment", "text", "Other words", "differs from the text at its offsets"),
    ("corpora.Document", "text", "Other words", "differs from its checksum"),
    ("corpora.Document", "name", None, "has a bad name"),
    ("corpora.Project", "sides", [1], "has a bad sides"),
    ("corpora.Project", "language", "zz", "its language is unknown"),
    ("corpora.Project", "unit", ["word"], "has a bad unit"),
]


def test_a_tampered_file_is_refused_with_its_cause_and_leaves_nothing(worked, lead, newcomer):
    content, votes = take(lead), Vote.objects.count()
    for label, column, value, cause in TAMPERINGS:
        tables = tables_of(content)
        tables[label][0][column] = value
        assert cause in bring_in(newcomer, file_of(tables)), cause
        assert (newcomer.project, Vote.objects.count()) == (None, votes)
        newcomer.client.post(reverse("discard-arrival", args=[Arrival.objects.get().pk]))
    assert not ArrivalChunk.objects.exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"words", "not a project file"),
        (file_of({"corpora.Project": [{"name": "x"}]}, version=2), "has format 2"),
        (
            file_of({"corpora.Project": [{"name": "x"}], "accounts.User": [{"username": "x"}]}),
            "accounts.User",
        ),
        (
            file_of({"corpora.Project": [{"name": "x"}], "annotation.Annotator": [{"user": 1}]}),
            "Annotator.user",
        ),
        (file_of({"corpora.Project": [{"name": "x"}] * 2}), "damaged"),
        (file_of({"corpora.Project": [{"name": "x" * 100}]})[:-30], "not a project file"),
    ],
    ids=range(6),
)
def test_another_file_is_refused_before_any_job(newcomer, content, cause):
    assert cause in bring_in(newcomer, content)
    assert not Job.objects.exists()


def test_a_file_that_unpacks_past_the_limit_is_refused(worked, lead, newcomer, monkeypatch):
    monkeypatch.setenv("MONALIGN_MAX_UNPACKED_BYTES", "1000")
    assert "MONALIGN_MAX_UNPACKED_BYTES" in bring_in(newcomer, take(lead))


def test_what_a_lead_decided_can_be_taken_back_after_a_move(queued, lead, ann, ben, newcomer):
    (pair,) = ann.judge(["similar"])
    ben.judge(["not"])
    ben.decide(pair, "not", "joint")
    lead.call("api-set-aside", queued.annotators.get(name="ben").pk, votes=1, reason="A mistake.")
    bring(lead, "gold", "text_a,text_b\nIt rained.,Rain fell.\n")
    bring_in(newcomer, take(lead))
    moved = newcomer.project
    assert [pair.settled_by for pair in moved.pairs.complete()] == ["imported"]
    newcomer.call("api-restore-votes", newcomer.get("api-set-asides").json()["results"][0]["id"])
    newcomer.call("api-undo-import", moved.uploads.get(kind="gold").pk)
    assert [pair.settled_by for pair in moved.pairs.complete()] == ["joint"]
    assert {row["decided_with"] for row in rows_of(newcomer.archive()["verdicts.tsv"]) if row["label"]} == {
        "ann"
    }
