from django.urls import reverse

from annotation.models import Vote
from corpora.models import Project
from jobs.control import enqueue


def change(person, **body):
    return person.client.patch(person.url("api-project"), body, content_type="application/json")


def test_an_archived_project_is_read_only_and_out_of_the_way_until_restored(queued, lead, ann, ben):
    (pair,) = ann.judge(["similar"])
    ben.judge(["not"])
    outlook = ("Estimated end", "Who is waiting on whom")
    assert all(heading in lead.page("project") for heading in outlook)
    assert "Archived on" in lead.submit("archive-project", archived="yes")
    assert not any(heading in lead.page("project") for heading in outlook)
    listed = ann.client.get(reverse("projects")).text
    assert "Storm" not in listed and "1 archived project" in listed
    assert "Storm" in ann.client.get(reverse("projects"), {"archived": ""}).text

    assert "Nothing was changed" in lead.select(count=5)
    refused = [lead.decide(pair, "not"), lead.call("api-votes-needed", votes=1), change(lead, name="New")]
    assert [response.json()["error"]["code"] for response in refused] == ["archived"] * 3
    assert (ann.batch(), ann.reserve()["empty"]["code"], queued.pairs.count()) == ([], "archived", 30)
    assert lead.agreement()["items"] == 1 and "DATASHEET.md" in lead.archive()

    assert change(lead, archived=False, name=" Flood ").json()["name"] == "Flood"
    assert len(ann.batch()) == 29 and lead.decide(pair, "not").status_code == 201


def test_votes_that_were_on_their_way_are_not_lost(queued, lead, ann):
    old, reserved = ann.batch(2)
    ann.vote(old, "similar")
    never_held = queued.pairs.filter(begun=False).first().pk
    change(lead, archived=True)
    replies = [ann.vote(reserved, label) for label in ("similar", None, "not")]
    assert [reply["surplus"] for reply in replies] == [False] * 3
    assert [ann.vote(pk, "not")["surplus"] for pk in (old, never_held)] == [True, True]
    counted = dict(Vote.objects.filter(assignment__isnull=False).values_list("pair", "label"))
    assert (counted, Vote.objects.count()) == ({old: "similar", reserved: "not"}, 6)


def test_archiving_waits_for_jobs_and_is_for_leads(project, lead, ann):
    assert change(ann, archived=True).status_code == 403
    assert change(lead, name="").status_code == 400
    enqueue("rank", title="Rank", subject=project.job_subject)
    assert change(lead, archived=True, name="New").json()["error"]["code"] == "busy"
    assert Project.objects.values_list("name", "archived_at").get() == ("Storm", None)


def test_deleting_by_api_takes_the_number_of_judgments(queued, lead, ann):
    ann.judge(["similar"])
    annotator = queued.annotators.get(user=ann.user).pk
    lead.call("api-topic-plan", give=[{"topic": queued.topics.get().pk, "annotators": [annotator]}])
    assert lead.call("api-set-aside", annotator, votes=1, reason="Trial run").status_code == 201
    assert change(lead, archived=True).json()["archived_at"]
    assert lead.get("api-project-loss").json()["judgments"] == 1
    address = lead.url("api-project")
    assert ann.client.delete(f"{address}?judgments=1").status_code == 403
    answers = [
        lead.client.delete(address + query).status_code for query in ("", "?judgments=0", "?judgments=1")
    ]
    assert answers == [409, 409, 204] and not Project.objects.exists()


def test_what_cannot_change_a_vote_while_archived_never_reads_as_if_it_had(queued, lead, ann):
    (pair,) = ann.judge(["similar"])
    change(lead, archived=True)
    assert ann.send_vote(pair, None).json()["error"]["code"] == "archived"
    assert [ann.vote(pair, "not", **order)["surplus"] for order in ({}, {"sequence": 0})] == [True, True]
    change(lead, archived=False)
    (entry,) = ann.get("api-history").json()["results"]
    assert (entry["label"], entry["state"]) == ("similar", "revisable")
    ann.vote(pair, None, sequence=entry["sequence"] + 1)
    assert not Vote.objects.filter(assignment__isnull=False).exists()
