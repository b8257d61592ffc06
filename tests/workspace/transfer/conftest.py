import pytest

from tests.support.people import Person
from tests.support.replay import replayed


@pytest.fixture
@replayed
def worked(queued, lead, ann, ben):
    """Complete, decided, disputed, changed, open, reserved and untouched pairs."""
    pairs = ann.judge(["similar", "similar", "not", "similar", "not", "not"])
    ann.vote(pairs[4], "similar", note="ann thought again")
    ben.judge(["similar", "not", "not", "unsure"])
    lead.decide(pairs[1], "similar", reason="Same event")
    assert len(ann.batch(3)) == 3
    return pairs


@pytest.fixture
def newcomer(db):
    return Person("newcomer")
