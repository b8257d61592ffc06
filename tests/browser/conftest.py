import pytest
from django.conf import settings
from playwright.sync_api import expect, sync_playwright

from jobs.running import run_ready_jobs
from tests.support.processes import Server, pointing_at_the_database
from tests.support.programs import require

_PATIENCE_MS = 60_000
expect.set_options(timeout=_PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    path = require("Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@pytest.fixture(scope="module")
def module_server(django_db_setup):
    with Server(environment=pointing_at_the_database()) as running:
        yield running


@pytest.fixture(autouse=True)
def every_test_waits_for_the_runners(waiting_for_the_runners):
    """The module's server may be running before a test has asked for it."""


@pytest.fixture
def server(module_server, transactional_db):
    """One server for all the tests of a module. The database is emptied after each."""
    if module_server.child.poll() is not None:
        module_server.start()
    earlier = len(module_server.output)
    yield module_server
    run_ready_jobs()
    assert "Traceback" not in module_server.output[earlier:], module_server.output[earlier:]


@pytest.fixture
def new_page(browser, server):
    """Opens a browser, signed in as the person if one is given. Script and CSP errors fail the test."""
    contexts, errors = [], []

    def open_page(person=None, **options):
        context = browser.new_context(base_url=server.url, **options)
        contexts.append(context)
        context.set_default_timeout(_PATIENCE_MS)
        context.on("weberror", lambda failure: errors.append(failure.error))
        context.on(
            "console", lambda line: "Content Security Policy" in line.text and errors.append(line.text)
        )
        if person:
            name = settings.SESSION_COOKIE_NAME
            context.add_cookies(
                [{"name": name, "value": person.client.cookies[name].value, "url": server.url}]
            )
        return context.new_page()

    yield open_page
    for context in contexts:
        # A route's handler that is still at work would fail, and take the next test with it.
        for page in context.pages:
            page.unroute_all(behavior="ignoreErrors")
        context.close()
    assert not errors
