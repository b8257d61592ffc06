import pytest

from tests.support.rewrites import Two, upload_rewrites


@pytest.fixture
def two(lead):
    upload_rewrites(lead)
    return Two()
