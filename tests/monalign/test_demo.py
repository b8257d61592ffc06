import re
from collections import Counter

import pytest
from django.urls import reverse

from accounts.models import User
from annotation.models import Answer, Vote
from corpora.models import Project
from jobs.control import enqueue
from jobs.models import Job, State
from monalign import read_documents
from monalign.demo import prepare_demo, rewrites, sea_wall
from monalign.demo.accounts import prepare_accounts
from tests.support.people import rows_of, unzipped
from tests.support.sample import SAMPLE
from workspace.deletion import delete_project, loss_of


@pytest.fixture
def demo(db, settings, tmp_path):
    settings.DEMO, settings.DATA_DIR = True, tmp_path


@pytest.fixture
def earlier_demo(demo):
    prepare_accounts(shared=False)
    sea_wall.build()


def table(name):
    return rows_of((SAMPLE / f"rewrites-{name}.tsv").read_bytes())


def names():
    return list(Project.objects.order_by("pk").values_list("name", flat=True))


def test_a_shared_demo_gets_a_generated_password_and_real_data_gets_no_demo(db, settings):
    with pytest.raises(RuntimeError):
        prepare_demo(shared=False)
    settings.DEMO = True
    for shared in (False, True, False):
        password = prepare_accounts(shared=shared)
        assert (password == "demo") != shared
        assert [user.check_password(password) for user in User.objects.all()] == [True] * 4


def test_the_labels_fit_the_rewrites_whichever_groups_a_review_draws():
    text = {each["id"]: each["text"] for each in read_documents(SAMPLE / "rewrites", unit="sentence")}
    links = {(row["a"], row["b"]) for row in table("gold")}
    rewritten = {a for a, b in links if text[a] != text[b]}
    assert {row["original"] for row in table("ratings")} == rewritten
    assert {row["original"] for row in table("edits")} - {""} == rewritten
    for row in table("edits"):
        ends = [(row["original"], row["old"]), (row["simple"], row["new"])]
        assert all(re.search(rf"\b{re.escape(words)}\b", text[name]) for name, words in ends if name), row
        sides = {"deletion": [True, False], "addition": [False, True]}.get(row["operation"], [True, True])
        assert [bool(name) for name, _ in ends] == sides, row
        assert not all(sides) or (row["original"], row["simple"]) in links, row


@pytest.mark.system
def test_the_first_start_leaves_one_project_to_judge_and_one_with_all_its_results(demo, client):
    prepare_demo(shared=False)
    first, second = Project.objects.order_by("pk")
    assert (first.name, first.goal, first.pairs.count()) == (sea_wall.NAME, "verified", 150)
    assert not Vote.objects.filter(pair__project=first).exists()
    assert not Job.objects.exclude(state=State.DONE).exists()
    assert not any(model.objects.exclude(duration_ms=None).exists() for model in (Vote, Answer))

    def get(name, *arguments, **query):
        response = client.get(reverse(name, args=[second.pk, *arguments]), query)
        assert response.status_code == 200
        return response

    client.force_login(User.objects.get(username="lead"))
    links = {(row["a"], row["b"]) for row in table("gold")}
    settled = second.pairs.values_list("a__name", "b__name", "outcome")
    assert all(outcome == ("similar" if (a, b) in links else "not") for a, b, outcome in settled)

    votes = Vote.objects.order_by("pair").values_list("label", flat=True)
    one, other = (list(votes.filter(author__name=name)) for name in ("annotator1", "annotator2"))
    observed = sum(a == b for a, b in zip(one, other, strict=True)) / len(one)
    chance = sum(count * other.count(label) for label, count in Counter(one).items()) / len(one) ** 2
    kappa = (observed - chance) / (1 - chance)
    assert 0.5 < kappa < 1
    assert f"{kappa:.3f}" in get("agreement").text

    sampled = second.precision_checks.get().drawn.filter(is_link=True)
    right = sum(ends in links for ends in sampled.values_list("pair__a__name", "pair__b__name"))
    assert f"judged blind, {right} were right" in get("precision").text
    assert "Their F1 is estimated at" in get("recall").text
    assert "has not learnt" not in get("automatic").text
    course = get("project").context["course"]
    assert [stage.page for stage in course if not stage.is_done] == ["review", "export"]

    found = get("api-review-figures").json()
    operations, *ratings = found["questions"]
    assert (found["groups"] >= 15, found["disputed"]) == (True, 2)
    assert 0 < operations["labels"]["kappa"] < 1
    assert 0 < operations["edits"]["boundaries"]["exact"] < 1
    assert [each["mean"] > 3 for each in ratings] == [True] * 3

    datasheet = unzipped(b"".join(get("download", "archive").streaming_content))["DATASHEET.md"].decode()
    assert "scripted from a model" in datasheet.splitlines()[0]

    client.force_login(User.objects.get(username="annotator1"))
    queue = client.post(reverse("api-review-queue", args=[second.pk]), {}, content_type="application/json")
    assert len(queue.json()["held"]) >= 3


@pytest.mark.system
def test_an_earlier_demo_gains_the_second_project_once(earlier_demo):
    waiting = enqueue("goal", title="A visitor's", project_id=Project.objects.get().pk)
    User.objects.filter(username="annotator2").update(is_active=False)
    prepare_demo(shared=False)
    assert names() == [sea_wall.NAME]
    User.objects.update(is_active=True)
    prepare_demo(shared=False)
    assert names() == [sea_wall.NAME, rewrites.NAME]
    assert Job.objects.get(state=State.QUEUED) == waiting
    second = Project.objects.get(name=rewrites.NAME)
    delete_project(project=second, judgments=loss_of(second.documents.all()).judgments)
    prepare_demo(shared=False)
    assert names() == [sea_wall.NAME]


@pytest.mark.system
def test_an_interrupted_first_start_leaves_nothing(demo, monkeypatch, tmp_path):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(rewrites, "review_groups", interrupt)
    with pytest.raises(KeyboardInterrupt):
        prepare_demo(shared=False)
    assert not any(model.objects.exists() for model in (User, Project, Job))
    assert not list(tmp_path.iterdir())
