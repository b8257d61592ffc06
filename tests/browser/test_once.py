"""A double click acts once, whether the answer is slow or quick."""

from playwright.sync_api import expect

from accounts.models import ApiToken
from corpora.models import Invitation, Project
from corpora.projects import invite
from tests.support.people import PASSWORD


def press_twice(page, name):
    """Returns how many times the form was sent."""
    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request.url))
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).evaluate(
            "button => { button.click(); setTimeout(() => button.click(), 10); }"
        )
    return len(sent)


def test_each_form_is_sent_once(queued, lead, new_page, tmp_path):
    page = new_page()
    page.goto(invite(project=queued, role="lead").get_absolute_url())
    for name, value in {"username": "new", "password1": PASSWORD, "password2": PASSWORD}.items():
        page.locator(f"[name={name}]").fill(value)
    assert press_twice(page, "Join") == 1
    expect(page.get_by_role("heading", name="Storm")).to_be_visible()

    page.goto(lead.url("candidates"))
    page.get_by_label("Pairs to add").fill("5")
    assert press_twice(page, "Add to the queue") == 1

    page.goto("/projects/new/")
    page.get_by_label("Name").fill("Second")
    assert press_twice(page, "Create the project") == 1
    (tmp_path / "rain.txt").write_text("Rain fell.")
    page.get_by_label("Choose files").set_input_files(tmp_path / "rain.txt")
    assert press_twice(page, "Upload") == 1
    assert Project.objects.get(name="Second").uploads.count() == 1

    page.goto("/accounts/me/")
    page.get_by_label("What will use it?").fill("A script")
    page.get_by_role("button", name="Make a token").click()
    expect(page.get_by_text("Copy the token now")).to_be_visible()
    page.reload()
    expect(page.get_by_text("That token was made already")).to_be_visible()
    assert ApiToken.objects.count() == 1


def test_the_second_click_does_nothing_on_the_page_that_the_first_led_to(lead, new_page):
    page = new_page(lead)
    page.goto(lead.url("people"))
    button = page.get_by_role("button", name="Make a link for leads")
    for links in (1, 2):
        button.click()
        expect(page.locator(".invitation")).to_have_count(links)
        page.wait_for_load_state()
        button.hover()
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
    page.reload()
    assert Invitation.objects.count() == 2
