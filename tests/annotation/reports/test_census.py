"""Groups that are counted over arrays are those that gathering them one by one gives."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest
from django.utils import timezone

from annotation.core.pair_ids import give_ids
from annotation.models import Pair
from annotation.reports.automatic.sources import SOURCES, count_by_source, source_of
from annotation.reports.groups import listing
from annotation.reports.groups.gathering import gatherings
from tests.support.automatic import make_version
from tests.support.corpus import upload_segments

TOPICS = 12
RESULTS = [("similar", "votes"), ("partial", "imported"), ("not", "votes"), ("disputed", "")]


@pytest.fixture
def version(project, lead):
    """Links at random, also within documents. In two topics of three, all that are settled are copies."""
    upload_segments(
        lead,
        {
            (f"topic{topic}", side, f"{name}{topic}-"): [f"Passage {each} of {name}." for each in range(4)]
            for topic in range(TOPICS)
            for side, name in (("simple", "s"), ("original", "o"), ("simple", "t"))
        },
    )
    chance, pairs, predicted = Random(1), [], {}
    for number, topic in enumerate(project.topics.order_by("pk")):
        ids = project.segments.filter(document__topic=topic).order_by("pk").values_list("pk", flat=True)
        every = list(combinations(ids, 2))
        copies = chance.sample(every, 2 if number % 3 else 12)
        for a, b in copies:
            outcome, way = chance.choice([("similar", "identical"), *RESULTS * (number % 3 == 0)])
            state = {"outcome": outcome, "settled_by": way, "completed_at": timezone.now(), "position": 0}
            pairs.append(Pair(project=project, topic=topic, a_id=a, b_id=b, free_slots=0, **state))
        if number % 3 == 1:
            every = [ends for ends in every if not set(ends) & {pk for copy in copies for pk in copy}]
        predicted |= {ends: chance.random() for ends in chance.sample(every, len(every) // 2)}
    give_ids(pairs)
    Pair.objects.bulk_create(pairs)
    return make_version(project, predicted, 0.7)


def test_the_counts_by_source_are_those_of_the_gathered_groups(project, version):
    results = project.pairs.complete()
    gathered = Counter(
        (max((source_of(link.settled_by) for link in group.links), key=SOURCES.index), group.type)
        for gathering in gatherings(project, results, None, version)
        for pair in gathering.document_pairs()
        for group in gathering.groups(pair, with_automatic=True)
    )
    counted = count_by_source(version, results)
    assert (
        +Counter({(each.source, kind): n for each in counted for kind, n in each.groups.items()}) == gathered
    )
    assert len({source for source, _kind in gathered}) == len({kind for _source, kind in gathered}) == 4


def test_a_list_of_many_topics_is_the_same_though_most_are_only_counted(lead, version, monkeypatch):
    queries = [
        {"limit": 5, "offset": 7},
        {"automatic": "true", "limit": 9, "offset": 11},
        {"automatic": "true", "complete": "false", "type": "1:1"},
        {"made_by": "identical", "split": "train", "complete": "false"},
    ]

    def replies():
        names = ("api-groups", "api-group-counts")
        return [lead.get(name, confirm="true", **query).json() for query in queries for name in names]

    gathered = replies()
    assert all(reply["results"] for reply in gathered[::2])
    monkeypatch.setattr(listing, "_MOST_TOPICS_GATHERED", 1)
    assert replies() == gathered
    counted = listing.Listing(lead.member, listing.Filters())._counted
    assert set(counted.groups.complete) == {True, False}
    assert counted.left
