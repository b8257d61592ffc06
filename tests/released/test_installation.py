"""The first release's data opens whole, and work goes on: its data folder, or on PostgreSQL its backup."""

import json
import sqlite3
from contextlib import closing
from datetime import datetime

import pytest
import time_machine
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.db import connection
from django.test import Client, override_settings

from annotation.models import Pair, Vote
from corpora.models import Project
from jobs.models import Job
from jobs.running import run_ready_jobs
from monalign.backup.saving import save_backup
from monalign.backup.upgrading import migrate
from tests.released.comparing import losses, lost_rows, parsed, with_whole_round
from tests.released.kept import NOTES, Script, files_in, restore_backup
from tests.support.people import Person

pytestmark = pytest.mark.django_db


def _open_data_folder(folder):
    (folder / "old.sqlite3").write_bytes(files_in("data-folder.zip")["monalign.sqlite3"])
    connection.ensure_connection()
    with closing(sqlite3.connect(folder / "old.sqlite3")) as old:
        old.backup(connection.connection)
    migrate()


@pytest.fixture(scope="module", autouse=True)
def opened(django_db_setup, django_db_blocker, tmp_path_factory):
    """Gives a backup of what was opened. Each test's own changes are rolled back."""
    folder = tmp_path_factory.mktemp("released")
    with django_db_blocker.unblock(), override_settings(DATA_DIR=folder):
        ContentType.objects.clear_cache()
        if connection.vendor == "sqlite":
            _open_data_folder(folder)
        else:
            restore_backup()
        save_backup(folder / "today.zip")
    yield (folder / "today.zip").read_bytes()
    with django_db_blocker.unblock():
        call_command("flush", interactive=False, verbosity=0)
    ContentType.objects.clear_cache()


@pytest.fixture(autouse=True)
def on_that_day():
    """Reservations, previews and invitations expire, and trends count back from today."""
    with time_machine.travel(datetime.fromisoformat(NOTES["made_at"])):
        yield


def test_every_row_is_there_under_its_id(opened):
    assert lost_rows(opened) == []


def test_the_api_and_the_exports_give_what_they_gave(settings):
    # Holding each reply to the schema too would double the time.
    settings.MIDDLEWARE = [name for name in settings.MIDDLEWARE if not name.startswith("tests.")]
    bodies, found = files_in("replies.zip"), []
    replies = json.loads(bodies["index.json"])
    for number, reply in enumerate(replies):
        response, where = (
            Script(reply["reader"]).client.get(reply["address"]),
            "{reader} {address}".format(**reply),
        )
        assert (response.status_code, response["Content-Type"]) == (reply["status"], reply["type"]), where
        old, new = (parsed(body, reply["type"]) for body in (bodies[str(number)], response.getvalue()))
        found += losses(old, new, where)
    assert len(replies) > 150
    assert not found, "\n".join(found[:40])


def test_passwords_and_invitations_still_let_people_in():
    assert (
        Client().post("/accounts/login/", {"username": "ann", "password": NOTES["password"]}).status_code
        == 302
    )
    newcomer = Person("newcomer", Project.objects.get(pk=NOTES["project"]))
    assert newcomer.get("api-overview").status_code == 404
    newcomer.client.post(f"/api/v1/join/{NOTES['invitation']}/")
    assert len(newcomer.batch(3)) == 3


def test_the_pairs_that_people_held_are_still_theirs_to_judge():
    for name, held in NOTES["held"].items():
        script = Script(name)
        in_round = Pair.objects.filter(calibration=NOTES["round"]).values_list("pk", flat=True)
        assert script.post("queue/", count=len(held))["held"] == with_whole_round(held, list(in_round))
        for pair in held:
            script.vote(pair, "similar")
        counted = Vote.objects.filter(author__name=name, pair__in=held, assignment__isnull=False)
        assert counted.count() == len(held) == 6


def test_a_vote_that_a_browser_sends_again_is_stored_once():
    before = Vote.objects.count()
    assert Script("cat").post("votes/", **NOTES["last_vote"])["uuid"] == NOTES["last_vote"]["uuid"]
    assert Vote.objects.count() == before


def test_an_open_vote_can_change_and_a_final_one_cannot():
    Script("cat").vote(NOTES["changeable"], "not")
    # He has seen this one's votes, and discussed them.
    refusal = Script("ben").send_vote(NOTES["discussed"], "not")
    assert (refusal.status_code, refusal.json()["error"]["code"]) == (409, "vote_is_final")


def test_a_dispute_is_decided_and_a_draft_finished():
    lead, gil = Script("lead"), Script("gil")
    lead.post("verdicts/", pair=NOTES["disputed"], label="similar", kind="adjudicated")
    assert NOTES["disputed"] in {row["id"] for row in lead.rows("results/?show=aligned")}

    draft, before = gil.get(NOTES["draft"])["work"], Vote.objects.filter(side_by_side=True).count()
    gil.post(f"{NOTES['draft']}finish/", revision=draft["revision"])
    finished = gil.get(NOTES["draft"])["work"]
    assert (finished["state"], finished["links"]) == ("finished", draft["links"])
    assert Vote.objects.filter(side_by_side=True).count() > before


def test_queued_jobs_run_and_previews_can_be_confirmed():
    lead, queued = Script("lead"), list(Job.objects.active().values_list("pk", flat=True))
    kinds = set(Job.objects.active().values_list("kind", flat=True))
    assert kinds == {"refit", "fill", "summarize", "upload", "earlier-work", "arrival"}
    run_ready_jobs()
    assert set(Job.objects.filter(pk__in=queued).values_list("state", "error")) == {("done", "")}
    assert Project.objects.count() == 3

    for preview in NOTES["previews"]:
        lead.post(f"{preview}confirm/")
        run_ready_jobs()
        assert lead.get(preview)["state"] == "imported"
    texts = {row["text"] for row in lead.rows("segments/?limit=1000")}
    assert texts >= {"The school opens on Monday.", "The pumps ran.", "The ferry runs.", "Rain fell."}


def test_judging_goes_on_through_a_refit_and_results_are_paged_by_id():
    lead, judges = Script("lead"), [Script(name) for name in ("ann", "ben")]
    begun = set(Pair.objects.filter(votes__isnull=False).values_list("pk", "a", "b"))
    old, before = set(Pair.objects.values_list("pk", flat=True)), len(lead.rows("results/?show=all"))
    lead.post("selections/", count=20)
    run_ready_jobs()
    lead.post(f"calibration/{NOTES['round']}/close/")
    for judge in judges:
        for pair in judge.post("queue/", count=60)["held"][-40:]:
            judge.vote(pair, "not")
    judges[0].post("queue/", count=1)
    refit = Job.objects.active().get(kind="refit")
    run_ready_jobs()
    refit.refresh_from_db()
    assert refit.state == "done"
    assert begun <= set(Pair.objects.values_list("pk", "a", "b"))

    results, paged = [row["id"] for row in lead.rows("results/?show=all&limit=1000")], []
    while page := lead.rows(f"results/?show=all&limit=20&after={paged[-1] if paged else 0}"):
        paged += [row["id"] for row in page]
    assert len(results) > before
    assert set(results) - old, "No result is of a pair made since the upgrade."
    assert paged == results


def test_a_sign_in_outlasts_an_upgrade_but_not_a_restore(settings):
    settings.SECRET_KEY = files_in("data-folder.zip")["secret-key"].decode()
    browser = Client()
    browser.cookies.load(NOTES["cookies"])
    upgraded = connection.vendor == "sqlite"
    assert browser.get(f"/projects/{NOTES['project']}/judge/").status_code == (200 if upgraded else 302)
