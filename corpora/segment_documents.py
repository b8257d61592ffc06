"""Which document each of very many segments is in."""

from collections.abc import Collection

import numpy as np

from common.columns import as_subquery, columns, looked_up
from corpora.indexing import current_segments
from corpora.models import Project, Segment


class SegmentDocuments:
    """For the current segments of these topics, or of all."""

    def __init__(self, project: Project, topic_ids: Collection[int] | None = None) -> None:
        if topic_ids is None:
            self._ids, self._documents = current_segments(project)
        else:
            segments = Segment.objects.current().filter(document__topic__in=as_subquery(list(topic_ids)))
            self._ids, self._documents = columns(segments, "pk", "document")

    def of(self, segment_ids: np.ndarray) -> np.ndarray:
        """The documents' ids in the same shape, with `MISSING` for a segment that has gone."""
        return looked_up(segment_ids, self._ids, self._documents)
