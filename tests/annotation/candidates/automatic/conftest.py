import pytest

from tests.support.replay import replayed
from tests.support.rewrites import TEXTS, upload_rewrites

COPY = "Ask the harbour office for the new timetable."


@pytest.fixture
@replayed
def rewrites(project, lead):
    """Two topics. The storm's original and rewrite end in the same sentence."""
    upload_rewrites(lead, TEXTS | {"storm": [[*passages, COPY] for passages in TEXTS["storm"]]})
    return project
