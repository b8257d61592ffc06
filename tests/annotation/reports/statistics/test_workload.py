import random
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.utils import timezone

from annotation.core.queue import reserve_batch
from annotation.core.rule import Rule
from annotation.judging.progress import progress_of
from annotation.models import Assignment, Sighting, Vote
from annotation.reports.statistics.workload import workload_of
from annotation.team.planning.topics import give_topics
from annotation.team.planning.votes_needed import set_votes_needed
from tests.support.judged import annotator_of, give


@pytest.mark.parametrize(
    ("rule", "given"), [(Rule(2), False), (Rule(3), False), (Rule(1, 60), False), (Rule(2), True)]
)
def test_the_counts_are_those_found_pair_by_pair(queued, ann, ben, cat, rule, given):
    chance, people = random.Random(4), {annotator_of(person): person for person in (ann, ben, cat)}
    set_votes_needed(project=queued, rule=rule)
    for pair in chance.sample(list(queued.pairs.order_by("position")), 5):
        Sighting.objects.create(pair=pair, annotator=chance.choice(list(people)))
    for annotator in chance.choices(list(people), k=10):
        for pk in reserve_batch(annotator=annotator, count=5).pairs[: chance.randrange(5)]:
            give(people[annotator], pk, "not")
    allowed = list(people)[: 2 if given else 3]
    give_topics(project=queued, people={queued.topics.get().pk: [each.pk for each in allowed if given]})

    def owes(annotator, pair):
        if slot := pair.assignments.filter(annotator=annotator).first():
            return slot.vote_id is None
        return annotator in allowed and pair.free_slots and not pair.sightings.filter(annotator=annotator)

    owed = {
        annotator: {pair.pk for pair in queued.pairs.all() if owes(annotator, pair)} for annotator in people
    }
    found = workload_of(queued)
    assert (
        found.votes_to_go == sum(queued.pairs.values_list("votes_needed", flat=True)) - Vote.objects.count()
    )
    for annotator, worker in zip(people, found.people, strict=True):
        voted = set(Assignment.objects.voted().filter(annotator=annotator).values_list("pair", flat=True))
        assert progress_of(annotator) == {"judged": worker.judged, "left": worker.left}
        assert (worker.judged, worker.left) == (len(voted), len(owed[annotator]))
        assert worker.waits_on == {
            other.name: len(voted & owed[other]) for other in people if voted & owed[other]
        }
        assert worker.waits_on_someone_new == sum(
            pair.votes_needed - pair.votes.count() > sum(pair.pk in owed[other] for other in people)
            for pair in queued.pairs.filter(pk__in=voted)
        )
    assert any(worker.waits_on for worker in found.people)


def test_the_end_is_estimated_from_the_votes_of_the_last_two_weeks(queued, lead, ann, ben):
    lead.select(count=30)
    now, ids = timezone.now(), list(queued.pairs.values_list("pk", flat=True))
    assert "it takes 30 votes" in lead.page("project")
    # Two pairs long ago, then two a day for two weeks, which leaves 30 pairs: 15 days.
    days_ago = [40, 40, *(day + 0.5 for day in range(14) for _ in range(2))]
    for pk, days in zip(ids, days_ago, strict=False):
        with patch.object(
            Vote._meta.get_field("created_at"), "get_default", lambda days=days: now - timedelta(days)
        ):
            give(ann, pk, "not", 4000)
            give(ben, pk, "not", 8000)
    assert (workload_of(queued).forecast.end - now) / timedelta(1) == pytest.approx(15, abs=0.01)
    page = lead.page("project")
    assert "Estimated end" in page and "80% interval" in page and "60 votes to go: about 6 min" in page
    assert lead.get("api-status").json()["votes_to_go"] == 60
