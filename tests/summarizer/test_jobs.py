import pytest

from corpora.archiving import set_archived
from corpora.readers import ReadOptions, read_paths
from jobs.models import Job
from jobs.running import run_next_job, run_ready_jobs
from summarizer import running
from summarizer.methods import Settings
from summarizer.methods.pipeline import summarize_topics
from summarizer.models import StoredSummary, SummaryJob
from tests.summarizer.asking import FORM, ask, latest, latest_job, read, texts, upload_stories
from tests.summarizer.methods.stories import CHESS, COMET, FLOOD
from tests.support.people import Person
from tests.support.sample import SAMPLE, reports


@pytest.mark.parametrize("method", ["coverage", "igr-mmr", "lead"])
def test_a_topic_gets_the_summary_that_the_command_gives(project, lead, method):
    lead.upload(reports())
    ask(lead, method=method, length=80, alpha=0.7)
    documents = read_paths([SAMPLE / "reports"], ReadOptions()).documents
    [expected] = summarize_topics(documents, Settings(method=method, length=80, alpha=0.7))
    assert latest().summary == expected.summary
    assert latest_job().job.lane == ""


def test_chosen_documents_are_the_only_ones_quoted(project, lead):
    upload_stories(lead)
    ids = list(project.documents.filter(name__regex="comet-0|chess-1").values_list("pk", flat=True))
    ask(lead, source="documents", documents=ids, length=100, unit="share")
    assert sorted(latest().document_ids) == sorted(ids)
    assert len(latest().summary.sections) == 2
    assert latest().summary.budget == len(f"{COMET[0]} {CHESS[1]}".split())
    assert latest().topic is None


def test_the_hits_of_a_search_are_set_against_the_rest(project, lead, monkeypatch):
    upload_stories(lead)
    backgrounds, real = [], running.summarize
    monkeypatch.setattr(running, "summarize", lambda *given: backgrounds.append(given[2]) or real(*given))
    ask(lead, source="search", query="Grandmasters")
    assert latest().document_count == 2
    assert backgrounds[0].documents == 4
    assert "grandmast" not in backgrounds[0].occurrences


def test_one_topics_failure_loses_no_other(project, lead, monkeypatch):
    upload_stories(lead)
    lead.upload({"empty.txt": "It is what it is."}, topic="empty")
    real = running.summarize
    monkeypatch.setattr(running, "summarize", lambda own, *rest: 1 / 0 if len(own) == 2 else real(own, *rest))
    page = ask(lead, source="every-topic")
    assert latest_job().state == "done"
    assert sorted(StoredSummary.objects.written().values_list("title", flat=True)) == ["comet", "flood"]
    assert "2 topics have no summary" in page
    assert "only stop words" in page
    assert "ZeroDivisionError" in page


def test_every_topic_fails_where_none_has_a_summary(project, lead):
    upload_stories(lead)
    assert "No topic has a summary. No sentence fits" in ask(lead, source="every-topic", length=2)


def test_topics_spread_over_workers_give_the_same_summaries(project, lead, settings, monkeypatch):
    upload_stories(lead)
    ask(lead, source="every-topic", length=30)
    alone = latest_job()
    settings.JOB_SENDER = "builtins.id"
    monkeypatch.setattr(running, "MIN_TOPICS_IN_A_PART", 1)
    ask(lead, source="every-topic", length=30)
    spread = latest_job()
    assert (spread.state, spread.job.parts.count()) == ("done", 3)
    contents = [dict(each.summaries.values_list("title", "content")) for each in (alone, spread)]
    assert contents[0] == contents[1]


def test_a_cancelled_job_keeps_its_finished_topics_and_a_retry_adds_the_rest(project, lead, monkeypatch):
    upload_stories(lead)
    real = running.summarize

    def cancelled_in_the_second(*given):
        if StoredSummary.objects.count() == 1:
            lead.call("api-summary-job-cancel", latest_job().pk)
        return real(*given)

    with monkeypatch.context() as patch:
        patch.setattr(running, "summarize", cancelled_in_the_second)
        assert "Cancelled" in ask(lead, source="every-topic")
    first = StoredSummary.objects.get()
    lead.submit("retry-job", latest_job().job_id)
    assert (latest_job().state, StoredSummary.objects.count()) == ("done", 3)
    assert StoredSummary.objects.earliest("pk") == first


def test_a_waiting_summary_does_not_hold_up_the_projects_other_jobs(project, lead):
    upload_stories(lead)
    lead.client.post(lead.url("summary-new"), FORM | {"source": "every-topic"})
    Job.objects.filter(kind="summarize").update(state="running")
    lead.client.post(lead.url("candidates"), {"method": "svsm", "scope": "cross-document", "min_words": 0})
    assert run_next_job()
    assert Job.objects.get(kind="rank").state == "done"


