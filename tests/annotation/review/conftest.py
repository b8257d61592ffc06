import pytest

from tests.support import reviewing
from tests.support.replay import replayed


@pytest.fixture
@replayed
def aligned(project, lead, ann, ben):
    """Five groups in two topics, one of them 1:n."""
    reviewing.upload(lead)
    reviewing.align([ann, ben])
    return project


@pytest.fixture
@replayed
def reviewed(aligned, lead):
    """Two people are to review each."""
    reviewing.begin(lead)
    return aligned
