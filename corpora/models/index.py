from django.db import models

from corpora.models.projects import Project


class IndexBlock(models.Model):
    """The words of some of a project's segments or documents. Only `corpora.indexing` knows these rows."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="index_blocks")
    # "segment" or "document".
    kind = models.CharField(max_length=10)
    # What made the stems. A search passes over a block whose stems may differ from its own.
    analysis = models.TextField()
    # The length of its texts together.
    characters = models.PositiveBigIntegerField()
    # For each text its id, its document's id and its start, packed.
    places = models.BinaryField()
    # The fields of `corpora.text.word_index.WordIndex`.
    stems = models.TextField()
    words = models.BinaryField()
    unspaced = models.BinaryField()

    def __str__(self) -> str:
        return f"index block {self.pk}"
