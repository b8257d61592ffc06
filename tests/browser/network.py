"""Changing a page's network. Chromium acknowledges a change before it holds, so each is tried out first."""

from tests.support.processes import wait_until

_PROBE = "/healthz?probe"
_STATUS = "address => fetch(address).then(reply => reply.status, () => 0)"


def _wait_for_status(page, status):
    wait_until(lambda: page.evaluate(_STATUS, _PROBE) == status)


def set_offline(page, offline):
    page.context.set_offline(offline)
    _wait_for_status(page, 0 if offline else 200)


def intercept(page, pattern, handler):
    """`page.route` for a page that is open already."""
    page.route(pattern, handler)
    page.route(f"**{_PROBE}", lambda route: route.fulfill(status=202))
    _wait_for_status(page, 202)
    page.unroute(f"**{_PROBE}")


def cut_off(page, pattern):
    intercept(page, pattern, lambda route: route.abort())


class Held(list):
    """A route's handler that keeps its requests waiting."""

    def __init__(self, page):
        self.page = page

    def add(self, route):
        self.append(route)

    def wait(self):
        """Returns the first request's route. Playwright calls a handler only while it is itself called."""
        wait_until(lambda: self.page.wait_for_timeout(10) or self)
        return self[0]
