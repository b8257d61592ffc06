from itertools import combinations

import pytest
from django.utils import timezone

from annotation.models import Pair, Ranking
from annotation.reports.recall.reach import Reach
from annotation.team.resegmenting.changes import split_segment
from corpora.models import Scope


@pytest.mark.parametrize("min_words", [0, 3])
@pytest.mark.parametrize("scope", Scope.values)
def test_the_pairs_in_reach_are_those_that_a_check_of_each_finds(project, lead, scope, min_words):
    text = "Rain {0}.\n\nFlood water covers town {0}.\n\nWind tears roofs {0}."
    lead.upload({f"{name}.txt": text.format(name) for name in range(4)})
    for document, side in zip(project.documents.order_by("pk"), ["old", "old", "new", ""], strict=True):
        project.documents.filter(pk=document.pk).update(side=side)
    then, earlier = timezone.now(), set(project.segments.all())
    lead.upload({"later.txt": text.format(9)})
    project.documents.filter(name="later").update(side="new")
    split_segment(member=lead.member, segment=project.segments.order_by("pk")[1], at=[18])
    segments = project.segments.current().select_related("document").order_by("pk")
    every = list(combinations(segments, 2))
    Pair.objects.bulk_create(
        Pair(project=project, topic_id=a.document.topic_id, a=a, b=b, position=0) for a, b in every
    )

    def could_be_proposed(a, b):
        sides = {a.document.side, b.document.side}
        apart = {
            Scope.ALL: True,
            Scope.CROSS_DOCUMENT: a.document != b.document,
            Scope.CROSS_SIDE: len(sides - {""}) == 2,
        }
        return {a, b} <= earlier and min(a.content_words, b.content_words) >= min_words and apart[scope]

    reach = Reach(Ranking(project=project, scope=scope, min_words=min_words), then)
    assert 0 < reach.count(project.pairs.all()) == sum(could_be_proposed(*two) for two in every) < len(every)
    assert reach.count(project.pairs.none()) == 0
