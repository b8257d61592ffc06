import pytest

from tests.support.own_models import two_reports
from tests.support.replay import replayed


@pytest.fixture
@replayed
def documents(project, lead):
    two_reports(lead)
