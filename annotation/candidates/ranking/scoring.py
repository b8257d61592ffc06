"""The ranking job: score each topic that has changed, then publish the whole."""

import hashlib
from collections import defaultdict
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from aligner.candidates import why_no_candidates
from aligner.embeddings import Embedder
from aligner.methods import method_named
from aligner.selection import WHOLE, Share
from annotation.candidates.ranking.arrays import load_topic
from annotation.candidates.ranking.curves import curve_of
from annotation.candidates.ranking.filling import select_candidates
from annotation.candidates.ranking.identical import accept_identical
from annotation.candidates.ranking.refits import learning_places, start_refit
from annotation.candidates.ranking.sampling import sample_of
from annotation.candidates.ranking.topics import (
    MAX_PAIRS_KEPT_WHOLE,
    criteria_of,
    score_topic,
    shares_for,
    stored_shares,
)
from annotation.models import PARTNERS_KEPT, Annotator, Ranking, TopicCandidates
from common.columns import columns
from common.errors import InputError
from common.transactions import batches
from corpora.models import Document, Project, Segment
from corpora.projects import enqueue_in_turn
from corpora.storing import recount_content_words
from jobs.claims import Claim

_TOPICS_IN_A_PART = 25
# Raise it with any change to the terms or to how candidates are stored, so that ranking again replaces them.
_FORMAT = 3


@transaction.atomic
def start_ranking(
    *,
    project: Project,
    method: str,
    scope: str,
    min_words: int,
    semantic: bool = False,
    accept_identical_as: Annotator | None = None,
    then_queue_above: float | None = None,
    to_teach_with: int | None = None,
) -> Ranking:
    """`semantic` adds embeddings to the adaptive method. Verdicts on identical passages need an author.

    `to_teach_with` says that only so many pairs will be asked, for which a sample of the topics may do.
    """
    label = method_named(method).label
    if not Document.objects.of(project).exists() and not project.jobs.active().filter(kind="upload").exists():
        raise InputError(_("There are no documents to rank yet. Add some first."))
    if scope != project.scope:
        project.chosen_scope = scope
    project.min_words = min_words
    project.save(update_fields=["chosen_scope", "min_words"])
    ranking = Ranking(project=project, method=method, scope=scope, min_words=min_words)
    ranking.accepts_identical = accept_identical_as is not None
    if method == "semantic" or (semantic and ranking.learns):
        ranking.semantic_model = Embedder().model
    ranking.save()
    ranking.job = enqueue_in_turn(
        project,
        "rank",
        _("Rank pairs: %s") % label,
        ranking_id=ranking.pk,
        then_queue_above=then_queue_above,
        author_id=accept_identical_as and accept_identical_as.pk,
        to_teach_with=to_teach_with,
    )
    ranking.save(update_fields=["job"])
    return ranking


def rank_project(
    claim: Claim,
    ranking_id: int,
    then_queue_above: float | None,
    author_id: int | None = None,
    to_teach_with: int | None = None,
) -> None:
    ranking = Ranking.objects.select_related("project").get(pk=ranking_id)
    fingerprints, sizes = _fingerprints(ranking)
    if to_teach_with is not None:
        sample = sample_of(ranking.project, fingerprints, sizes, to_teach_with)
        fingerprints = {topic_id: fingerprints[topic_id] for topic_id in sample}
    ranking.topics_left_out = len(sizes) - len(fingerprints)
    scored = _scored(ranking, fingerprints)
    stale = [(topic_id, mark) for topic_id, mark in fingerprints.items() if topic_id not in scored]
    if settings.JOB_SENDER and len(parts := _parts(ranking, stale, sizes)) > 1:
        claim.report(0, _("Scoring pairs"))
        claim.split("rank-topics", [{"ranking_id": ranking_id, **part} for part in parts])
        return
    rank_topics(claim, ranking_id, stale)
    if ranking.min_words:
        recount_content_words(claim, ranking.project)
    claim.report(0.95, _("Counting candidates"))
    with claim.holding():
        ranking.topics.set(_scored(ranking, fingerprints).values())
    if author_id is not None:
        accept_identical(claim, ranking, author_id)
    summarise(ranking, sum(sizes.values()))
    with claim.publishing():
        ranking.published_at = timezone.now()
        ranking.save()
        forget_superseded(ranking)
        if ranking.learns and learning_places(ranking.project).exists():
            start_refit(ranking.project, ranking)
        if then_queue_above is not None and ranking.curve["above"] != ranking.curve["queued"]:
            select_candidates(project=ranking.project, threshold=then_queue_above)


