"""An automatic alignment with the probabilities that a test chooses."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from django.db import transaction
from django.utils import timezone

from annotation.candidates.automatic.links import packed
from annotation.candidates.automatic.versions import add_version
from annotation.models import AutomaticVersion
from corpora.models import Project


@transaction.atomic
def make_version(
    project: Project, probabilities: Mapping[tuple[int, int], float], threshold: float = 0.5
) -> AutomaticVersion:
    """`probabilities` are by two segments' ids."""
    segments, now = project.segments.current(), timezone.now()
    topic_of, by_topic = dict(segments.values_list("pk", "document__topic")), defaultdict(list)
    for (a, b), probability in probabilities.items():
        by_topic[topic_of[a]].append((a, b, probability))
    run = project.automatic_runs.create(
        scope=project.scope, min_words=0, segments=len(topic_of), learnt_until=now, published_at=now
    )
    for topic_id, rows in by_topic.items():
        run.topics.create(topic_id=topic_id, data=packed(*map(np.array, zip(*rows, strict=True))))
    return add_version(run, threshold)
