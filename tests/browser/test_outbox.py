"""Votes survive whatever happens between the key and the database."""

from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone
from playwright.sync_api import expect

from annotation.models import Assignment, Vote
from tests.browser.network import cut_off, intercept, set_offline
from tests.browser.screens import expect_saved, press, shown_pair, sign_in, write_note
from tests.support.people import Person
from tests.support.processes import wait_until

VOTES = "**/votes/"


@pytest.fixture
def page(queued, ann, new_page):
    page = new_page(ann)
    page.goto(ann.url("judge"))
    shown_pair(page)
    return page


def stored():
    return list(Vote.objects.order_by("sequence").values_list("author__name", "pair", "label"))


def expect_waiting(page, count):
    expect(page.locator("#saved")).to_have_text(f"Waiting to be saved: {count}")


def kept_in_browser(page):
    return page.evaluate("Object.keys(localStorage).filter(key => key.includes(':outbox:')).length")


def test_five_pairs_judged_while_the_server_is_down_are_saved_once(page, server, ann):
    server.kill()
    pairs = [press(page, "s") for _ in range(5)]
    expect_waiting(page, 5)
    expect(page.locator("#problem")).to_contain_text("The server can't be reached")
    context = page.context
    page.close()
    server.start()
    assert stored() == []
    page = context.new_page()
    page.goto(ann.url("judge"))
    assert shown_pair(page) not in pairs
    expect_saved(page)
    expect(page.locator("#count")).to_have_text("5 judged · 25 to go")
    assert stored() == [("ann", pair, "similar") for pair in pairs]

    # A page that stays open through a restart needs no reload.
    server.kill()
    pairs.append(press(page, "s"))
    expect_waiting(page, 1)
    server.start()
    expect_saved(page)
    expect(page.locator("#problem")).to_be_hidden()
    assert stored() == [("ann", pair, "similar") for pair in pairs]


def test_a_dropped_connection_a_lost_reply_a_portal_and_a_reload(page):
    set_offline(page, True)
    first = press(page, "s")
    press(page, "z")
    press(page, "n")
    expect_waiting(page, 3)
    set_offline(page, False)
    expect_saved(page)
    expected = [("ann", first, label) for label in ("similar", "", "not")]
    assert stored() == expected

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    intercept(page, VOTES, lose_the_reply)
    expected.append(("ann", press(page, "u"), "unsure"))
    expect_waiting(page, 1)
    assert stored() == expected

    intercept(page, VOTES, lambda route: route.fulfill(json={"portal": "Welcome"}))
    expected.append(("ann", press(page, "n"), "not"))
    page.reload()
    expect_waiting(page, 2)
    assert shown_pair(page) not in [pair for _, pair, _ in expected]
    page.unroute_all(behavior="ignoreErrors")
    expect_saved(page)
    expect(page.locator("#count")).to_have_text("3 judged · 27 to go")
    assert stored() == expected


def test_two_tabs_never_ask_a_pair_twice_and_one_sends_what_the_other_left(page, ann):
    other = page.context.new_page()
    other.goto(ann.url("judge"))
    assert shown_pair(other) == shown_pair(page)
    for tab in (page, other):
        cut_off(tab, VOTES)
    pairs = [press(page, "s"), press(page, "s")]
    expect(other.locator("#pair")).to_have_attribute("data-id", str(shown_pair(page)))
    page.close()
    expect_waiting(other, 2)
    other.unroute_all(behavior="ignoreErrors")
    expect_saved(other)
    expect(other.locator("#count")).to_have_text("2 judged · 28 to go")
    assert stored() == [("ann", pair, "similar") for pair in pairs]


def test_votes_wait_for_their_author_through_an_expired_sign_in_and_other_people(page, ben):
    Person("outsider")
    Session.objects.all().delete()
    pairs = [press(page, "s"), press(page, "s")]
    expect(page.locator("#problem")).to_contain_text("Your sign-in has expired")
    for name, status in (("outsider", 404), ("ben", 403)):
        with page.expect_response(
            lambda reply, status=status: reply.url.endswith("/votes/") and reply.status == status
        ):
            tab = sign_in(page.context, name)
        expect(page.locator("#problem")).to_contain_text("Someone else is signed in")
    page.close()
    tab.goto(ben.url("judge"))
    his = press(tab, "n")
    expect_saved(tab)
    assert stored() == [("ben", his, "not")]

    tab = sign_in(tab.context, "ann")
    expect(tab.locator("main")).to_contain_text("are now saved: 2")
    assert stored() == [*(("ann", pair, "similar") for pair in pairs), ("ben", his, "not")]
    assert kept_in_browser(tab) == 0


def test_another_page_sends_late_votes_and_their_author_sees_the_surplus(page, ann, ben, cat, new_page):
    cut_off(page, VOTES)
    write_note(page, "zebra")
    taken, free = press(page, "s"), press(page, "s")
    page.goto(ann.url("documents"))
    expect(page.locator("main")).to_contain_text("wait in this browser: 2")
    Assignment.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert ben.judge(["not"]) == cat.judge(["not"]) == [taken]
    page.unroute_all(behavior="ignoreErrors")
    expect(page.locator("main")).to_contain_text("kept as surplus: 1")
    statuses = Vote.objects.filter(author__name="ann").values_list("pair", "standing")
    assert dict(statuses) == {taken: "surplus", free: "regular"}
    assert ben.agreement()["items"] == 1

    elsewhere = new_page(ann)
    elsewhere.goto(ann.url("judge"))
    elsewhere.get_by_text("Your surplus votes: 1").click()
    expect(elsewhere.locator("#surplus tbody")).to_contain_text("Similar: zebra")
    expect(elsewhere.locator("#surplus tbody")).to_contain_text("no longer reserved for you")
    assert ben.get("api-surplus").json()["results"] == []


def test_a_vote_that_fails_holds_up_no_other_and_a_refusal_stays_until_dismissed(page, queued):
    broken = shown_pair(page)

    def fail_on_one_pair(route):
        if route.request.post_data_json["pair"] == broken:
            return route.fulfill(status=500, body="Server error")
        return route.continue_()

    intercept(page, VOTES, fail_on_one_pair)
    write_note(page, "worth keeping")
    press(page, "s")
    second = press(page, "n")
    wait_until(lambda: kept_in_browser(page) == 1 and stored() == [("ann", second, "not")])
    queued.pairs.filter(pk=broken).delete()
    page.unroute_all(behavior="ignoreErrors")
    expect(page.locator(".notice.error")).to_contain_text("no such pair")
    page.reload()
    expect(page.locator(".notice.error")).to_contain_text("worth keeping")
    page.get_by_role("button", name="Dismiss").click()
    expect(page.locator(".notice.error")).to_have_count(0)


def test_a_browser_that_cannot_store_says_so_and_still_sends(page):
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    set_offline(page, True)
    pair = press(page, "s")
    expect(page.locator("#problem")).to_contain_text("keep this tab open")
    set_offline(page, False)
    expect_saved(page)
    assert stored() == [("ann", pair, "similar")]
