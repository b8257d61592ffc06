from datetime import datetime

import numpy as np
from django.db import models
from django.utils import timezone

from common.chunks import Chunk
from corpora.models import Goal, Project, Scope, Topic
from jobs.models import Job

# For each segment of a topic whose candidates are bounded.
PARTNERS_KEPT = 20
# Segment ids with a < b, as in a stored pair.
CANDIDATE = np.dtype([("a", "<i8"), ("b", "<i8"), ("score", "<f8")])


class TopicCandidates(models.Model):
    """One topic's scored pairs, as arrays. Derived, and reused for as long as the fingerprint holds."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="+")
    # Of the topic's segments and of the criteria.
    fingerprint = models.CharField(max_length=64, db_index=True)
    pairs_in_scope = models.BigIntegerField()
    # Whether only each segment's best partners were kept.
    bounded = models.BooleanField(default=False)
    whole = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"candidates of topic {self.topic_id}"


class CandidateChunk(Chunk):
    candidates = models.ForeignKey(TopicCandidates, models.CASCADE, related_name="chunks")


class PoolChunk(Chunk):
    """For the adaptive method: the topic's pairs with their features, which every refit reads."""

    candidates = models.ForeignKey(TopicCandidates, models.CASCADE, related_name="pool_chunks")


class RankingQuerySet(models.QuerySet["Ranking"]):
    def newest_first(self) -> "RankingQuerySet":
        return self.exclude(published_at=None).order_by("-published_at", "-pk")

    def current(self) -> "Ranking | None":
        return self.newest_first().first()


class Ranking(models.Model):
    LEARNING_METHOD = "adaptive"
    OWN_MODEL_METHOD = "predictions"

    project = models.ForeignKey(Project, models.CASCADE, related_name="rankings")
    method = models.CharField(max_length=20)
    scope = models.CharField(max_length=15, choices=Scope)
    min_words = models.PositiveSmallIntegerField()
    # The model of sentence embeddings, where they are the score or one of its features.
    semantic_model = models.TextField(blank=True, default="")
    # The name of the lead's own model, where its predictions are the scores. It outlives the model.
    own_model = models.TextField(blank=True, default="")
    accepts_identical = models.BooleanField(default=False)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    published_at = models.DateTimeField(null=True)
    topics = models.ManyToManyField(TopicCandidates, related_name="rankings")
    segments = models.PositiveIntegerField(default=0)
    # Where only a sample was ranked. `segments` counts these topics too, and the figures below don't.
    topics_left_out = models.PositiveIntegerField(default=0, db_default=0)
    pairs_in_scope = models.BigIntegerField(default=0)
    candidates = models.BigIntegerField(default=0)
    bounded = models.BooleanField(default=False)
    why_empty = models.TextField(blank=True)
    # As last measured: read it with `annotation.candidates.ranking.curves.curve_of`.
    curve = models.JSONField(default=dict)

    # The id of the latest vote when a refit was last started, and the number of labels that it saw.
    refit_after_vote = models.BigIntegerField(default=0)
    refit_labels = models.PositiveIntegerField(default=0)

    objects = RankingQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.method} ranking"

    @property
    def learns(self) -> bool:
        return self.method == self.LEARNING_METHOD

    @property
    def teaches(self) -> bool:
        """Whether its queue asks what teaches the aligner most, and not what is likeliest."""
        return self.learns and self.project.goal == Goal.LARGE

    @property
    def scored_at(self) -> datetime:
        return self.published_at or self.created_at


class Selection(models.Model):
    """A lead's choice of candidates to judge: all above a threshold, or the best so many not yet queued."""

    ranking = models.ForeignKey(Ranking, models.CASCADE, related_name="selections")
    threshold = models.FloatField(null=True)
    count = models.PositiveIntegerField(null=True)
    # Where the count was worked out from hours of work.
    hours = models.FloatField(null=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"above {self.threshold}" if self.count is None else f"best {self.count}"
