import json
import re

import pytest

from jobs.models import Job, State
from summarizer.models import StoredSummary
from tests.summarizer.asking import ask, latest, latest_job, read, upload_stories
from tests.summarizer.methods.stories import CHESS, COMET, FLOOD
from tests.support.judged import annotator_of, give, pair_of
from tests.support.replay import replayed

FLOODED, BURST = "The river Arle flooded", "Heavy rain made"
REPORTS = {"a.txt": FLOOD[0], "b.txt": FLOOD[1].replace("400", "450"), "c.txt": FLOOD[2]}


@pytest.fixture
@replayed
def stored(project, lead):
    project.unit = "sentence"
    project.save()
    lead.upload(REPORTS)
    ask(lead, length=40)
    return latest()


def sentences(reply):
    return [each for section in reply["sections"] for each in section["sentences"]]


def told(person, stored):
    return sentences(person.get("api-summary", stored.pk).json())


def said(person, stored):
    return " ".join(each["text"] for each in told(person, stored))


def segment(project, words):
    return project.segments.current().get(text__contains=words)


def edit(lead, stored, action, words, replaces=None):
    own, old = (each and segment(lead.project, each) for each in (words, replaces))
    swap = {"replaces_document": old.document_id, "replaces_start": old.start} if old else {}
    return lead.call(
        "api-summary-edit", stored.pk, action=action, document=own.document_id, start=own.start, **swap
    )


def settle(people, one, other, label):
    pair = pair_of(*(segment(people[0].project, each) for each in (one, other)))
    for person in people:
        give(person, pair, label)


def test_support_names_the_documents_and_the_figure_that_differs(stored, lead):
    (rescue,) = (each for each in told(lead, stored) if "residents" in each["text"])
    (other,) = rescue["support"]
    assert (rescue["automatic_documents"], rescue["verified_documents"], other["verified"]) == (1, 0, False)
    assert other["differences"] == [["400", "450"]]
    assert "<bdi>400</bdi> here, but <strong><bdi>450</bdi></strong> in <bdi>b</bdi>" in read(lead, stored)
    text = lead.get("summary-download", stored.pk, "txt").text
    assert (
        "Reported by 2 of 3 documents. Automatic: 1 (b).\n    Differs: 400 here, 450 in b (automatic)."
        in text
    )


def test_a_judge_gets_counts_until_they_heed_the_warning(stored, ann):
    files = [ann.get("summary-download", stored.pk, each).text for each in ("txt", "md", "json")]
    assert not any(
        re.search(f'450 |"450"|{BURST}', each)
        for each in [*files, said(ann, stored), ann.get("api-summary", stored.pk).text]
    )
    assert "1 other automatic" in read(ann, stored) and "450 residents" not in read(ann, stored)
    assert ann.call("api-summary-links", stored.pk).json()["error"]["code"] == "predictions_unopened"
    assert not annotator_of(ann).opened_predictions.exists()
    assert "450 residents" in ann.submit("summary-links", stored.pk)
    assert annotator_of(ann).opened_predictions.count() == 1


def test_settled_pairs_overrule_the_aligner_for_those_who_know_them(stored, lead, ann, ben, cat):
    ask(lead, length=100)
    stored = latest()
    before, unknowing = said(lead, stored), cat.get("api-summary", stored.pk).json()
    assert ("400" in before) != ("450" in before) and "Farmers" in before and "mayor" in before
    settle([ann, ben], "400", "450", "not")
    settle([ann, ben], "Farmers", "mayor", "similar")
    after = said(lead, stored)
    assert "400" in after and "450" in after and ("Farmers" in after) != ("mayor" in after)
    assert [
        each["verified_documents"] for each in told(lead, stored) if re.search("Farmers|mayor", each["text"])
    ] == [1]
    assert "Verified: 1 (" in lead.get("summary-download", stored.pk, "md").text
    assert cat.get("api-summary", stored.pk).json() == unknowing
    assert annotator_of(cat).results_seen_at is None
    cat.agreement()
    assert said(cat, stored) == after


