import gc

import pytest
from django.db import connection

from aligner import embeddings
from common.errors import InputError
from corpora.guidelines import starting_guidelines
from corpora.models import Project
from tests.support.people import Person
from tests.support.processes import CHECKOUT, Server, pointing_at_the_database
from tests.support.programs import leave_out
from tests.support.sample import reports

SYSTEM_FOLDERS = [CHECKOUT / "tests/browser", CHECKOUT / "tests/team"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        if "database_environment" in item.fixturenames or any(map(item.path.is_relative_to, SYSTEM_FOLDERS)):
            item.add_marker("system")
    # On PostgreSQL, a test that doesn't use the tests' database would only repeat its run on SQLite.
    if connection.vendor == "postgresql":
        config.hook.pytest_deselected(items=[item for item in items if not _uses_the_database(item)])
        items[:] = filter(_uses_the_database, items)


def _uses_the_database(item):
    return bool(item.get_closest_marker("django_db") or {"db", "transactional_db"} & set(item.fixturenames))


def pytest_collection_finish():
    # What is loaded by now stays, and each full collection would go through all of it again.
    gc.freeze()
    gc.set_threshold(50_000)


def pytest_terminal_summary(terminalreporter):
    if skipped := terminalreporter.stats.get("skipped"):
        terminalreporter.section("left out")
        for report in skipped:
            terminalreporter.line(f"{report.nodeid}: {report.longrepr[2].removeprefix('Skipped: ')}")


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    """Each worker has a data folder of its own, so only PostgreSQL's databases need telling apart."""
    if connection.vendor == "postgresql":
        request.getfixturevalue("django_db_modify_db_settings_xdist_suffix")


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
def server(database_environment):
    """`monalign serve`, with its embedded runner, on the test's database."""
    with Server(environment=database_environment) as running:
        yield running
        assert "Traceback" not in running.output, running.output
