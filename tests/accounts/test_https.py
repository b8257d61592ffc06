"""A real server whose address is https, spoken to as its proxy would."""

import http.client
import re
import secrets
from contextlib import closing
from urllib.parse import urlencode, urlsplit

import pytest

from tests.support.backups import Installation
from tests.support.people import PASSWORD, Person
from tests.support.processes import Server

pytestmark = pytest.mark.system

HOST = "corpus.example.org"


def test_djangos_deployment_check_is_clean_behind_https_with_nothing_silenced(tmp_path, monkeypatch):
    # The check opens neither the database nor the broker.
    team = Installation(tmp_path, "postgres://monalign@127.0.0.1/monalign")
    monkeypatch.delenv("DJANGO_ALLOW_ASYNC_UNSAFE")
    monkeypatch.setenv("REDIS_URL", "redis://127.0.0.1")
    check = ("-m", "django", "check", "--deploy", "--fail-level", "WARNING")
    assert b"security.W012" in team.python(*check).stderr
    monkeypatch.setenv("MONALIGN_URL", f"https://{HOST}")
    done = team.python(*check)
    assert b"no issues (0 silenced)" in done.stdout, done.stderr.decode()


def ask(server, path, body=None, **headers):
    with closing(http.client.HTTPConnection(urlsplit(server.url).netloc)) as connection:
        connection.request("POST" if body else "GET", path, body and urlencode(body), headers)
        return connection.getresponse()


def sign_in(server, password, address):
    token = secrets.token_hex(16)
    headers = {
        "Host": HOST,
        "Origin": f"https://{HOST}",
        "X-Forwarded-Proto": "https",
        "X-Forwarded-For": address,
        "Cookie": f"csrftoken={token}",
        "Content-Type": "application/x-www-form-urlencoded",
    }
    body = {"username": "ann", "password": password, "csrfmiddlewaretoken": token}
    return ask(server, "/accounts/login/", body, **headers)


def test_behind_a_proxy_cookies_are_secure_and_the_limit_is_by_the_clients_address(database_environment):
    Person("ann")
    chosen = {"MONALIGN_URL": f"https://{HOST}", "MONALIGN_SIGN_IN_ATTEMPTS": "2"}
    with Server(environment=database_environment | chosen) as server:
        assert ask(server, "/healthz").status == 200
        assert ask(server, "/accounts/login/").getheader("Location") == f"https://{HOST}/accounts/login/"
        # The proxy adds the address that it sees after whatever the client claimed.
        tries = [sign_in(server, "guess", f"198.51.100.{n}, 192.0.2.1").status for n in range(2)]
        assert tries == [200, 429]
        signed_in = sign_in(server, PASSWORD, "192.0.2.2")
    assert signed_in.status == 302
    assert re.match(r"max-age=15552000\b", signed_in.getheader("Strict-Transport-Security"))
    assert ["; Secure" in cookie for cookie in signed_in.headers.get_all("Set-Cookie")] == [True, True]
