from django.db import models
from django.utils import timezone

from annotation.models.comparisons import Finish
from annotation.models.votes import Annotator, Verdict, Vote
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
    # The joint verdicts on those votes' pairs that the annotator entered alone.
    verdicts = models.ManyToManyField(Verdict, related_name="set_asides")
    created_at = models.DateTimeField(default=timezone.now)

    # Restoring moves its votes here, so that `votes` and `finishes` always hold what counts for nothing.
    restored_votes = models.ManyToManyField(Vote, related_name="+")
    restored_as_surplus = models.PositiveIntegerField(default=0, db_default=0)
    restored_by = models.ForeignKey(Annotator, models.CASCADE, null=True, related_name="+")
    restored_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"votes of annotator {self.annotator_id} set aside"

    @property
    def vote_count(self) -> int:
        return (self.restored_votes if self.restored_at else self.votes).count()
