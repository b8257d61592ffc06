"""The aligner: a calibrated probability for each link, with no labels and better with each one.

docs/reference/aligning.md describes the method.
"""

from aligner.linking.asking import ask
from aligner.linking.corpus import Corpus, Material, Scores
from aligner.linking.learning import learn
from aligner.linking.links import DEFAULT_THRESHOLD, FLOOR, Links, align_topic
from aligner.linking.model import Model

__all__ = [
    "DEFAULT_THRESHOLD",
    "FLOOR",
    "Corpus",
    "Links",
    "Material",
    "Model",
    "Scores",
    "align_topic",
    "ask",
    "learn",
]
