import html
import json
import re

from annotation.models import Pair
from summarizer.models import StoredSummary, SummaryJob
from tests.summarizer.asking import ask, latest, latest_job, read, texts, upload_stories
from tests.summarizer.methods.stories import COMET, FLOOD
from tests.support.people import Person


def test_each_sentence_opens_in_its_document_with_itself_marked(project, lead, ann):
    lead.upload({f"{number}.txt": f"🌊 Marbeck news\n\n{text}" for number, text in enumerate(FLOOD)})
    ask(lead)
    links = re.findall(r'href="([^"]+)#sentence"', read(ann, latest()))
    marked = [re.findall(r"<mark[^>]*>(.*?)</mark>", ann.client.get(link).text) for link in links]
    assert len(links) > 3
    assert [html.unescape(only) for (only,) in marked] == texts(latest())


def test_the_tree_draws_every_document_and_fills_those_quoted(project, lead):
    upload_stories(lead)
    page = ask(
        lead, source="documents", documents=list(project.documents.values_list("pk", flat=True)), length=45
    )
    svg = re.search(r'<svg role="img".*</svg>', page)[0]
    assert all(document.name in svg for document in project.documents.all())
    assert svg.count('class="quoted"') == len({each.document for each in latest().summary.sentences}) < 6
    assert page.count("A subtopic of") == 3
    assert page.count("<meter") == len(latest().summary.words) > 0


def two_reports_with_one_pair(lead):
    lead.upload({"a.txt": FLOOD[0], "b.txt": FLOOD[1], "c.txt": COMET[0]})
    lead.rank()
    lead.select(count=1)
    ask(lead, source="search", query="river")
    return Pair.objects.get().pk


def test_only_settled_alignments_say_the_same(project, lead, ann, ben):
    pair = two_reports_with_one_pair(lead)
    ann.judge(["similar"])
    assert "other verified" not in read(lead, latest())
    ben.judge(["not"])
    assert "other verified" not in read(lead, latest())
    lead.decide(pair, "similar")
    assert read(lead, latest()).count("2 of 2 documents · 1 other verified") == 2
    for sentence in lead.get("api-summary", latest().pk).json()["sections"][0]["sentences"]:
        [other] = sentence["aligned_with"]
        assert {other["document"], sentence["document"]} == {"a", "b"}


def test_reading_a_briefing_reveals_no_vote_and_makes_none_final(project, lead, ann, ben):
    pair = two_reports_with_one_pair(lead)
    for person in (ann, ben):
        person.judge(["similar"])
    assert "other verified" not in read(ann, latest())
    assert '"label"' not in ann.get("api-summary", latest().pk).text
    ann.vote(pair, "not")
    ann.vote(pair, "similar")
    ann.agreement()
    assert "other verified" in read(ann, latest())


def test_annotators_find_each_topics_briefing(project, lead, ann):
    upload_stories(lead)
    flood, chess = (project.documents.filter(topic__name=name).first() for name in ("flood", "chess"))
    assert "Briefing" not in ann.page("project") + ann.page("judge")
    ask(lead, topic=flood.topic_id)
    older = latest()
    ask(lead, topic=flood.topic_id, length=30)
    newer = latest()
    ask(lead, source="search", query="river")
    assert ann.get("summary-briefing", document=flood.pk).url == older.get_absolute_url()
    listed = (ann.get("api-summaries", **{name: True}).json()["results"] for name in ("briefing", "latest"))
    assert [only["id"] for (only,) in listed] == [older.pk, newer.pk]
    assert "Make this the briefing" in read(lead, newer)
    assert "whole topic" in lead.submit("summary-choose", latest().pk)
    lead.submit("summary-choose", newer.pk)
    overview = ann.page("project")
    assert (newer.get_absolute_url() in overview, older.get_absolute_url() in overview) == (True, False)
    assert ann.url("summary-briefing") in ann.page("judge")
    assert ann.get("summary-briefing", document=flood.pk).url == newer.get_absolute_url()
    assert "This topic has no summary yet" in ann.page("summary-briefing", document=chess.pk)
    lead.upload({"late.txt": "The river Arle is calm again."}, topic="flood")
    assert "has gained 1 document" in read(ann, newer)


