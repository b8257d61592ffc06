"""A lead who judges moves the project, and people act before they say who they are."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.labels import read_summary
from annotation.models import Finish, Pair, Vote
from corpora.models import Document, Member
from tests.support.people import Person
from tests.support.rewrites import STORM_LINKS, Two, upload_rewrites
from tests.support.transfer import bring_in, take


@pytest.fixture
def boss(project):
    """The only admin, who judges."""
    boss = Person("boss", project, "lead", admin=True)
    upload_rewrites(boss)
    return boss


def code_of(response):
    return response.json()["error"]["code"]


def move(lead, *others, judges=True):
    """The old project's documents are renamed, so that `Two` finds the new one's."""
    old = lead.project
    assert "is here" in bring_in(lead, take(lead, confirmed="on"))
    for document in Document.objects.filter(project=old):
        Document.objects.filter(pk=document.pk).update(name=f"old-{document.name}")
    lead.project.members.update(annotates=judges)
    for person in others:
        person.project = lead.project
        Member.objects.create(project=lead.project, user=person.user, role="annotator")


def continue_as(lead, person, **fields):
    return lead.call("api-earlier-annotators", annotator=person.name, member=person.name, **fields)


def test_a_lead_who_judges_takes_the_file_and_gives_up_what_others_have_begun(boss, ann, ben):
    storm, library = Two(), Two("library")
    storm.submit(boss)
    storm.choose(ann, STORM_LINKS)
    library.choose(ann, {(0, 0): "similar"})
    library.propose(ben, 0, 0)
    assert len(boss.batch()) == 1
    assert "links in 1 document pair that" in boss.page("project-file")
    assert code_of(boss.call("api-project-file")) == "not_confirmed"
    take(boss, confirmed="on")

    assert code_of(storm.call(boss, "reopen")) == "finish_is_final"
    assert (
        code_of(library.choose(boss, {})) == code_of(library.call(boss, "finish", revision=0)) == "links_seen"
    )
    assert "so you can't judge them" in boss.page("compare", *library.documents)
    assert boss.get("next-comparison").url == boss.url("comparisons")
    library.propose(ben, 1, 1)
    assert (boss.batch(), len(ben.batch())) == ([], 2)
    # What they had submitted before still counts.
    storm.submit(ann)
    assert Pair.objects.between(*storm.documents).filter(outcome="similar").count() == len(STORM_LINKS)


def test_a_lead_who_acts_first_is_one_person_afterwards(queued, ann):
    both = Person("both", queued, "lead")
    both.judge(["similar"])
    ann.judge(["not"])
    move(both, ann)
    moved = both.project
    assert both.decide(moved.pairs.disputed().get().pk, "similar").status_code == 201
    (later,) = both.judge(["not"])
    assert continue_as(both, ann).status_code == 204
    ann.vote(later, "not")
    assert "<option>both</option>" in both.page("earlier-annotators")
    assert continue_as(both, both).status_code == 204

    people = dict(moved.annotators.values_list("name", "pk"))
    assert people.keys() - {"lead"} == {"both", "ann"}
    assert {*dict(read_summary(moved.pairs.get(pk=later).ballot))} == {people["both"], people["ann"]}
    assert moved.annotators.get(user=both.user).verdicts.count() == 1
    assert (both.agreement()["annotators"], both.agreement()["items"]) == (["ann", "both"], 2)
    assert len(both.batch()) == 28
    assert "is here" in bring_in(both, take(both, confirmed="on"))


def test_a_vote_given_twice_counts_once_after_the_lead_confirms(queued, lead, ann, ben):
    ann.judge(["similar", "similar"])
    move(lead, ann, ben, judges=False)
    moved, repeated = lead.project, ann.judge(["not", "not", "not"])[:2]
    earlier = moved.annotators.get(name="ann").pk
    assert code_of(continue_as(lead, ann)) == "has_judged"
    assert "(pairs: 2;" in lead.submit("continue-annotator", earlier, member="ann")
    assert moved.pairs.disputed().count() == 2
    assert "ann continues as ann" in lead.submit("continue-annotator", earlier, member="ann", confirmed="on")
    assert Vote.objects.filter(author=earlier).count() == 5
    assert not {*repeated} & {*ann.batch()}
    for pair in repeated:
        ben.vote(pair, "similar")
    assert list(moved.pairs.complete().values_list("outcome", flat=True)) == ["similar"] * 2


def test_documents_submitted_twice_count_once_and_ones_own_draft_goes_on(boss, ann, ben):
    Two().submit(ann)
    Two("library").choose(boss, {(0, 0): "similar"})
    Two("library").propose(ben, 0, 0)
    move(boss, ann, ben)
    storm, library = Two(), Two("library")
    storm.submit(ann, {(0, 0): "similar"})
    assert "side by side: 1)" in continue_as(boss, ann).json()["error"]["message"]
    assert continue_as(boss, ann, confirmed=True).status_code == 204
    assert (storm.links(ann), boss.project.pairs.complete().count()) == (STORM_LINKS, 0)
    assert Finish.objects.filter(comparison__project=boss.project).count() == 2
    storm.submit(ben)
    assert boss.project.pairs.filter(outcome="similar").count() == len(STORM_LINKS)

    assert (code_of(library.choose(boss, {})), boss.batch()) == ("links_seen", [])
    assert continue_as(boss, boss).status_code == 204
    library.submit(boss, {(0, 0): "similar"})
    assert Pair.objects.between(*library.documents).get().assignments.voted().count() == 1
    assert "is here" in bring_in(boss, take(boss, confirmed="on"))


def test_an_import_can_be_undone_after_its_author_has_become_another(queued, lead, ann):
    one, other = (pair.a.name + "," + pair.b.name for pair in queued.pairs.all()[:2])
    table = SimpleUploadedFile("votes.csv", f"a,b,annotator,label\n{one},A,not\n{other},B,not\n".encode())
    lead.submit("imports", kind="votes", file=table)
    upload = queued.uploads.get(kind="votes")
    lead.submit("confirm-upload", upload.pk)
    for name in ("A (imported)", "B (imported)"):
        assert lead.call("api-earlier-annotators", annotator=name, member="ann").status_code == 204
    assert Vote.objects.imported().filter(author__user=ann.user).count() == 2
    assert lead.call("api-undo-import", upload.pk).status_code < 300
    assert not Vote.objects.imported().exists()
