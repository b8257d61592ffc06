"""A backup from before the first release, small enough to work its figures out on paper."""

import pytest
from django.contrib.contenttypes.models import ContentType

from accounts.models import User
from annotation.models import Vote
from corpora.models import Project
from monalign.backup.archive import Backup
from monalign.backup.restoring import restore
from tests.support.backups import FIRST_STORED
from tests.support.people import Person, rows_of


@pytest.fixture
def project(transactional_db):
    with FIRST_STORED.open("rb") as file:
        restore(backup=Backup(file))
    yield Project.objects.get()
    ContentType.objects.clear_cache()


def test_a_stored_database_keeps_its_work_and_takes_more(project):
    assert not any(user.has_usable_password() for user in User.objects.all())
    assert project.guidelines == "Is it the same news? 今天 😀"
    assert Vote.objects.count() == 25
    assert Vote.objects.get(standing="surplus").note == "Too late."
    assert Vote.objects.filter(label="").count() == 1

    lead = Person("new", project, "lead")
    for page in ("project", "documents", "candidates", "agreement", "people", "export"):
        lead.page(page)
    # Of the 9 pairs without an unsure, they agree on 7; one calls 6 similar and the other 4.
    chance = (6 * 4 + 3 * 5) / 81
    assert lead.agreement()["kappa"] == pytest.approx((7 / 9 - chance) / (1 - chance))
    archive = lead.archive()
    assert len(rows_of(archive["alignments.tsv"])) == 5
    assert b"The same figures." in archive["verdicts.tsv"]

    lead.judge(["similar"])
    assert len(rows_of(lead.archive()["alignments.tsv"])) == 6
    lead.select(count=5)
    assert project.pairs.count() == 25
