import http.cookies
import re
import stat
import tomllib
from contextlib import ExitStack
from urllib.parse import urlencode, urlsplit

import psycopg2
import pytest
import redis

from monalign.team_secrets import generate, with_password
from tests.support.people import PASSWORD
from tests.support.processes import CHECKOUT, wait_until
from tests.support.programs import require
from tests.support.remote import Remote
from tests.support.sample import reports
from tests.team.compose import LocalCompose, configuration


def submit(person, path, **fields):
    reply = person.request(
        "POST", path, urlencode(fields), {"Content-Type": "application/x-www-form-urlencoded"}
    )
    assert reply.status == 302, reply.text
    return reply


def first_admin(url, log):
    admin, link = Remote(url), urlsplit(re.search(r"http\S+/setup/\S+", log)[0])
    reply = submit(admin, link.path, username="admin", password1=PASSWORD, password2=PASSWORD)
    cookies = http.cookies.SimpleCookie("; ".join(reply.headers.get_all("Set-Cookie")))
    admin.headers["Cookie"] += f"; monalign-session={cookies['monalign-session'].value}"
    return admin


def test_the_services_work_together_from_a_fresh_clone(tmp_path):
    require("Redis")
    with ExitStack() as stack:
        team = LocalCompose(tmp_path, stack)
        team.up(worker=2)
        [web], [postgres] = team.processes["web"], team.processes["postgres"]
        admin = first_admin(f"http://127.0.0.1:{team.ports['8000']}", web.output)
        wait_until(lambda: "4 workers are alive" in admin.get("/jobs/").text)
        assert "No sweeper" not in admin.get("/jobs/").text

        created = submit(admin, "/projects/new/", name="Storm", language="en", unit="paragraph", min_words=0)
        project = re.match(r"/projects/\d+/", created.headers["Location"])[0]
        files = {name: text.encode() for name, text in reports(2).items()}
        assert admin.upload(f"{project}uploads/", files).status == 302
        wait_until(lambda: ">Done<" in admin.get("/jobs/").text)
        assert "corvane-sea-wall-breached" in admin.get(f"{project}documents/").text

        with pytest.raises(redis.AuthenticationError), redis.Redis("127.0.0.1", team.ports["6379"]) as client:
            client.ping()
        with pytest.raises(psycopg2.OperationalError, match="password"):
            psycopg2.connect(host="127.0.0.1", port=postgres.port, user="monalign", password="monalign")

        for worker in team.processes["worker"]:
            worker.stop()
        wait_until(lambda: "No worker is alive" in admin.get("/jobs/").text)
        assert (team.is_healthy("worker"), team.is_healthy("sweeper")) == (False, True)

        postgres.kill()
        page, call = admin.get(project), admin.call(f"/api/v1{project}queue/", {})
        assert (page.status, call.status, call.json()["error"]["code"]) == (503, 503, "unavailable")
        assert "What was saved before is safe" in page.text
        assert not team.is_healthy("web")
        postgres.start()
        # More requests than the server has threads, each of which had a connection.
        assert {admin.get(project).status for _ in range(20)} == {200}
        assert "Traceback" not in web.output


def test_only_the_web_server_is_published_and_no_service_runs_as_root(tmp_path):
    services = configuration(tmp_path)["services"]
    published = {name: service["ports"] for name, service in services.items() if "ports" in service}
    assert {name: [port["host_ip"] for port in ports] for name, ports in published.items()} == {
        "web": ["127.0.0.1"]
    }
    assert all(mount.get("read_only") for mount in services["worker"]["volumes"])
    assert not any("user" in service or "container_name" in service for service in services.values())
    assert re.findall(r"(?m)^USER (.+)", (CHECKOUT / "Dockerfile").read_text()) == ["monalign"]


def test_settings_in_the_env_file_reach_the_services(tmp_path):
    (tmp_path / ".env").write_text("MONALIGN_URL=https://align.example.org\nMONALIGN_MAX_NESTING=5\n")
    services = configuration(tmp_path)["services"]
    for name in ("web", "worker"):
        assert services[name]["environment"]["MONALIGN_URL"] == "https://align.example.org"
        assert services[name]["environment"]["MONALIGN_MAX_NESTING"] == "5"


def test_secrets_are_made_once_and_differ_between_installations(tmp_path):
    def secrets(name):
        (tmp_path / name).mkdir(exist_ok=True)
        generate(tmp_path / name)
        return {path.read_text() for path in (tmp_path / name).iterdir()}

    first = secrets("one")
    assert (len(first), secrets("one"), secrets("other") & first) == (4, first, set())
    assert stat.S_IMODE((tmp_path / "one" / "secret-key").stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("url", "result"),
    [
        ("postgres://me@db:5432/name?sslmode=require", "postgres://me:a%2F%40b@db:5432/name?sslmode=require"),
        ("redis://[::1]:6379/0", "redis://:a%2F%40b@[::1]:6379/0"),
        ("postgres://me:own@db/name", "postgres://me:own@db/name"),
        ("", ""),
    ],
)
def test_a_password_joins_its_url(url, result):
    assert with_password(url, "a/@b") == result


def test_the_image_is_built_from_all_that_the_wheel_holds():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    let_in = set(re.findall(r"(?m)^!(.+)", (CHECKOUT / ".dockerignore").read_text()))
    assert {*wheel["packages"], *wheel["force-include"]} - let_in == set()
