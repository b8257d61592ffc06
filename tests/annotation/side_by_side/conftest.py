import pytest

from tests.support.replay import replayed
from tests.support.rewrites import Two, upload_rewrites


@pytest.fixture
@replayed
def two(project, lead):
    upload_rewrites(lead)
    return Two()
