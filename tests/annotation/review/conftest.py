import pytest

from tests.support import reviewing


@pytest.fixture
def aligned(project, lead, ann, ben, replay):
    """Five groups in two topics, one of them 1:n."""

    def build():
        reviewing.upload(lead)
        reviewing.align([ann, ben])

    replay(build, depends_on="aligned")
    project.refresh_from_db()
    return project


@pytest.fixture
def reviewed(aligned, lead):
    """Two people are to review each."""
    reviewing.begin(lead)
    return aligned
