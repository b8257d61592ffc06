"""An own model's predictions as the aligner takes them."""

import numpy as np

from aligner.linking import Scores
from annotation.candidates.predictions.arrays import unpacked
from annotation.models import OwnModel, OwnPredictions
from common.columns import MISSING, looked_up


def indexed(predicted: np.ndarray, segment_ids: np.ndarray) -> Scores:
    """By the segments' places in `segment_ids`, less the pairs with a segment that is not there."""
    a, b = (looked_up(predicted[end], segment_ids, np.arange(len(segment_ids))) for end in "ab")
    known = (a != MISSING) & (b != MISSING)
    return Scores(a[known], b[known], predicted["score"][known])


def aligner_scores(topic_id: int, segment_ids: np.ndarray) -> dict[str, Scores]:
    """For `aligner.linking.Material`: the scores of the models that feed the aligner, by their names."""
    stored = OwnPredictions.objects.filter(topic=topic_id, model__feeds_aligner=True).select_related("model")
    found = {each.model.name: indexed(unpacked(each), segment_ids) for each in stored.order_by("model")}
    return {name: scores for name, scores in found.items() if len(scores.score)}


def aligner_inputs(project_id: int) -> list[str]:
    """The names of the models that feed the aligner."""
    models = OwnModel.objects.filter(project=project_id, feeds_aligner=True, topics__isnull=False)
    return list(models.order_by("name").values_list("name", flat=True).distinct())
