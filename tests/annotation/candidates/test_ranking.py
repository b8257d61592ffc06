import pytest
from django.db import OperationalError, connection

from annotation.candidates.pace import pace_of
from annotation.candidates.ranking import curves, topics
from annotation.candidates.ranking.arrays import candidates_by_topic, stored_candidates
from annotation.models import Pair, TopicCandidates, Vote
from corpora.models import Segment
from jobs.claims import Claim
from jobs.models import Job
from jobs.running import run_ready_jobs
from monalign.cli import main
from tests.support.judged import pair_of
from tests.support.people import rows_of
from tests.support.replay import replayed
from tests.support.sample import REPORT_PATHS, gold, reports

pytestmark = pytest.mark.postgres


def queue_of(project):
    return list(project.pairs.order_by("rank").values_list("a__name", "b__name", "score"))


def by_the_command(tmp_path, *options):
    assert main(["candidates", *map(str, REPORT_PATHS), *options, "-o", str(tmp_path / "out")]) == 0
    return [
        (row["a"], row["b"], pytest.approx(float(row["score"]), abs=1e-6))
        for row in rows_of((tmp_path / "out").read_bytes())
    ]


@pytest.fixture
@replayed
def sample(project, lead):
    lead.upload(reports())
    return project


@pytest.mark.parametrize("method", ["svsm", "cosine", "overlap"])
def test_a_project_queues_what_the_command_prints_and_more_can_be_added(sample, lead, tmp_path, method):
    lead.rank(method)
    lead.select(count=40)
    lead.select(count=25)
    assert queue_of(sample) == by_the_command(tmp_path, "--method", method, "--top", "65")
    assert list(sample.pairs.order_by("rank").values_list("rank", flat=True)) == list(range(1, 66))


def test_the_plot_counts_what_a_threshold_queues(sample, lead):
    lead.rank()
    promised = sample.rankings.current().curve["above"][600]
    lead.select(threshold=0.6)
    assert sample.pairs.count() == promised > 0
    assert sample.rankings.current().curve["queued"][0] == promised
    assert min(score for *_, score in queue_of(sample)) > 0.6


def test_hours_become_pairs_at_the_papers_pace_and_then_at_the_teams(sample, lead, ann):
    lead.rank()
    lead.select(hours=0.5)
    assert sample.pairs.count() == 1800 // 21
    for pair in ann.batch(30):
        ann.vote(pair, "not", duration_ms=3000)
    lead.select(hours=0.5)
    assert sample.pairs.count() == 1800 // 21 + 1800 // 6


def test_votes_too_quick_to_have_been_read_set_no_pace(sample, lead, ann):
    lead.rank()
    lead.select(count=62)
    for duration, pace in ((300, 10.5), (3000, 3)):
        for pair in ann.batch(30):
            ann.vote(pair, "not", duration_ms=duration)
        assert pace_of(sample)["seconds_per_vote"] == pace


def test_a_very_large_ranking_is_counted_again_when_its_queue_is_filled_or_cut(sample, lead, monkeypatch):
    monkeypatch.setattr(curves, "_MOST_CANDIDATES_FOR_A_REQUEST", 0)

    def queued():
        return lead.get("api-candidates").json()["ranking"]["curve"]["queued"][0]

    lead.rank()
    lead.select(count=10)
    sample.pairs.latest("position").delete()
    assert queued() == 9
    ranking = sample.rankings.current()
    a, b, _score = next(stored_candidates(ranking))[20].tolist()
    pair_of(*Segment.objects.filter(pk__in=[a, b]))
    assert queued() == 9
    lead.select(count=5)
    assert queued() == sample.pairs.count() == 15


def test_the_preset_is_the_papers_protocol(sample, lead, tmp_path):
    page = lead.submit("paper-protocol")
    assert queue_of(sample) == by_the_command(
        tmp_path, "--scope", "all", "--min-words", "11", "--threshold", "0.3"
    )
    short = Segment.objects.filter(content_words__lte=10).count()
    assert short > 0
    assert f"{short} with fewer than 11 content words, kept but not paired" in page


def test_the_samples_ranking_finds_most_of_its_gold_in_a_tenth_of_the_pairs(sample, lead):
    lead.rank()
    lead.select(count=468)
    assert len(gold() & {(a, b) for a, b, _ in queue_of(sample)}) > 2 / 3 * len(gold())


def test_ranking_again_with_more_documents_keeps_votes_and_asks_nothing_twice(queued, lead, ann):
    judged = ann.judge(["similar"] * 10)
    lead.upload(reports())
    assert "Documents have been added or" in lead.page("candidates")
    lead.rank("cosine")
    lead.select(threshold=0.2)
    lead.submit("withdraw")
    assert sorted(queued.pairs.values_list("pk", flat=True)) == sorted(judged)
    lead.select(count=50)
    assert Vote.objects.count() == 10
    assert len(set(ann.batch()) - set(judged)) == len(ann.batch()) == 50


