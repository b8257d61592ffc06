"""Every route, against routes.txt."""

from html.parser import HTMLParser

import pytest
from django.utils import timezone

from annotation.models import Pair, Vote
from corpora.models import Project
from jobs.running import run_ready_jobs
from tests.monalign.route_world import arguments_in, bodies_in
from tests.support.people import Person
from tests.support.routes import (
    TABLE,
    Visitor,
    all_routes,
    is_refusal,
    line_for,
    readable,
    readings,
    table,
    undone,
)

ADMITTED = {
    "anyone": {"stranger", "outsider", "annotator", "lead", "admin"},
    "signed-in": {"outsider", "annotator", "lead", "admin"},
    "member": {"annotator", "lead", "admin"},
    "lead": {"lead", "admin"},
    "judge": {"annotator"},
    "owner": {"annotator"},
    "admin": {"admin"},
    "-": set(),
}


@pytest.fixture
def known(queued, lead, ann, ben):
    return arguments_in(queued, lead, ann, ben)


@pytest.fixture
def outsider(db):
    return Person("outsider", Project.objects.create(name="Elsewhere"), "lead")


def listed_addresses(known):
    lines = table()
    for route in all_routes():
        if line := line_for(route, lines):
            for address in route.addresses(known):
                yield route, address, ADMITTED[line[1]], ADMITTED[line[2]]


def test_the_table_has_every_route_and_no_other():
    lines, routes = table(), list(all_routes())
    missing = [f"{route.name:<21} WHO-GETS   WHO-POSTS" for route in routes if not line_for(route, lines)]
    assert not missing, "\n".join([f"Add to {TABLE}, with each WHO one of {', '.join(ADMITTED)}:", *missing])
    used = [line_for(route, lines) for route in routes]
    assert [line for line in lines if line not in used] == [], f"These lines of {TABLE} match no route."


@pytest.mark.postgres
@pytest.mark.system
def test_each_route_admits_those_that_the_table_names(known, outsider, ann, lead):
    people = {"stranger": None, "outsider": outsider, "annotator": ann, "lead": lead}
    visitors = {who: Visitor(person) for who, person in people.items()}
    visitors["admin"] = Visitor(Person("root", admin=True))
    bodies, wrong = bodies_in(known), []
    for route, address, may_get, may_post in listed_addresses(known):
        for who, visitor in visitors.items():
            expected = {"GET": who in may_get, "POST": who in may_post}
            if not any(expected.values()) and not address.startswith("/admin/"):
                expected |= dict.fromkeys(("PUT", "PATCH", "DELETE"), False)
            for method, is_admitted in expected.items():
                with undone():
                    response = visitor.request(method, address, method == "POST" and bodies.get(route.name))
                if response.status_code >= 500 or is_refusal(response) == is_admitted:
                    wrong.append(f"{route.name}: {method} {address} as {who} gave {response.status_code}")
                else:
                    assert "script-src 'self'" in response["Content-Security-Policy"]
    assert not wrong, "\n".join([f"These answers differ from {TABLE}:", *wrong])


@pytest.mark.system
def test_nothing_of_a_project_is_reached_through_the_address_of_another(known, outsider):
    visitor, elsewhere, reached = Visitor(outsider), known | {"project_id": outsider.project.pk}, []
    for route, address, _, _ in listed_addresses(elsewhere):
        if "project_id" in route.arguments and sum(name.endswith("_id") for name in route.arguments) > 1:
            for method in ("GET", "POST", "PATCH", "DELETE"):
                with undone():
                    if not is_refusal(visitor.request(method, address)):
                        reached.append(f"{method} {address}")
    assert reached == []


def test_no_route_takes_a_post_from_another_site(known, project):
    visitor = Visitor(Person("root", project, "lead", admin=True), enforce_csrf_checks=True)
    addresses = [address for _, address, _, may_post in listed_addresses(known) if may_post]
    assert [address for address in addresses if visitor.request("POST", address).status_code != 403] == []


def places_that_show(secrets, person, known):
    """The routes whose answers hold one of the secrets, also after a POST has had its jobs run."""
    visitor, places = Visitor(person), set()
    queries = [{}, {"show": "all"}]
    for route in all_routes():
        for address in route.addresses(known):
            for method, data in [*(("GET", query) for query in queries), ("POST", {})]:
                with undone():
                    response = visitor.request(method, address, data)
                    if response.status_code == 302 and method == "POST":
                        run_ready_jobs()
                        response = visitor.client.get(response.url, follow=True)
                    content = readable(response.getvalue()) + response.serialize_headers()
                if any(secret in content for secret in secrets):
                    places.add(route.name)
    return places


@pytest.mark.parametrize(("role", "admin"), [("annotator", False), ("lead", False), ("lead", True)])
@pytest.mark.system
def test_a_planted_note_is_in_nothing_that_the_second_annotator_can_fetch(known, project, ann, role, admin):
    second = Person("second", project, role, admin=admin)
    (pair,) = ann.batch(1)
    ann.vote(pair, "similar", note="zebra")
    Pair.objects.filter(pk=pair).update(score=0.43214321, method="okapi")
    known |= {"pair_id": [known["pair_id"], pair], Pair: pair, Vote: Vote.objects.latest("pk").pk}
    assert second.batch(1) == [pair]
    assert places_that_show([b"zebra", b"0.432143", b"okapi"], second, known) == set()
    if role == "lead" and not admin:
        # The same walk does find the note once it may be seen, also inside an archive.
        second.vote(pair, "not")
        assert places_that_show([b"zebra"], second, known) >= {"api-results", "download"}


class EnabledForms(HTMLParser):
    """The addresses to which a page's enabled buttons post."""

    def __init__(self, page, address):
        super().__init__()
        self.address, self.form, self.actions = address, {}, set()
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        if tag == "form":
            self.form = dict(attrs)
        elif tag == "button" and self.form.get("method") == "post" and "disabled" not in dict(attrs):
            self.actions.add(self.form.get("action", self.address))

    def handle_endtag(self, tag):
        if tag == "form":
            self.form = {}


@pytest.mark.system
def test_no_page_of_an_archived_project_offers_what_it_refuses(known, project, ann):
    Project.objects.update(archived_at=timezone.now())
    boss, offered = Person("boss", project, "lead", admin=True), set()
    pages = [address for _name, address, _who in readings(known) if address.startswith("/projects/")]
    for person in (boss, ann):
        for address in pages:
            if "html" in (response := person.client.get(address)).get("Content-Type"):
                offered |= EnabledForms(response.text, address).actions
    assert boss.url("archive-project") in offered and boss.url("remove-member", known["member_id"]) in offered
    for address in offered:
        with undone():
            assert Visitor(boss).request("POST", address).status_code != 409, address
