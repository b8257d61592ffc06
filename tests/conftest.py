import gc

import hypothesis
import pytest
from django.db import connection

from aligner import embeddings
from common.errors import InputError
from corpora.guidelines import starting_guidelines
from corpora.models import Project
from jobs import running
from jobs.models import Job
from tests.support.migrated import keep_the_database, start_from_the_kept_database
from tests.support.people import Person
from tests.support.processes import Process, Server, pointing_at_the_database, wait_until
from tests.support.programs import leave_out
from tests.support.replay import replayed
from tests.support.sample import reports

# Property tests draw the same examples in each run, and a busy machine can't fail them.
hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[hypothesis.HealthCheck.too_slow]
)
hypothesis.settings.load_profile("seeded")

SYSTEM_FOLDERS = ["browser", "team"]
# Where the code leans on locks, constraints, or SQL that differs between the databases.
POSTGRES_FOLDERS = [
    "accounts",
    "annotation/candidates/imports",
    "annotation/candidates/predictions",
    "annotation/core",
    "annotation/disputes",
    "annotation/exports",
    "annotation/judging",
    "annotation/reports/statistics",
    "annotation/review",
    "annotation/screening",
    "annotation/side_by_side",
    "annotation/team",
    "common",
    "corpora",
    "jobs",
    "model",
    "monalign/api",
    "monalign/backup",
    "released",
    "workspace",
]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks each test for its suites, by its folder and its fixtures."""
    for item in items:
        if _is_in(item, SYSTEM_FOLDERS) or "database_environment" in item.fixturenames:
            item.add_marker("system")
        elif _commits(item) or (_is_in(item, POSTGRES_FOLDERS) and _uses_the_database(item)):
            item.add_marker("postgres")


def _is_in(item, folders):
    return item.nodeid.startswith(tuple(f"tests/{folder}/" for folder in folders))


def _commits(item):
    marker = item.get_closest_marker("django_db")
    return "transactional_db" in item.fixturenames or (marker and marker.kwargs.get("transaction"))


def _uses_the_database(item):
    return "db" in item.fixturenames or item.get_closest_marker("django_db")


def pytest_collection_finish():
    # What is loaded by now stays, and each full collection would go through all of it again.
    gc.freeze()
    gc.set_threshold(50_000)


def pytest_terminal_summary(terminalreporter):
    if skipped := terminalreporter.stats.get("skipped"):
        terminalreporter.section("left out")
        for report in skipped:
            terminalreporter.line(f"{report.nodeid}: {report.longrepr[2].removeprefix('Skipped: ')}")


@pytest.fixture(autouse=True)
def servers_are_for_system_tests(request, monkeypatch):
    if not request.node.get_closest_marker("system"):
        advice = "This test starts a server, so mark it with @pytest.mark.system."
        monkeypatch.setattr(Process, "start", lambda _: pytest.fail(advice))


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    """Each worker has a data folder of its own, so only PostgreSQL's databases need telling apart."""
    if connection.vendor == "postgresql":
        request.getfixturevalue("django_db_modify_db_settings_xdist_suffix")
    else:
        start_from_the_kept_database()


@pytest.fixture(scope="session")
def django_db_keepdb():
    """Otherwise Django would replace the copy. It goes with the data folder."""
    return connection.vendor == "sqlite"


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    if connection.vendor == "sqlite":
        with django_db_blocker.unblock():
            keep_the_database()


@pytest.fixture(scope="session")
def model_folder():
    if not embeddings.semantic_installed():
        leave_out("the semantic extra is not installed")
    try:
        return str(embeddings._download(embeddings.DEFAULT_MODEL))
    except InputError as error:
        leave_out(str(error))


@pytest.fixture
def project(db):
    return Project.objects.create(name="Storm", guidelines=starting_guidelines(with_partial=False))


@pytest.fixture
def lead(project):
    """A lead who doesn't annotate."""
    return Person("lead", project, "lead", annotates=False)


@pytest.fixture
def ann(project):
    return Person("ann", project, "annotator")


@pytest.fixture
def ben(project):
    return Person("ben", project, "annotator")


@pytest.fixture
def cat(project):
    return Person("cat", project, "annotator")


@pytest.fixture
@replayed
def queued(project, lead):
    """Four of the sample's reports, ranked, with 30 pairs in the queue."""
    lead.upload(reports(4))
    lead.rank()
    lead.select(count=30)
    assert project.pairs.count() == 30
    return project


@pytest.fixture
def database_environment(transactional_db):
    return pointing_at_the_database()


@pytest.fixture
def waiting_for_the_runners(monkeypatch):
    """A server's runners take jobs too, so `run_ready_jobs` waits for theirs, whichever helper calls it."""
    run_next_job = running.run_next_job

    def run_one_or_wait(spare_for=None):
        wait_until(lambda: run_next_job(spare_for) or not Job.objects.active().exists())
        return Job.objects.active().exists()

    monkeypatch.setattr(running, "run_next_job", run_one_or_wait)


@pytest.fixture
def server(database_environment, waiting_for_the_runners):
    """`monalign serve`, with its embedded runner, on the test's database."""
    with Server(environment=database_environment) as started:
        yield started
        assert "Traceback" not in started.output, started.output
