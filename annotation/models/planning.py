from django.db import models
from django.utils import timezone

from annotation.models.comparisons import Finish
from annotation.models.votes import Annotator, Vote
from corpora.models import Topic


class Allotment(models.Model):
    """A topic assignment: the topic is given to this person. One given to nobody is everyone's."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="allotments", db_index=False)
    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="allotments")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["topic", "annotator"], name="topic_given_once")]

    def __str__(self) -> str:
        return f"topic {self.topic_id} for annotator {self.annotator_id}"


class SetAside(models.Model):
    """A lead's decision that these votes count for nothing. They are kept, and exports disclose it."""

    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="set_asides")
    decided_by = models.ForeignKey(Annotator, models.CASCADE, related_name="+")
    only_quick = models.BooleanField(default=False)
    reason = models.TextField()
    votes = models.ManyToManyField(Vote, related_name="set_asides")
    # The side-by-side submissions that no longer count.
    finishes = models.ManyToManyField(Finish, related_name="set_asides")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"votes of annotator {self.annotator_id} set aside"
