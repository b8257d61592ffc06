import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.models import Pair, Vote
from annotation.team.resegmenting.changes import cuts_marked_in
from corpora.models import Segment
from jobs.running import run_ready_jobs
from tests.support.people import rows_of
from tests.support.replay import replayed
from tests.support.rewrites import Two, upload_rewrites
from workspace.deletion import delete_project

TEXT = "😀 The ferry sank.  Rain flooded the harbour."


@pytest.fixture
@replayed
def segment(project, lead):
    """It is in three pairs."""
    others = "The ferry sank fast.\n\nRain flooded the harbour road.\n\nThe harbour ferry is old."
    lead.upload({"a.txt": f"Headline\n\n{TEXT}\n\nLast words.", "b.txt": others, "c.txt": "Snow fell."})
    lead.rank(method="overlap")
    lead.select(count=3)
    found = project.segments.get(text=TEXT)
    assert project.pairs.filter(a=found).count() == 3
    return found


def current(segment):
    segments = segment.document.segments.current().in_reading_order()
    assert all(each.text == each.document.text[each.start : each.end] for each in segments)
    return [(each.name, each.text) for each in segments]


def test_a_split_segment_retires_with_its_pairs_and_votes(segment, project, lead, ann, ben):
    complete, waiting = ann.judge(["similar", "similar"])
    ben.judge(["similar"])
    ben.batch(1)
    for note in ("two sentences", ""):
        ann.call("api-flag", segment.pk, note=note)
    assert lead.get("api-flags").json()["results"][0]["flags"] == [{"author": "ann", "note": "two sentences"}]
    assert "Pairs that retire: 3. Votes that stop counting, and are kept: 3" in lead.page("recut", segment.pk)

    page = lead.submit("recut", segment.pk, action="split", marked=TEXT.replace("  ", "\r\n \r\n"))
    assert "Rank again" in page
    assert current(segment)[1:3] == [("a:2~1", "😀 The ferry sank."), ("a:2~2", "Rain flooded the harbour.")]
    assert lead.get("api-flags").json()["results"] == []
    assert ben.reserve()["progress"]["left"] == 6
    assert ben.vote(waiting, "not")["surplus"] is True
    assert ann.send_vote(complete, None).json()["error"]["code"] == "pair_retired"
    assert lead.decide(complete, "not").json()["error"]["code"] == "pair_retired"
    assert (lead.agreement()["items"], lead.agreement()["waiting"], Vote.objects.count()) == (0, 0, 4)
    assert {each["state"] for each in ann.get("api-history").json()["results"]} == {"retired"}

    archive = lead.archive()
    assert rows_of(archive["alignments.tsv"]) == rows_of(archive["votes.tsv"]) == []
    assert [(row["a"], row["status"]) for row in rows_of(archive["retired_votes.tsv"])] == [
        ("a:2", "retired")
    ] * 2
    assert [(row["retired"], row["new"]) for row in rows_of(archive["recuts.tsv"])] == [
        ("a:2", "a:2~1"),
        ("a:2", "a:2~2"),
    ]
    assert json.loads(archive["datasheet.json"])["retired"] == {"segments": 1, "pairs": 1}

    lead.rank(method="overlap")
    assert {pair["a"]["name"] for pair in ann.reserve()["pairs"]} == {"a:2~1", "a:2~2"}
    assert "Rank again" not in lead.page("flags")
    delete_project(project=project, judgments=4)
    assert not Pair.with_retired.exists()


def test_joining_excluding_and_bringing_back_never_reuse_an_id(segment, project, lead):
    first, last, elsewhere = (project.segments.get(name=name).pk for name in ("a:1", "a:3", "b:1"))

    def resegment(pk, action, **fields):
        return lead.call("api-recut", pk, action=action, **fields).json()

    for other in (last, elsewhere, first):
        assert resegment(first, "join", other=other)["error"]["code"] == "not_adjacent"
    (joined,) = resegment(segment.pk, "join", other=first)["results"]
    assert current(segment)[0] == ("a:1~1", f"Headline\n\n{TEXT}")
    assert resegment(segment.pk, "exclude")["error"]["code"] == "segment_retired"
    assert resegment(segment.pk, "restore")["error"]["code"] == "not_excluded"
    resegment(joined["segment"], "exclude")
    assert current(segment) == [("a:3", "Last words.")]
    resegment(joined["segment"], "restore")
    assert [name for name, _text in current(segment)] == ["a:1~2", "a:3"]