@pytest.mark.parametrize(
    ("language", "documents", "fields", "expected"),
    [
        ("en", [FLOOD[0]], {}, "A summary of 1 document"),
        ("en", FLOOD, {}, "undated"),
        ("en", ["It is what it is."], {}, "the text has only stop words"),
        ("en", FLOOD, {"length": 2}, "the shortest usable sentence needs"),
        (
            "zh",
            ["今天下雨。比赛取消了。", "因为下雨，比赛取消了。"],
            {"length": 12, "unit": "characters"},
            "比赛取消了。",
        ),
        ("ja", ["台風が九州に上陸した。新幹線は運転を見合わせた。"], {}, "台風が九州に上陸した。"),
        ("en", ["The <script>alert(1)</script> tag broke the river gauge."], {}, "The &lt;script&gt;alert"),
        ("en", FLOOD, {"source": "search", "query": "zebra"}, "No document has all the words of “zebra”"),
        ("en", FLOOD, {"source": "search", "query": "?!"}, "Type at least one word"),
        ("en", FLOOD, {"source": "documents"}, "Choose at least one document"),
        ("en", FLOOD, {"source": "documents", "documents": [10**12]}, "no document with the id"),
        ("en", FLOOD, {"length": 150, "unit": "share"}, "at most 100 per cent"),
        ("en", FLOOD, {"length": 2.5}, "must be a whole number"),
        ("en", FLOOD, {"alpha": 7}, "Alpha must be a number from 0.5 to 1"),
        ("en", [], {}, "no documents to summarise yet"),
    ],
)
def test_odd_requests_give_a_summary_or_name_the_cause(project, lead, language, documents, fields, expected):
    project.language = language
    project.save()
    if documents:
        lead.upload({f"{number}.txt": text for number, text in enumerate(documents)})
    page = ask(lead, **fields)
    assert expected in page
    assert "<script>alert" not in page


def test_identical_documents_repeat_no_sentence(project, lead):
    lead.upload({"a.txt": FLOOD[0], "b.txt": FLOOD[0]})
    assert "A summary of 2 documents" in ask(lead)
    assert len(texts(latest())) == len(set(texts(latest()))) == 3


def test_the_form_starts_from_an_earlier_jobs_settings(project, lead):
    upload_stories(lead)
    chosen = project.documents.first().pk
    ask(lead, source="documents", documents=[chosen], length=57, unit="share", method="igr-mmr", lambda_=0.4)
    page = lead.page("summary-new", like=latest_job().pk)
    for shown in (
        'value="57"',
        '"share" selected',
        '"igr-mmr" selected',
        'value="0.4"',
        f'"{chosen}" checked',
    ):
        assert shown in page


def test_the_django_admin_starts_no_summary_in_an_archived_project(project, lead):
    upload_stories(lead)
    set_archived(project=project, archived=True)
    form = FORM | {"project": project.pk, "topic_name": "chess"}
    reply = Person("root", project, admin=True).client.post("/admin/summarizer/summaryjob/add/", form)
    assert not SummaryJob.objects.exists()
    assert "is archived" in reply.text


def test_no_admin_retries_or_deletes_a_job_of_an_archived_project(project, lead):
    upload_stories(lead)
    admin, base = Person("root", project, admin=True), "/admin/summarizer/summaryjob/"
    admin.client.post(f"{base}add/", FORM | {"project": project.pk, "topic_name": "chess"})
    summary_job = SummaryJob.objects.get()
    chosen, retry = {"_selected_action": summary_job.pk}, f"/jobs/{summary_job.job_id}/retry/"
    admin.client.post(base, chosen | {"action": "cancel"})
    set_archived(project=project, archived=True)

    assert "is archived" in admin.client.post(base, chosen | {"action": "retry"}, follow=True).text
    assert "is archived" in admin.client.post(retry, follow=True).text
    assert admin.client.post(f"/api/v1{retry}").json()["error"]["code"] == "archived"
    admin.client.post(base, chosen | {"action": "delete_selected", "post": "yes"})
    assert admin.client.post(f"{base}{summary_job.pk}/delete/", {"post": "yes"}).status_code == 403
    assert SummaryJob.objects.get().job.state == "cancelled"

    set_archived(project=project, archived=False)
    assert admin.client.post(f"/api/v1{retry}").json()["state"] == "queued"


def test_an_admin_starts_and_steers_jobs_in_the_django_admin(project, lead):
    upload_stories(lead)
    admin, base = Person("root", project, admin=True), "/admin/summarizer/summaryjob/"
    form = FORM | {"project": project.pk}
    assert "no topic named “x”" in admin.client.post(f"{base}add/", form | {"topic_name": "x"}).text
    assert "several topics" in admin.client.post(f"{base}add/", form).text
    names = "\r\n".join(project.documents.filter(topic__name="chess").values_list("name", flat=True))
    chosen = form | {"source": "documents", "document_names": names}
    assert "Queued" in admin.client.post(f"{base}add/", chosen, follow=True).text
    job = SummaryJob.objects.get()
    for action, state in (("cancel", "cancelled"), ("retry", "queued")):
        admin.client.post(base, {"action": action, "_selected_action": job.pk})
        assert latest_job().state == state
    run_ready_jobs()
    assert "Ilka Varga" in read(admin, latest())
    assert job.get_absolute_url() in admin.client.get(f"{base}{job.pk}/change/").text
    admin.client.post(f"{base}{job.pk}/delete/", {"post": "yes"})
    assert not StoredSummary.objects.exists()
    lead.user.is_staff = True
    lead.user.save()
    assert [lead.client.get(base + page).status_code for page in ("", "add/")] == [403, 403]
