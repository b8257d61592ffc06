import pytest

from tests.support.own_models import two_reports


@pytest.fixture
def documents(project, lead, replay):
    replay(lambda: two_reports(lead), depends_on="two reports")