def test_downloads_hold_the_sentences(project, lead, ann):
    upload_stories(lead)
    ask(lead, source="every-topic")
    stored = StoredSummary.objects.get(title="chess")
    for extension, start in (("txt", "["), ("md", "## ")):
        reply = ann.get("summary-download", stored.pk, extension)
        assert reply.text.startswith(start)
        assert all(text in reply.text for text in texts(stored))
        assert reply["Content-Disposition"] == f'attachment; filename="summary-chess.{extension}"'
    one = lead.get("summary-download", stored.pk, "json").json()
    assert one == stored.result.to_json()
    assert lead.get("summary-job-download", latest_job().pk, "json").json()[0] == one
    assert "# flood" in ann.get("summary-job-download", latest_job().pk, "md").text
    assert ann.get("summary-download", stored.pk, "exe").status_code == 404


def test_downloads_leave_out_what_is_not_to_be_passed_on(project, lead):
    lead.upload({"town.txt": FLOOD[0], "sky.txt": COMET[0]})
    ask(lead)
    project.documents.filter(name="sky").update(restricted=True)
    assert "Astronomers discovered" in read(lead, latest())
    for extension in ("txt", "md", "json"):
        file = lead.get("summary-download", latest().pk, extension).text
        assert "Astronomers discovered" not in file
        assert "The river Arle flooded" in file
        assert "2 sentences are left out" in file


def test_a_deleted_document_leaves_no_text_behind(project, lead):
    lead.upload({"town.txt": FLOOD[0], "secret.txt": "Zebulon Quark smuggled emeralds across the border."})
    assert "Zebulon Quark smuggled" in ask(lead)
    kept = [text for text in texts(latest()) if "Zebulon" not in text]
    lead.submit("delete-document", project.documents.get(name="secret").pk, judgments=0)
    stored = latest()
    assert texts(stored) == kept != []
    assert stored.summary.length == len(" ".join(kept).split())
    assert not re.search(
        "zebulon|quark|emerald|smuggl|secret", json.dumps([stored.content, stored.shortlist]), re.IGNORECASE
    )
    files = [lead.get("summary-download", stored.pk, each).text for each in ("txt", "md", "json")]
    assert all("1 document has been deleted" in text for text in [read(lead, stored), *files])
    lead.submit("delete-document", project.documents.get().pk, judgments=0)
    assert "Every sentence came from a deleted document" in read(lead, stored)


def test_summaries_go_with_their_job_or_their_project(project, lead):
    upload_stories(lead)
    ask(lead, source="every-topic")
    ask(lead, source="search", query="comet")
    lead.submit("summary-job-delete", latest_job().pk)
    assert StoredSummary.objects.count() == 3
    lead.submit("delete-project", judgments=0)
    assert (StoredSummary.objects.count(), SummaryJob.objects.count()) == (0, 0)


def test_members_read_leads_write_and_outsiders_see_nothing(project, lead, ann):
    lead.upload({"a.txt": FLOOD[0]})
    ask(lead)
    job, stored, outsider = latest_job().pk, latest().pk, Person("out", project)
    reads = [
        ("summaries",), ("summary-briefing",), ("summary", stored), ("summary-download", stored, "txt"),
        ("summary-source", stored, project.documents.get().pk, 0), ("summary-job-download", job, "md"),
        ("api-summaries",), ("api-summary", stored), ("api-summary-download", stored, "md"),
        ("api-summary-jobs",), ("api-summary-job", job), ("api-summary-job-download", job, "json"),
    ]  # fmt: skip
    assert {(ann.get(*each).status_code, outsider.get(*each).status_code) for each in reads} == {(200, 404)}
    writes = [
        ("summary-new",), ("summary-job-delete", job), ("api-summary-jobs",),
        ("api-summary-job-cancel", job), ("api-summary-job-retry", job),
    ]  # fmt: skip
    for person, status in ((ann, 403), (outsider, 404)):
        assert {person.client.post(person.url(*each)).status_code for each in writes} == {status}
        assert person.client.delete(person.url("api-summary-job", job)).status_code == status
    own = type(project).objects.create(name="Other")
    neighbour = Person("neighbour", own, "lead")
    assert {neighbour.get(*each).status_code for each in reads if len(each) > 1} == {404}
