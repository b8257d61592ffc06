"""The number of queries of each page and call is bounded, and doesn't grow with the data."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.tokens import issue_token
from annotation.core.predictions import open_predictions
from corpora.projects import create_project, invite
from jobs.running import run_ready_jobs
from tests.monalign.route_world import arguments_in
from tests.summarizer.asking import ask
from tests.support.judged import give, pair_of, topics_of_two_documents
from tests.support.people import Person
from tests.support.routes import readings

pytestmark = pytest.mark.postgres

MOST_FOR_A_PAGE = 40
# The overview and the archive each have a part on every feature.
MOST_AT = {r"/projects/\d+/(overview/)?\?": 55, "/export": 140}


def most_at(address):
    return next((most for pattern, most in MOST_AT.items() if re.search(pattern, address)), MOST_FOR_A_PAGE)


def count_queries(call, *arguments):
    """The statements that begin and end a transaction, or lock, differ between the databases."""
    with CaptureQueriesContext(connection) as queries:
        response = call(*arguments)
        if getattr(response, "streaming", False):
            b"".join(response.streaming_content)
    assert getattr(response, "status_code", 200) < 400, arguments
    statements = [query["sql"] for query in queries]
    return sum(
        not sql.startswith(("SAVEPOINT", "RELEASE")) and "FOR NO KEY UPDATE" not in sql for sql in statements
    )


def add_more_of_everything(project, lead, ann, name, times):
    for number in range(times):
        topic = f"{name}{number}"
        lead.upload(topics_of_two_documents([topic], 3))
        lead.rank()
        lead.select(count=project.pairs.count() + 6)
        newcomer = Person(topic, project, "annotator")
        pairs = list(project.pairs.filter(begun=False).order_by("-position").values_list("pk", flat=True)[:5])
        for pair, label in zip(pairs, ["similar", "not", "not", "similar", "not"], strict=True):
            give(ann, pair, "similar", 100)
            give(newcomer, pair, label, 100)
        give(lead, project.pairs.filter(begun=False).latest("position").pk, "not")
        assert lead.decide(pairs[1], "not").status_code == 201
        assert newcomer.post(pairs[2], text="Why?").status_code == 201
        assert lead.call("api-examples", pair=pairs[0]).status_code == 201
        one, other = project.documents.filter(topic__name=topic).order_by("pk")
        project.comparisons.create(annotator=project.annotators.get(name=topic), a=one, b=other)
        invite(project=project, role="annotator")
        issue_token(user=lead.user, name=topic)
        create_project(lead=lead.user, name=topic)
        ask(lead)


@pytest.mark.system
def test_no_page_asks_more_of_a_larger_project(queued, ann, ben):
    lead = Person("both", queued, "lead")
    known, people = arguments_in(queued, lead, ann, ben), {"admin": Person("root", admin=True), "owner": ann}

    def counts():
        found = {}
        open_predictions(lead.member, confirmed=True)
        # The recall page asks for its estimate, and has more to show once that is made.
        lead.page("recall")
        run_ready_jobs()
        for _name, address, reader in readings(known, downloads=True):
            get = people.get(reader, lead).client.get
            # The first visit may have something to note.
            found[address] = count_queries(get, address)
            if found[address] > few.get(address, 0):
                found[address] = count_queries(get, address)
        return found

    # Some queries are made only once there is a reserved pair, a link between two documents, or an own vote.
    ben.batch(10)
    one, other = (
        queued.segments.filter(document=known[name]).latest("pk") for name in ("document_id", "other_id")
    )
    linked = pair_of(one, other)
    for person in (ann, ben):
        give(person, linked, "similar")
    give(lead, pair_of(one, queued.segments.filter(document=known["other_id"]).order_by("-pk")[1]), "not")
    few = {}
    add_more_of_everything(queued, lead, ann, "first", 1)
    few = counts()
    add_more_of_everything(queued, lead, ann, "later", 2)
    many = counts()
    assert {address: (few[address], count) for address, count in many.items() if count > few[address]} == {}
    assert {address: count for address, count in many.items() if count > most_at(address)} == {}


@pytest.mark.parametrize("size", [2, 25])
def test_judging_takes_a_fixed_number_of_queries(queued, lead, ann, ben, size):
    for person in (ann, ben):
        person.batch(1)
    batches = [count_queries(person.reserve, size) for person in (ann, ben)]
    pair, other, *_ = ann.batch(size)
    ben.batch(size)
    counts = {
        "a batch of new pairs, and of begun ones": batches,
        "a first vote": count_queries(ann.vote, pair, "similar"),
        "a changed vote": count_queries(ann.vote, pair, "not"),
        "a vote that completes": count_queries(ben.vote, pair, "similar"),
        "putting off": count_queries(lambda: ann.call("api-put-off", pair=other)),
        "a verdict": count_queries(lead.decide, pair, "not"),
    }
    assert counts == {
        "a batch of new pairs, and of begun ones": [26, 24],
        "a first vote": 9,
        "a changed vote": 10,
        "a vote that completes": 11,
        "putting off": 5,
        "a verdict": 14,
    }
