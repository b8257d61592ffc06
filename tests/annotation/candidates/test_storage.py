"""How candidates and pools are stored, left out of a backup, and computed again."""

import io

import numpy as np
import pytest

from aligner.weights import default_weights
from annotation.candidates.ranking import topics
from annotation.candidates.ranking.arrays import CANDIDATE, load_candidates, store_candidates
from annotation.candidates.ranking.pools import load_pools
from annotation.candidates.ranking.scoring import start_ranking
from annotation.models import CandidateChunk, PoolChunk, TopicCandidates
from annotation.team.resegmenting.changes import exclude_segment, restore_segment
from common.chunks import joined
from common.errors import InputError
from corpora.models import IndexBlock
from jobs.control import cancel
from jobs.sweeping import do_chores
from monalign.backup.derived import compute_derived
from monalign.backup.saving import write_backup
from tests.support.sample import reports


@pytest.mark.parametrize("scores", [[], [300.0, 0.9999999999, 0.1234567891, 0.1234567891, 1e-10]])
def test_candidates_come_back_exactly_also_as_the_first_release_stored_them(project, scores):
    candidates = np.array([(255 + n, 2**40 + n, score) for n, score in enumerate(scores)], CANDIDATE)
    stored = TopicCandidates(topic=project.topics.create(), pairs_in_scope=0)
    store_candidates(stored, candidates, b"")
    assert load_candidates(stored).tolist() == candidates.tolist()
    stored.chunks.update(data=candidates.tobytes())
    assert load_candidates(stored).tolist() == candidates.tolist()


def test_a_large_pool_is_stored_rounded_and_scores_nearly_the_same(project, lead, monkeypatch):
    lead.upload(reports())
    lead.rank("adaptive")
    (exact,), _ = load_pools(project.rankings.current())
    TopicCandidates.objects.all().delete()
    monkeypatch.setattr(topics, "_MOST_PAIRS_KEPT_EXACT", len(exact) - 1)
    lead.rank("adaptive")
    (rounded,), _ = load_pools(project.rankings.current())
    assert len(joined(PoolChunk.objects)) + len(joined(CandidateChunk.objects)) < 40 * len(exact)
    names, places, weights = exact.names.tolist(), np.arange(len(exact)), default_weights()
    errors = np.abs(rounded.values(places, names) - exact.values(places, names)).max(axis=0)
    assert 0 < (errors / [weights.scales[name] for name in names]).max() < 0.17
    sums = [pool.weighted_sum(weights.blend.coefficients) for pool in (exact, rounded)]
    assert np.abs(sums[0] - sums[1]).mean() < 0.1
    assert np.array_equal(exact.a, rounded.a)


def stored_arrays():
    return [(joined(each.chunks), joined(each.pool_chunks)) for each in TopicCandidates.objects.all()]


def leave_out_as_a_backup_does():
    empty = {table.name for table in write_backup(io.BytesIO()).tables if not table.rows}
    for model in (CandidateChunk, PoolChunk, IndexBlock):
        assert model._meta.db_table in empty
        model.objects.all().delete()


@pytest.mark.parametrize("method", ["svsm", "adaptive"])
def test_a_restore_computes_the_same_arrays_though_the_corpus_has_changed_since(project, lead, method):
    lead.upload(reports(3))
    before, after = project.segments.all()[:2]
    exclude_segment(member=lead.member, segment=before)
    lead.rank(method)
    exclude_segment(member=lead.member, segment=after)
    restore_segment(member=lead.member, segment=before)
    lead.upload(reports(4))
    arrays = stored_arrays()
    leave_out_as_a_backup_does()
    compute_derived()
    assert stored_arrays() == arrays != []
    assert IndexBlock.objects.exists()


def test_a_ranking_that_can_not_be_computed_again_has_to_be_made_again(queued, lead, monkeypatch, caplog):
    def refuse(*_, **__):
        raise InputError("The model is not installed.")

    leave_out_as_a_backup_does()
    with monkeypatch.context() as patch:
        patch.setattr(topics, "rank_topic", refuse)
        compute_derived()
    assert queued.rankings.current() is None
    assert "has to be ranked again: The model is not installed." in caplog.text
    lead.rank()
    lead.select(count=5)
    assert queued.pairs.count() == 35


def test_the_candidates_of_a_cancelled_ranking_are_cleared_away(queued):
    used = TopicCandidates.objects.get()
    job = start_ranking(project=queued, method="cosine", scope="all", min_words=0).job
    store_candidates(TopicCandidates(topic=used.topic, pairs_in_scope=0), np.empty(0, CANDIDATE), b"")
    do_chores()
    assert TopicCandidates.objects.count() == 2
    cancel(job)
    do_chores()
    assert list(TopicCandidates.objects.all()) == [used]
