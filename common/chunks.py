"""Large values kept in the database a piece at a time, so that workers need no shared disk."""

import io
from collections.abc import Iterator
from typing import IO

from django.db import models

CHUNK_BYTES = 2**20


class Chunk(models.Model):
    """A subclass adds a foreign key to the value's owner; the pieces are in the order of their ids."""

    data = models.BinaryField()

    class Meta:
        abstract = True


def pieces(content: bytes | IO[bytes]) -> Iterator[bytes]:
    file = io.BytesIO(content) if isinstance(content, bytes) else content
    return iter(lambda: file.read(CHUNK_BYTES), b"")


def joined(chunks: models.Manager) -> bytes:
    return b"".join(chunks.order_by("pk").values_list("data", flat=True))