def test_only_changed_topics_are_scored_again(project, lead):
    lead.upload(
        {f"{topic}/{name}": text for topic in "xy" for name, text in reports(2).items()}, folders="topics"
    )
    lead.rank()
    before = dict(TopicCandidates.objects.values_list("topic__name", "pk"))
    lead.upload({"y/new.txt": "The sea wall gave way."})
    lead.rank()
    after = dict(TopicCandidates.objects.values_list("topic__name", "pk"))
    assert (after["x"] == before["x"], after["y"] == before["y"]) == (True, False)
    lead.select(threshold=0)
    assert all(pair.a.document.topic == pair.b.document.topic for pair in Pair.objects.with_passages()[:300])


def test_sides_are_paired_across_and_the_first_side_comes_first(project, lead, ann):
    texts = {
        "easy": "Water came in.\n\nThe wall fell.",
        "original": "The wall collapsed.\n\nWater poured in.",
    }
    lead.upload({f"{side}/{name}.txt": text for side, text in texts.items() for name in "xy"})
    assert lead.get("candidates").context["form"].initial["scope"] == "cross-side"
    lead.rank(scope="cross-side")
    lead.select(threshold=0)
    sides = [[pair[end]["document"]["side"] for end in "ab"] for pair in ann.reserve()["pairs"]]
    assert sides == [["original", "easy"]] * 4


def test_a_very_large_topic_keeps_each_segments_best_and_says_so(sample, lead, monkeypatch, tmp_path):
    monkeypatch.setattr(topics, "MAX_PAIRS_KEPT_WHOLE", 1000)
    assert "each segment's best 20 are kept" in lead.rank()
    lead.select(threshold=0)
    assert queue_of(sample) == by_the_command(tmp_path, "--per-segment", "20")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.txt": "Storm hits.\n\nStorm passes."}, "No topic has two documents"),
        ({"a.txt": "And the of.", "b.txt": "It is so."}, "only stop words"),
    ],
)
def test_the_page_says_why_there_are_no_candidates(lead, files, cause):
    lead.upload(files)
    assert cause in lead.rank()
    assert cause in lead.select(count=5)


def test_choices_that_make_no_sense_get_a_message(project, lead):
    assert "no documents to rank" in lead.rank()
    lead.upload(reports(2))
    assert "Rank the pairs first" in lead.select(count=5)
    lead.rank()
    assert "above zero" in lead.select(count=0)
    assert "Enter a number" in lead.select(threshold="nan")
    assert not project.pairs.exists()


def test_the_queue_has_a_stated_limit(queued, lead, settings):
    settings.MAX_QUEUE_PAIRS = 40
    assert "MONALIGN_MAX_QUEUE_PAIRS" in lead.select(count=11)
    assert "MONALIGN_MAX_QUEUE_PAIRS" in lead.select(threshold=0)
    assert queued.pairs.count() == 30


def test_a_failed_ranking_names_its_cause_loses_nothing_and_can_be_retried(queued, lead, monkeypatch):
    before = queued.rankings.current()
    with monkeypatch.context() as broken:
        broken.setattr(topics, "rank_topic", lambda *_, **__: 1 / 0)
        assert "Failed: Unexpected error (ZeroDivisionError)" in lead.rank("cosine")
    assert (queued.rankings.current(), queued.pairs.count()) == (before, 30)
    lead.submit("retry-job", Job.objects.get(state="failed").pk)
    assert queued.rankings.current().method == "cosine"


def test_an_interrupted_filling_adds_the_number_asked_for_and_no_more(sample, lead, monkeypatch):
    lead.rank()
    with monkeypatch.context() as broken:
        broken.setattr(Claim, "publishing", lambda _: 1 / 0)
        lead.select(count=20)
    lead.client.post(lead.url("retry-job", Job.objects.get(state="failed").pk))
    run_ready_jobs()
    assert sample.pairs.count() == sample.rankings.current().curve["queued"][0] == 20


@pytest.mark.parametrize("table", ["annotation_pair", "corpora_segment"])
def test_an_outage_while_candidates_are_read_stays_an_outage(queued, table):
    def go_away(execute, sql, *rest):
        if f'FROM "{table}"' in sql:
            raise OperationalError("server closed the connection unexpectedly")
        return execute(sql, *rest)

    with connection.execute_wrapper(go_away), pytest.raises(OperationalError):
        list(candidates_by_topic(queued.rankings.current()))


def test_a_minimum_of_words_counts_those_stored_under_another_stop_list_again(sample, lead):
    right = dict(sample.segments.values_list("pk", "content_words"))
    sample.segments.update(content_words=0)
    lead.rank(min_words=3)
    assert dict(sample.segments.values_list("pk", "content_words")) == right
