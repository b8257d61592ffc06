import pytest

from tests.support.corpus import judge, upload_segments
from tests.support.replay import replayed

REWRITES = {
    ("storm", "original", "o"): [
        "The storm struck.",
        "Boats sank and nets were lost.",
        "The mayor spoke.",
        "She promised help.",
        "Schools closed.",
        "Roads flooded.",
        "Nobody was hurt.",
        "It was a Monday.",
    ],
    ("storm", "simple", "s"): [
        "The storm struck.",
        "Boats sank.",
        "Nets were lost.",
        "The mayor promised help.",
        "Schools and roads closed.",
        "Roads were wet.",
        "Stay at home.",
        "All are well.",
    ],
}
ALIGNED = ["o1 s1", "o2 s2", "o2 s3", "o3 s4", "o4 s4", "o5 s5", "o6 s5", "o6 s6", "o7 s8"]


@pytest.fixture
@replayed
def rewrites(project, lead, ann, ben):
    """Nine alignments of every type, one rejected pair, one disputed and one open."""
    upload_segments(lead, REWRITES)
    others = {"o1 s7": "not", "o7 s7": ("similar", "not"), "o8 s7": ("not",)}
    judge([ann, ben], dict.fromkeys(ALIGNED, "similar") | others, duration_ms=9000)
    return project
