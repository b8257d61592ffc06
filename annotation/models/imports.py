from django.db import models
from django.utils import timezone

from annotation.models.pairs import Pair
from annotation.models.votes import Annotator
from corpora.models import Upload


class ImportedPair(models.Model):
    """What one import said of one pair, so that it can be undone whatever was imported before or since."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="imported_pairs")
    pair = models.ForeignKey(Pair, models.CASCADE, related_name="imports")
    # Its votes or its gold as a vote summary, with those that the project had already.
    labels = models.TextField(blank=True)
    # Whether it made the pair, whether it took it as it is, and whether the pair needed no vote before.
    added = models.BooleanField(default=False)
    took = models.BooleanField(default=False)
    was_taken = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    undone_by = models.ForeignKey(Annotator, models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return f"pair {self.pair_id} in upload {self.upload_id}"