def rank_topics(
    claim: Claim, ranking_id: int, topics: list[tuple[int, str]], share: tuple[int, int] = WHOLE
) -> None:
    ranking = Ranking.objects.select_related("project").get(pk=ranking_id)
    for number, (topic_id, fingerprint) in enumerate(topics):
        start, end = (0.95 * place / len(topics) for place in (number, number + 1))
        progress = claim.reporter(start, end, _("Scoring pairs"))
        score_topic(claim, ranking, topic_id, fingerprint, progress, Share(*share))


def _parts(ranking: Ranking, stale: list[tuple[int, str]], sizes: dict[int, int]) -> list[dict[str, Any]]:
    """The shares of each very large topic, and the other topics in batches. Joining shares is no part."""
    parts: list[dict[str, Any]] = []
    ordinary = []
    for topic in stale:
        shares = shares_for(ranking, sizes[topic[0]])
        if shares == [WHOLE]:
            ordinary.append(topic)
        elif not stored_shares(*topic):
            parts += [{"topics": [topic], "share": share} for share in shares]
    return parts + [{"topics": batch} for batch in batches(ordinary, _TOPICS_IN_A_PART)]


def _fingerprints(ranking: Ranking) -> tuple[dict[int, str], dict[int, int]]:
    """For each topic, a digest of all that its scores depend on, and its number of segments."""
    project = ranking.project
    members = defaultdict(list)
    rows = columns(Segment.objects.of(project).current(), "pk", "document__topic")
    for segment_id, topic_id in zip(*rows[:, rows[0].argsort()].tolist(), strict=True):
        members[topic_id].append(segment_id)
    shared = (
        _FORMAT,
        criteria_of(ranking),
        MAX_PAIRS_KEPT_WHOLE,
        PARTNERS_KEPT,
        project.language,
        project.sides,
        ranking.semantic_model,
    )
    digests = {
        topic: hashlib.sha256(repr((shared, ids)).encode()).hexdigest() for topic, ids in members.items()
    }
    return digests, {topic: len(ids) for topic, ids in members.items()}


def _scored(ranking: Ranking, fingerprints: dict[int, str]) -> dict[int, int]:
    """By topic, the id of stored candidates that are still good."""
    stored = TopicCandidates.objects.filter(topic__project=ranking.project_id, whole=True)
    rows = stored.values_list("topic", "fingerprint", "pk")
    return {topic_id: pk for topic_id, fingerprint, pk in rows if fingerprints.get(topic_id) == fingerprint}


def summarise(ranking: Ranking, segments: int) -> None:
    # An interrupted attempt may have measured other candidates.
    ranking.curve = {}
    curve = curve_of(ranking)
    ranking.candidates = curve.above[0] if curve.above else 0
    ranking.segments = segments
    ranking.pairs_in_scope = ranking.topics.aggregate(total=Sum("pairs_in_scope", default=0))["total"]
    ranking.bounded = ranking.topics.filter(bounded=True).exists()
    if not ranking.candidates:
        topics = [load_topic(ranking.project, pk)[0] for pk in ranking.topics.values_list("topic", flat=True)]
        ranking.why_empty = why_no_candidates(topics, criteria_of(ranking))


def forget_superseded(ranking: Ranking) -> None:
    """Earlier rankings keep their description, for the datasheet, but not their arrays."""
    used = Ranking.topics.through.objects.filter(ranking=ranking, topiccandidates=OuterRef("pk"))
    TopicCandidates.objects.filter(~Exists(used), topic__project=ranking.project_id).delete()