def test_a_struck_fact_goes_in_every_wording_and_an_undo_brings_it_back(stored, lead, ann):
    before = said(lead, stored)
    reply = edit(lead, stored, "strike", FLOODED).json()
    after = said(ann, stored)
    assert FLOODED in before and FLOODED not in after and BURST not in after
    assert {each["text"] for each in sentences(reply)} - set(re.split(r"(?<=\.) ", before))
    assert reply["length"] == len(after.split()) <= 40
    assert "A lead has struck 1 sentence." in ann.get("summary-download", stored.pk, "txt").text
    assert (len(reply["edits"]), ann.get("api-summary", stored.pk).json()["edits"]) == (1, [])
    edit(lead, stored, "undo", FLOODED)
    assert said(lead, stored) == before


def test_a_swapped_wording_takes_the_others_place_and_edits_outlast_a_new_run(stored, lead):
    edit(lead, stored, "swap", BURST, FLOODED)
    edit(lead, stored, "pin", "Farmers")
    lead.upload({"late.txt": "The river Arle in Marbeck is calm again after the heavy rain."})
    ask(lead, method="igr-mmr")
    assert edit(lead, latest(), "strike", BURST).json()["error"]["code"] == "not_editable"
    ask(lead, length=60)
    for each in (stored, latest()):
        assert said(lead, each).startswith(BURST) and FLOODED not in said(lead, each)
        assert sorted(filter(None, (one["edit"] for one in told(lead, each)))) == ["pinned", "swapped"]
        text = lead.get("summary-download", each.pk, "txt").text
        assert "Pinned by a lead." in text and "Swapped in by a lead." in text
    ask(lead, length=12)
    assert "It does not fit into this length." in read(lead, latest())
    ask(lead, source="search", query="river")
    assert latest().edits == []


@pytest.mark.parametrize("source", ["search", "documents", "every-topic"])
def test_edits_are_inherited_whatever_the_subject(stored, project, lead, source):
    asked = {
        "source": source,
        "query": "river",
        "documents": list(project.documents.values_list("pk", flat=True)),
    }
    ask(lead, **asked)
    edit(lead, latest(), "strike", FLOODED)
    ask(lead, **asked)
    assert FLOODED not in said(lead, latest())


def test_bad_edits_are_refused_and_change_nothing(stored, project, lead, ann):
    for words in (FLOODED, "400", "stone bridge is"):
        assert edit(lead, stored, "pin", words).status_code == 200
    kept = StoredSummary.objects.values().get()
    assert edit(lead, stored, "pin", "Marbeck began").json()["error"]["code"] == "over_budget"
    assert edit(ann, stored, "strike", FLOODED).status_code == 403
    document = project.documents.first().pk
    for body in (
        {"start": 3},
        {"document": document + 99},
        {"action": "swap"},
        {"replaces_document": document + 1},
    ):
        request = {"action": "strike", "document": document, "start": 0} | body
        assert lead.call("api-summary-edit", stored.pk, **request).status_code == 400
    assert StoredSummary.objects.values().get() == kept


def test_a_deleted_or_restricted_document_leaves_support_and_edits(stored, project, lead):
    edit(lead, stored, "swap", BURST, FLOODED)
    edit(lead, stored, "pin", "Engineers")
    project.documents.filter(name="a").update(restricted=True)
    assert FLOODED not in lead.get("summary-download", stored.pk, "json").text
    lead.submit("delete-document", project.documents.get(name="a").pk, judgments=0)
    assert not re.search(
        "flooded|higher ground", json.dumps(StoredSummary.objects.values("content", "shortlist").get())
    )
    assert [each["kind"] for each in lead.get("api-summary", stored.pk).json()["edits"]] == ["pinned"] * 2
    lead.submit("delete-document", project.documents.get(name="c").pk, judgments=0)
    assert "Engineers" not in read(lead, stored) and BURST in said(lead, stored)


