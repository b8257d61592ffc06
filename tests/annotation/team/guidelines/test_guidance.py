import importlib
import json

from django.apps import apps

from annotation.models import Vote
from tests.support.people import Person, rows_of


def revise(lead, text, based_on=1, **fields):
    return lead.call("api-guidelines", text=text, based_on=based_on, **fields)


def test_a_vote_records_the_version_that_its_author_had(queued, lead, ann, ben):
    pairs = ann.batch(4)
    ann.vote(pairs[0], "not")
    revise(lead, "Dates count.", summary="On dates")
    assert ann.reserve(4)["news"]["guidelines"] == {"version": 2, "read": 1, "summaries": ["On dates"]}
    ann.vote(pairs[1], "not")
    assert "What changed since version 1" in ann.page("guidelines")
    ann.vote(pairs[2], "not")
    ann.vote(pairs[3], "not", guidelines_version=1)
    assert list(Vote.objects.order_by("pk").values_list("guidelines_version", flat=True)) == [1, 1, 2, 1]
    assert "What changed since" not in ann.page("guidelines") + ben.page("guidelines")
    ben.judge(["not"] * 4)
    archive = lead.archive()
    assert json.loads(archive["datasheet.json"])["votes_by_guidelines_version"] == {"1": 3, "2": 5}
    assert [json.loads(line)["summary"] for line in archive["guidelines.jsonl"].splitlines()] == [
        "",
        "On dates",
    ]


def test_one_leads_edit_does_not_silently_replace_anothers(project, lead):
    assert revise(lead, "First.").json() == revise(lead, "First.").json() == {"version": 2}
    assert revise(lead, "Second.").json()["error"]["code"] == "guidelines_changed"
    page = lead.submit("edit-guidelines", text="Second.", based_on=1)
    assert "while you were writing" in page
    assert 'name="based_on" value="2"' in page
    lead.submit("edit-guidelines", text="Second.", based_on=2, preview="")
    assert lead.get("api-guidelines").json()["text"] == "First."
    assert "main pieces" in lead.page("guidelines", version=1)


def test_a_line_on_what_changed_is_saved_even_alone_and_once(project, lead, ann):
    ann.reserve()
    same = {"text": project.guidelines, "based_on": 1}
    assert "You changed nothing" in lead.submit("edit-guidelines", **same)
    for _ in range(2):
        assert "saved as version 2" in lead.submit("edit-guidelines", **same, summary="Mind the dates")
    assert ann.reserve()["news"]["guidelines"] == {"version": 2, "read": 1, "summaries": ["Mind the dates"]}


def test_the_migration_keeps_existing_text_as_version_one(project):
    project.guideline_versions.all().delete()
    migration = importlib.import_module("corpora.migrations.0005_first_guideline_versions")
    migration.keep_as_first_versions(apps, None)
    assert list(project.guideline_versions.values_list("number", "text")) == [(1, project.guidelines)]


def test_an_example_makes_final_that_pair_alone_and_only_once_seen(queued, lead, ann, ben, cat):
    pinned, other, disputed, waiting = ann.judge(["similar"] * 4)
    ben.judge(["similar", "similar", "not"])
    refusals = [lead.call("api-examples", pair=pair).json()["error"]["code"] for pair in (disputed, waiting)]
    assert refusals == ["not_settled", "not_complete"]
    lead.call("api-examples", pair=pinned, explanation="okapi")
    assert "okapi" not in ann.page("judge") + ann.call("api-queue", count=1).text
    assert all("okapi" in person.page("guidelines-panel") for person in (ben, cat))
    assert ben.send_vote(pinned, "not").status_code == 409
    ben.vote(other, "not")
    ann.vote(pinned, None)
    assert "okapi" not in Person("dan", queued, "annotator").page("guidelines")
    queued.pairs.get(pk=pinned).assignments.reserved().update(expires_at="2000-01-01T00:00Z")
    assert pinned not in cat.batch()


def test_an_unpinned_example_stays_in_its_versions(queued, lead, ann, ben):
    (pair,) = ann.judge(["not"])
    ben.judge(["not"])
    example = lead.call("api-examples", pair=pair).json()["id"]
    lead.submit("unpin-example", example)
    assert [len(ann.get("api-examples", version=n).json()["results"]) for n in (1, 2, 3)] == [0, 1, 0]


def test_labels_and_tags_are_renamed_and_their_codes_stay(queued, lead, ann, ben):
    tags = [{"name": "Verbatim", "key": "V"}, {"name": "Re written", "key": "r"}]
    lead.call("api-labels", labels={"similar": "Reused"}, tags=tags)
    (pair,) = ann.batch(1)
    assert ann.send_vote(pair, "not", tags=["verbatim"]).status_code == 400
    assert ann.send_vote(pair, "similar", tags=["okapi"]).status_code == 400
    ann.vote(pair, "similar", tags=["verbatim"])
    lead.call("api-labels", tags=[{"code": "verbatim", "name": "Word for word", "key": "w"}])
    ben.vote(pair, "similar", tags=["re-written"])
    screen = ann.page("judge")
    assert ("Reused" in screen, "Word for word" in screen, "Re written" in screen) == (True, True, False)
    (row,) = rows_of(lead.download("tsv"))
    assert (row["label"], row["tags"]) == ("similar", "re-written verbatim")
    assert (row["agreed_tags"], json.loads(row["tags_by_annotator"])) == (
        "",
        {"ann": ["verbatim"], "ben": ["re-written"]},
    )
    archive = lead.archive()
    assert [vote["tags"] for vote in rows_of(archive["votes.tsv"])] == ["verbatim", "re-written"]
    sheet = json.loads(archive["datasheet.json"])
    assert (sheet["label_names"]["similar"], sheet["tags"]["verbatim"]) == (
        "Reused",
        "Word for word",
    )


def test_names_and_keys_that_would_clash_are_refused_whole(project, lead):
    before = lead.get("api-labels").json()
    for wrong in (
        {"labels": {"similar": "not SIMILAR"}},
        {"labels": {"partial": "Half"}},
        {"labels": {"not": "No"}, "tags": [{"name": "Same", "key": "s"}]},
        {"tags": [{"name": "One", "key": "v"}, {"name": "Two", "key": "V"}]},
        {"tags": [{"code": "unknown", "name": "One", "key": "v"}]},
    ):
        assert lead.call("api-labels", **wrong).status_code == 400
    assert lead.get("api-labels").json() == before