def asked_of(person):
    return [(pair["a"]["name"], pair["b"]["name"]) for pair in person.reserve()["pairs"]]


def split(lead, name, at):
    pk = lead.project.segments.get(name=name).pk
    assert lead.call("api-recut", pk, action="split", at=[at]).status_code == 201


@pytest.mark.parametrize(("method", "label"), [("overlap", "similar"), ("adaptive", "not")])
def test_the_parts_are_asked_with_every_old_partner_whatever_its_votes(
    segment, lead, ann, ben, method, label
):
    for person in (ann, ben):
        person.judge(["similar", label, "not"])
    split(lead, "a:2", 18)
    lead.rank(method=method)
    lead.submit("withdraw")
    expected = [(part, f"b:{number}") for part in ("a:2~1", "a:2~2") for number in (1, 2, 3)]
    assert "export" not in [step["page"] for step in lead.get("api-overview").json()["steps"]]
    for person in (ann, ben):
        assert sorted(asked_of(person)) == expected
        person.judge(["similar"] * 6)
    archive = lead.archive()
    assert sorted((row["a"], row["b"]) for row in rows_of(archive["alignments.tsv"])) == expected
    assert b"6 followed from resegmenting" in archive["DATASHEET.md"]


def test_a_partner_that_nobody_was_shown_keeps_its_place(segment, project, lead, ann):
    (shown,) = ann.judge(["not"])
    places = dict(project.pairs.exclude(pk=shown).values_list("b", "position"))
    split(lead, "a:2", 18)
    assert sorted(project.pairs.unbegun().values_list("a", "position")) == sorted([*places.items()] * 2)
    assert project.pairs.begun().count() == 2


def test_partners_follow_joins_and_exclusions_of_either_passage(project, lead, ann):
    lead.upload({"a.txt": "One ship.\n\nTwo ships.", "b.txt": "A ship sank.\n\nRain fell. Snow fell."})
    table = SimpleUploadedFile("gold.csv", b"a,b,label\na:1,b:1,similar\na:2,b:2,not\n")
    lead.client.post(lead.url("api-imports"), {"kind": "gold", "file": table, "preview": "false"})
    run_ready_jobs()
    assert project.pairs.complete().count() == 2

    def change(name, action, **fields):
        lead.call("api-recut", project.segments.get(name=name).pk, action=action, **fields)
        return sorted(asked_of(ann))

    joined = change("a:1", "join", other=project.segments.get(name="a:2").pk)
    assert joined == [("a:1~1", "b:1"), ("a:1~1", "b:2")]
    assert change("a:1~1", "exclude") == change("b:2", "split", at=[10]) == []
    assert change("a:1~1", "restore") == [("a:1~2", name) for name in ("b:1", "b:2~1", "b:2~2")]
    assert not project.pairs.complete().exists()


@pytest.mark.parametrize("submitters", [1, 2])
@pytest.mark.parametrize("links", [{}, {(0, 11): "similar"}])
def test_a_side_by_side_link_comes_back_among_a_fixed_number(project, lead, ann, ben, links, submitters):
    rewrite = [f"The storm sank {number} ships." for number in range(11)] + ["Bad luck."]
    upload_rewrites(lead, {"storm": (["The storm came. It sank the ships."], rewrite)})
    for person in [ann, ben][:submitters]:
        Two().submit(person, links)
    split(lead, "storm-original-0", 15)
    asked = asked_of(ann)
    assert len(asked) == 20
    assert [b for _a, b in asked].count("storm-rewrite-11") == 2 * len(links)


def test_a_wrong_split_changes_nothing(segment, lead):
    assert "Only add empty lines" in lead.submit(
        "recut", segment.pk, action="split", marked="Other.\n\nWords."
    )
    assert "at least 2 parts" in lead.submit("recut", segment.pk, action="split", marked=TEXT)
    assert lead.call("api-recut", segment.pk, action="split", at=[999]).status_code == 400
    assert ("a:2", TEXT) in current(segment)


@settings(max_examples=100)
@given(st.lists(st.text("a雨😀 \n", min_size=1).map(lambda text: " ".join(text.split()) or "a"), min_size=1))
def test_empty_lines_give_back_the_parts(parts):
    text = " ".join(parts)
    cuts = cuts_marked_in(Segment(text=text), "\n\n".join(parts) + "\n\n")
    assert [text[start:end].strip() for start, end in zip([0, *cuts], [*cuts, None], strict=True)] == parts