def test_a_summary_without_a_shortlist_is_read_as_it_was_stored(stored, lead):
    before = said(lead, stored)
    content = stored.content
    for sentence in sentences(content):
        for name in ("edit", "support", "verified_documents", "automatic_documents"):
            del sentence[name]
    StoredSummary.objects.update(content=content, shortlist=None, chosen_at=None)
    assert (said(lead, stored), "Strike" in read(lead, stored)) == (before, False)
    assert "Reported" not in lead.get("summary-download", stored.pk, "txt").text
    ask(lead, length=20)
    assert StoredSummary.objects.briefings().get() == stored


def test_a_jobs_summaries_become_briefings_together_and_a_stopped_one_is_partial(project, lead):
    upload_stories(lead)
    ask(lead, source="every-topic", length=15)
    assert "3 of these topics have other summaries" in ask(lead, source="every-topic")
    job = latest_job()
    assert lead.call("api-summary-job-choose", job.pk).json() == {"briefings": 3}
    assert {each.summary_job for each in StoredSummary.objects.briefings()} == {job}
    assert "partial" not in lead.get("summary-job-download", job.pk, "json").text
    job.summaries.filter(title="chess").delete()
    Job.objects.filter(pk=job.job_id).update(state=State.CANCELLED)
    for extension in ("txt", "md", "json"):
        file = lead.get("summary-job-download", job.pk, extension)
        assert "partial: its job has not finished (cancelled). Topics in it: 2 of 3." in file.text
        assert "partial" in file["Content-Disposition"]
    assert StoredSummary.objects.briefings().count() == 3


def test_aligned_paragraphs_support_only_the_fact_that_they_share(project, lead, ann, ben):
    fire, owner = (
        "A fire in a Marbeck warehouse killed 12 workers.",
        "The owner was arrested for insurance fraud.",
    )
    lead.upload(
        {
            "a.txt": f"{fire} {owner}",
            "b.txt": "Eleven workers died in a warehouse fire in Marbeck. Trains to the coast were delayed.",
        }
    )
    ask(lead)
    settle([ann, ben], "owner", "Trains", "similar")
    supported = {each["text"]: each["support"] for each in told(lead, latest()) if each["verified_documents"]}
    ((text, (other,)),) = supported.items()
    assert "warehouse" in text and "warehouse" in other["text"] and "." not in other["text"][:-1]
    assert sorted(*other["differences"]) == ["12", "Eleven"]
    assert "Not counted" in read(lead, latest())


def test_an_edit_from_a_stale_page_is_refused(stored, project, lead):
    seen, own = lead.get("api-summary", stored.pk).json()["version"], segment(project, FLOODED)
    request = {"document": own.document_id, "start": own.start, "seen": seen}
    assert lead.call("api-summary-edit", stored.pk, action="strike", **request).status_code == 200
    assert "edited meanwhile" in lead.submit("summary-edit", stored.pk, action="pin", **request)
    assert FLOODED not in said(lead, stored)


def test_a_struck_fact_stays_out_when_its_document_is_deleted(stored, project, lead):
    edit(lead, stored, "strike", "400")
    lead.submit("delete-document", project.documents.get(name="a").pk, judgments=0)
    ask(lead, length=100)
    assert "residents" not in said(lead, stored) + said(lead, latest())


def test_boilerplate_is_known_from_a_topic_no_larger_than_this_one(project, lead):
    footer = "Subscribe to our newsletter for the latest stories every morning."
    lead.upload(
        {
            f"{name}/{name}-{n}.txt": f"{own[n]} {footer}"
            for name, own in (("flood", FLOOD), ("chess", CHESS))
            for n in (0, 1)
        }
    )
    ask(lead, topic=project.topics.get(name="flood").pk)
    assert footer not in said(lead, latest()) and "Left out as junk: 2" in read(lead, latest())


def test_a_copy_in_the_same_topic_makes_no_boilerplate(project, lead):
    lead.upload(
        {"a.txt": FLOOD[0], "copy.txt": f"{FLOOD[0]} More follows.", "c.txt": COMET[0], "d.txt": CHESS[0]}
    )
    ask(
        lead,
        source="documents",
        documents=list(project.documents.exclude(name="copy").values_list("pk", flat=True)),
    )
    assert latest().summary.left_out == [] and FLOODED in said(lead, latest())
