"""To the ranker and the aligner, a screening is a feature and no label."""

import pytest

from annotation.candidates.automatic.aligning import start_aligning
from annotation.candidates.automatic.links import automatic_links
from annotation.candidates.automatic.versions import current_version
from annotation.candidates.ranking.refits import start_refit
from annotation.models import Origin
from jobs.running import run_ready_jobs
from tests.support.people import unzipped
from tests.support.replay import replayed
from tests.support.sample import reports
from tests.support.screening import in_gold, is_gold, screen_all, screening_of


@pytest.fixture
@replayed
def ranked(project, lead):
    lead.upload(reports(4))
    lead.rank("adaptive")
    return project


def refit(project):
    start_refit(project, project.rankings.current())
    run_ready_jobs()


def test_a_refit_puts_the_likeliest_kept_pairs_first_and_loses_none(ranked, ann):
    screening_of(ranked)
    screen_all(ann, lambda passage, other: in_gold(passage, other) or len(other["text"]) % 2)
    kept = set(ranked.pairs.values_list("pk", flat=True))

    def gold_in_front():
        return sum(
            is_gold(*names)
            for names in ranked.pairs.order_by("position").values_list("a__name", "b__name")[:40]
        )

    before = gold_in_front()
    refit(ranked)
    assert gold_in_front() > 2 * before
    assert set(ranked.pairs.filter(origin=Origin.SCREENED, method="").values_list("pk", flat=True)) == kept
    assert ranked.rankings.current().refit_labels == 0


def test_the_ranker_passes_over_what_was_screened_out(ranked, lead, ann):
    lead.select(count=10)
    first = set(ranked.pairs.values_list("a", "b"))
    screening_of(ranked, best=10)
    screen_all(ann)
    refit(ranked)
    now = set(ranked.pairs.values_list("a", "b"))
    assert len(now) == 10 and len(now & first) < 5


def test_the_aligner_gains_from_a_screening_and_counts_no_label(ranked, lead, ann):
    names = dict(ranked.segments.values_list("pk", "name"))

    def errors():
        start_aligning(member=lead.member)
        run_ready_jobs()
        version = current_version(ranked)
        found = [
            each for _topic, links in automatic_links(version, ranked.pairs.complete()) for each in links
        ]
        right = sum(is_gold(names[each["a"]], names[each["b"]]) for each in found)
        assert version.run.labels == 0
        return len(found) - 2 * right

    before = errors()
    screening_of(ranked)
    screen_all(ann, in_gold)
    assert errors() < before
    assert "what screeners kept and dropped" in unzipped(lead.download("methods"))["methods.md"].decode()
